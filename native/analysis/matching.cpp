#include "analysis/matching.h"

#include "analysis/notation.h"
#include "analysis/watchdog.h"

namespace tt::analysis {
namespace {

using DimPairs = SmallVector<std::pair<Dim, Dim>, 4>;

Sizes runs_of(const Shape& shape) {
  Sizes runs;
  for (const Dim& dim : shape) {
    if (dim.run) runs.push_back(dim.size);
  }
  return runs;
}

// The dims of two shapes that are known to meet; nothing if the ranks cannot be equal.
std::optional<DimPairs> paired(const Shape& a, const Shape& b, bool broadcast) {
  int front = a.size(), back = 0;
  if (!runs_line_up(a, b) || count_runs(a) > 1) {
    const auto is_short = [](const Shape& whole, const Shape& other) {
      return !count_runs(whole) && whole.size() < other.size() - count_runs(other);
    };
    if (!broadcast && (is_short(a, b) || is_short(b, a))) return std::nullopt;
    front = broadcast ? 0 : std::min(leading(a), leading(b));
    back = std::min(trailing(a), trailing(b));
  }
  DimPairs pairs;
  for (int i = 0; i < front; ++i) pairs.push_back({a[i], b[i]});
  for (int i = back; i > 0; --i) pairs.push_back({a[a.size() - i], b[b.size() - i]});
  return pairs;
}

// Of two descriptions of each dim, the first, with its gaps filled from the second.
Shape better_dims(Shape first, const Shape& second) {
  for (int i = 0; i < first.size(); ++i) {
    const Name name = first[i].name ? first[i].name : second[i].name;
    const bool vague = is_vague(first[i].size) || first[i].may_be_1;
    if (vague && !second[i].size.is_unknown() && second[i].size != 0) first[i] = second[i];
    first[i].name = name;
  }
  return first;
}

bool is_never_1(const Dim& dim) {
  const auto is_declared = [](const Atom* atom) { return atom->origin == Origin::Declared; };
  return !dim.may_be_1 && !dim.size.is_unknown() && dim.size != 1 &&
         std::ranges::all_of(variables_in(dim.size), is_declared);
}

std::string dims_text(int count) { return join(count, count == 1 ? " dim" : " dims"); }

}  // namespace

void Matcher::expect(const Value& value, const Hint& hint, const std::string& label) {
  if (value.is<Array>()) demands_.push_back({label, value, &hint});
}

void Matcher::expect(const Value& value, const Type& expected, const std::string& label) {
  Watchdog::check();
  const std::vector<const Type*>& parts = expected.parts;
  if (expected.hint) {
    expect(value, *expected.hint, label);
  } else if (expected.kind == Type::Kind::Union) {
    if (parts.size() == 1) return expect(value, *parts[0], label);
    Demands choice;
    for (const Type* option : parts) {
      if (!option->hint && !instance_of(option->instance_class()).is_number()) return;
      if (option->hint && value.is<Array>()) choice.push_back({label, value, option->hint});
    }
    if (!choice.empty()) choices_.push_back(std::move(choice));
  } else if (const Items* items = value.as<Items>()) {
    const Type* element = expected.part_of(Type::Kind::Iterable);
    const bool lines_up = expected.kind == Type::Kind::Tuple && items->counted();
    for (int i = 0; i < items->items.size() && (element || (lines_up && i < std::ssize(parts)));
         ++i) {
      const Value& item = items->items[i];
      expect(element_in(item), element ? *element : *parts[i],
             item.is<Many>() ? "an item of " + label : join("item ", i, " of ", label));
    }
  } else if (const Table* table = value.as<Table>()) {
    for (const auto& [key, entry] : table->entries) {
      const auto field = std::ranges::find(expected.keys, key);
      const Type* wanted = field != expected.keys.end() ? parts[field - expected.keys.begin()]
                                                        : expected.part_of(Type::Kind::Mapping);
      if (wanted) expect(entry, *wanted, join("item '", key, "' of ", label));
    }
  }
}

bool Matcher::check(const Node& node, std::string_view callee) {
  try {
    solve();
    return true;
  } catch (const Mismatch& mismatch) {
    frame_.report(node, join(callee, callee.empty() ? "" : "(): ", mismatch.message),
                  mismatch.code);
    return false;
  }
}

void Matcher::refuse(const Demand& demand, const std::string& reason, Code code) {
  throw Mismatch{join(demand.label, " is ", value_text(frame_.program, demand.value), ", expected ",
                      hint_text(frame_.program, *demand.hint), ": ", reason),
                 code};
}

// Plain variables are bound first, then those that may be 1, and formulas are read last.
void Matcher::solve() {
  for (const Demands& choice : choices_) {
    if (choice.size() == 1) demands_.push_back(choice[0]);
  }
  Meetings broadcasting, formulas;
  for (const Demand& demand : demands_) {
    for (const Role role : kRoles) match_property(demand, role);
    frame_.evidence->note_shape(demand.value);
    for (const Meeting& meeting : aligned(demand)) {
      if (!meeting.axis->size.variable()) {
        formulas.push_back(meeting);
      } else if (meeting.axis->may_be_1) {
        broadcasting.push_back(meeting);
      } else {
        match_axis(meeting);
      }
    }
  }
  for (const Meeting& meeting : broadcasting) match_axis(meeting);
  for (const Meeting& meeting : formulas) match_axis(meeting);
  for (const Demands& choice : choices_) {
    if (choice.size() > 1) match_any(choice);
  }
}

void Matcher::match_any(const Demands& choice) {
  std::vector<Mismatch> mismatches;
  const Equations known = frame_.state->known;
  for (const Demand& demand : choice) {
    Scope scope = scope_.fork();
    Matcher attempt(frame_, scope, promised_);
    attempt.demands_.push_back(demand);
    try {
      attempt.solve();
    } catch (const Mismatch& mismatch) {
      mismatches.push_back(mismatch);
    }
    frame_.state->known = known;
  }
  if (std::ssize(mismatches) < choice.size()) return;
  throw Mismatch{mismatches[0].message + ", and no other member of the union fits",
                 mismatches[0].code};
}

void Matcher::match_property(const Demand& demand, Role role) {
  const Bits wanted = demand.hint->array[role], found = demand.array()[role];
  if (wanted == Bits() || (role == Role::Gradient && frame_.records_gradients != true)) return;
  const auto shown = [&](Bits bits) { return frame_.program.property_text(role, bits); };
  const auto stated = [&] { return join("its ", kRoleNames[int(role)], " is ", shown(found)); };
  if (!found.may_be(wanted)) refuse(demand, stated(), Code(role));
  if (!wanted.variable) return;
  Bits& bound =
      scope_.properties.try_emplace(wanted.variable, promised_ ? wanted : found).first->second;
  const bool narrower = promised_ && found.known() && !bound.known();
  if (!found.may_be(bound) ||
      (bound.variable && bound.variable != found.variable && (found.variable || narrower))) {
    const std::string name = shown(wanted), value = shown(bound);
    refuse(demand,
           join(stated(), ", but ", name, name == value ? " may be any other" : " = " + value),
           Code(role));
  }
  if (promised_) return;
  bound = {bound.possible & found.possible, bound.variable ? bound.variable : found.variable};
}

// `run` is the position of the hint's, or else its length.
void Matcher::require_rank(const Demand& demand, int run) {
  const std::vector<Axis>& axes = *demand.hint->axes;
  const Shape& shape = demand.array().shape;
  const Sizes runs = runs_of(shape);
  const bool has_run = run < std::ssize(axes);
  const int have = shape.size() - runs.size(), need = axes.size() - has_run;
  if ((have > need && !has_run) || (have < need && runs.empty())) {
    refuse(demand, join("it has ", runs.empty() ? "" : "at least ", dims_text(have), ", not ",
                        has_run ? "at least " : "", need));
  }
  const Shape* bound = has_run ? scope_.sizes->find(axes[run].size.variable()) : nullptr;
  if (!bound || axes[run].may_be_1 || runs.empty() || runs.contains(Size::unknown())) return;
  if (const int excess = shape.size() - bound->size() - need; excess && runs == runs_of(*bound)) {
    refuse(demand,
           join("it has ", dims_text(std::abs(excess)), excess > 0 ? " too many" : " too few"));
  }
}

Matcher::Meetings Matcher::aligned(const Demand& demand) {
  if (!demand.hint->axes) return {};
  const std::vector<Axis>& axes = *demand.hint->axes;
  const Shape& shape = demand.array().shape;
  const int count = axes.size(), rank = shape.size();
  const int run = std::ranges::find(axes, true, &Axis::run) - axes.begin();
  require_rank(demand, run);
  const bool is_open = count_runs(shape) > 0;
  const int after = run < count ? count - run - 1 : is_open ? count : 0;
  const int front = std::min(run, leading(shape)), back = std::min(after, trailing(shape));
  Meetings meetings;
  for (int i = 0; i < front; ++i) meetings.push_back({&demand, &axes[i], i, {&shape[i], 1}});
  if (run < count && front == run && back == after) {
    meetings.push_back({&demand, &axes[run], front, {shape.begin() + front, shape.end() - back}});
  }
  for (int i = -back; i < 0; ++i) {
    meetings.push_back({&demand, &axes[count + i], is_open ? i : rank + i, {&shape[rank + i], 1}});
  }
  return meetings;
}

void Matcher::match_axis(const Meeting& meeting) {
  const Axis& axis = *meeting.axis;
  Shape dims(meeting.dims.data(), meeting.dims.data() + meeting.dims.size());
  if (axis.name && !dims.empty()) {
    if (const Name found = std::exchange(dims[0].name, {}); found && found != axis.name) {
      refuse(*meeting.demand,
             join("axis ", meeting.index, " is named '", found, "', not '", axis.name, "'"));
    }
  }
  if (axis.size.kind == Formula::Kind::Nothing || axis.per_leaf) return;
  const Name name = axis.size.variable();
  if (!name) {
    const Size wanted = scope_.size(axis.size);
    if (dims.empty() || agree(dims[0], wanted, axis)) return;
    const std::string written = axis.text.substr(axis.text.rfind('=') + 1),
                      value = size_text(wanted);
    refuse(*meeting.demand,
           join("axis ", meeting.index, " is ", size_text(dims[0].size),
                written == value ? ", not " + value : join(", but ", written, " = ", value)));
  }
  if (scope_.sizes->contains(name)) {
    if (axis.run || !count_runs(dims)) match_bound(meeting, dims);
  } else if (!axis.may_be_1 || (!axis.run && is_never_1(dims[0]))) {
    scope_.sizes->set(name, dims);
    sources_.set(name, {meeting.demand, meeting.index});
  }
}

void Matcher::match_bound(const Meeting& meeting, const Shape& dims) {
  const Axis& axis = *meeting.axis;
  const Name name = axis.size.variable();
  const Shape bound = *scope_.sizes->find(name);
  const std::pair<const Demand*, int> source = sources_.get(name);
  const std::optional<DimPairs> pairs = paired(dims, bound, axis.may_be_1);
  const auto fits = [&](const std::pair<Dim, Dim>& pair) {
    const auto& [a, b] = pair;
    return agree(a, b, axis) &&
           (source.first == meeting.demand || !a.name || !b.name || a.name == b.name);
  };
  if (!pairs || !std::ranges::all_of(*pairs, fits)) {
    const std::string found = shape_text(dims), wanted = shape_text(bound);
    const char* quote = axis.run ? "\"" : "";
    std::string reason = axis.run ? join("the axes from ", meeting.index, " on are \"", found, "\"")
                                  : join("axis ", meeting.index, " is ", found);
    reason += among(wanted, {spelling(name), join("*", name)})
                  ? join(", not ", name)
                  : join(", but ", name, " = ", quote, wanted, quote);
    if (source.first) reason += join(", from axis ", source.second, " of ", source.first->label);
    refuse(*meeting.demand, reason);
  }
  if (!axis.may_be_1 && !promised_ && pairs->size() == dims.size() && dims.size() == bound.size()) {
    scope_.sizes->set(name, better_dims(bound, dims));
  }
}

bool Matcher::agree(const Dim& found, const Dim& wanted, const Axis& axis) {
  const Size a = found.size, b = wanted.size;
  if (a.is_unknown() || b.is_unknown() || (axis.may_be_1 && a == 1)) return true;
  if ((found.may_be_1 && b == 1) || wanted.may_be_1) return true;
  const Maybe equal = frame_.compare(a, b, promised_);
  if (!equal && !axis.may_be_1 && !found.may_be_1) frame_.learn(a, b);
  return equal != false;
}

Value refined(const Value& value, const Value& promise) {
  Watchdog::check();
  if (const Items *items = value.as<Items>(), *promised = promise.as<Items>(); items && promised) {
    if (!items->counted() || !promised->counted() ||
        items->items.size() != promised->items.size()) {
      return value;
    }
    Items both = *items;
    for (int i = 0; i < both.items.size(); ++i) {
      both.items[i] = refined(items->items[i], promised->items[i]);
    }
    return both;
  }
  const Array *found = value.as<Array>(), *hinted = promise.as<Array>();
  if (!found || !hinted) {
    return value.is_anything() || (hinted && !value.is_none()) ? promise : value;
  }
  Array both = *hinted;
  for (const Role role : kRoles) {
    const Bits a = (*found)[role], b = both[role];
    both[role] = {a.may_be(b) ? a.possible & b.possible : b.possible,
                  a.variable ? a.variable : b.variable};
  }
  const auto is_any_run = [](const Dim& dim) { return dim.run && is_vague(dim.size); };
  if (runs_line_up(both.shape, found->shape)) {
    both.shape = better_dims(both.shape, found->shape);
  } else if (std::ranges::any_of(both.shape, is_any_run) && found->shape != Shape::unchecked()) {
    both.shape = found->shape;
  }
  return both;
}

}  // namespace tt::analysis
