#pragma once

#include "core/tensor.h"

namespace tt::ops {

Tensor moved_to_gpu(const Tensor& input, const TensorType& type);
// `input` itself if it is pinned already.
Tensor pinned(const Tensor& input);

}  // namespace tt::ops
