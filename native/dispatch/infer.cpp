#include "dispatch/infer.h"

#include <algorithm>

#include "autograd/autograd_meta.h"
#include "core/components.h"
#include "core/modes.h"
#include "dispatch/variants.h"
#include "rules/broadcast.h"
#include "rules/dtypes.h"
#include "rules/promotion.h"
#include "rules/shape/names.h"

namespace tt {
namespace {

// What the arguments have in common, and what they ask of the result.
struct Agreement {
  Property<Layout> layout;
  Property<Device> device;
  DTypes dtype;
  DTypes differing_dtype = DTypes::of_mask(0);  // the first that disagrees with `dtype`
  bool has_tensors = false;
  bool may_have_components = false;  // whether a tensor may be sparse or quantized
  bool has_operands = false;
  bool has_numbers = false;
  bool has_dims = false;
  bool may_have_gradient = false;
  bool must_have_gradient = false;
  bool one_gradient = true;  // whether all that may have a gradient are one type variable
  uint32 gradient_variable = 0;
  const Value* cast_to = nullptr;
  const Value* result_dtype = nullptr;
  const Value* result_device = nullptr;
  const Value* result_layout = nullptr;
  const Value* result_names = nullptr;
  const Value* requires_grad = nullptr;

  [[gnu::always_inline]] void meet(const Parameter& parameter, const Tensor& tensor) {
    autograd::refresh(tensor);
    const TensorType& type = tensor.type();
    has_tensors = true;
    may_have_components |= type.layout.may_be(Layout::Sparse) | type.dtype.may_be(kQuantized);
    layout = layout & type.layout;
    if (!parameter.any_device) {
      require(device.may_be(type.device), ErrorKind::Device, "devices differ: ", device, " and ",
              type.device, "\n  move one with .to(\"", device, "\")");
      device = device & type.device;
    }
    if (parameter.own_dtypes.none()) {
      if (dtype.may_be(type.dtype)) {
        dtype = dtype & type.dtype;
      } else if (differing_dtype.none()) {
        differing_dtype = type.dtype;
      }
      has_operands = true;
    } else if (type.dtype.must_be(kQuantized)) {
      dtype = has_operands ? dtype : type.dtype;  // for a variant to take, or to be refused
    } else {
      rules::accepted_dtype(type.dtype, parameter.own_dtypes, parameter.name);
    }
    if (parameter.differentiable && type.gradient.may_be(Gradient::With)) {
      one_gradient &= !may_have_gradient || gradient_variable == type.gradient.variable;
      gradient_variable = type.gradient.variable;
      may_have_gradient = true;
      must_have_gradient |= type.gradient.must_be(Gradient::With);
    }
  }

  Property<Gradient> gradient() const {
    if (must_have_gradient) return Gradient::With;
    if (!may_have_gradient) return Gradient::Without;
    Property<Gradient> either;
    either.variable = one_gradient ? gradient_variable : 0;
    return either;
  }
};

// The value of `dtype=` and its kin. In the static checker it may be a set of values, which comes
// boxed.
template <class Enum>
Property<Enum> property_in(const Value& value) {
  if (value.is_unknown()) return {};
  if (value.is_scalar()) return value.number<Enum>();
  if (value.is_tensor()) {
    if constexpr (std::is_same_v<Enum, DType>) return value.tensor().type().dtype;
    if constexpr (std::is_same_v<Enum, Device>) return value.tensor().type().device;
  }
  const auto [possible, variable] = value.unbox<std::pair<uint32, uint32>>();
  auto property = Property<Enum>::of_mask(possible);
  property.variable = variable;
  return property;
}

Agreement agree(const Operation& operation, const Arguments& arguments) {
  Agreement agreed;
  for (int i = 0; i < arguments.size(); ++i) {
    const Parameter& parameter = operation.parameters[i];
    const Value& value = arguments[i];
    if (value.is_tensor()) {
      if (parameter.kind == ParameterKind::ResultLike) {
        agreed.result_dtype = agreed.result_device = &value;
      } else if (parameter.kind != ParameterKind::Like) {
        agreed.meet(parameter, value.tensor());
      }
      continue;
    }
    if (value.is_none()) continue;
    switch (parameter.kind) {
      case ParameterKind::Tensors:
        if (value.is_unknown()) {
          agreed.meet(parameter, Tensor::with_type({{}, {}, {}, {}, Shape::unchecked()}));
        } else {
          for (const Tensor& tensor : value.unbox<Tensors>()) agreed.meet(parameter, tensor);
        }
        break;
      case ParameterKind::Operand:
      case ParameterKind::Number:
        agreed.has_numbers = true;
        break;
      case ParameterKind::Dim:
      case ParameterKind::NewDim:
      case ParameterKind::Dims:
        agreed.has_dims = true;
        break;
      case ParameterKind::CastTo:
        agreed.cast_to = &value;
        break;
      case ParameterKind::ResultDType:
        agreed.result_dtype = &value;
        break;
      case ParameterKind::ResultDevice:
        agreed.result_device = &value;
        break;
      case ParameterKind::ResultLayout:
        agreed.result_layout = &value;
        break;
      case ParameterKind::ResultNames:
        agreed.result_names = &value;
        break;
      case ParameterKind::RequiresGrad:
        agreed.requires_grad = &value;
        break;
      default:
        break;
    }
  }
  return agreed;
}

template <class Visit>
void for_each_number(const Operation& operation, const Arguments& arguments, const Visit& visit) {
  for (int i = 0; i < arguments.size(); ++i) {
    const Parameter& parameter = operation.parameters[i];
    if ((parameter.kind == ParameterKind::Operand || parameter.kind == ParameterKind::Number) &&
        !arguments[i].is_tensor() && !arguments[i].is_none()) {
      visit(parameter, arguments[i]);
    }
  }
}

// With no tensor to follow, the dtype is the one asked for, or that of the widest number.
DTypes dtype_without_operands(const Operation& operation, const Arguments& arguments,
                              const Agreement& agreed) {
  if (!agreed.has_numbers) {
    const DType usual = default_dtype(Scalar::Kind::Real);
    if (operation.dtypes.may_be(usual)) return usual;
    return operation.dtypes.may_be(DType::Float32) ? DType::Float32 : operation.dtypes;
  }
  auto widest = Scalar::Kind::Bool;
  bool known = true;
  for_each_number(operation, arguments, [&](const Parameter&, const Value& number) {
    known &= !number.is_unknown();
    if (known && number.scalar().kind() > widest) widest = number.scalar().kind();
  });
  return known ? DTypes(default_dtype(widest)) : DTypes();
}

DTypes holders_of(const Operation& operation, const Parameter& parameter, const Value& number) {
  // A default such as alpha=1 suits every dtype.
  if (number.is_unknown() ||
      (parameter.fallback && number.scalar().is_integral() && number.scalar().is(1))) {
    return {};
  }
  return rules::holders_of(number.scalar(), operation.bits_as_bool, parameter.stored);
}

// A cast that suits the operation, all its operands and its numbers at once.
[[gnu::cold]] std::string cast_advice(const Operation& operation, const Arguments& arguments,
                                      const Agreement& agreed, Destination destination) {
  DTypes allowed = operation.dtypes;
  for_each_number(operation, arguments, [&](const Parameter& parameter, const Value& number) {
    allowed = allowed & holders_of(operation, parameter, number);
  });
  const Value* asked = agreed.cast_to ? agreed.cast_to : agreed.result_dtype;
  if (agreed.differing_dtype.none() && (asked || !agreed.has_operands)) {
    const bool takes_dtype = std::ranges::any_of(operation.parameters, [](const Parameter& each) {
      return each.kind == ParameterKind::CastTo || each.kind == ParameterKind::ResultDType;
    });
    return takes_dtype && !allowed.none() ? join("\n  pass ", allowed, " as 'dtype'") : "";
  }
  SmallVector<DTypes, 4> operands;
  for (int i = 0; i < arguments.size(); ++i) {
    const Parameter& parameter = operation.parameters[i];
    if (!parameter.own_dtypes.none()) continue;
    for (const Tensor& tensor : tensors_in(parameter.kind, arguments[i])) {
      operands.push_back(tensor.type().dtype);
    }
  }
  if (std::string_view(operation.name) == "__setitem__" && arguments[0].is_tensor()) {
    destination = {&arguments[0].tensor().type(), true};
  }
  // Where the result has a dtype of its own, 'out' says nothing about the operands.
  const bool binds =
      destination.type && (destination.in_place || (!asked && !operation.outputs[0].dtype));
  return rules::cast_advice(operands, allowed,
                            binds ? std::optional(destination.type->dtype) : std::nullopt);
}

DTypes working_dtype(const Operation& operation, const Arguments& arguments,
                     const Agreement& agreed, DTypes taken, Destination destination) {
  DTypes dtype = agreed.dtype;
  const Value* asked = agreed.cast_to ? agreed.cast_to : agreed.result_dtype;
  if (agreed.may_have_components && dtype.must_be(kQuantized)) {
    // A variant has taken it, and none of them casts.
    require(!asked || property_in<DType>(*asked).may_be(dtype), ErrorKind::DType, dtype,
            " cannot be cast\n  use dequantize() or int_repr() first");
    return dtype;
  }
  if (asked) {
    dtype = property_in<DType>(*asked);
    require(dtype.may_be(kAll | taken), ErrorKind::DType, "cannot make a tensor of ", dtype,
            "\n  use tt.quantize_per_tensor or tt.quantize_per_channel");
  } else if (!agreed.has_operands) {
    dtype = dtype_without_operands(operation, arguments, agreed);
  }
  if (!dtype.may_be(taken)) {
    fail(ErrorKind::DType, "takes ", taken, ", not ", dtype,
         cast_advice(operation, arguments, agreed, destination));
  }
  if (!dtype.must_be(taken)) dtype = dtype & taken;
  if (agreed.has_numbers) {
    for_each_number(operation, arguments, [&](const Parameter& parameter, const Value& number) {
      if (dtype.may_be(holders_of(operation, parameter, number))) return;
      rules::refuse_number(number.scalar(), dtype,
                           cast_advice(operation, arguments, agreed, destination));
    });
  }
  return dtype;
}

void normalise_dims(const Operation& operation, Arguments& arguments) {
  const Shape& shape = subject_shape(operation, arguments, arguments.size());
  for (int i = 0; i < arguments.size(); ++i) {
    const ParameterKind kind = operation.parameters[i].kind;
    Value& value = arguments[i];
    if (value.is_none() || value.is_unknown()) continue;
    if (kind == ParameterKind::Dim || kind == ParameterKind::NewDim) {
      const int64 dim = value.number<int64>();
      if (dim < 0 || dim >= shape.size())
        value = rules::normalised_dim(shape, dim, kind == ParameterKind::NewDim);
    } else if (kind == ParameterKind::Dims) {
      Ints dims;
      for (int64 given : value.unbox<Ints>()) {
        const int64 dim = rules::normalised_dim(shape, given);
        require(!dims.contains(dim) || operation.parameters[i].may_repeat, ErrorKind::Shape, "dim ",
                dim, " of shape ", shape, " appears twice in '", operation.parameters[i].name, "'");
        dims.push_back(dim);
      }
      if (!(dims == value.unbox<Ints>())) value = std::move(dims);
    }
  }
}

// What the static checker cannot decide stays as `fallback` gives it. At run time that is a size
// which only the data will tell.
template <class Rule, class Fallback>
auto decided(const Rule& rule, const Fallback& fallback) {
  try {
    return rule();
  } catch (const Undecidable&) {
    return fallback();
  }
}

void apply_requests(const Agreement& agreed, TensorType& type) {
  if (agreed.result_names) {
    type.shape =
        decided([&] { return rules::labelled(type.shape, agreed.result_names->unbox<Names>()); },
                [&] { return type.shape; });
  }
  if (!agreed.requires_grad) return;
  const Value& wanted = *agreed.requires_grad;
  if (wanted.is_unknown() || !wanted.scalar().known()) {
    type.gradient = {};
  } else if (wanted.number<bool>()) {
    require(type.dtype.may_be(kInexact), ErrorKind::Gradient,
            "only float and complex tensors can have a gradient, not ", type.dtype);
    type.gradient = Gradient::With;
  }
}

// Where `*tensors` gives as many, as in `meshgrid`, each keeps its own dtype and gradient.
void follow_items(const Operation& operation, const Arguments& arguments, const Results& results) {
  const Parameter& first = operation.parameters[0];
  if (first.kind != ParameterKind::Tensors || !first.variadic || results.empty()) return;
  const Tensors& items = arguments[0].unbox<Tensors>();
  if (int(items.size()) != results.size()) return;
  for (int i = 0; i < results.size(); ++i) {
    results[i]->type.dtype = items[i].type().dtype;
    results[i]->type.gradient = items[i].type().gradient;
  }
}

}  // namespace

constinit thread_local Device default_device = Device::Cpu;

const Shape& subject_shape(const Operation& operation, const Arguments& arguments, int count) {
  static const Shape& unchecked = *new Shape(Shape::unchecked());
  for (int i = 0; i < count; ++i) {
    if (arguments[i].is_tensor()) return arguments[i].tensor().shape();
    if (operation.parameters[i].kind != ParameterKind::Tensors) continue;
    if (arguments[i].is_unknown()) break;
    // The highest rank, since `cat` skips empty vectors; of those, the one with most names.
    const Shape* best = &unchecked;
    int best_score = -1;
    for (const Tensor& tensor : arguments[i].unbox<Tensors>()) {
      int score = tensor.rank() * (kMaxRank + 1);
      for (const Dim& dim : tensor.shape()) score += dim.name || dim.variadic;
      if (score > best_score) best = &tensor.shape(), best_score = score;
    }
    return *best;
  }
  return unchecked;
}

Inferred infer(const Operation& operation, Arguments& arguments, Destination destination) {
  const Agreement agreed = agree(operation, arguments);
  if (!agreed.differing_dtype.none()) {
    fail(ErrorKind::DType, "dtypes differ: ", agreed.dtype, " and ", agreed.differing_dtype,
         cast_advice(operation, arguments, agreed, destination));
  }
  Inferred inferred;
  Property<Layout> layout = agreed.has_tensors ? agreed.layout : Layout::Dense;
  DTypes taken = operation.dtypes;
  if (agreed.may_have_components || agreed.result_layout || !operation.run) [[unlikely]] {
    Property<Layout> asked;
    if (agreed.result_layout) layout = asked = property_in<Layout>(*agreed.result_layout);
    const VariantChoice choice = choose_variant(operation, arguments, layout, asked);
    inferred.variant = choice.variant;
    layout = choice.layout;
    if (choice.may_be_quantized) taken = taken | kQuantized;
  }
  inferred.dtype = working_dtype(operation, arguments, agreed, taken, destination);
  inferred.operands_have_gradient = agreed.must_have_gradient;

  Property<Device> device = agreed.device;
  if (!agreed.has_tensors) device = modes.default_device_ignored ? Device::Cpu : default_device;
  if (!operation.device.none()) device = operation.device;
  if (agreed.result_device) device = property_in<Device>(*agreed.result_device);

  if (agreed.has_dims) normalise_dims(operation, arguments);
  if (operation.check) decided([&] { operation.check(arguments); }, [] {});
  if (inferred.variant && inferred.variant->check) [[unlikely]] {
    decided([&] { inferred.variant->check(arguments); }, [] {});
  }

  for (const Output& output : operation.outputs) {
    DTypes dtype = inferred.dtype;
    // A cast to an integer is not widened, but the norm of a cast to complex is still real.
    const bool cast = agreed.cast_to && dtype.may_be(kIntegral);
    const bool asked = (cast || agreed.result_dtype) && output.differentiable;
    if (output.dtype && !asked) {
      dtype = decided([&] { return output.dtype(arguments, dtype); }, [] { return DTypes(); });
    }
    Property<Gradient> gradient = Gradient::Without;
    if (output.differentiable && dtype.may_be(kInexact)) {
      // Only a float or complex operand can have had a gradient, but a cast may drop it.
      const bool kept =
          dtype.must_be(kInexact) || !agreed.result_dtype || !agreed.may_have_gradient;
      gradient = kept ? agreed.gradient() : Property<Gradient>();
    }
    const auto add_result = [&](const auto& make_shape) {
      const Tensor& result = inferred.results.emplace_back(new TensorImpl(
          [&] { return TensorType{gradient, layout, device, dtype, make_shape()}; }));
      if (agreed.result_names || agreed.requires_grad) apply_requests(agreed, result->type);
    };
    if (output.shape) {
      add_result(
          [&] { return decided([&] { return output.shape(arguments); }, Shape::unchecked); });
    } else {
      for (Shape& shape :
           decided([&] { return output.shapes(arguments); }, [] { return std::vector<Shape>(); })) {
        add_result([&] { return std::move(shape); });
      }
      follow_items(operation, arguments, inferred.results);
    }
  }
  inferred.wants_leaves = agreed.requires_grad && agreed.requires_grad->is_scalar() &&
                          agreed.requires_grad->scalar().is(1);
  return inferred;
}

void require_same_type(const TensorType& a, const char* role_a, const TensorType& b,
                       const char* role_b) {
  require(a.layout.may_be(b.layout), ErrorKind::Layout, role_a, " is ", a.layout, ", but ", role_b,
          " is ", b.layout);
  require(a.device.may_be(b.device), ErrorKind::Device, role_a, " is on ", a.device, ", but ",
          role_b, " is on ", b.device);
  require(a.dtype.may_be(b.dtype), ErrorKind::DType, role_a, " is ", a.dtype, ", but ", role_b,
          " is ", b.dtype);
  try {
    rules::same(a.shape, b.shape);
  } catch (const Error&) {
    fail(ErrorKind::Shape, role_a, " has shape ", a.shape, ", but ", role_b, " has shape ",
         b.shape);
  }
}

void require_writable_type(const TensorType& destination, const TensorType& result, bool in_place) {
  const char* role = in_place ? "the tensor that it changes" : "'out'";
  if (!in_place || !result.dtype.must_be(kBool)) {
    if (!result.dtype.may_be(destination.dtype)) {
      fail(ErrorKind::DType, "the result is ", result.dtype, ", but ", role, " is ",
           destination.dtype,
           in_place ? "\n  use the form that returns a new tensor"
                    : join("\n  cast 'out' first with .to(tt.", result.dtype,
                           "), or write out.copy_(result)"));
    }
    return require_same_type(result, "the result", destination, role);
  }
  TensorType bits = result;  // `x.eq_(y)` writes zeros and ones of any dtype.
  bits.dtype = destination.dtype;
  require_same_type(bits, "the result", destination, role);
}

}  // namespace tt
