// How the dims of two shapes meet.
#pragma once

#include <vector>

#include "rules/axes.h"

namespace tt::rules {

// Two dims that must be one: equal sizes, and names that unify. Null if they cannot be.
std::optional<Dim> unified(const Dim& a, const Dim& b);
// Why `unified` refused them: "sizes 3 and 4 differ", or "names 'a' and 'b' differ".
std::string conflict(const Dim& a, const Dim& b);
// Dim `dim_a` of `a` unified with dim `dim_b` of `b`, or an error that shows both shapes.
Dim matched(const Shape& a, int64 dim_a, const Shape& b, int64 dim_b);
// Two shapes that must be one, with no broadcasting.
Shape same(const Shape& a, const Shape& b);

Shape broadcast(const Shape& a, const Shape& b);
template <class... Rest>
Shape broadcast(const Shape& a, const Shape& b, const Shape& c, const Rest&... rest) {
  return broadcast(broadcast(a, b), c, rest...);
}
Shape broadcast(const std::vector<Shape>& shapes);
// Broadcasts all but the last `core_a` and `core_b` dims.
Shape broadcast_batches(const Shape& a, int core_a, const Shape& b, int core_b);
// `target`, after checking that `source` broadcasts to it.
Shape broadcast_into(const Shape& target, const Shape& source);

}  // namespace tt::rules
