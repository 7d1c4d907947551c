// Conditions: which way they can go, and what each way says about sizes.
#include "analysis/interpreter.h"

namespace tt::analysis {
namespace {

bool is_constant(const Value& value) {
  return (value.magnitude() && value.number() != Number::Complex) || value.is<std::string>() ||
         value.is_none() || value.property_class();
}

// Tri-state `and`.
Maybe both(Maybe a, Maybe b) {
  return a == false || b == false ? Maybe(false) : a && b ? Maybe(true) : std::nullopt;
}

bool are_counted(const Items* a, const Items* b) { return a && b && a->counted() && b->counted(); }

Maybe are_equal(Frame& frame, const Value& a, const Value& b) {
  Watchdog::check();
  if (a.is_size() && b.is_size()) {
    // Our layers' own checks are as strict as the rules.
    if (frame.is_in_library()) return frame.compare(a.size(), b.size());
    const Size excess = frame.state->known.reduce(subtract(a.size(), b.size()));
    return excess.known() ? Maybe(excess == 0) : std::nullopt;
  }
  if (const Items *x = a.as<Items>(), *y = b.as<Items>(); are_counted(x, y)) {
    if (x->items.size() != y->items.size()) return false;
    Maybe all = x->is_mutable == y->is_mutable ? Maybe(true) : std::nullopt;
    for (int i = 0; i < x->items.size(); ++i) {
      all = both(all, are_equal(frame, x->items[i], y->items[i]));
    }
    return all;
  }
  if (const Choice* choice = a.is<Choice>() ? a.as<Choice>() : b.as<Choice>()) {
    const Bits x = property_of(choice->role, a), y = property_of(choice->role, b);
    return !x.may_be(y) ? Maybe(false) : x == y && x.known() ? Maybe(true) : std::nullopt;
  }
  if (is_constant(a) && is_constant(b)) {
    return a.is_number() ? a.magnitude() == b.magnitude() : a == b;
  }
  const Value& other = a.is<std::string>() ? b : a;
  const bool has_text = a.is<std::string>() || b.is<std::string>();
  return has_text && (other.is_size() || other.is<Items>()) ? Maybe(false) : std::nullopt;
}

Maybe are_identical(Frame& frame, const Value& a, const Value& b) {
  if (!a.is_none() && !b.is_none()) {
    const auto is_singleton = [](const Value& value) {
      return value.truth_value() || value.property_class() || value.is<Choice>();
    };
    return is_singleton(a) && is_singleton(b) ? are_equal(frame, a, b) : std::nullopt;
  }
  const Value& other = a.is_none() ? b : a;
  if (other.is_none()) return true;
  if (other.is_anything()) return std::nullopt;
  // "A tensor or None" is kept as the tensor, so the user's own code is checked both ways.
  return frame.is_followed() || is_constant(other) || other.is_number() ? Maybe(false)
                                                                        : std::nullopt;
}

Maybe is_among(Frame& frame, const Value& wanted, const Value& container) {
  const Items* items = container.as<Items>();
  if (!items || !items->counted()) return std::nullopt;
  Maybe absent = true;
  for (const Value& item : items->items) {
    absent = both(absent, opposite(are_equal(frame, wanted, item)));
  }
  return opposite(absent);
}

Maybe decided(Frame& frame, std::string_view sign, const Value& left, const Value& right) {
  if (sign == "is") return are_identical(frame, left, right);
  if (sign == "is not") return opposite(are_identical(frame, left, right));
  if (sign == "in") return is_among(frame, left, right);
  if (sign == "not in") return opposite(is_among(frame, left, right));
  if (sign == "==") return are_equal(frame, left, right);
  if (sign == "!=") return opposite(are_equal(frame, left, right));
  const Size excess = frame.state->known.reduce(subtract(left.size(), right.size()));
  if (!excess.known()) return std::nullopt;
  return excess == 0 ? sign.ends_with('=') : below(excess, 0) == sign.starts_with('<');
}

Value compare(Frame& frame, std::string sign, const Value& left, const Value& right,
              const Node& node) {
  const bool is_overloaded = sign.find_first_of("<=>") != std::string::npos;
  if (is_overloaded && left.tensor()) return binary(frame, sign, left, right, node);
  if (is_overloaded && right.tensor()) {
    sign[0] = sign[0] == '<' ? '>' : sign[0] == '>' ? '<' : sign[0];
    return binary(frame, sign, right, left, node);
  }
  if (const Maybe answer = decided(frame, sign, left, right)) return Value::flag(answer);
  if (left.size().is_symbol() && right.size().is_symbol() && !frame.asserting) {
    frame.evidence->trust(left.size(), right.size());  // the author expects that they may be equal
  }
  return !is_overloaded || (left.is_number() && right.is_number()) ? Value::some(Number::Bool)
                                                                   : Value();
}

Branches swapped(const Branches& paths, bool swap = true) {
  return swap ? Branches{paths.fails, paths.holds} : paths;
}

Branches split(Frame& frame, Maybe answer) {
  if (!answer) return {frame.state->copy(), frame.state};
  return swapped({frame.state, nullptr}, !*answer);
}

void equate(State& state, const Value& a, const Value& b) {
  Watchdog::check();
  if (const Items *x = a.as<Items>(), *y = b.as<Items>(); are_counted(x, y)) {
    for (int i = 0; i < std::min(x->items.size(), y->items.size()); ++i) {
      equate(state, x->items[i], y->items[i]);
    }
  } else {
    state.known = state.known.including(a.size(), b.size());
  }
}

Branches equality_branches(Frame& frame, const Values& operands) {
  Maybe all = true;
  for (int i = 1; i < operands.size(); ++i) {
    all = both(all, are_equal(frame, operands[i - 1], operands[i]));
  }
  const Branches paths = split(frame, all);
  for (int i = 1; !all && i < operands.size(); ++i) {
    equate(*paths.holds, operands[i - 1], operands[i]);
  }
  return paths;
}

Values operands_of(Frame& frame, const Node& comparison) {
  Values operands;
  for (const Node* operand : comparison[1].parts) operands.push_back(evaluate(frame, *operand));
  return operands;
}

Branches logical_branches(Frame& frame, const Node& condition) {
  const bool is_or = condition.name == "or";
  const auto [going_on, settled] = swapped(branches(frame, condition[0]), is_or);
  if (!going_on) return swapped({nullptr, settled}, is_or);
  frame.state = going_on;
  const auto [through, also] = swapped(branches(frame, condition[1]), is_or);
  return swapped({through, settled && also ? merged({settled, also})
                           : settled       ? settled
                                           : also},
                 is_or);
}

}  // namespace

Branches branches(Frame& frame, const Node& condition) {
  Watchdog::check();
  if (condition.form == Form::Unary && condition.name == "not") {
    return swapped(branches(frame, condition[0]));
  }
  if (condition.form == Form::Binary && among(condition.name, {"and", "or"})) {
    return logical_branches(frame, condition);
  }
  if (const Node& signs = condition[0]; condition.form == Form::Comparison) {
    const bool denies = signs.size() == 1 && signs[0].name == "!=";
    if (denies || std::ranges::all_of(signs.parts, [](auto* sign) { return sign->name == "=="; })) {
      return swapped(equality_branches(frame, operands_of(frame, condition)), denies);
    }
  }
  const Value value = evaluate(frame, condition);
  if (value.size().is_symbol()) return swapped(equality_branches(frame, {value, 0}));
  const Branches paths = split(frame, truth(value));
  const Node& tested = condition[1];
  if (const Hint* hint = paths.holds ? tested_hint(frame, condition) : nullptr) {
    frame.state = paths.holds;
    const Silence silence(frame);
    if (tested.form == Form::Variable) {
      frame.bind(tested.name, narrowed(frame, evaluate(frame, tested), *hint, tested));
    }
  }
  return paths;
}

// Whether a tensor is given, or how large a float is, says nothing about sizes.
void mark_undecided(Frame& frame, const Node& condition, const Paths& paths) {
  bool harmless = false;
  if (condition.form == Form::Comparison && condition[1][0].is_reference()) {
    const Value value = peek(frame, condition[1][0]);
    harmless = tested_for_none(condition) ? value.is<Array>() : value.number() == Number::Float;
  }
  for (const Path& path : paths) {
    ++path->conditions.count;
    path->conditions.guarded |= !harmless;
  }
}

Maybe truth(const Value& value) {
  if (const Items* items = value.as<Items>()) {
    return items->counted() && !items->items.empty() ? Maybe(true) : std::nullopt;
  }
  if (!is_constant(value)) return std::nullopt;
  if (const std::string* words = value.as<std::string>()) return !words->empty();
  return !value.is_none() && value.magnitude() != 0;
}

Value evaluate_comparison(Frame& frame, const Node& expression) {
  const Values operands = operands_of(frame, expression);
  Values answers;
  for (int i = 1; i < operands.size(); ++i) {
    const std::string sign = text(expression[0][i - 1].name);
    answers.push_back(compare(frame, sign, operands[i - 1], operands[i], expression));
  }
  return answers.contains(Value::flag(false)) ? Value::flag(false) : joined(answers);
}

Value evaluate_conditional(Frame& frame, const Node& expression) {
  const auto [holds, fails] = branches(frame, expression[0]);
  const Conditions before = frame.state->conditions;
  if (holds && fails) mark_undecided(frame, expression[0], {holds, fails});
  Values results;
  Paths ends;
  for (const auto& [start, branch] : {std::pair(holds, 1), std::pair(fails, 2)}) {
    if (!start) continue;
    frame.state = start;
    results.push_back(evaluate(frame, expression[branch]));
    ends.push_back(frame.state);
  }
  frame.state = merged(ends);
  frame.state->conditions = before;
  return joined(results[0], results.back(),
                [&](Size a, Size b) { return ends[0]->common_size(*ends.back(), a, b); });
}

const Hint* tested_hint(Frame& frame, const Node& call) {
  const bool tests = call.form == Form::Call && call.size() == 3 &&
                     call[0].form == Form::Variable && call[0].name == "isinstance";
  return tests ? frame.program.hint_in(call[2], frame.module) : nullptr;
}

}  // namespace tt::analysis
