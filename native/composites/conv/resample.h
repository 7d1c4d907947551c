#pragma once

#include "dispatch/operation.h"

namespace tt::ops {

Tensor resized_images(const Tensor& input, const std::optional<Floats>& scale_factor,
                      const std::string& mode, bool align_corners, bool antialias,
                      const TensorType& type);

Tensor padded_tensor(const Tensor& input, const Ints& pad, const std::string& mode,
                     const std::optional<Scalar>& value);
// `pad` holds no negative amount.
Tensor with_borders(const Tensor& input, const Ints& pad, const std::string& mode,
                    const Scalar& value, const TensorType& type);
Tensor borders_folded(const Tensor& grad, const Ints& pad, const std::string& mode);

Tensor shuffled_channels(const Tensor& input, int64 groups);

}  // namespace tt::ops
