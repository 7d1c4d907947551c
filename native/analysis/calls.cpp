// Calls: finds the result, from a rule, from the callee's hints or by following its code.
#include "analysis/interpreter.h"
#include "analysis/matching.h"

namespace tt::analysis {
namespace {

bool can_follow(const Function& function) {
  if (function.is_generator || function.is_coroutine || function.is_class) return false;
  return (!function.is_decorated || function.signature()) && function.definition();
}

// The user's own functions of tensors are not followed: their signatures are their promise.
bool is_worth_following(const Frame& frame, const Function& function, bool building) {
  if (building && is_constructor(function.name)) return true;
  if (building && function.definition() && !changed_attributes(*function.definition()).empty()) {
    return true;
  }
  const Type* result = function.declared() ? function.declared()->result : nullptr;
  if (!result || result->kind == Type::Kind::None) return false;
  if (!result->hints.empty()) {
    return is_ours(function.fullname) && !function.fullname.ends_with('_');
  }
  if (instance_of(result->instance_class()).is<Instance>()) return result->cls->is_module;
  return frame.building || (frame.is_followed() && is_ours(function.fullname)) ||
         function.is_property;
}

Outcome run_body(Frame& frame, const Function& function, const Value& receiver, const Call& given) {
  const bool building = receiver.is<Instance>() && receiver.get<Instance>().building;
  const bool tried = leaves_sizes_open(function, receiver);
  Value result;
  if ((tried || is_worth_following(frame, function, building)) && can_follow(function)) {
    const Named arguments = bound_arguments(function.parameters(), given.on(receiver));
    if (const auto waiting =
            building ? deferred(frame, function, arguments, given) : std::nullopt) {
      return {Value::none(), *waiting};
    }
    if (!tried) {
      const Outcome followed = follow(frame, function, arguments, *given.node);
      return {followed.result, building ? followed.receiver : receiver};
    }
    result = try_out(frame, function, arguments, given);
  }
  if (!is_ours(function.fullname) && !function.fullname.starts_with("builtins.")) {
    escape(frame, function.name == "forward" ? given : given.on(receiver), function.declared());
  }
  return {result, receiver};
}

Outcome run(Frame& frame, const Function& function, const Value& receiver, const Call& given) {
  if (function.is_decorated && function.is_mapped()) return {{}, receiver};
  const Instance* instance = receiver.as<Instance>();
  const Signature* signature = function.signature();
  const bool returns_self = instance && signature && signature->returns_self;
  if (instance && function.cls && function.cls->is_framework) {
    const Outcome outcome = call_framework_method(frame, function.name, receiver, given);
    return {returns_self ? outcome.receiver : outcome.result, outcome.receiver};
  }
  Value promise, entering = receiver;
  if (function.has_hinted_overloads()) {
    promise = overloaded_result(frame, function, receiver, given);
  } else if (signature) {
    const Named arguments = bound_arguments(signature->formals, given.on(receiver));
    const bool is_class_call = instance && among(function.name, {"__init__", "forward"});
    std::optional<Scope> scope =
        check_arguments(frame, *signature, arguments, *given.node,
                        is_class_call ? instance->cls->name : function.name, receiver);
    if (!scope) return {Scope(frame).value(*signature->result), receiver};
    promise = scope->value(*signature->result);
    if (instance && instance->building && function.name == "__init__") {
      entering = remember_sizes(*instance, arguments, *scope->sizes);
    }
  }
  auto [result, after] = run_body(frame, function, entering, given);
  if (returns_self && instance->cls->is_module) return {after, after};
  // The decorator may be `no_grad`.
  if (function.is_decorated && !function.is_property) result = aged(frame.program, result);
  if (result.is_anything() || (signature && signature->has_shape_strings())) {
    result =
        refined(result, frame.records_gradients == true ? promise : aged(frame.program, promise));
  }
  return {result, after};
}

Value call_class(Frame& frame, const Class& cls, const Call& given) {
  if (const Builtin builtin = find_builtin(cls.fullname)) return builtin(frame, given);
  if (cls.module == kPropertiesModule && cls.name == "device") {
    const bool is_plain = given.args.size() == 1 && given.keywords.empty();
    return Choice{Role::Device, is_plain ? property_of(Role::Device, given.args[0]) : Bits()};
  }
  if (cls.is_tensor) return member_tensor(cls, given);
  return !cls.is_enum && instance_of(&cls).is<Instance>() ? construct(frame, cls, given) : Value();
}

Value call_back(Frame& frame, const Callback& callee, const Call& given) {
  const Named arguments = bound_arguments(callee.signature->formals, given);
  Scope scope =
      check_arguments(frame, *callee.signature, arguments, *given.node, Name::intern("callback"))
          .value_or(Scope(frame));
  for (const auto& [name, dims] : *callee.sizes) {
    if (!scope.sizes->contains(name)) scope.sizes->set(name, dims);
  }
  escape(frame, given, callee.signature);
  return scope.value(*callee.signature->result);
}

}  // namespace

Value call(Frame& frame, const Value& callee, const Call& given) {
  Watchdog::check();
  if (const Method* method = callee.as<Method>()) {
    const auto invoke = method->receiver.is<Array>() ? call_array_method : call_container_method;
    return invoke(frame, method->receiver, method->name, given);
  }
  if (const Bound* bound = callee.as<Bound>()) return call_function(frame, *bound, given);
  if (const Class* cls = callee.cls()) return call_class(frame, *cls, given);
  if (const Callback* callback = callee.as<Callback>()) return call_back(frame, *callback, given);
  if (const Instance* instance = callee.as<Instance>()) {
    Name name = Name::intern("__call__");
    const Function* own = instance->cls->member(name).function;
    if (instance->cls->is_module && (!own || (own->cls && own->cls->is_framework))) {
      name = Name::intern("forward");
    }
    if (const Value method = attribute(frame, callee, name, *given.node); method.is<Bound>()) {
      return call_function(frame, method.get<Bound>(), given.changing(nullptr));
    }
  }
  escape(frame, given, nullptr);
  return {};
}

Value call_function(Frame& frame, const Bound& callee, const Call& given) {
  const Function& function = *callee.function;
  if (function.rule) {
    const bool is_bound = !callee.receiver.is_none();  // to an instance of a subclass of `Tensor`
    if (!changes_in_place(spelling(function.name)) || given.args.empty() || is_bound) {
      return apply(frame, function.rule, given.on(callee.receiver), &function);
    }
    const Node* changed = given.node->form == Form::Call ? &(*given.node)[1] : nullptr;
    return apply_in_place(frame, function.name, function.rule, given.changing(changed));
  }
  if (const Builtin builtin = find_builtin(function.fullname)) return builtin(frame, given);
  if (is_ours(function.fullname) && callee.receiver.is_none() &&
      among(function.name, {"tensor", "asarray", "as_tensor", "from_numpy"})) {
    return from_data(frame, given);
  }
  const auto [result, after] = run(frame, function, callee.receiver, given);
  if (after.is<Instance>() && !after.is_same(callee.receiver)) update(frame, given.target, after);
  return result;
}

Value run_method(Frame& frame, const Function& method, const Value& instance, const Call& given) {
  return run(frame, method, instance, given).receiver;
}

}  // namespace tt::analysis
