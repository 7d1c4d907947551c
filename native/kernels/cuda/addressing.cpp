#include "kernels/cuda/addressing.h"

#include <bit>
#include <cstdlib>

#include "kernels/cuda/runtime/launch.h"
#include "kernels/cuda/table.h"

namespace tt::cuda {
namespace {

// `size_of` and `stride_of` take a dim, the innermost being 0.
template <class SizeOf, class StrideOf>
Elements describe(const Tensor& tensor, int rank, const SizeOf& size_of,
                  const StrideOf& stride_of) {
  Elements elements{.data = tensor.data(), .item_size = int(tensor.item_size())};
  SmallVector<Elements::Axis, 4> far;
  int64 size = 1;
  for (int dim = 0; dim < rank; ++dim) {
    if (size_of(dim) <= 1) continue;
    if (size > 1 && stride_of(dim) == elements.outer_stride * size) {
      size *= size_of(dim);
      continue;
    }
    if (size > 1) {
      const Elements::Axis axis{divisor_of(size), elements.outer_stride};
      if (elements.inner_axes < Elements::kNearAxes) {
        elements.near_axes[elements.inner_axes] = axis;
      } else {
        far.push_back(axis);
      }
      ++elements.inner_axes;
    }
    size = size_of(dim);
    elements.outer_stride = stride_of(dim);
  }
  if (!far.empty()) {
    elements.far_storage = upload(tensor.device(), far.data(), far.size() * sizeof far[0]);
    elements.far_axes = reinterpret_cast<const Elements::Axis*>(elements.far_storage->data);
  }
  return elements;
}

}  // namespace

Divisor divisor_of(int64 value) {
  if (value < 1) return divisor_of(1);
  if (value >> 31) return {value};
  const uint32 shift = std::bit_width(uint64(value - 1));
  return {value, uint32((((uint64(1) << shift) - value) << 32) / value + 1), shift};
}

Elements elements_of(const Tensor& tensor) {
  if (!tensor) return {};
  if (tensor.is_contiguous()) {
    return {.data = tensor.data(),
            .outer_stride = tensor.item_size(),
            .item_size = int(tensor.item_size())};
  }
  return broadcast_to(tensor, tensor.shape());
}

Elements broadcast_to(const Tensor& tensor, const Shape& shape) {
  if (!tensor) return {};
  return describe(
      tensor, shape.size(), [&](int dim) { return shape[shape.size() - 1 - dim].size.word(); },
      [&](int dim) {
        const bool moves = dim < tensor.rank() && tensor.size(-1 - dim) != 1;
        return moves ? tensor.stride(-1 - dim) * tensor.item_size() : 0;
      });
}

Rows rows_of(const Tensor& tensor, int64 along) {
  if (!tensor) return {};
  const int rank = tensor.rank(), skipped = along < 0 ? -1 - along : rank - 1 - along;
  return {describe(
              tensor, rank, [&](int dim) { return dim == skipped ? 1 : tensor.size(-1 - dim); },
              [&](int dim) { return tensor.stride(-1 - dim) * tensor.item_size(); }),
          tensor.stride(along) * tensor.item_size()};
}

Elements elements_as(const Tensor& tensor, const Ints& sizes, const Ints& strides) {
  const int last = sizes.size() - 1;
  return describe(
      tensor, sizes.size(), [&](int dim) { return sizes[last - dim]; },
      [&](int dim) { return strides[last - dim] * tensor.item_size(); });
}

Tensor only_dims(const Tensor& tensor, const Ints& dims) {
  Ints sizes, strides;
  for (const int64 dim : dims) {
    sizes.push_back(tensor.size(dim));
    strides.push_back(tensor.stride(dim));
  }
  return tensor.restrided(sizes, std::move(strides));
}

Tensor dims_between(const Tensor& tensor, int begin, int end) {
  Ints dims;
  for (int dim = begin; dim < end; ++dim) dims.push_back(dim);
  return only_dims(tensor, dims);
}

Tensor other_dims(const Tensor& tensor, const Ints& dims) {
  Ints others;
  for (int dim = 0; dim < tensor.rank(); ++dim) {
    if (!dims.contains(dim)) others.push_back(dim);
  }
  return only_dims(tensor, others);
}

Ints dims_by_stride(const Tensor& tensor) {
  Ints order;
  for (int dim = 0; dim < tensor.rank(); ++dim) {
    int place = 0;
    while (place < dim && std::abs(tensor.stride(order[place])) >= std::abs(tensor.stride(dim)))
      ++place;
    order.insert(place, dim);
  }
  return order;
}

Tensor narrowed(const Tensor& tensor, int dim, int64 first, int64 count) {
  if (count == tensor.size(dim)) return tensor;
  Ints sizes = tensor.sizes();
  sizes[dim < 0 ? dim + tensor.rank() : dim] = count;
  return tensor.restrided(sizes, tensor.strides(), first * tensor.stride(dim));
}

Tensor as_parts(const Tensor& tensor) {
  if (!kComplex.may_be(tensor.dtype())) return tensor;
  const DType dtype = tensor.dtype() == DType::Complex64 ? DType::Float32 : DType::Float64;
  Tensor parts =
      Tensor::with_type({.device = tensor.device(), .dtype = dtype, .shape = tensor.shape()});
  parts->type.shape.emplace_back(int64(2));
  Ints strides = tensor.strides();
  for (int64& stride : strides) stride *= 2;
  strides.push_back(1);
  parts.attach(tensor->storage, std::move(strides), tensor->offset);
  return parts;
}

Teams teams_along(const Tensor& tensor, int64 dim) {
  if (tensor.numel() == 0) return {};
  return teams_for(tensor.device(), tensor.numel() / tensor.size(dim), tensor.size(dim),
                   steps_adjoin(rows_of(tensor, dim)));
}

bool steps_adjoin(const Rows& rows) {
  const int64 between = std::abs(rows.starts.inner_stride());
  return between == 0 || std::abs(rows.step) <= std::max<int64>(between, rows.starts.item_size);
}

}  // namespace tt::cuda
