// Sliding windows. Batch and spatial dims keep the input's names; the channel dim takes the
// weight's. `rank` counts spatial dims, and a list of one number serves all of them.
#pragma once

#include "rules/broadcast.h"

namespace tt::rules {

// A number of at least `lowest` for each spatial dim, from the argument named `what`.
Sizes per_dim(const Sizes& given, int rank, int64 lowest, const char* what);
void require_optional_batch(const Shape& input, int rank);

Shape convolved(int rank, const Shape& input, const Shape& weight, const Shape* bias,
                const Sizes& stride, const Sizes& padding, const Sizes& dilation, Size groups);
// With padding="same" or "valid".
Shape convolved(int rank, const Shape& input, const Shape& weight, const Shape* bias,
                const Sizes& stride, const std::string& padding, const Sizes& dilation,
                Size groups);
Shape convolved_back(int rank, const Shape& input, const Shape& weight, const Shape* bias,
                     const Sizes& stride, const Sizes& padding, const Sizes& output_padding,
                     const Sizes& dilation, Size groups);

// Images to columns of patches, and back.
Shape patches_of(const Shape& input, const Sizes& kernel_size, const Sizes& dilation,
                 const Sizes& padding, const Sizes& stride);
Shape images_of(const Shape& input, const Sizes& output_size, const Sizes& kernel_size,
                const Sizes& dilation, const Sizes& padding, const Sizes& stride);

}  // namespace tt::rules
