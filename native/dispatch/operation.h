// An operation as the dispatcher sees it. The generator makes one from each declaration.
#pragma once

#include <span>

#include "core/value.h"

namespace tt {

// typedtensor/_ops/kinds.py explains these.
enum class ParameterKind : uint8 {
  Tensor,
  Operand,
  Tensors,
  Like,
  Number,
  AnyNumber,
  Bool,
  Int,
  Float,
  Text,
  Ints,
  Floats,
  Dim,
  NewDim,
  Dims,
  Name,
  Names,
  NamedSizes,
  Subscript,
  Generator,
  InPlace,
  CastTo,
  ResultDType,
  ResultDevice,
  ResultLayout,
  ResultNames,
  ResultLike,
  RequiresGrad,
  DimPairs,
};

using Floats = SmallVector<double, 4>;

struct Parameter {
  const char* name;
  ParameterKind kind;
  bool optional = false;  // takes None
  bool keyword_only = false;
  bool variadic = false;  // `*name`, or with `keyword_only`, `**name`
  bool differentiable = false;
  bool any_device = false;
  bool may_repeat = false;   // of dims
  bool needs_items = false;  // of `*name`
  bool stored = false;       // a number that becomes an element as it is
  DTypes own_dtypes = DTypes::of_mask(0);
  const char* choices = nullptr;  // "'mean', 'sum'", as Python would write them
  Value (*fallback)() = nullptr;  // the default, if there is one
};

struct Output {
  const char* name = nullptr;
  Shape (*shape)(const Arguments&) = nullptr;
  std::vector<Shape> (*shapes)(const Arguments&) = nullptr;  // instead, for a list of tensors
  DTypes (*dtype)(const Arguments&, DTypes agreed) = nullptr;
  bool differentiable = true;
};

// What a VJP (a declaration's `gradient`) may read. Tensors that it did not ask to save have only a
// type.
struct Backward {
  const Arguments& arguments;
  const Results& results;
  const Results& grads;
  uint32 needed;  // a bit per parameter
};

struct Derivative {
  uint32 parameters;  // whose gradients it gives, in order
  uint32 saved_parameters;
  uint32 saved_results;
  Results (*formula)(const Backward&);
};

enum class Style : uint8 {
  Elementwise,
  Kernel,
  Overwrites,  // a kernel that can write straight into its first parameter, which it never reads
  Updates,     // a kernel that changes part of a copy of its first parameter
  View,
  Composite,
};

enum class Returns : uint8 { Tensor, Tuple, List, Number };

// `dtype` is the one that the operands agree on.
using Runner = void (*)(const Arguments&, DType dtype, Results& results);

struct Operation {
  const char* name;
  std::span<const Parameter> parameters;
  int self = 0;  // the parameter that a method's receiver, or an in-place destination, stands for
  DTypes dtypes;
  Property<Device> device = Property<Device>::of_mask(0);  // the result's, if it is fixed
  bool bits_as_bool = false;
  void (*check)(const Arguments&) = nullptr;
  Returns returns = Returns::Tensor;
  std::span<const Output> outputs;
  Style style;
  Runner run = nullptr;  // on the CPU, or anywhere for views and composites
  Runner run_on_cuda = nullptr;
  void (*update)(const Arguments&) = nullptr;  // a composite's in-place form, if it has its own
  bool implicit_autograd = false;              // a composite that declares no gradient of its own
  bool regroups = false;  // a composite that gives a contiguous tensor's memory another shape
  std::span<const Derivative> derivatives;
};

}  // namespace tt
