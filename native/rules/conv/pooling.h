// Pooling over the last `rank` dims, after a channel dim and perhaps a batch dim. Names are kept,
// and a list of one number serves all pooled dims.
#pragma once

#include "rules/broadcast.h"

namespace tt::rules {

// What None is read as, in a list of sizes that may hold it.
inline constexpr int64 kNoSize = Size::kLowest;

struct Pooling {
  Sizes kernel, stride, padding, dilation;
};
// Checked, with one number for each dim. The stride is the kernel's size unless it is given.
Pooling pooling(int rank, const Sizes& kernel, const std::optional<Sizes>& stride,
                const Sizes& padding, const Sizes& dilation);

Shape pooled(const Shape& input, const Pooling& window, bool ceil_mode);
Shape adaptively_pooled(int rank, const Shape& input, const Sizes& output_size, bool averages);
Shape fractionally_pooled(int rank, const Shape& input, const Sizes& kernel,
                          const std::optional<Sizes>& output_size,
                          const std::optional<SmallVector<double, 4>>& output_ratio,
                          const Shape* samples);
Shape unpooled(const Shape& input, const Shape& indices, const Pooling& window,
               const std::optional<Sizes>& output_size);

// `input` with these sizes for its last dims.
Shape with_last_sizes(Shape input, const Sizes& sizes);

}  // namespace tt::rules
