#include "kernels/cpu/pointwise/elementwise.h"

#include "kernels/cpu/blocks.h"
#include "kernels/cpu/fused/pointwise.h"
#include "kernels/cpu/isa.h"
#include "kernels/cpu/pointwise/sign_bits.h"
#include "kernels/formula_numbers.h"
#include "kernels/strided.h"

namespace tt::formulas {
extern const Formula abs, copysign, neg;
}

namespace tt::cpu {
namespace {

using Role = Formula::Role;

// Up to this many bytes, what is broadcast is written out in full and the iterator is not needed.
constexpr int64 kSmallBytes = 256;

Loop loop_of(const Formula& formula, DType dtype) {
  if (kAll.may_be(dtype)) {
    const int computed = int(computed_dtype(dtype));
    for (const Loops* loops : {formula.loops[int(active_isa)], formula.loops[0]}) {
      if (loops && loops->of[computed]) return loops->of[computed];
    }
  }
  fail_without_kernel(dtype);
}

bool holds_zero(const Value& operand) {
  if (!operand.is_tensor()) return operand.scalar().is(0);
  const Tensor& tensor = operand.tensor();
  Strided space(tensor.shape());
  space.add(tensor);
  space.sort_by(0);
  space.coalesce();
  uint8 found = 0;
  visit<kInteger>(tensor.dtype(), [&]<class T>() {
    const int64 step = space.strides[0][0] / int64(sizeof(T));
    space.walk(0, tensor.numel(), [&](const int64* offsets, int64 count) {
      const T* run = reinterpret_cast<const T*>(tensor.data() + offsets[0]);
      for (int64 i = 0; i < count; ++i) found |= run[i * step] == 0;
    });
  });
  return found;
}

Arithmetic arithmetic_of(const Formula& formula, const Arguments& arguments) {
  for (int i = 2; i < formula.input_count; ++i) {
    const Value& factor = arguments[formula.inputs[i].position];
    if (!factor.is_scalar() || !factor.scalar().is(1)) return Arithmetic::None;
  }
  return formula.arithmetic;
}

// An element for each of a small result's, from a tensor that is contiguous or that repeats a
// contiguous part along the first dims, as a bias does. Null for any other.
const void* in_full(const Tensor& tensor, const Tensor& result, char* room) {
  if (tensor.is_contiguous() && tensor.numel() == result.numel()) return tensor.data();
  const int64 bytes = result.numel() * tensor.item_size();
  if (bytes > kSmallBytes) return nullptr;
  int64 part = 1;
  int dim = -1;
  for (;
       dim >= -tensor.rank() && tensor.stride(dim) == part && tensor.size(dim) == result.size(dim);
       --dim) {
    part *= tensor.size(dim);
  }
  for (; dim >= -tensor.rank(); --dim) {
    if (tensor.size(dim) != 1 && tensor.stride(dim) != 0) return nullptr;
  }
  const int64 size = tensor.item_size();
  block_mover(size)({room, size, part * size}, {tensor.data(), size, 0}, part,
                    result.numel() / part);
  return room;
}

void write_copies(const Scalar& number, DType dtype, void* elements, int64 count) {
  visit<kAll - kHalf>(dtype, [&]<class T>() {
    const T value = number.as<T>();
    for (int64 i = 0; i < count; ++i) static_cast<T*>(elements)[i] = value;
  });
}

// False, with nothing done, unless the formula changes only signs and its operands are such
// tensors.
bool try_on_sign_bits(const Formula& formula, const Tensor& result, const Arguments& arguments) {
  const Loop loop = &formula == &formulas::neg        ? TT_ACTIVE(flip_half_signs)
                    : &formula == &formulas::abs      ? TT_ACTIVE(clear_half_signs)
                    : &formula == &formulas::copysign ? TT_ACTIVE(copy_half_signs)
                                                      : nullptr;
  if (!loop) return false;
  Source sources[2];
  for (int i = 0; i < formula.input_count; ++i) {
    if (!arguments[i].is_tensor() || arguments[i].tensor().dtype() != result.dtype()) return false;
    sources[i] = Source::of(arguments[i].tensor(), result.dtype());
  }
  iterate_or_defer({loop, result.dtype(), &formula}, result, sources, formula.input_count);
  return true;
}

}  // namespace

void elementwise(const Formula& formula, DType dtype, const Tensor& result,
                 const Arguments& arguments) {
  const int64 numel = result.numel();
  if (numel == 0) return;
  if (formula.divisor >= 0 && kInteger.may_be(dtype)) {
    require(!holds_zero(arguments[formula.divisor]), ErrorKind::ZeroDivision,
            "integer division by zero");
  }
  if (kHalf.may_be(result.dtype()) && try_on_sign_bits(formula, result, arguments)) return;
  const Loop loop = loop_of(formula, dtype);
  const DType loop_dtype = computed_dtype(result.dtype());

  alignas(64) char numbers[Formula::kMaxInputs][kSmallBytes];
  Source sources[Formula::kMaxInputs];
  const void* elements[Formula::kMaxInputs];
  bool small = result.is_contiguous() && result.dtype() == loop_dtype && numel <= kSmallBytes;
  for (int i = 0; i < formula.input_count; ++i) {
    const auto [role, position] = formula.inputs[i];
    const Value& argument = arguments[position];
    const DType wanted = dtype_in_formula(role, dtype);
    if (argument.is_tensor() && !is_uniform(role)) {
      const Tensor& tensor = argument.tensor();
      sources[i] = Source::of(tensor, wanted);
      small = small && tensor.dtype() == wanted && !recorder::is_awaited(tensor);
      elements[i] = small ? in_full(tensor, result, numbers[i]) : nullptr;
      small = elements[i];
      continue;
    }
    if (is_uniform(role)) {
      write_copies(number_for(argument, role, dtype, result), wanted, numbers[i], 1);
      sources[i] = Source::uniform(numbers[i]);
    } else {
      small = small && numel * size_of(wanted) <= kSmallBytes;
      write_copies(number_for(argument, role, dtype, result), wanted, numbers[i],
                   small ? numel : 1);
      sources[i] = Source::repeated(numbers[i], wanted);
    }
    elements[i] = numbers[i];
  }
  if (small) return loop(result.data(), elements, numel);
  iterate_or_defer({loop, loop_dtype, &formula, arithmetic_of(formula, arguments)}, result, sources,
                   formula.input_count);
}

}  // namespace tt::cpu
