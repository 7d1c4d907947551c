#include "analysis/translation.h"

#include "analysis/watchdog.h"

namespace tt::analysis {
namespace {

constexpr int64 kLarge = int64(1) << 36;  // a size beside which constants do not count

// `-(k-1)` does and `512-n` does not, and their forms cannot be told apart.
bool leads_with_minus(Size bound) {
  const Terms terms = terms_of(bound);
  return !terms.empty() && std::ranges::all_of(terms, [&](const Term& term) {
    return term.count < 0 || term.atoms.size() < terms.back().atoms.size();
  });
}

Value common_to(const Values& candidates) {
  if (std::ranges::all_of(candidates, &Value::is<Array>)) return joined(candidates);
  return std::ranges::count(candidates, candidates[0]) == candidates.size() ? candidates[0]
                                                                            : Value();
}

}  // namespace

std::optional<Code> code_of(ErrorKind kind) {
  constexpr Code kCodes[] = {Code::Shape,  Code::Shape,  Code::DType,
                             Code::Device, Code::Layout, Code::Gradient};
  return kind <= ErrorKind::Gradient ? std::optional(kCodes[int(kind)]) : std::nullopt;
}

Size SymbolicAlgebra::apply(Operator op, Size a, Size b) {
  constexpr const char* kSigns[] = {"+", "-", "*", "//"};
  return calculate(kSigns[int(op)], a, b);
}

Answer SymbolicAlgebra::equal(Size a, Size b) {
  const Maybe answer = a.known() ? compare_(b, a) : compare_(a, b);
  return !answer ? Answer::Unknown : *answer ? Answer::Yes : Answer::No;
}

std::vector<Size> SymbolicAlgebra::factors(Size size) {
  if (terms_of(size).size() != 1) return {};
  Atoms atoms = atoms_in(size);
  std::ranges::sort(atoms, reads_before);
  std::vector<Size> sizes;
  for (const Atom* atom : atoms) sizes.push_back(atom->size);
  return sizes;
}

Value Translation::infer(Rule rule, const Call& call) {
  std::optional<Values> args = translated(call.args);
  if (!args) {
    const auto rest =
        std::ranges::find_if(call.args, [](const Value& arg) { return !arg.tensor(); });
    if (element_of(Values(rest, call.args.end())).number() != Number::Int) return {};
    args.emplace(call.args.begin(), rest).push_back({});
  }
  const Named keywords =
      call.keywords.mapped([&](const Value& value) { return translated(value); });
  placed_ = !keywords.get(Name::intern("device"), Value::none()).is_none();

  using Pair = std::pair<Size, Size>;
  SmallVector<Pair, 2> undecided;
  const auto run = [&](std::optional<Pair> unequal = std::nullopt) {
    const auto compare = [&](Size a, Size b) {
      const Maybe equal = Pair(a, b) == unequal ? false : frame_.compare(a, b);
      if (!equal && is_informative(a) && is_informative(b) && !undecided.contains({a, b})) {
        undecided.push_back({a, b});
      }
      return equal;
    };
    const SymbolicAlgebra algebra(std::cref(compare));
    return common_to(frame_.program.infer(rule, *args, keywords));
  };
  const Value result = run();
  const Equations known = frame_.state->known;
  // Where the rule would refuse two sizes that differed, they are equal from here on.
  for (const auto& [a, b] : SmallVector(undecided)) {
    try {
      run(Pair(a, b));
    } catch (const Error& error) {
      if (!code_of(error.kind)) throw;
      frame_.learn(a, b);
      frame_.evidence->trust(a, b);
    }
  }
  return frame_.state->known.is(known) ? result : run();
}

Value Translation::translated(const Value& value) {
  Watchdog::check();
  if (const Array* tensor = value.tensor()) {
    tensors.push_back(value);
    frame_.evidence->note_shape(value);
    if (frame_.records_gradients == true) return value;
    return tensor->with(Role::Gradient, frame_.records_gradients ? kNoGradient : Bits());
  }
  if (const Slice* slice = value.as<Slice>()) {
    const auto bound = [&](const Value& part) {
      return hides_sign(part.size()) ? Size::unknown() : translated(part);
    };
    return Slice{bound(slice->start), bound(slice->stop), bound(slice->step)};
  }
  if (const Items* items = value.as<Items>()) {
    std::optional<Values> listed = translated(items->items);
    return listed ? Items{std::move(*listed), items->is_mutable} : Value();
  }
  const bool is_plain = value.is_number() || value.is_none() || value.is_ellipsis() ||
                        value.is<std::string>() || value.property_class() || value.is<Choice>();
  return is_plain ? value : Value();
}

std::optional<Values> Translation::translated(const Values& items) {
  Values listed;
  for (const Value& item : items) {
    const Many* many = item.as<Many>();
    if (!many) {
      listed.push_back(translated(item));
    } else if (many->run) {
      const Size size = many->run->size.is_unknown() ? opaque() : many->run->size;
      runs_.emplace_back(size, *many->run);
      listed.push_back(size);
    } else if (many->element.tensor()) {
      repeats = repeats ? Size::unknown() : many->count;
      listed.resize(listed.size() + copies_, translated(many->element));
    } else {
      return std::nullopt;
    }
  }
  return listed;
}

// The rules count a bound from the end if all its terms are negative, and only then.
bool Translation::hides_sign(Size bound) const {
  if (!bound.is_symbol()) return false;
  if (frame_.evidence->is_negated(bound)) return true;
  const bool from_end =
      std::ranges::all_of(terms_of(bound), [](const Term& term) { return term.count < 0; });
  const __int128 typical = sample(bound, [](const Atom*) { return kLarge; }).value_or(0);
  if (variables_in(bound).size() == 1 && typical) return (typical < 0) != from_end;
  if (std::ranges::any_of(atoms_in(bound), leads_with_minus, &Atom::dividend)) return true;
  const auto has_negation = [negation = negate(bound)](const Value& tensor) {
    return std::ranges::count(tensor.tensor()->shape, negation, &Dim::size) > 0;
  };
  return !from_end && (std::ranges::any_of(tensors, has_negation) || leads_with_minus(bound));
}

bool Translation::is_faithful(const Call& call) const {
  const Array* own = call.args.empty() ? nullptr : call.args[0].tensor();
  return std::ranges::all_of(runs_, [&](const auto& run) {
    return own && !run.second.size.is_unknown() && own->shape.contains(run.second);
  });
}

Value Translation::finished(const Value& result) const {
  if (!result.tensor()) return result;
  Array tensor = *result.tensor();
  Shape& shape = tensor.shape;
  if (frame_.default_device && tensors.empty() && !placed_) tensor.device = *frame_.default_device;
  for (Dim& dim : shape) dim.size = frame_.state->known.tidy(dim.size);
  if (count_runs(shape)) return tensor;
  for (const auto& [size, run] : runs_) {
    if (std::ranges::count(shape, size, &Dim::size) != 1) return tensor.with(Shape::unchecked());
  }
  for (const auto& [size, run] : runs_) std::ranges::replace(shape, size, run, &Dim::size);
  return tensor;
}

}  // namespace tt::analysis
