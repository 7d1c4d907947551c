// The statements that part paths: `if`, `try` and `match`.
#include "analysis/interpreter.h"

namespace tt::analysis {
namespace {

constexpr int kMostPaths = 4;

// Whether a condition is one that says nothing about sizes, and so can go either way.
bool is_flag(Frame& frame, const Node& condition) {
  const Node* inner = &condition;
  while (inner->form == Form::Unary) inner = &(*inner)[0];
  if (!inner->is_reference()) return bool(tested_for_none(*inner));
  const Value value = peek(frame, *inner);
  return !value.size().is_symbol() && !value.is<Items>();
}

// A chain of `elif` with no `else` may list all the cases that occur.
bool is_exhaustive(const Node& statement) {
  const Node* rest = &statement[2];
  while (rest->size() == 1 && (*rest)[0].form == Form::If) {
    rest = &(*rest)[0][2];
    if (!*rest) return false;
  }
  return true;
}

bool loses_types(const Paths& paths, const State& whole) {
  const auto essence = [](const Value& value) -> std::optional<Array> {
    if (!value.is<Array>()) return std::nullopt;
    return value.get<Array>().with(Role::Gradient, {});
  };
  for (const Path& path : paths) {
    for (const auto& [name, value] : path->variables) {
      const Value other = whole.variables.get(name);
      if (!value.is_same(other) && !value.is_none() && essence(value) != essence(other)) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace

Paths run_if(Frame& frame, const Node& statement) {
  const Node &condition = statement[0], &body = statement[1], &otherwise = statement[2];
  if (!condition) return run_block(frame, body);  // see typedtensor/mypy/daemon.py
  const Conditions before = frame.state->conditions;
  const auto [holds, fails] = branches(frame, condition);
  if (body.flag || otherwise.flag) {
    return run_from(frame, holds ? holds : fails, body.flag ? otherwise : body);
  }
  if (!holds || !fails) {
    return holds ? run_from(frame, holds, body) : run_from(frame, fails, otherwise);
  }
  mark_undecided(frame, condition, {holds, fails});
  const bool separable = is_flag(frame, condition) && is_exhaustive(statement);
  const int jumps = frame.jumps;
  const Paths first = run_from(frame, holds, body), second = run_from(frame, fails, otherwise);
  const Paths ends = first + second;
  if (ends.empty() || ((first.empty() || second.empty()) && frame.jumps > jumps)) {
    return as_one(ends);  // what follows runs only under the condition
  }
  const Path whole = merged(ends);
  whole->conditions = before;
  whole->before_split.reset();
  if (!separable || frame.is_followed() || ends.size() > kMostPaths || !loses_types(ends, *whole)) {
    return {whole};
  }
  for (const Path& path : ends) path->before_split = before;
  return ends;
}

Paths run_try(Frame& frame, const Node& statement) {
  // A handler may start from any point of the body.
  const Path interrupted = frame.state->copy();
  NameMap<Value> history = std::exchange(frame.history, {});
  Paths ends = as_one(run_block(frame, statement[0]));
  frame.state = interrupted;
  for (const auto& [name, value] : std::exchange(frame.history, std::move(history))) {
    frame.bind(name, joined(interrupted->variables.get(name, value), value));
  }
  interrupted->conditions = {interrupted->conditions.count + 1, true};
  if (!ends.empty()) ends = run_from(frame, ends[0], statement[3]);
  for (int i = 0; i < statement[2].size(); ++i) {
    frame.state = interrupted->copy();
    if (const Node& variable = statement[1][i]) frame.bind(variable.name, {});
    ends = ends + run_block(frame, statement[2][i]);
  }
  const Paths after = run_from(frame, ends.empty() ? interrupted : merged(ends), statement[4]);
  return ends.empty() ? Paths() : as_one(after);
}

Paths run_match(Frame& frame, const Node& statement) {
  evaluate(frame, statement[0]);
  const Path start = frame.state;
  Paths ends{start};
  for (int i = 0; i < statement[1].size(); ++i) {
    frame.state = start->copy();
    mark_undecided(frame, statement[0], {frame.state});
    for (const Name name : mentioned_names(statement[1][i])) {
      if (start->variables.contains(name)) frame.bind(name, {});
    }
    const Node& guard = statement[2][i];
    const Path entered = guard ? branches(frame, guard).holds : frame.state;
    ends = std::move(ends) + run_from(frame, entered, statement[3][i]);
  }
  return as_one(ends);
}

}  // namespace tt::analysis
