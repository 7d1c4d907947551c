// Tensors made from Python's data, and the options that constructors take.
#include "analysis/interpreter.h"

namespace tt::analysis {
namespace {

Array array_of_number(const Value& number) {
  // A value that is declared a float may be an int, or a NumPy scalar with a dtype of its own.
  const bool vague = number.is_unknown() && number.number() >= Number::Float;
  const DType dtype = default_dtype(scalar_kind(number.number()));
  return {.device = only(Device::Cpu), .dtype = vague ? Bits() : only(dtype), .shape = Shape()};
}

Array array_of(const Value& data) {
  Watchdog::check();
  if (data.tensor()) return *data.tensor();
  if (const Array* array = data.as<Array>()) {
    const Bits ours{array->dtype.possible & kOurDTypes.possible};
    return {.device = array->library == kNumpyArray ? only(Device::Cpu) : Bits(),
            .dtype = ours.possible ? ours : kOurDTypes,
            .shape = array->shape};
  }
  if (data.is_number()) return array_of_number(data);
  const Items* items = data.as<Items>();
  if (!items || items->items.empty()) return {.device = items ? only(Device::Cpu) : Bits()};
  Values parts;
  uint32 widest = 0;
  for (const Value& item : items->items) {
    const Array part = array_of(element_in(item));
    widest = std::max(widest, part.dtype.known() ? part.dtype.possible : ~0u);
    parts.push_back(part);
  }
  const Value common = joined(parts);
  Array whole{
      .device = common.get<Array>().device, .dtype = {widest}, .shape = common.get<Array>().shape};
  whole.shape.insert(0,
                     items->counted() || parts.size() == 1 ? length_of(*items) : Size::unknown());
  return whole;
}

}  // namespace

Value from_data(Frame& frame, const Call& call) {
  const Values given = call.all();
  const Value data = given.empty() ? Value() : given[0];
  const Array like = array_of(data);
  const Name dtype = Name::intern("dtype");
  Call empty{call.node, {sizes_of(like)}, {}, call.more_keywords};
  Named& options = empty.keywords;
  options.set(dtype, Choice{Role::DType, like.dtype});
  options.set(Name::intern("device"),
              Choice{Role::Device, frame.default_device ? Bits() : like.device});
  for (const auto& [keyword, value] : call.keywords) {
    if (!value.is_none() && among(keyword, {"dtype", "device", "names", "requires_grad"})) {
      options.set(keyword, value);
    }
  }
  if (call.args.size() > 1 && !call.args[1].is_none()) options.set(dtype, call.args[1]);
  const Value made = apply(frame, frame.program.rule("empty"), empty);
  // An existing tensor may be handed back as it is.
  const bool may_exist = data.tensor() || data.is_anything();
  if (!made.tensor() || !may_exist || options.contains(Name::intern("requires_grad"))) return made;
  return made.tensor()->with(Role::Gradient, {}).with(Role::Layout, {});
}

Bits property_of(Role role, const Value& value) {
  if (const Choice* choice = value.as<Choice>()) return {choice->bits.possible};
  if (const Class* cls = value.property_class()) {
    return cls->stands_for->role == role ? cls->stands_for->bits : Bits();
  }
  const std::string* name = role == Role::Device ? value.as<std::string>() : nullptr;
  if (name && *name == "cuda") return bits_of(kAnyCuda);
  for (int i = 0; name && Device(i) < cuda_device(kMaxCudaDevices); ++i) {
    if (*name == text(Property<Device>(Device(i)))) return only(Device(i));
  }
  return {};
}

Bits gradient_asked(const Value& requires_grad) {
  const Maybe flag = requires_grad.truth_value();
  return !flag ? Bits() : *flag ? kWithGradient : kNoGradient;
}

}  // namespace tt::analysis
