#include "core/parts.h"

namespace tt {
namespace {

struct PartsStorage final : Storage {
  Parts parts;
  Tensor derived;
};

Parts& held_by(const Tensor& tensor) { return static_cast<PartsStorage&>(*tensor->storage).parts; }

// Without names or history.
Tensor sealed(const Tensor& part) {
  if (!part) return part;
  part->storage->read_only = true;
  return part.restrided(part.sizes(), part.strides());
}

const Storage* memory_of(const Tensor& part) { return part ? part->storage.get() : nullptr; }

}  // namespace

void require_plain(const Tensor& tensor) {
  require(!is_sparse(tensor), ErrorKind::Layout,
          "a sparse tensor has no array of elements; use to_dense(), or indices() and values()");
  require(!is_quantized(tensor), ErrorKind::DType,
          "a quantized tensor has no array of numbers; use dequantize() or int_repr()");
}

Tensor from_parts(const Shape& shape, DType dtype, const Parts& parts) {
  const Layout layout = parts.indices ? Layout::Sparse : Layout::Dense;
  const Tensor tensor = Tensor::with_type(
      {.layout = layout, .device = parts.values.device(), .dtype = dtype, .shape = shape});
  tensor.attach(make<PartsStorage>(), Ints(shape.size(), 0), 0);
  tensor->contiguous = !parts.indices;
  held_by(tensor) = {sealed(parts.values), sealed(parts.indices), sealed(parts.scales),
                     sealed(parts.zero_points), parts.axis};
  return tensor;
}

// Each is a tensor of its own, so that naming it or giving it a gradient changes no other.
Parts parts_of(const Tensor& tensor) {
  Parts parts = held_by(tensor);
  for (Tensor* part : {&parts.values, &parts.indices, &parts.scales, &parts.zero_points}) {
    if (*part) *part = part->without_history();
  }
  return parts;
}

Tensor& derived_from_parts(const Tensor& tensor) {
  return static_cast<PartsStorage&>(*tensor->storage).derived;
}

bool same_parts(const Tensor& a, const Tensor& b) {
  return memory_of(held_by(a).values) == memory_of(held_by(b).values) &&
         memory_of(held_by(a).indices) == memory_of(held_by(b).indices) &&
         held_by(a).values.strides() == held_by(b).values.strides() &&
         same_sizes(a.shape(), b.shape());
}

void replace_parts(const Tensor& destination, const Tensor& source) {
  held_by(destination) = held_by(source);
  derived_from_parts(destination) = derived_from_parts(source);
  ++destination->storage->version;
}

}  // namespace tt
