#include "analysis/frame.h"

namespace tt::analysis {
namespace {

Path merged(const State& a, const State& b) {
  const Path both = make<State>();
  both->variables =
      joined(a.variables, b.variables, [&](Size x, Size y) { return a.common_size(b, x, y); });
  both->sizes = a.sizes;
  if (a.sizes != b.sizes) {
    Bindings sizes;
    for (const auto& [name, dims] : *a.sizes) {
      if (const Shape* other = b.sizes->find(name); other && *other == dims) sizes.set(name, dims);
    }
    both->sizes = std::make_shared<Bindings>(std::move(sizes));
  }
  both->known = a.known.shared_with(b.known);
  both->conditions = {std::min(a.conditions.count, b.conditions.count),
                      a.conditions.guarded && b.conditions.guarded};
  both->moved = a.moved || b.moved;
  return both;
}

}  // namespace

void Observed::note(const Node& node, const Value& value) {
  const auto [position, is_new] = positions_.try_emplace(&node, values_.size());
  if (is_new) values_.emplace_back(&node, value);
  values_[position->second].second = joined(values_[position->second].second, value);
}

std::shared_ptr<const Bindings> State::no_bindings() {
  static const auto none = std::make_shared<const Bindings>();
  return none;
}

Path State::copy() const {
  const Path twin = make<State>();
  twin->variables = variables, twin->sizes = sizes, twin->known = known;
  twin->conditions = conditions, twin->moved = moved, twin->before_split = before_split;
  return twin;
}

Size State::common_size(const State& other, Size a, Size b) const {
  return other.known.imply(a, b) ? a : known.imply(a, b) ? b : Size::unknown();
}

Path merged(const Paths& paths) {
  Path all = paths[0];
  for (int i = 1; i < paths.size(); ++i) all = merged(*all, *paths[i]);
  return all;
}

void Frame::bind(Name name, Value value) {
  if (shared.contains(name) || (captured.contains(name) && is_mutable(value))) value = {};
  state->variables.set(name, value);
  const Instance* instance = value.as<Instance>();
  if (history.contains(name) && !(instance && instance->building)) {
    reassigned.insert(name);
    value = joined(history.get(name), value);
  }
  history.set(name, std::move(value));
}

void Frame::capture(const NameSet& names, const NameSet& assigned) {
  captured.insert(names.begin(), names.end());
  shared.insert(assigned.begin(), assigned.end());
  for (const Name name : names) {
    if (const Value* value = state->variables.find(name)) bind(name, *value);
  }
}

Maybe Frame::compare(Size a, Size b, bool promised) {
  return evidence->compare(a, b, state->known, state->conditions.guarded, promised);
}

void Frame::learn(Size a, Size b) {
  if (!is_vague(subtract(a, b))) state->known = state->known.including(a, b);
}

void Frame::report(const Node& node, std::string message, Code code, std::string note) {
  const int conditions = state->conditions.count;
  if (!findings || (site && conditions)) return;
  findings->mistakes.push_back(
      {site ? site : &node, std::move(message), code, std::move(note), conditions});
}

Call Call::on(const Value& receiver) const {
  Call whole = *this;
  if (!receiver.is_none()) whole.args.insert(0, receiver);
  return whole;
}

Value Call::argument(int position, std::string_view name, Value otherwise) const {
  for (int i = 0; i < args.size(); ++i) {
    if (args[i].is<Many>()) return {};
    if (i == position) return args[i];
  }
  for (const auto& [keyword, value] : keywords) {
    if (keyword == name) return value;
  }
  return more_keywords ? Value() : otherwise;
}

Values Call::all() const {
  Values given = args;
  for (const auto& [keyword, value] : keywords) given.push_back(value);
  return given;
}

}  // namespace tt::analysis
