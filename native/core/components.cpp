#include "core/components.h"

namespace tt {
namespace {

struct ComponentStorage final : Storage {
  Components components;
  Tensor derived;
};

Components& held_by(const Tensor& tensor) {
  return static_cast<ComponentStorage&>(*tensor->storage).components;
}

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

Tensor from_components(const Shape& shape, DType dtype, const Components& components) {
  const Layout layout = components.indices ? Layout::Sparse : Layout::Dense;
  const Tensor tensor = Tensor::with_type(
      {.layout = layout, .device = components.values.device(), .dtype = dtype, .shape = shape});
  tensor.attach(make<ComponentStorage>(), Ints(shape.size(), 0), 0);
  tensor->contiguous = !components.indices;
  held_by(tensor) = {sealed(components.values), sealed(components.indices),
                     sealed(components.scales), sealed(components.zero_points), components.axis};
  return tensor;
}

// Each is a tensor of its own, so that naming it or giving it a gradient changes no other.
Components components_of(const Tensor& tensor) {
  Components components = held_by(tensor);
  for (Tensor* part :
       {&components.values, &components.indices, &components.scales, &components.zero_points}) {
    if (*part) *part = part->without_history();
  }
  return components;
}

const Components& stored_components(const Tensor& tensor) { return held_by(tensor); }

Tensor& derived_from_components(const Tensor& tensor) {
  return static_cast<ComponentStorage&>(*tensor->storage).derived;
}

bool same_components(const Tensor& a, const Tensor& b) {
  return memory_of(held_by(a).values) == memory_of(held_by(b).values) &&
         memory_of(held_by(a).indices) == memory_of(held_by(b).indices) &&
         held_by(a).values.strides() == held_by(b).values.strides() &&
         same_sizes(a.shape(), b.shape());
}

void replace_components(const Tensor& destination, const Tensor& source) {
  held_by(destination) = held_by(source);
  derived_from_components(destination) = derived_from_components(source);
  ++destination->storage->version;
}

}  // namespace tt
