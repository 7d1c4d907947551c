#include "kernels/cuda/conv/convolution.h"

#include <algorithm>

#include "kernels/cuda/addressing.h"
#include "kernels/cuda/conv/im2col.h"
#include "kernels/cuda/copy.h"
#include "kernels/cuda/gemm/matmul.h"
#include "kernels/cuda/runtime/launch.h"

namespace tt::cuda {
namespace {

// The sizes of a convolution. `windowed` has the shape of its output: one element for each window.
struct Geometry {
  Geometry(const Tensor& weight, const Tensor& windowed, const Ints& stride, const Ints& padding,
           const Ints& dilation, int64 groups)
      : rank(weight.rank() - 2),
        layout{{}, {}, stride, padding, dilation},
        groups(groups),
        filters(weight.size(0) / groups),
        depth(weight.size(1)) {
    for (int k = 0; k < rank; ++k) {
      layout.taps.push_back(weight.size(2 + k));
      layout.windows.push_back(windowed.size(k - rank));
      depth *= layout.taps[k];
      windows *= layout.windows[k];
    }
  }

  // Splits the images into batches whose im2col matrix fits the scratch memory. For each it calls
  // `body(count, part)`, where `part(tensor)` gives that batch's images of a tensor.
  template <class Body>
  void in_batches(const Tensor& images, const Body& body) const {
    const int64 total = as_batch(images, rank).size(0);
    const int64 per_image = std::max<int64>(groups * depth * windows, 1);
    const int64 batch = std::max<int64>(scratch_elements(images.device()) / per_image, 1);
    for (int64 first = 0; first < total; first += batch) {
      const int64 count = std::min(batch, total - first);
      body(count,
           [&](const Tensor& all) { return narrowed(as_batch(all, rank), 0, first, count); });
    }
  }

  int rank;
  PatchLayout layout;
  int64 groups, filters, depth, windows = 1;  // `filters` and `depth` are those of one group
};

}  // namespace

void convolution(const Tensor& result, const Tensor& input, const Tensor& weight,
                 const Tensor& bias, const Ints& stride, const Ints& padding, const Ints& dilation,
                 int64 groups) {
  if (result.numel() == 0) return;
  const Geometry it(weight, result, stride, padding, dilation, groups);
  const Tensor filters = reshaped(weight, {groups, it.filters, it.depth});
  const Tensor addend = bias ? reshaped(bias, {groups, it.filters, 1}) : bias;
  it.in_batches(input, [&](int64 count, const auto& part) {
    const Tensor patches =
        Tensor::empty(Ints{count, groups, it.depth, it.windows}, input.dtype(), input.device());
    unfold_into(patches, part(input), it.layout);
    matmul_add(reshaped(part(result), {count, groups, it.filters, it.windows}), filters, patches,
               addend);
  });
}

void convolution_transposed(const Tensor& result, const Tensor& input, const Tensor& weight,
                            const Tensor& bias, const Ints& stride, const Ints& padding,
                            const Ints& dilation, int64 groups) {
  if (result.numel() == 0) return;
  const Geometry it(weight, input, stride, padding, dilation, groups);
  const DType dtype = computed_dtype(result.dtype());
  const WorkingResult working(result, dtype);
  const Tensor filters = reshaped(weight, {groups, it.filters, it.depth});
  const Tensor addend = packed(bias, dtype);
  it.in_batches(input, [&](int64 count, const auto& part) {
    const Tensor rows = reshaped(part(input), {count, groups, it.filters, it.windows});
    fold_into(part(working.tensor), product_of(transposed(filters), rows), it.layout, addend);
  });
  working.finish();
}

void convolution_weight(const Tensor& result, const Tensor& input, const Tensor& grad,
                        const Ints& stride, const Ints& padding, const Ints& dilation,
                        int64 groups) {
  if (result.numel() == 0 || input.numel() == 0 || grad.numel() == 0) return fill(result, 0);
  const Geometry it(result, grad, stride, padding, dilation, groups);
  const DType dtype = computed_dtype(result.dtype());
  const WorkingResult working(result, dtype);
  const Tensor sums = reshaped(working.tensor, {groups, it.filters, it.depth});
  Ints channels_first{1, 0};
  for (int k = 0; k < it.rank; ++k) channels_first.push_back(2 + k);
  Tensor so_far;
  // With the image dim moved after the channels, one matrix product sums over both images and
  // windows.
  it.in_batches(input, [&](int64 count, const auto& part) {
    const int64 terms = count * it.windows;
    const Tensor patches =
        Tensor::empty(Ints{groups, it.depth, terms}, input.dtype(), input.device());
    unfold_into(patches.restrided({count, groups * it.depth, it.windows}, {it.windows, terms, 1}),
                part(input), it.layout);
    const Tensor slopes = packed(only_dims(part(grad), channels_first));
    matmul_add(sums, reshaped(slopes, {groups, it.filters, terms}), transposed(patches), so_far);
    so_far = sums;
  });
  working.finish();
}

}  // namespace tt::cuda
