#include "core/tensor.h"

namespace tt {
namespace {

[[noreturn]] void fail_too_large(const Shape& shape) {
  fail(ErrorKind::Shape, "shape ", shape, " is too large: its size in bytes overflows 64 bits");
}

// Sizes beside a zero are bounded too, so that no product of sizes or strides can overflow.
int64 checked_numel(const Shape& shape, int64 item_size) {
  require(shape.size() <= kMaxRank, ErrorKind::Shape, "a tensor has at most ", kMaxRank,
          " dims, not ", shape.size());
  int64 numel = 1, bound = item_size;
  for (const Dim& dim : shape) {
    const int64 size = dim.size.word();
    require(size >= 0, ErrorKind::Shape, "shape ", shape, " has a negative size");
    if (__builtin_mul_overflow(bound, size ? size : 1, &bound)) fail_too_large(shape);
    numel *= size;
  }
  return numel;
}

void write_contiguous_strides(const Shape& shape, Ints& strides) {
  strides.resize(shape.size());
  int64 step = 1;
  for (int i = shape.size() - 1; i >= 0; --i) {
    strides[i] = step;
    if (!shape[i].size.is(0)) step *= shape[i].size.word();
  }
}

bool has_contiguous_strides(const Shape& shape, const Ints& strides) {
  int64 step = 1;
  for (int i = shape.size() - 1; i >= 0; --i) {
    if (!shape[i].size.is(1) && strides[i] != step) return false;
    step *= shape[i].size.word();
  }
  return true;
}

// Each `t_()` adds a link to the chain of bases, so this frees it in a loop.
[[gnu::noinline]] void shorten_chain(Ref<TensorImpl>& base) {
  while (base->base && base->unique()) base = base->base;
}

}  // namespace

TensorImpl::~TensorImpl() {
  // Freeing a graph can run Python code, which must not find this tensor through its history.
  if (autograd_meta) autograd_meta = nullptr;
  if (base && base->base) [[unlikely]] {
    shorten_chain(base);
  }
}

void TensorImpl::visit_references(ReferenceVisitor& visit) const {
  visit(autograd_meta.get());
  visit(base.get());
  if (storage && storage->exposed) visit(storage.get());  // no other holds a Python object
}

Tensor Tensor::with_type(const TensorType& type) {
  return Tensor(new TensorImpl([&] { return type; }));
}

Tensor Tensor::empty(const Shape& shape, DType dtype, Device device) {
  Tensor tensor = with_type({.device = device, .dtype = dtype, .shape = shape});
  tensor.allocate();
  return tensor;
}

Tensor Tensor::empty(const Ints& sizes, DType dtype, Device device) {
  return empty(shape_of(sizes), dtype, device);
}

void Tensor::allocate() const {
  impl_->numel = checked_numel(shape(), item_size());
  write_contiguous_strides(shape(), impl_->strides);
  impl_->storage = Storage::allocate(device(), numel() * item_size());
}

void Tensor::allocate(const Ints& sizes) const {
  Shape& dims = impl_->type.shape;
  if (dims.size() != sizes.size() || (dims.size() == 1 && dims[0].variadic)) dims = shape_of(sizes);
  for (int i = 0; i < sizes.size(); ++i) dims[i].size = sizes[i];
  allocate();
}

void Tensor::attach(Ref<Storage> storage, const Ints& strides, int64 byte_offset) const {
  impl_->numel = checked_numel(shape(), item_size());
  impl_->contiguous = numel() == 0 || has_contiguous_strides(shape(), strides);
  impl_->strides = strides;
  impl_->offset = byte_offset;
  impl_->storage = std::move(storage);
}

void Tensor::attach_contiguous(Ref<Storage> storage, int64 byte_offset) const {
  impl_->numel = checked_numel(shape(), item_size());
  write_contiguous_strides(shape(), impl_->strides);
  impl_->offset = byte_offset;
  impl_->storage = std::move(storage);
}

Tensor Tensor::restrided(const Ints& sizes, Ints strides, int64 shift) const {
  Tensor view = with_type({.device = device(), .dtype = dtype(), .shape = shape_of(sizes)});
  view.attach(impl_->storage, strides, impl_->offset + shift * item_size());
  return view;
}

Tensor Tensor::without_history() const {
  Tensor alias = with_type(type());
  alias->type.gradient = Gradient::Without;
  alias->strides = strides();
  alias->offset = impl_->offset;
  alias->numel = numel();
  alias->contiguous = is_contiguous();
  alias->storage = impl_->storage;
  return alias;
}

Ints contiguous_strides(const Shape& shape) {
  checked_numel(shape, 1);
  Ints strides;
  write_contiguous_strides(shape, strides);
  return strides;
}

Ints broadcast_strides(const Tensor& tensor, int rank) {
  Ints strides(rank, 0);
  for (int i = 1; i <= tensor.rank(); ++i) {
    if (tensor.size(-i) != 1) strides[rank - i] = tensor.stride(-i);
  }
  return strides;
}

}  // namespace tt
