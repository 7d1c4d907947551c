// The few parts of `nn` that work by reflection. Layers themselves are followed like other code.
#include "analysis/interpreter.h"

namespace tt::analysis {
namespace {

Name held_attribute() { return Name::intern("<held>"); }

bool leaves_tensors_alone(Name method) {
  return among(method, {"forward", "parameters", "named_parameters", "state_dict", "train", "eval",
                        "zero_grad", "__len__"});
}

Value chain(Frame& frame, const Values& layers, Value value, const Node& node) {
  const auto common = [&](Size a, Size b) {
    return frame.compare(a, b) == true ? a : Size::unknown();
  };
  for (const Value& layer : layers) {
    if (!layer.is<Many>()) {
      value = call(frame, layer, {&node, {value}});
      continue;
    }
    // Any number of like layers: what holds before one and after it holds throughout.
    const Silence silence(frame);
    const auto widened = [&](const Value& input) {
      return joined(input, generalised(call(frame, element_in(layer), {&node, {input}})), common);
    };
    value = widened(value);
    if (widened(value) != value) value = {};
  }
  return value;
}

Value contents(Frame& frame, const Instance& instance, const Call& call) {
  const auto& bases = instance.cls->bases;
  const auto container = std::ranges::find_if(bases, is_container_name, &Class::name);
  const bool is_bare = call.keywords.empty() && !call.more_keywords;
  const Value first = !call.args.empty() ? call.args[0] : is_bare ? Value::none() : Value();
  if (container == bases.end() || spelling((*container)->name).ends_with("Dict")) {
    return first.is<Table>() ? first : Value();
  }
  if ((*container)->name != "Sequential") {
    return Items{first.is_none() ? Values() : items_of(frame, first, *call.node).items, true};
  }
  const bool is_layer =
      first.is<Many>() || (first.is<Instance>() && first.get<Instance>().cls->is_module);
  const Values layers = call.args.size() == 1 && !is_layer ? Values{Many()} : call.args;
  // The layers must fit, whatever the input.
  if (frame.findings) chain(frame, layers, Array(), *call.node);
  return Items{layers, true};
}

}  // namespace

bool is_container(const Function& method) {
  return method.cls && method.cls->is_framework && method.cls->name != "Module";
}

Array member_tensor(const Class& cls, const Call& call) {
  if (!cls.fullname.starts_with("typedtensor.nn.")) return {};
  const Value data = call.argument(0, "data");
  const Array tensor = data.tensor() ? *data.tensor() : Array();
  if (cls.name == "Buffer") return tensor;
  return tensor.with(Role::Gradient,
                     gradient_asked(call.argument(1, "requires_grad", Value::flag(true))));
}

Value held_by(Frame& frame, const Instance& instance) {
  return instance.cls->is_module ? stored(frame, instance, held_attribute()) : Value();
}

Outcome call_framework_method(Frame& frame, Name name, const Value& self, const Call& call) {
  const auto holding = [&](Value held) -> Value {
    return with_attribute(frame, self.get<Instance>(), held_attribute(), std::move(held));
  };
  if (name == "__init__") {
    return {Value::none(), holding(contents(frame, self.get<Instance>(), call))};
  }
  const Value held = held_by(frame, self.get<Instance>());
  const Items* layers = held.as<Items>();
  if (name == "forward" && layers) {
    return {chain(frame, layers->items, call.argument(0, "input"), *call.node), self};
  }
  if (name == "__getitem__") {
    const Value item = item_of(held, call.argument(0));
    return {item.is<Items>() ? holding(item) : item, self};
  }
  Value after = self;
  if (is_mutator(name) || among(name, {"__setitem__", "__delitem__", "__iadd__", "add_module"})) {
    after = holding(layers ? changed_list(frame, *layers, name, call) : Value());
  }
  const Instance& instance = after.get<Instance>();
  if (const Value key = call.argument(0, "name"); is_registrar(name) && key.is<std::string>()) {
    const Value value = call.args.size() > 1 ? call.args[1] : Value();
    return {{}, with_attribute(frame, instance, Name::intern(key.get<std::string>()), value)};
  }
  if (leaves_tensors_alone(name) || is_mutator(name)) return {{}, after};
  forget_modules(frame);
  if (!instance.building) return {{}, after};
  return {{}, instance.with(attributes_of(frame, instance)->all().mapped([&](const Value& value) {
            return aged(frame.program, value, /*movable=*/true);
          }))};
}

}  // namespace tt::analysis
