#pragma once

#include "core/tensor.h"

namespace tt::cuda {

// Each list has a number for each spatial dim.
struct PatchLayout {
  Ints taps, windows, stride, padding, dilation;
};

// `images` has an image dim, a channel dim and the spatial ones. The elements of `patches` are in
// the order (image, channel, tap, window), with any strides.
void unfold_into(const Tensor& patches, const Tensor& images, const PatchLayout& layout);
// Both are contiguous. `bias` is optional, with a number for each channel.
void fold_into(const Tensor& images, const Tensor& patches, const PatchLayout& layout,
               const Tensor& bias = {});
// `images` with a batch dim of size 1 added, if it has none.
Tensor as_batch(const Tensor& images, int spatial_rank);

void im2col(const Tensor& result, const Tensor& images, const Ints& kernel_size,
            const Ints& dilation, const Ints& padding, const Ints& stride);
void col2im(const Tensor& result, const Tensor& patches, const Ints& kernel_size,
            const Ints& dilation, const Ints& padding, const Ints& stride);

}  // namespace tt::cuda
