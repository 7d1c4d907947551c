// Unary and binary operators.
#include "analysis/interpreter.h"

namespace tt::analysis {
namespace {

Value integer_arithmetic(Frame& frame, std::string_view sign, Size left, Size right) {
  const Size size = frame.state->known.tidy(calculate(sign, left, right));
  frame.evidence->note_arithmetic(sign, left, right, size);
  return size.is_unknown() && sign == "**" ? Value() : size;
}

Value short_circuit(Frame& frame, const Node& expression, const Value& left) {
  if (const Maybe holds = truth(left)) {
    return *holds == (expression.name == "and") ? evaluate(frame, expression[1]) : left;
  }
  const Path skipped = std::exchange(frame.state, frame.state->copy());
  mark_undecided(frame, expression[0], {frame.state});
  const Value right = evaluate(frame, expression[1]);
  frame.state = merged({skipped, frame.state});
  return joined(left, right);
}

}  // namespace

Name operator_method(std::string_view sign, std::string_view prefix) {
  static constexpr std::pair<std::string_view, std::string_view> kStems[] = {
      {"+", "add"},       {"-", "sub"},     {"*", "mul"},     {"/", "truediv"}, {"@", "matmul"},
      {"//", "floordiv"}, {"%", "mod"},     {"**", "pow"},    {"&", "and"},     {"|", "or"},
      {"^", "xor"},       {"<<", "lshift"}, {">>", "rshift"}, {"==", "eq"},     {"!=", "ne"},
      {"<", "lt"},        {"<=", "le"},     {">", "gt"},      {">=", "ge"}};
  for (const auto& [written, stem] : kStems) {
    if (written == sign) return Name::intern(join("__", prefix, stem, "__"));
  }
  return {};
}

Value binary(Frame& frame, std::string_view sign, const Value& left, const Value& right,
             const Node& node) {
  if (left.tensor()) return call_array_method(frame, left, operator_method(sign), {&node, {right}});
  if (right.tensor() && left.is_number()) {
    return call_array_method(frame, right, operator_method(sign, "r"), {&node, {left}});
  }
  const Number a = left.number(), b = right.number();
  if (a == Number::Int && b == Number::Int && sign != "/") {
    const bool is_arithmetic = among(sign, {"+", "-", "*", "//", "%", "**"});
    return is_arithmetic ? integer_arithmetic(frame, sign, left.size(), right.size()) : Value();
  }
  const auto is_real = [](Number kind) { return kind == Number::Int || kind == Number::Float; };
  if (is_real(a) && is_real(b)) return Value::some(Number::Float);
  const Items *first = left.as<Items>(), *second = right.as<Items>();
  if (sign == "+" && first && second) return concatenated(*first, *second);
  if (sign == "*" && first && b == Number::Int) return repeated(*first, right.size());
  if (sign == "*" && second && a == Number::Int) return repeated(*second, left.size());
  // As `isinstance` takes it.
  return sign == "|" && left.cls() && right.cls() ? Items{{left, right}} : Value();
}

Value evaluate_binary(Frame& frame, const Node& expression) {
  // Long sums nest to the left, further than recursion may go.
  SmallVector<const Node*, 4> chain{&expression};
  while ((*chain.back())[0].form == Form::Binary) chain.push_back(chain.back()->parts[0]);
  Value value = evaluate(frame, (*chain.back())[0]);
  for (; !chain.empty(); chain.pop_back()) {
    const Node& step = *chain.back();
    value = among(step.name, {"and", "or"})
                ? short_circuit(frame, step, value)
                : binary(frame, spelling(step.name), value, evaluate(frame, step[1]), step);
    value = or_inferred(frame, std::move(value), step);
  }
  return value;
}

Value evaluate_unary(Frame& frame, const Node& expression) {
  const Value value = evaluate(frame, expression[0]);
  const Name sign = expression.name;
  if (sign == "not") return Value::flag(opposite(truth(value)));
  if (value.tensor()) {
    const char* method = sign == "-" ? "__neg__" : sign == "+" ? "__pos__" : "__invert__";
    return call_array_method(frame, value, Name::intern(method), {&expression});
  }
  if (sign == "~" || value.number() <= Number::Bool) return {};
  if (sign == "+" || value.is_unknown()) return value;
  if (value.is_size()) return integer_arithmetic(frame, "-", 0, value.size());
  const double negated = -*value.magnitude();
  return value.number() == Number::Float ? Value::real(negated) : Value::imaginary(negated);
}

}  // namespace tt::analysis
