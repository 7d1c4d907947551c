// The value of an expression.
#include "analysis/interpreter.h"

namespace tt::analysis {
namespace {

Value symbol_value(Frame& frame, const Symbol& symbol) {
  if (symbol.cls) return *symbol.cls;
  if (symbol.module) return *symbol.module;
  if (symbol.function) return Bound{symbol.function};
  const Variable* variable = symbol.variable;
  if (!variable) return {};
  if (variable->constant.known()) return variable->constant;
  if (variable->home) {
    const Value value = globals_of(frame.program, *variable->home).get(variable->name);
    if (!value.is_anything()) return value;
  }
  const Type* written = variable->written();
  return written ? Scope(frame).value(*written) : instance_of(variable->cls());
}

Value evaluate_variable(Frame& frame, const Node& expression) {
  const Name name = expression.name;
  if (const Value* value = frame.state->variables.find(name)) {
    if (frame.own_findings() && frame.reassigned.contains(name)) {
      frame.findings->stale.push_back(expression.handle);
    }
    return *value;
  }
  if (name == "Ellipsis") return Value::ellipsis();
  if (frame.enclosing.contains(name) && !frame.program.is_global(expression)) {
    return frame.enclosing.get(name);
  }
  return symbol_value(frame, frame.program.referent(expression, frame.module));
}

Value evaluate_super(Frame& frame, const Node& expression) {
  if (!frame.function || frame.arguments.empty()) return {};
  const Value self = frame.state->variables.get(frame.arguments.begin()->first);
  if (!self.is<Instance>()) return {};
  bool is_past = false;
  for (const Class* base : self.get<Instance>().cls->bases) {
    if (const Symbol found = is_past ? base->own_member(expression.name) : Symbol(); found.exists) {
      return found.function && !found.function->is_property ? Bound{found.function, self} : Value();
    }
    is_past |= base == frame.function->cls;
  }
  return {};
}

void add_argument(Frame& frame, const Node& argument, Call& given) {
  if (argument.form != Form::Argument) return given.args.push_back(evaluate(frame, argument));
  const Value value = evaluate(frame, argument[0]);
  const Table* table = value.as<Table>();
  if (argument.passing == Passing::Star) {
    for (const Value& item : items_of(frame, value, argument[0]).items) given.args.push_back(item);
  } else if (argument.passing != Passing::DoubleStar) {
    given.keywords.set(argument.name, value);
  } else if (table && !table->entries.empty() && table->rest.is_anything()) {
    for (const auto& [keyword, entry] : table->entries) given.keywords.set(keyword, entry);
  } else {
    given.more_keywords = true;
  }
}

Value evaluate_call(Frame& frame, const Node& expression) {
  const Node& named = expression[0];
  const Value callee = evaluate(frame, named);
  Call given{&expression};
  for (const Node* argument : expression.from(1)) add_argument(frame, *argument, given);
  if (named.form == Form::Super) given.target = &named;
  if (named.form == Form::Member) given.target = &named[0];
  if (!tested_hint(frame, expression)) return call(frame, callee, given);
  if (frame.findings) frame.findings->instance_tests.push_back(expression.handle);
  return Value::some(Number::Bool);
}

Value evaluate_index(Frame& frame, const Node& expression) {
  Value holder = evaluate(frame, expression[0]);
  if (holder.cls() || expression[2]) {
    return holder.cls() && holder.cls()->is_generic ? holder : Value();
  }
  const Value key = evaluate(frame, expression[1]);
  if (holder.is<Instance>() && holder.get<Instance>().cls->is_named_tuple) {
    holder = as_items(frame, holder, expression);
  }
  if (!holder.tensor() && !holder.is<Instance>()) return item_of(holder, key);
  const Value method = member(frame, holder, Name::intern("__getitem__"), expression);
  return call(frame, method, {&expression, {key}});
}

// `cast` and its kin, which only look like calls.
Value evaluate_special_form(Frame& frame, const Node& expression) {
  const Value value = evaluate(frame, expression[0]);
  if (expression.form == Form::Reveal) {
    if (frame.own_findings() && expression[0]) frame.findings->revealed.note(expression[0], value);
    return value;
  }
  const Type& type = *frame.program.annotation(expression);
  if (expression.form == Form::AssertType) {
    return annotated(frame, value, type, "the value", expression);
  }
  return type.has_shape_strings() ? annotated(frame, {}, type, "", expression) : value;
}

Value evaluate_yield(Frame& frame, const Node& expression) {
  Value value = evaluate_or_none(frame, expression[0]);
  if (expression.form == Form::YieldFrom) {
    value = element_of(items_of(frame, value, expression).items);
  }
  check_result(frame, value, expression, /*yielded=*/true);
  return {};
}

Value interpret(Frame& frame, const Node& expression) {
  switch (expression.form) {
    case Form::Literal:
      return expression.literal;
    case Form::Variable:
      return evaluate_variable(frame, expression);
    case Form::Member:
      return member(frame, evaluate(frame, expression[0]), expression.name, expression);
    case Form::Super:
      return evaluate_super(frame, expression);
    case Form::Call:
      return evaluate_call(frame, expression);
    case Form::Index:
      return evaluate_index(frame, expression);
    case Form::Slice:
      return Slice{evaluate_or_none(frame, expression[0]), evaluate_or_none(frame, expression[1]),
                   evaluate_or_none(frame, expression[2])};
    case Form::Binary:
      return evaluate_binary(frame, expression);
    case Form::Unary:
      return evaluate_unary(frame, expression);
    case Form::Comparison:
      return evaluate_comparison(frame, expression);
    case Form::Conditional:
      return evaluate_conditional(frame, expression);
    case Form::Tuple:
    case Form::List:
    case Form::Set:
      return evaluate_listed(frame, expression);
    case Form::Dict:
      return evaluate_dict(frame, expression);
    case Form::Generator:
    case Form::DictComprehension:
      return evaluate_comprehension(frame, expression);
    case Form::ListComprehension:
      return evaluate(frame, expression[0]);
    case Form::Lambda:
      frame.capture(mentioned_names(expression), {});
      if (frame.own_findings()) frame.nested.push_back(&expression);
      return {};
    case Form::Walrus:
      assign(frame, expression[0], evaluate(frame, expression[1]));
      return frame.state->variables.get(expression[0].name);
    case Form::Yield:
    case Form::YieldFrom:
      return evaluate_yield(frame, expression);
    case Form::Await: {
      const Value value = evaluate(frame, expression[0]);
      return value.is<Awaitable>() ? value.get<Awaitable>().result : Value();
    }
    case Form::Cast:
    case Form::AssertType:
    case Form::Reveal:
      return evaluate_special_form(frame, expression);
    default:
      return {};
  }
}

Value device_type(Bits device) {
  if (device.must_be(only(Device::Cpu))) return std::string("cpu");
  if (device.must_be(only(Device::Meta))) return std::string("meta");
  return device.must_be(bits_of(kAnyCuda)) ? std::string("cuda") : Value();
}

}  // namespace

Value evaluate(Frame& frame, const Node& expression) {
  Watchdog::check();
  return or_inferred(frame, interpret(frame, expression), expression);
}

Value or_inferred(Frame& frame, Value value, const Node& expression) {
  if (!value.is_anything() || !frame.has_types || !expression) return value;
  return instance_of(frame.program.inferred_class(expression));
}

Value member(Frame& frame, const Value& holder, Name name, const Node& node) {
  if (holder.is<Array>()) return array_attribute(frame, holder, name, node);
  if (const Instance* instance = holder.as<Instance>()) {
    const Value value = attribute(frame, holder, name, node);
    const Value held = value.is_anything() ? held_by(frame, *instance) : Value();
    return held.is<Table>() ? held.get<Table>().entries.get(name) : value;
  }
  if (const Module* module = holder.module()) return symbol_value(frame, module->symbol(name));
  if (holder.is<Items>() || holder.is<Table>()) return Method{holder, name};
  if (const Function* function = holder.cls() ? holder.cls()->member(name).function : nullptr) {
    if (!function->is_property) return Bound{function, function->is_class ? holder : Value::none()};
  }
  const Choice* choice = holder.as<Choice>();
  return choice && choice->role == Role::Device && name == "type" ? device_type(choice->bits)
                                                                  : Value();
}

}  // namespace tt::analysis
