// Asks a declared operation's rule for the result of a call.
#include "analysis/interpreter.h"
#include "analysis/notation.h"
#include "analysis/translation.h"

namespace tt::analysis {
namespace {

// The result for any number of like tensors, from those for two and for three.
Value extrapolated(const Value& of_two, const Value& of_three, Size count) {
  if (!of_two.tensor() || !of_three.tensor()) return {};
  const Shape &two = of_two.tensor()->shape, &three = of_three.tensor()->shape;
  for (int i = 0; i < std::min(two.size(), three.size()); ++i) {
    // A product over the items, as in `cartesian_prod`, does not grow in equal steps.
    const Size a = two[i].size, b = three[i].size;
    if (a != b && multiply(b, 2) != multiply(a, 3)) return joined(of_two, of_three);
  }
  return joined(of_two, of_three,
                [&](Size a, Size b) { return add(a, multiply(add(count, -2), subtract(b, a))); });
}

// As a named tuple, if the stub has one of that length.
Value several(const Values& results, const Function* stub) {
  if (!stub) return sequence(results);
  for (const Function* each : stub->overloads().empty() ? std::vector{stub} : stub->overloads()) {
    const Signature* signature = each->declared();
    const Class* cls = signature ? signature->result->instance_class() : nullptr;
    if (!cls || !cls->is_named_tuple || std::ssize(cls->fields()) != results.size()) continue;
    NameMap<Value> fields;
    for (int i = 0; i < results.size(); ++i) fields.set(cls->fields()[i], results[i]);
    return Instance{.cls = cls, .attributes = make<Attributes>(fields), .fresh = true};
  }
  return sequence(results);
}

std::string on_one_line(std::string message) {
  for (std::size_t at; (at = message.find('\n')) != std::string::npos;) {
    message.replace(at, message.find_first_not_of("\n ", at) - at, "; ");
  }
  return message;
}

void report_refusal(Frame& frame, Rule rule, const Error& error, const Call& call,
                    const Translation& translation) {
  if (!frame.findings) return;
  const std::string message = join(rule.name, "(): ", error.message);
  if (const std::optional<Code> code = code_of(error.kind)) {
    if (!translation.is_faithful(call)) return;
    const std::string operands = arrays_text(frame.program, translation.tensors);
    return frame.report(*call.node, on_one_line(message), *code,
                        operands.empty() ? "" : "given " + operands);
  }
  // A call that fits no signature is mypy's to report, but the stubs admit any string.
  const std::string first_line = message.substr(0, message.find('\n'));
  if (first_line.find(", not '", first_line.find(" must be one of '")) != std::string::npos) {
    frame.report(*call.node, first_line, Code::Argument);
  }
}

}  // namespace

Value apply(Frame& frame, Rule rule, const Call& call, const Function* stub) {
  if (!rule || call.more_keywords) return {};
  Translation translation(frame, 2);
  Value result;
  try {
    result = translation.infer(rule, call);
    if (translation.repeats) {
      result = extrapolated(result, Translation(frame, 3).infer(rule, call), *translation.repeats);
    }
  } catch (const Error& error) {
    report_refusal(frame, rule, error, call, translation);
    return {};
  }
  if (!result.is<Items>()) return translation.finished(result);
  Values results = result.get<Items>().items;
  for (Value& each : results) each = translation.finished(each);
  return several(results, stub);
}

bool changes_in_place(std::string_view operation) {
  if (!operation.ends_with("__")) return operation.ends_with('_');
  return operation == "__setitem__" ||
         (operation.starts_with("__i") &&
          !among(operation, {"__int__", "__index__", "__invert__", "__iter__", "__init__"}));
}

Value apply_in_place(Frame& frame, Name operation, Rule rule, const Call& call) {
  const Value result = apply(frame, rule, call);
  const Array* before = call.args[0].tensor();
  if (!before) return result;
  Array after = result.tensor() ? *result.tensor() : before->with(Role::Gradient, {});
  const bool is_operator = spelling(operation).ends_with("__");
  if (!result.tensor() && !is_operator) after.shape = Shape::unchecked();
  if (frame.records_gradients != true) after.gradient = before->gradient;
  if (after.gradient != before->gradient) {
    forget_gradients(frame,
                     after.gradient == kNoGradient ? std::nullopt : std::optional(kNoGradient));
  }
  if (!std::ranges::equal(after.shape, before->shape, {}, &Dim::size, &Dim::size)) {
    forget_shapes(frame, call.args[0]);
  }
  const Value changed = after;
  if (after != *before) update(frame, call.target, changed);
  return changed;
}

}  // namespace tt::analysis
