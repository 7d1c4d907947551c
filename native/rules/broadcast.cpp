#include "rules/broadcast.h"

#include "core/modes.h"

namespace tt::rules {
namespace {

bool names_clash(const Dim& a, const Dim& b) {
  return a.name && b.name && a.name != b.name && !modes.names_ignored;
}

bool same_variadic(const Dim& a, const Dim& b) {
  return a.variadic && b.variadic && equal(a.size, b.size) == Answer::Yes;
}

std::optional<Dim> broadcast_dims(const Dim& a, const Dim& b) {
  if (names_clash(a, b)) return std::nullopt;
  const Name name = a.name ? a.name : b.name;
  const auto named = [&](Dim dim) {
    dim.name = name;
    return dim;
  };
  if (b.size.is(1)) return named(a);
  if (a.size.is(1)) return named(b);
  const Answer agree = equal(a.size, b.size);
  if (agree == Answer::Yes) return named(a.may_be_1 ? b : a);
  if (a.may_be_1 != b.may_be_1 && agree == Answer::No) return named(a.may_be_1 ? b : a);
  if (agree == Answer::No && !a.may_be_1) return std::nullopt;
  // Either may turn out to be 1, unless it is a constant.
  if (a.size.known() && !a.may_be_1) return named(a);
  if (b.size.known() && !b.may_be_1) return named(b);
  // A size variable is taken not to be 1, as it is when two of them meet.
  if (b.size.is_unknown() && !a.may_be_1) return named(a);
  if (a.size.is_unknown() && !b.may_be_1) return named(b);
  return Dim(Size::unknown(), name);
}

bool same_identity(const Dim& a, const Dim& b) {
  if (a.name && b.name) return a.name == b.name;
  return a.size.is_symbol() && a.size.word() == b.size.word();
}

// Refuses a likely accident such as `(n, 1) - (n)`: a dim of the shorter shape lies opposite a 1,
// while the longer shape has that same dim further to the left.
void refuse_outer_product(const Shape& longer, const Shape& shorter) {
  const int lead = longer.size() - shorter.size();
  for (int i = 0; i < shorter.size(); ++i) {
    const Dim& dim = shorter[i];
    if (!longer[lead + i].size.is(1) || dim.variadic) continue;
    // A dim that `keepdim` left with size 1 is meant to broadcast against its own full size.
    if (dim.name && longer[lead + i].name == dim.name) continue;
    for (int j = 0; j < lead; ++j) {
      if (!same_identity(longer[j], dim) || modes.names_ignored) continue;
      fail(ErrorKind::Shape, "shapes ", longer, " and ", shorter,
           " would broadcast to two copies of ", dim,
           "\n  drop the dim of size 1, or index with None to ask for an outer product");
    }
  }
}

// `shown_a` and `shown_b` are the whole shapes, of which these may be the batch dims.
Shape broadcast_part(const Shape& a, const Shape& b, const Shape& shown_a, const Shape& shown_b) {
  const bool a_is_longer = a.size() >= b.size();
  const Shape& longer = a_is_longer ? a : b;
  const Shape& shorter = a_is_longer ? b : a;
  Shape result = longer;
  for (int i = 1; i <= shorter.size(); ++i) {
    const Dim& x = a[a.size() - i];
    const Dim& y = b[b.size() - i];
    Dim& met = result[result.size() - i];
    if (x.variadic || y.variadic) [[unlikely]] {
      if (same_variadic(x, y)) {
        met.may_be_1 = x.may_be_1 && y.may_be_1;
        continue;
      }
      return Shape::unchecked() + Shape(&met + 1, result.end());
    }
    if (x.size.known() && x.size.is(y.size.word()) && x.name == y.name && !met.may_be_1) continue;
    const std::optional<Dim> dim = broadcast_dims(x, y);
    if (!dim) {
      fail(ErrorKind::Shape, "shapes ", shown_a, " and ", shown_b, " do not broadcast\n  at axis ",
           a.size() - i - shown_a.size(), ", ", conflict(x, y));
    }
    met = *dim;
  }
  if (a.size() != b.size()) refuse_outer_product(longer, shorter);
  return result;
}

}  // namespace

std::optional<Dim> unified(const Dim& a, const Dim& b) {
  if (names_clash(a, b)) return std::nullopt;
  if (differ(a.size, b.size) && !a.may_be_1 && !b.may_be_1) return std::nullopt;
  Dim dim = a.size.is_unknown() || a.may_be_1 || b.size.known() ? b : a;
  dim.name = a.name ? a.name : b.name;
  return dim;
}

std::string conflict(const Dim& a, const Dim& b) {
  if (names_clash(a, b)) return join("names '", a.name, "' and '", b.name, "' differ");
  return join("sizes ", a.size, " and ", b.size, " differ");
}

Dim matched(const Shape& a, int64 dim_a, const Shape& b, int64 dim_b) {
  const Dim x = dim_at(a, dim_a), y = dim_at(b, dim_b);
  if (const std::optional<Dim> dim = unified(x, y)) return *dim;
  fail(ErrorKind::Shape, "axis ", dim_a, " of ", a, " must match axis ", dim_b, " of ", b, "\n  ",
       conflict(x, y));
}

Shape same(const Shape& a, const Shape& b) {
  const bool any_rank = has_variadic(a) || has_variadic(b);
  require(any_rank || a.size() == b.size(), ErrorKind::Shape, "shapes ", a, " and ", b,
          " must be equal, but their ranks differ");
  Shape result = has_variadic(a) && (!has_variadic(b) || b.size() > a.size()) ? b : a;
  for (int i = 1; i <= a.size() && i <= b.size(); ++i) {
    const Dim& x = a[a.size() - i];
    const Dim& y = b[b.size() - i];
    if (same_variadic(x, y)) continue;
    if (x.variadic || y.variadic) break;
    const std::optional<Dim> dim = unified(x, y);
    if (!dim) {
      fail(ErrorKind::Shape, "shapes ", a, " and ", b, " must be equal\n  at axis ", -i, ", ",
           conflict(x, y));
    }
    result[result.size() - i] = *dim;
  }
  return result;
}

Shape broadcast(const Shape& a, const Shape& b) {
  if (b.empty()) return a;
  if (a.empty()) return b;
  return broadcast_part(a, b, a, b);
}

Shape broadcast(const std::vector<Shape>& shapes) {
  Shape result;
  for (const Shape& shape : shapes) result = broadcast(result, shape);
  return result;
}

Shape broadcast_batches(const Shape& a, int core_a, const Shape& b, int core_b) {
  return broadcast_part(drop_last(a, core_a), drop_last(b, core_b), a, b);
}

Shape broadcast_into(const Shape& target, const Shape& source) {
  const Shape met = broadcast(target, source);
  bool fits = has_variadic(met) || has_variadic(target) || met.size() == target.size();
  for (int i = 1; fits && i <= target.size() && i <= met.size(); ++i) {
    const Dim& wanted = target[target.size() - i];
    const Dim& got = met[met.size() - i];
    if (wanted.variadic || got.variadic) break;
    fits = wanted.may_be_1 || got.may_be_1 || !differ(wanted.size, got.size);
  }
  require(fits, ErrorKind::Shape, "shape ", source, " does not broadcast to ", target);
  return target;
}

}  // namespace tt::rules
