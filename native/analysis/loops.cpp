// Loops: a short one over known items is unrolled, and any other runs until nothing changes.
#include "analysis/interpreter.h"

namespace tt::analysis {
namespace {

constexpr int kMostPasses = 3;

// One run of a loop's body; the paths on which it goes round again.
Paths run_pass(Frame& frame, const Path& start, const Node& body, Paths& breaks) {
  frame.loops.emplace_back();
  const Paths ends = run_from(frame, start, body);
  const Loop jumps = std::move(frame.loops.back());
  frame.loops.pop_back();
  breaks = std::move(breaks) + jumps.breaks;
  return ends + jumps.continues;
}

bool has_settled(const State& head, const State& following) {
  return following.moved == head.moved && std::ranges::all_of(head.variables, [&](auto& entry) {
           return following.variables.get(entry.first) == entry.second;
         });
}

// Widens the variables until a pass changes none of them.
Paths run_loop(Frame& frame, const Node& statement, const std::function<Branches()>& enter) {
  std::vector<Mistake> unreported;
  std::vector<Mistake>& mistakes = frame.findings ? frame.findings->mistakes : unreported;
  std::size_t kept = mistakes.size();
  const int passes = frame.loops.size() < 3 ? kMostPasses : 0;
  Path head = frame.state, following, finished;
  Paths breaks;
  for (int count = 0;; ++count) {
    frame.state = head;
    for (const Name name : count == passes ? mentioned_names(statement) : NameSet()) {
      if (head->variables.contains(name)) frame.bind(name, {});
    }
    frame.state = head->copy();
    breaks.clear();
    const Branches paths = enter();
    finished = paths.fails;
    following = merged(Paths{head} + run_pass(frame, paths.holds, statement[1], breaks));
    following->conditions = head->conditions;
    if (count == passes || has_settled(*head, *following)) break;
    // The first pass is a real one, except in branches that may be meant for later passes.
    const auto is_doubtful = [&](const Mistake& mistake) {
      return count > 0 || mistake.conditions > head->conditions.count;
    };
    mistakes.erase(std::remove_if(mistakes.begin() + kept, mistakes.end(), is_doubtful),
                   mistakes.end());
    kept = mistakes.size();
    head = following;
  }
  for (const auto& [name, value] : following->variables) {
    if (finished && !finished->variables.contains(name)) finished->variables.set(name, value);
  }
  const Paths ends = as_one(run_from(frame, finished, statement[2]) + breaks);
  for (const Path& end : ends) {
    end->conditions = head->conditions;
    end->before_split.reset();
  }
  return ends;
}

}  // namespace

Paths run_for(Frame& frame, const Node& statement) {
  const Items iterated = items_of(frame, evaluate(frame, statement[0]), statement[0]);
  const Values& items = iterated.items;
  if (!iterated.counted() || items.empty() || items.size() > kMostUnrolled ||
      frame.loops.size() > 1) {
    const Value element = any_element(items);
    return run_loop(frame, statement, [&] {
      const Path finished = frame.state->copy();
      assign(frame, statement[3], element);
      return Branches{frame.state, finished};
    });
  }
  Paths breaks;
  for (const Value& item : items) {
    assign(frame, statement[3], item);
    const Paths ends = run_pass(frame, Path(frame.state), statement[1], breaks);
    if (ends.empty()) return as_one(breaks);
    frame.state = merged(ends);
  }
  return as_one(run_block(frame, statement[2]) + breaks);
}

Paths run_while(Frame& frame, const Node& statement) {
  return run_loop(frame, statement, [&] {
    const Branches paths = branches(frame, statement[0]);
    if (paths.holds && paths.fails) paths.holds->conditions.guarded = true;
    return paths;
  });
}

Paths run_jump(Frame& frame, const Node& statement) {
  if (!frame.loops.empty()) {
    Loop& loop = frame.loops.back();
    (statement.form == Form::Break ? loop.breaks : loop.continues).push_back(frame.state);
  }
  ++frame.jumps;
  return {};
}

}  // namespace tt::analysis
