#include "analysis/arithmetic.h"

#include <algorithm>
#include <numeric>

namespace tt::analysis {
namespace {

constexpr int kMostDivisionSteps = 64;
constexpr int kHighestPower = 63;

template <class Integer>
Integer rounded_down(Integer x, Integer y) {
  return x / y - (x % y != 0 && (x < 0) != (y < 0));
}

std::optional<Atoms> without(Atoms product, const Atoms& factors) {
  for (const Atom* factor : factors) {
    const auto at = std::ranges::find(product, factor);
    if (at == product.end()) return std::nullopt;
    product.erase(at - product.begin());
  }
  return product;
}

// Long division, if it leaves nothing over.
Size exact_quotient(Size dividend, Size divisor) {
  if (divisor.is_unknown() || divisor == 0) return Size::unknown();
  const Term leading = terms_of(divisor).back();
  Size quotient = 0;
  for (int i = 0; i < kMostDivisionSteps && !dividend.is_unknown(); ++i) {
    if (dividend == 0) return quotient;
    const Term term = terms_of(dividend).back();
    const std::optional<Atoms> rest = without(term.atoms, leading.atoms);
    if (!rest || term.count % leading.count) break;
    const Size step = sum_of({{*rest, term.count / leading.count}});
    quotient = add(quotient, step);
    dividend = subtract(dividend, multiply(step, divisor));
  }
  return Size::unknown();
}

// Whole multiples come out, so that `(n-1)//2+1` and `(n+1)//2` are one size.
Size divided_by_constant(Size dividend, int64 divisor) {
  Terms multiples;
  for (const auto& [atoms, count] : terms_of(dividend)) {
    if (atoms.empty() || count % divisor == 0) {
      multiples.push_back({atoms, rounded_down(count, divisor)});
    }
  }
  const Size whole = sum_of(multiples), rest = add(dividend, whole, -divisor);
  if (rest.known()) return whole;
  const int64 offset = coefficient(rest, nullptr);
  const Atom* inner = sole_atom(add(rest, -offset));
  if (inner && inner->is_quotient() && below(0, inner->divisor)) {
    const Size shifted = add(inner->dividend, inner->divisor, offset);
    return add(whole, floor_divide(shifted, multiply(inner->divisor, divisor)));
  }
  return add(whole, quotient_atom(rest, divisor));
}

}  // namespace

Size add(Size left, Size right, int64 times) {
  if (left.is_unknown() || right.is_unknown()) return Size::unknown();
  if (left.known() && right.known()) {
    return constant_size(left.word() + __int128(times) * right.word());
  }
  if (right == 0) return left;
  if (left == right && times == -1) return 0;
  Terms terms = terms_of(left);
  for (Term& term : terms_of(right)) {
    if (__builtin_mul_overflow(term.count, times, &term.count)) return Size::unknown();
    terms.push_back(std::move(term));
  }
  return sum_of(std::move(terms));
}

Size multiply(Size left, Size right) {
  if (left.is_unknown() || right.is_unknown()) return Size::unknown();
  if (left == 1 || right == 1) return left == 1 ? right : left;
  if (left.known() && right.known()) return constant_size(__int128(left.word()) * right.word());
  Terms terms;
  const Terms factors = terms_of(right);
  for (const Term& a : terms_of(left)) {
    for (const Term& b : factors) {
      Term& product = terms.emplace_back(a);
      product.atoms.append(b.atoms.begin(), b.atoms.end());
      if (__builtin_mul_overflow(a.count, b.count, &product.count)) return Size::unknown();
    }
  }
  return sum_of(std::move(terms));
}

Size floor_divide(Size dividend, Size divisor) {
  if (dividend.is_unknown() || divisor.is_unknown() || divisor == 0) return Size::unknown();
  if (const Size exact = exact_quotient(dividend, divisor); !exact.is_unknown()) return exact;
  std::tie(dividend, divisor) = cancel(dividend, divisor);
  if (dividend.known() && divisor.known()) return rounded_down(dividend.word(), divisor.word());
  return below(0, divisor) ? divided_by_constant(dividend, divisor.word())
                           : quotient_atom(dividend, divisor);
}

Size calculate(std::string_view sign, Size left, Size right) {
  if (sign == "+") return add(left, right);
  if (sign == "-") return subtract(left, right);
  if (sign == "*") return multiply(left, right);
  if (sign == "//") return floor_divide(left, right);
  if (sign == "%") return subtract(left, multiply(floor_divide(left, right), right));
  if (sign == "/") return exact_quotient(left, right);
  if (sign == "**") {
    if (!below(-1, right) || below(kHighestPower, right)) return Size::unknown();
    Size power = left.is_unknown() ? left : 1;
    for (int i = 0; i < right.word(); ++i) power = multiply(power, left);
    return power;
  }
  const Size excess = subtract(left, right);
  if (!excess.known()) return Size::unknown();
  return below(excess, 0) == (sign == "min") ? left : right;
}

std::pair<Size, Size> cancel(Size left, Size right) {
  Terms sides[] = {terms_of(left), terms_of(right)};
  if (sides[0].empty() || sides[1].empty()) return {left, right};
  Atoms common = sides[0][0].atoms;
  int64 factor = 0;
  for (const Terms& terms : sides) {
    for (const Term& term : terms) {
      factor = std::gcd(factor, term.count);
      Atoms unshared = common;
      for (const Atom* atom : term.atoms) unshared = without(unshared, {atom}).value_or(unshared);
      common = *without(common, unshared);
    }
  }
  if (factor == 1 && common.empty()) return {left, right};
  for (Terms& terms : sides) {
    for (Term& term : terms) term = {*without(term.atoms, common), term.count / factor};
  }
  return {sum_of(sides[0]), sum_of(sides[1])};
}

Size undivided(Size size, const Atoms& exact) {
  for (const Atom* quotient : exact) {
    if (!atoms_in(size).contains(quotient) || size == quotient->size) continue;
    const Size whole = multiply(quotient->size, quotient->divisor);
    for (const Term& term : terms_of(size)) {
      if (!term.atoms.contains(quotient)) continue;
      const Size product = sum_of({term}), rest = exact_quotient(product, whole);
      if (rest.is_unknown()) continue;
      size = add(subtract(size, product), multiply(rest, quotient->dividend));
    }
  }
  return size;
}

Size substitute(Size size, const Substitution& values) {
  const auto entry_of = [&](const Atom* atom) {
    return std::ranges::find(values, atom, &Substitution::value_type::first);
  };
  const auto is_given = [&](const Atom* atom) { return entry_of(atom) != values.end(); };
  if (std::ranges::none_of(variables_in(size), is_given)) return size;
  Size total = 0;
  for (const Term& term : terms_of(size)) {
    Size product = term.count;
    for (const Atom* atom : term.atoms) {
      Size value = is_given(atom) ? entry_of(atom)->second : atom->size;
      if (const Size divisor = substitute(atom->divisor, values); divisor != 0) {
        value = floor_divide(substitute(atom->dividend, values), divisor);
      }
      product = multiply(product, value);
    }
    total = add(total, product);
  }
  return total;
}

std::optional<__int128> sample(Size size, const std::function<int64(const Atom*)>& value_of) {
  // Clang's run-time library lacks the checked multiplication of these.
  constexpr double kLimit = 1e36;
  __int128 total = 0;
  for (const Term& term : terms_of(size)) {
    __int128 product = term.count;
    for (const Atom* atom : term.atoms) {
      __int128 value;
      if (atom->is_quotient()) {
        const auto x = sample(atom->dividend, value_of), y = sample(atom->divisor, value_of);
        if (!x || !y || *y == 0) return std::nullopt;
        value = rounded_down(*x, *y);
      } else {
        value = value_of(atom);
      }
      if (std::abs(double(product) * double(value)) > kLimit) return std::nullopt;
      product *= value;
    }
    total += product;
  }
  return total;
}

}  // namespace tt::analysis
