#pragma once

#include "core/value.h"

namespace tt::ops {

Tensor whole_repeated(const Tensor& input, const Ints& counts, const Shape& result);
Tensor each_repeated(const Tensor& input, int64 repeats, std::optional<int64> dim,
                     const Shape& result);
// Each position i, `repeats[i]` times over.
Tensor repeated_positions(const Tensor& repeats, std::optional<int64> output_size);
Tensor each_repeated_by(const Tensor& input, const Tensor& repeats, std::optional<int64> dim,
                        std::optional<int64> output_size);

// `direction` is 1, or -1 to roll back.
Tensor rolled(const Tensor& input, const Ints& shifts, const std::optional<Ints>& dims,
              int direction);
Tensor turned(const Tensor& input, int64 turns, const Ints& dims);

Tensors grids(const Tensors& vectors, bool xy, const Shape& grid);
Tensor all_combinations(const Tensor& input, bool with_replacement, const Shape& result);

}  // namespace tt::ops
