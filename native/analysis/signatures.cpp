// Binds a call's arguments to a signature, and checks them against its hints.
#include "analysis/interpreter.h"
#include "analysis/matching.h"

namespace tt::analysis {
namespace {

std::string label_of(Name parameter) {
  const bool is_numbered = std::isdigit(static_cast<unsigned char>(spelling(parameter)[0]));
  return is_numbered ? join("argument ", parameter) : join("argument '", parameter, "'");
}

// Checks a function that is passed where a `Callable` with hints is expected.
void check_substitute(Frame& frame, const Value& function, const Signature& wanted,
                      const Scope& outer, const Node& node, const std::string& label) {
  Scope scope(frame, *outer.sizes);
  scope.origin = Origin::Declared, scope.owner = new_owner();
  Call given{&node};
  for (const Formal& formal : wanted.formals) {
    if (formal.passing != Passing::Required) return;
    given.args.push_back(scope.value(*formal.type));
  }
  const Equations known = frame.state->known;
  Matcher matcher(frame, scope);
  matcher.expect(call(frame, function, given), *wanted.result, label + ": its result");
  matcher.check(node);
  frame.state->known = known;
}

// Judges by the number of arguments and by literals. Their classes are mypy's to judge.
bool may_take(const Signature& signature, const Named& arguments, const Call& call) {
  const bool counted =
      Items{call.args}.counted() && std::ranges::none_of(signature.formals, &Formal::is_star);
  if (counted && arguments.size() < call.args.size() + call.keywords.size()) return false;
  return std::ranges::all_of(signature.formals, [&](const Formal& formal) {
    const Value* value = arguments.find(formal.name);
    if (!value) return formal.passing != Passing::Required && formal.passing != Passing::Named;
    const bool is_literal =
        value->size().known() || value->truth_value() || value->is<std::string>();
    return !is_literal || formal.type->literal.is_unknown() || *value == formal.type->literal;
  });
}

}  // namespace

Named bound_arguments(const Formals& formals, const Call& given) {
  Named arguments, keywords = given.keywords;
  Values positional = given.args;
  for (const auto& [name, passing, type] : formals) {
    const bool takes_next = !positional.empty() && passing <= Passing::Optional;
    if (passing == Passing::Star) {
      arguments.set(name, sequence(std::exchange(positional, {})));
    } else if (passing == Passing::DoubleStar) {
      arguments.set(name, given.more_keywords ? Value() : Table{keywords});
    } else if (takes_next && !positional[0].is<Many>()) {
      arguments.set(name, positional[0]);
      positional.erase(0);
    } else if (keywords.contains(name)) {
      arguments.set(name, keywords.get(name));
      keywords.erase(name);
    } else if (takes_next || given.more_keywords) {
      arguments.set(name, {});
      if (takes_next) positional = {Many()};
    }
  }
  return arguments;
}

std::optional<Scope> check_arguments(Frame& frame, const Signature& signature,
                                     const Named& arguments, const Node& node, Name callee,
                                     const Value& receiver) {
  Scope scope(frame, sizes_for(frame, receiver, signature));
  scope.read_from(&arguments, node);
  Matcher matcher(frame, scope);
  for (const Formal& formal : signature.formals) {
    const Type& type = *formal.type;
    const Value value = arguments.get(formal.name);
    if (!value.is<Array>() && !value.is<Items>() && !value.is<Table>()) continue;
    const std::string label = label_of(formal.name);
    if (!formal.is_star()) matcher.expect(value, type, label);
    if (const Items* items = value.as<Items>(); items && formal.is_star()) {
      for (const Value& item : items->items) {
        matcher.expect(element_in(item), type, "an item of " + label);
      }
    }
    if (const Table* table = value.as<Table>(); table && formal.is_star()) {
      for (const auto& [key, entry] : table->entries) {
        matcher.expect(entry, type, "an item of " + label);
      }
    }
  }
  if (!matcher.check(node, spelling(callee))) return std::nullopt;
  for (const auto& [name, passing, type] : signature.formals) {
    const Signature* wanted = type->signature;
    if (frame.findings && wanted && wanted->has_shape_strings() &&
        arguments.get(name).is<Bound>()) {
      check_substitute(frame, arguments.get(name), *wanted, scope, node,
                       join(callee, "(): ", label_of(name)));
    }
  }
  return scope;
}

Value overloaded_result(Frame& frame, const Function& function, const Value& receiver,
                        const Call& given) {
  const Call whole = given.on(receiver);
  const Equations known = frame.state->known;
  const Signature* refusing = nullptr;
  Values results;
  for (const Function* overload : function.overloads()) {
    const Signature* signature = overload->signature();
    const Named arguments = bound_arguments(signature->formals, whole);
    if (!may_take(*signature, arguments, whole)) continue;
    const Silence silence(frame);
    auto scope =
        check_arguments(frame, *signature, arguments, *given.node, function.name, receiver);
    frame.state->known = known;
    if (scope) results.push_back(scope->value(*signature->result));
    if (!scope && !refusing) refusing = signature;
  }
  if (refusing && results.empty()) {
    check_arguments(frame, *refusing, bound_arguments(refusing->formals, whole), *given.node,
                    function.name, receiver);
  }
  return results.contains(Value::none()) ? Value() : joined(results);
}

}  // namespace tt::analysis
