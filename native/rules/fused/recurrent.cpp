#include "rules/fused/recurrent.h"

#include "rules/axes.h"

namespace tt::rules {
namespace {

void require_sizes(const Shape& shape, const Shape& expected, const char* what) {
  require_rank(shape, expected.size(), what);
  for (int dim = 0; dim < expected.size(); ++dim) {
    require(!differ(dim_at(shape, dim).size, expected[dim].size), ErrorKind::Shape, "'", what,
            "' has shape ", shape, ", expected ", expected);
  }
}

// kernels/cpu/fused/recurrent_cells.h says what they are.
int kept_vectors(bool is_lstm) { return is_lstm ? 6 : 5; }

}  // namespace

Shape swept(const Shape& incoming, const Shape& hidden, const Shape* cell, const Shape& weight,
            const Shape* bias) {
  const Size steps = dim_at(incoming, 0).size, batch = dim_at(hidden, 0).size;
  const Size size = dim_at(hidden, -1).size, gates = size * (cell ? 4 : 3);
  require_rank(hidden, 2, "hidden");
  require_sizes(incoming, {Dim(steps), Dim(batch), Dim(gates)}, "incoming");
  require_sizes(weight, {Dim(gates), Dim(size)}, "weight");
  if (cell) require_sizes(*cell, {Dim(batch), Dim(size)}, "cell");
  if (bias) require_sizes(*bias, {Dim(gates)}, "bias");
  return {Dim(steps), Dim(batch), Dim(size)};
}

Shape kept_by_sweep(const Shape& incoming, const Shape& hidden, bool is_lstm, bool wanted) {
  return {Dim(wanted ? dim_at(incoming, 0).size : Size(0)), Dim(dim_at(hidden, 0).size),
          Dim(dim_at(hidden, -1).size * kept_vectors(is_lstm))};
}

Shape swept_gates(const Shape& of_outputs, const Shape& of_last, const Shape& kept,
                  const Shape& weight) {
  require_rank(of_outputs, 3, "of_outputs");
  const Size size = dim_at(of_outputs, 2).size;
  const bool is_lstm = !differ(dim_at(weight, 0).size, size * 4);
  require_sizes(weight, {Dim(size * (is_lstm ? 4 : 3)), Dim(size)}, "weight");
  require_sizes(of_last, take_last(of_outputs, 2), "of_last");
  require_sizes(kept, resized(of_outputs, 2, size * kept_vectors(is_lstm)), "kept");
  return resized(of_outputs, 2, size * 4);
}

}  // namespace tt::rules
