#include "composites/conv/resample.h"

#include <algorithm>

#include "composites/conv/pooling.h"
#include "composites/creation/convert.h"
#include "composites/shape/view.h"
#include "generated/conv/resample.h"
#include "generated/creation/convert.h"
#include "generated/creation/creation.h"
#include "generated/creation/ranges.h"
#include "generated/index/index.h"
#include "generated/pointwise/choose.h"
#include "generated/pointwise/rounding.h"
#include "generated/shape/reorder.h"
#include "generated/shape/reshape.h"
#include "generated/shape/view.h"
#include "kernels/cpu/fused/join.h"

namespace tt::ops {
namespace {

// `tensor` without `amounts` of its elements before and after each of the dims from pair `first`
// on.
Tensor inside(Tensor tensor, const Ints& amounts, int first = 0) {
  for (int i = 2 * first; i < amounts.size(); i += 2) {
    const int64 dim = -1 - i / 2, cut = amounts[i] + amounts[i + 1];
    if (cut > 0) tensor = narrow(tensor, dim, amounts[i], tensor.size(dim) - cut);
  }
  return tensor;
}

// What a border of `width` before or after `centre` holds.
Tensor border_source(const Tensor& centre, int64 dim, int64 width, bool after,
                     const std::string& mode) {
  const int64 size = centre.size(dim);
  if (mode == "replicate") return narrow(centre, dim, after ? size - 1 : 0, 1);
  if (mode == "circular") return narrow(centre, dim, after ? 0 : size - width, width);
  return flipped(narrow(centre, dim, after ? size - 1 - width : 1, width), {dim});
}

}  // namespace

Tensor resized_images(const Tensor& input, const std::optional<Floats>& scale_factor,
                      const std::string& mode, bool align_corners, bool antialias,
                      const TensorType& type) {
  const int rank = input.rank() - 2;
  const bool is_bytes = input.dtype() == DType::UInt8;
  Tensor images = to(input, is_bytes ? DType::Float32 : computed_dtype(input.dtype()));
  TensorType wide = type;
  wide.dtype = images.dtype();
  if (mode == "area") {
    images = pooled_mean(images, rank, {}, false, std::nullopt, wide);
  } else if (same_sizes(input.shape(), type.shape)) {
    return clone(input);
  } else {
    // The last dim is the costly one, so it goes when the images are at their smallest.
    const bool grows = type.shape[2].size.word() > input.size(2);
    for (int step = 0; step < rank; ++step) {
      const int i = grows ? rank - 1 - step : step;
      const int64 size = type.shape[2 + i].size.word();
      const double factor = scale_factor ? (*scale_factor)[scale_factor->size() > 1 ? i : 0] : 0;
      const bool keeps = factor == 0 || factor == 1 || antialias || mode.ends_with("linear");
      if (size == input.size(2 + i) && keeps) continue;
      images = resize_dim(images, 2 + i, size, mode, factor, align_corners, antialias, false);
    }
  }
  return converted(is_bytes ? round(clamp(images, 0, 255)) : images, type);
}

Tensor padded_tensor(const Tensor& input, const Ints& pad, const std::string& mode,
                     const std::optional<Scalar>& value) {
  Ints added, removed;
  for (int64 amount : pad) {
    added.push_back(std::max<int64>(amount, 0));
    removed.push_back(std::max<int64>(-amount, 0));
  }
  const Scalar fill = value.value_or(false);
  // Mirrors and edges are those of the whole input, even where it is then cut.
  if (added == pad || mode == "constant" || mode == "circular") {
    return add_borders(inside(input, removed), added, mode, fill);
  }
  return clone(inside(add_borders(input, added, mode, fill), removed));
}

Tensor with_borders(const Tensor& input, const Ints& pad, const std::string& mode,
                    const Scalar& value, const TensorType& type) {
  if (mode == "constant") {
    if (Tensor later = cpu::deferred_padding(type.shape, input, pad, value)) return later;
  }
  // Copying the borders as slabs would pass over the result's memory once more for each side.
  const bool pads_rows = !pad.empty() && pad[0] + pad[1] > 0;
  if (pads_rows && input.device() == Device::Cpu && input.numel() > 0 && input.size(-1) >= 4 &&
      pad[0] + pad[1] <= 32) {
    return pad_rows(input, pad, mode, value);
  }
  const Tensor result = Tensor::empty(type.shape, input.dtype(), input.device());
  copy_(inside(result, pad), input);
  for (int i = 0; i < pad.size(); ++i) {
    if (pad[i] == 0) continue;
    const int64 dim = -1 - i / 2;
    const Tensor slab = inside(result, pad, i / 2 + 1);
    const Tensor border = narrow(slab, dim, i % 2 ? slab.size(dim) - pad[i] : 0, pad[i]);
    if (mode == "constant") {
      fill_(border, value);
    } else {
      const Tensor centre = narrow(slab, dim, pad[i - i % 2], input.size(dim));
      copy_(border, border_source(centre, dim, pad[i], i % 2, mode));
    }
  }
  return result;
}

Tensor borders_folded(const Tensor& grad, const Ints& pad, const std::string& mode) {
  if (mode == "constant") return inside(grad, pad);
  Tensor folded = grad;
  for (int i = 0; i < pad.size(); i += 2) {
    if (pad[i] + pad[i + 1] == 0) continue;
    const int64 dim = folded.rank() - 1 - i / 2, size = folded.size(dim) - pad[i] - pad[i + 1];
    const Tensor sources =
        add_borders(arange(size, {}, {}, {}, grad.device()), {pad[i], pad[i + 1]}, mode, 0);
    const Tensor centre = clone(narrow(folded, dim, pad[i], size));
    for (int side : {0, 1}) {
      const int64 start = side ? pad[i] + size : 0, width = pad[i + side];
      index_add_(centre, dim, narrow(sources, 0, start, width), narrow(folded, dim, start, width));
    }
    folded = centre;
  }
  return folded;
}

Tensor shuffled_channels(const Tensor& input, int64 groups) {
  if (input.numel() == 0) return clone(input);
  const Shape parts{Dim(groups), Dim(input.size(1) / groups)};
  return view(clone(transpose(unflatten(input, 1, parts), 1, 2)), input.sizes());
}

}  // namespace tt::ops
