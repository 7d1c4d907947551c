// Tuples, lists and dicts as they are written, and comprehensions.
#include "analysis/interpreter.h"

namespace tt::analysis {
namespace {

constexpr int kMostEntries = 1024;

// What the loops from `level` on yield.
Values comprehend(Frame& frame, const Node& expression, int level) {
  Watchdog::check();
  const Node &targets = expression[0], &conditions = expression[2][level];
  if (level == targets.size()) {
    Value last;
    for (const Node* result : expression.from(3)) last = evaluate(frame, *result);
    return {last};
  }
  const Items items = items_of(frame, evaluate(frame, expression[1][level]), expression);
  const bool exact = targets.size() == 1 && conditions.size() == 0;
  const bool unrolled = exact && items.counted() && frame.loops.size() <= 2;
  Values made;
  for (const Value& item : unrolled ? items.items : Values{any_element(items.items)}) {
    assign(frame, targets[level], item);
    for (const Node* condition : conditions.parts) {
      const Path holds = branches(frame, *condition).holds;
      if (!holds) return {};
      frame.state = holds;
      mark_undecided(frame, *condition, {holds});
    }
    for (const Value& result : comprehend(frame, expression, level + 1)) made.push_back(result);
  }
  if (unrolled || made.empty()) return made;
  return {Many{any_element(made), exact ? length_of(items) : Size::unknown()}};
}

}  // namespace

Value evaluate_listed(Frame& frame, const Node& expression) {
  Items listed{{}, expression.form == Form::List};
  Values& items = listed.items;
  for (const Node* item : expression.parts) {
    if (item->form == Form::Star) {
      for (const Value& each : items_of(frame, evaluate(frame, (*item)[0]), *item).items) {
        items.push_back(each);
      }
    } else {
      items.push_back(evaluate(frame, *item));
    }
  }
  if (expression.form == Form::Set) return {};
  if (items.size() > kMostItems && listed.counted()) {
    return any_items(joined(items), items.size(), listed.is_mutable);
  }
  return sequence(std::move(items), listed.is_mutable);
}

Value evaluate_dict(Frame& frame, const Node& expression) {
  Table table;
  for (const Node* entry : expression.parts) {
    const Value key = evaluate(frame, (*entry)[0]), value = evaluate(frame, (*entry)[1]);
    if (key.is<std::string>() && expression.size() <= kMostEntries) {
      table.entries.set(Name::intern(key.get<std::string>()), value);
    }
  }
  return expression.size() > 0 && table.entries.size() == expression.size() ? table : Value();
}

Value evaluate_comprehension(Frame& frame, const Node& expression) {
  const Path outer = std::exchange(frame.state, frame.state->copy());
  NameMap<Value> history = std::exchange(frame.history, {});
  frame.loops.emplace_back();
  const Values made = comprehend(frame, expression, 0);
  frame.loops.pop_back();
  const Path inner = std::exchange(frame.state, outer);
  frame.history = std::move(history);
  outer->moved = inner->moved;
  const NameSet own = mentioned_names(expression[0]);
  for (const auto& [name, value] : inner->variables) {
    if (!value.is_same(outer->variables.get(name)) && !own.contains(name)) frame.bind(name, {});
  }
  return expression.form == Form::Generator ? sequence(made, true) : Table{{}, any_element(made)};
}

}  // namespace tt::analysis
