#include "analysis/facts.h"

namespace tt::analysis {
namespace {

constexpr int64 kDivisible = 1024 * 27 * 25 * 7;

Size cancelled_difference(Size a, Size b) {
  const auto [left, right] = cancel(a, b);
  return subtract(left, right);
}

bool is_variable(Size size) {
  const Atom* atom = sole_atom(size);
  return atom && !atom->is_quotient();
}

// Whether a variable occurs only as a term of its own, and so could make up any difference.
bool is_solvable(Size difference, const Atom* atom) {
  return !variables_in(add(difference, atom->size, -coefficient(difference, atom))).contains(atom);
}

Atoms quotients_in(Size size) {
  Atoms quotients;
  for (const Atom* atom : atoms_in(size)) {
    if (!atom->is_quotient()) continue;
    quotients.push_back(atom);
    const Atoms inner = quotients_in(atom->dividend);
    quotients.append(inner.begin(), inner.end());
  }
  return quotients;
}

// The quotient of which `size` is the remainder.
const Atom* remainder_of(Size size) {
  for (const Atom* atom : quotients_in(size)) {
    const Size remainder = subtract(atom->dividend, multiply(atom->size, atom->divisor));
    if (size == remainder || size == negate(remainder)) return atom;
  }
  return nullptr;
}

// Whether rounding alone, as in `2*(n//2)-n`, keeps a difference from being zero.
bool can_round_to_zero(Size difference) {
  const Atoms quotients = quotients_in(difference);
  if (quotients.empty()) return false;
  const auto divides = [&](const Atom* atom) {
    return std::ranges::any_of(quotients, [&](const Atom* quotient) {
      return variables_in(quotient->divisor).contains(atom);
    });
  };
  Atoms atoms = variables_in(difference);
  std::ranges::sort(atoms, [&](const Atom* a, const Atom* b) {
    return divides(a) != divides(b) ? divides(a) : reads_before(a, b);
  });
  return std::ranges::any_of(std::array{0, 1, -1, 2, -2}, [&](int offset) {
    const auto value_of = [&](const Atom* atom) {
      const int64 i = std::ranges::find(atoms, atom) - atoms.begin();
      return divides(atom) ? 2 + i : kDivisible * (11 + i * i) + offset;
    };
    return sample(difference, value_of).value_or(0) == 0;
  });
}

Size positive_part(Size size) {
  Terms kept;
  for (const Term& term : terms_of(size)) {
    if (term.count > 0) kept.push_back(term);
  }
  return sum_of(std::move(kept));
}

template <class List>
List common_items(const List& some, const List& others) {
  List both;
  for (const auto& item : some) {
    if (std::ranges::find(others, item) != others.end()) both.push_back(item);
  }
  return both;
}

}  // namespace

Equations Equations::of(Facts facts) {
  Equations equations;
  equations.facts_ = std::make_shared<const Facts>(std::move(facts));
  return equations;
}

Size Equations::tidy(Size size) const { return facts_ ? undivided(size, facts_->exact) : size; }

Size Equations::reduce(Size size) const {
  return facts_ ? tidy(substitute(tidy(size), facts_->values)) : size;
}

bool Equations::imply(Size a, Size b) const {
  if (a == b || !facts_) return a == b && !a.is_unknown();
  a = reduce(a), b = reduce(b);
  if (a == b || facts_->zeros.empty()) return a == b && !a.is_unknown();
  const Size difference = cancelled_difference(a, b);
  return facts_->zeros.contains(difference) || facts_->zeros.contains(negate(difference));
}

Equations Equations::including(Size a, Size b) const {
  const Size difference = cancelled_difference(reduce(a), reduce(b));
  if (!difference.is_symbol()) return *this;
  Facts facts = facts_ ? *facts_ : Facts();
  if (const Atom* quotient = remainder_of(difference)) {
    facts.exact.push_back(quotient);
    return of(std::move(facts));
  }
  Atoms atoms = variables_in(difference);
  std::ranges::sort(atoms, [](const Atom* x, const Atom* y) {
    return x->origin != y->origin ? x->origin < y->origin : reads_before(x, y);
  });
  for (const Atom* atom : atoms) {
    const int64 sign = coefficient(difference, atom);
    if (std::abs(sign) != 1 || !is_solvable(difference, atom)) continue;
    const Substitution fixed{{atom, add(atom->size, difference, -sign)}};
    for (auto& entry : facts.values) entry.second = substitute(entry.second, fixed);
    facts.values.push_back(fixed[0]);
    for (const Atom* quotient : Atoms(facts.exact)) {
      const Atom* rewritten = sole_atom(substitute(quotient->size, fixed));
      if (rewritten && rewritten->is_quotient() && !facts.exact.contains(rewritten)) {
        facts.exact.push_back(rewritten);
      }
    }
    return of(std::move(facts));
  }
  facts.zeros.push_back(difference);
  return of(std::move(facts));
}

Equations Equations::shared_with(const Equations& other) const {
  if (is(other)) return *this;
  if (!facts_ || !other.facts_) return {};
  return of({common_items(facts_->values, other.facts_->values),
             common_items(facts_->exact, other.facts_->exact),
             common_items(facts_->zeros, other.facts_->zeros)});
}

void Evidence::note_arithmetic(std::string_view sign, Size left, Size right, Size result) {
  if (!result.is_symbol()) return;
  const Size more = positive_part(result);
  if (more == 0 || more == result) return;
  const bool negates = sign == "-"
                           ? below(left, 1)
                           : among(sign, {"*", "//"}) && (below(left, 0) || below(right, 0));
  if (negates || is_negated(left) || is_negated(right)) negated_.insert(result.word());
}

void Evidence::trust(Size a, Size b) {
  if (is_informative(a) && is_informative(b)) trusted = trusted.including(a, b);
}

Maybe Evidence::compare(Size a, Size b, const Equations& known, bool guarded, bool promised) {
  if (const Size difference = subtract(a, b); difference.known()) return difference == 0;
  if (known.imply(a, b)) return true;
  const Size x = known.reduce(a), y = known.reduce(b), difference = subtract(x, y);
  if (difference.is_unknown()) return std::nullopt;
  if (difference.known()) return false;
  if (trusted.imply(a, b) || trusted.imply(x, y)) return true;
  if (differ(a, b, guarded, promised)) return false;
  if ((x != a || y != b) && differ(x, y, guarded, promised)) return false;
  return std::nullopt;
}

bool Evidence::differ(Size a, Size b, bool guarded, bool promised) {
  const Size difference = cancelled_difference(a, b);
  if (difference.known()) return difference != 0;
  if (is_vague(difference) || can_round_to_zero(difference)) return false;
  const Atoms& atoms = variables_in(difference);
  const int count = std::ranges::count(atoms, Origin::Declared, &Atom::origin);
  const bool declared = count == atoms.size();
  if (guarded && !declared) return false;
  if (rigid_ || (count > 0 && side_by_side(a, b))) return true;
  // `view(-1, 784)` of "b f" gives `b*f//784`, which is `b` if `f` may be 784.
  for (const auto& [quotient, other] : {std::pair(a, b), std::pair(b, a)}) {
    const Atom* atom = sole_atom(quotient);
    if (!atom || !atom->is_quotient() || !other.is_symbol()) continue;
    const Atoms &some = variables_in(other), &all = variables_in(atom->dividend);
    if (some.size() < all.size() && is_subset(some, all)) {
      const auto [whole, product] = cancel(atom->dividend, multiply(other, atom->divisor));
      return differ(whole, product, guarded, false);
    }
  }
  const Size more = positive_part(difference), less = subtract(more, difference);
  if (more == 0 || less == 0) return true;
  promised = promised && declared && !guarded;
  if (a.known() || b.known()) return promised && (is_variable(a) || is_variable(b));
  if (const auto [x, y] = cancel(a, b); x == 1 || y == 1) return true;  // a multiple of the other
  // `n` is neither `n//2` nor its sibling `m`, but `total` may well be `past+n`.
  const Atoms &in_a = variables_in(a), &in_b = variables_in(b);
  const auto solvable = [&](const Atom* atom) { return is_solvable(difference, atom); };
  if ((is_subset(in_a, in_b) || is_subset(in_b, in_a)) && std::ranges::none_of(atoms, solvable)) {
    return true;
  }
  const bool siblings = std::ranges::all_of(atoms, [&](const Atom* atom) {
    return atom->origin == atoms[0]->origin && atom->owner == atoms[0]->owner;
  });
  return siblings && (promised || (is_variable(more) && is_variable(less)));
}

// Whether one tensor has had the two sizes on different axes.
bool Evidence::side_by_side(Size a, Size b) {
  for (const Value& array : std::exchange(unread_, {})) {
    const Shape& shape = array.get<Array>().shape;
    for (const Dim& x : shape) {
      for (const Dim& y : shape) {
        if (x.size.word() < y.size.word()) neighbours_.emplace(x.size.word(), y.size.word());
      }
    }
  }
  return a != 1 && b != 1 && neighbours_.contains(std::minmax({a.word(), b.word()}));
}

}  // namespace tt::analysis
