// Shapes of images that are padded, resized or have their channels shuffled. Names are kept.
#pragma once

#include "core/scalar.h"
#include "rules/axes.h"

namespace tt::rules {

using Factors = SmallVector<double, 4>;

// Each size times its factor, rounded down. One factor serves all.
Sizes scaled_sizes(const Sizes& sizes, const Factors& factors, const char* what);

void require_interpolation(const std::string& mode, std::optional<bool> align_corners,
                           bool antialias);
Shape interpolated(const Shape& input, const std::optional<Sizes>& size,
                   const std::optional<Factors>& scale_factor, const std::string& mode,
                   std::optional<bool> recompute_scale_factor);

// `pad` holds the amounts before and after each dim, from the last dim on.
Shape padded(const Shape& input, const Sizes& pad);
void require_paddable(const Shape& input, const Sizes& pad, const std::string& mode,
                      const std::optional<Scalar>& value);

void require_channel_groups(const Shape& input, Size groups);

}  // namespace tt::rules
