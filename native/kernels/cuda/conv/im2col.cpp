#include "kernels/cuda/conv/im2col.h"

#include "kernels/cuda/addressing.h"
#include "kernels/cuda/conv/device/im2col.h"
#include "kernels/cuda/copy.h"
#include "kernels/cuda/runtime/launch.h"

namespace tt::cuda {
namespace {

void describe(PatchAxis* axes, const Tensor& images, const PatchLayout& layout) {
  const Divisor one = divisor_of(1);
  for (int k = 0; k < kPatchAxes; ++k) {
    const int at = layout.taps.size() - 1 - k;
    axes[k] = at < 0 ? PatchAxis{one, one, one, one}
                     : PatchAxis{divisor_of(images.size(2 + at)),
                                 divisor_of(layout.taps[at]),
                                 divisor_of(layout.windows[at]),
                                 divisor_of(layout.stride[at]),
                                 layout.dilation[at],
                                 layout.padding[at],
                                 images.stride(2 + at) * images.item_size()};
  }
}

PatchLayout planar_layout(const Tensor& images, const Ints& kernel_size, const Ints& dilation,
                          const Ints& padding, const Ints& stride) {
  const auto both = [](const Ints& given) { return Ints{given[0], given.back()}; };
  PatchLayout it{both(kernel_size), {}, both(stride), both(padding), both(dilation)};
  for (int k = 0; k < 2; ++k) {
    const int64 reach = it.dilation[k] * (it.taps[k] - 1) + 1;
    it.windows.push_back((images.size(k - 2) + 2 * it.padding[k] - reach) / it.stride[k] + 1);
  }
  return it;
}

}  // namespace

Tensor as_batch(const Tensor& images, int spatial_rank) {
  if (images.rank() == spatial_rank + 2) return images;
  Ints sizes = images.sizes();
  sizes.insert(0, 1);
  return images.restrided(sizes, broadcast_strides(images, sizes.size()));
}

void unfold_into(const Tensor& patches, const Tensor& images, const PatchLayout& layout) {
  if (images.numel() == 0) return fill(patches, 0);
  Im2Col job{elements_of(patches), elements_of(dims_between(images, 0, 2))};
  describe(job.axes, images, layout);
  for_each<kAll>(patches.numel(), patches, job);
}

void fold_into(const Tensor& images, const Tensor& patches, const PatchLayout& layout,
               const Tensor& bias) {
  Col2Im job{images.data(), patches.data(),
             broadcast_to(bias, Shape{images.size(0), images.size(1)})};
  describe(job.axes, images, layout);
  if (patches.numel() == 0) job.axes[0].taps.value = 0;
  for_each<kAll>(images.numel(), images, job);
}

void im2col(const Tensor& result, const Tensor& images, const Ints& kernel_size,
            const Ints& dilation, const Ints& padding, const Ints& stride) {
  unfold_into(result, as_batch(images, 2),
              planar_layout(images, kernel_size, dilation, padding, stride));
}

void col2im(const Tensor& result, const Tensor& patches, const Ints& kernel_size,
            const Ints& dilation, const Ints& padding, const Ints& stride) {
  fold_into(as_batch(result, 2), packed(patches),
            planar_layout(result, kernel_size, dilation, padding, stride));
}

}  // namespace tt::cuda
