#include "rules/conv/pooling.h"

#include "rules/conv/convolution.h"
#include "rules/conv/resample.h"

namespace tt::rules {
namespace {

// The sizes of the pooled dims.
Sizes spatial_sizes(const Shape& input, int rank, bool needs_channels = true) {
  require_optional_batch(input, rank + 1);
  Sizes sizes;
  for (const Dim& dim : take_last(input, rank)) {
    require(!dim.size.is(0), ErrorKind::Shape, "cannot pool over an empty dim of shape ", input);
    sizes.push_back(numel_of({dim}));
  }
  require(!needs_channels || !drop_last(input, rank).back().size.is(0), ErrorKind::Shape, "shape ",
          input, " has no channels");
  return sizes;
}

}  // namespace

Pooling pooling(int rank, const Sizes& kernel, const std::optional<Sizes>& stride,
                const Sizes& padding, const Sizes& dilation) {
  Pooling window{per_dim(kernel, rank, 1, "kernel_size"),
                 per_dim(stride && !stride->empty() ? *stride : kernel, rank, 1, "stride"),
                 per_dim(padding, rank, 0, "padding"), per_dim(dilation, rank, 1, "dilation")};
  for (int i = 0; i < rank; ++i) {
    require(!below(window.kernel[i], window.padding[i] * 2), ErrorKind::Value, "the padding ",
            window.padding[i], " must be at most half of the kernel's size ", window.kernel[i]);
  }
  return window;
}

Shape pooled(const Shape& input, const Pooling& window, bool ceil_mode) {
  Sizes sizes = spatial_sizes(input, window.kernel.size());
  for (int i = 0; i < sizes.size(); ++i) {
    const Size stride = window.stride[i], padding = window.padding[i];
    const Size span = window.dilation[i] * (window.kernel[i] - 1) + 1;
    Size slack = padding * 2 - span;
    // A last window may hang over the end, but must start before the padding there.
    if (ceil_mode) slack = smaller(slack + stride - 1, padding - 1);
    require(!below(sizes[i] + slack, 0), ErrorKind::Shape, "the window does not fit in shape ",
            input, "\n  at axis ", i - sizes.size(), " it spans ", span,
            ", but the padded size is ", sizes[i] + padding * 2);
    sizes[i] = (sizes[i] + slack) / stride + 1;
  }
  return with_last_sizes(input, sizes);
}

Shape adaptively_pooled(int rank, const Shape& input, const Sizes& output_size, bool averages) {
  require(output_size.size() == rank || output_size.size() == 1, ErrorKind::Value,
          "'output_size' must be a number or hold ", rank, ", not ", output_size.size());
  require_optional_batch(input, rank + 1);
  bool is_mean = averages;
  for (Size size : output_size) is_mean &= size.is(1);
  if (is_mean) return with_last_sizes(input, Sizes(rank, 1));
  Sizes sizes = spatial_sizes(input, rank, !averages && input.size() == rank + 2);
  for (int i = 0; i < rank; ++i) {
    const Size size = output_size[output_size.size() == 1 ? 0 : i];
    if (!size.is(kNoSize)) sizes[i] = per_dim({size}, 1, 0, "output_size")[0];
  }
  return with_last_sizes(input, sizes);
}

Shape fractionally_pooled(int rank, const Shape& input, const Sizes& kernel_size,
                          const std::optional<Sizes>& output_size,
                          const std::optional<SmallVector<double, 4>>& output_ratio,
                          const Shape* samples) {
  require(output_size || output_ratio, ErrorKind::Value, "needs output_size or output_ratio");
  const Sizes given = spatial_sizes(input, rank),
              kernel = per_dim(kernel_size, rank, 1, "kernel_size");
  const Sizes sizes =
      per_dim(output_size ? *output_size : scaled_sizes(given, *output_ratio, "output_ratio"), rank,
              1, "output_size");
  for (int i = 0; i < rank; ++i) {
    require(!below(given[i], sizes[i] + kernel[i] - 1), ErrorKind::Shape, sizes[i],
            " windows of size ", kernel[i], " do not fit in axis ", i - rank, " of shape ", input);
  }
  if (samples && !has_variadic(input)) {
    const Shape dims = with_rank(*samples, 3, "_random_samples");
    const Size batch = input.size() == rank + 2 ? input[0].size : 1;
    require(!below(dims[0].size, batch) && !differ(dims[1].size, dim_at(input, -rank - 1).size) &&
                !differ(dims[2].size, rank),
            ErrorKind::Shape, "'_random_samples' needs ", rank, " numbers for each plane of shape ",
            input, ", but has shape ", *samples);
  }
  return with_last_sizes(input, sizes);
}

Shape unpooled(const Shape& input, const Shape& indices, const Pooling& window,
               const std::optional<Sizes>& output_size) {
  const int rank = window.kernel.size();
  const Shape both = same(input, indices);
  Sizes sizes = spatial_sizes(both, rank);
  require(!output_size || (output_size->size() >= rank && output_size->size() <= rank + 2),
          ErrorKind::Value, "'output_size' must hold ", rank, " sizes, or be a whole shape");
  for (int i = 0; i < rank; ++i) {
    const Size stride = window.stride[i];
    const Size usual = (sizes[i] - 1) * stride + window.kernel[i] - window.padding[i] * 2;
    sizes[i] = output_size ? (*output_size)[output_size->size() - rank + i] : usual;
    const Size lowest = below(usual - stride, 0) ? 0 : usual - stride + 1;
    require(!below(sizes[i], lowest) && !below(usual + stride - 1, sizes[i]), ErrorKind::Shape,
            "pooling a size of ", sizes[i], " does not give axis ", i - rank, " of shape ", input,
            "\n  it must be from ", lowest, " to ", usual + stride - 1);
  }
  return with_last_sizes(both, sizes);
}

Shape with_last_sizes(Shape input, const Sizes& sizes) {
  for (int i = 0; i < sizes.size(); ++i) input = resized(input, i - sizes.size(), sizes[i]);
  return input;
}

}  // namespace tt::rules
