#pragma once

#include <vector>

#include "core/storage.h"
#include "core/type.h"

namespace tt {

// Sizes, strides and memory never change once an operation has returned the tensor: forms such as
// `squeeze_` point the Python object at a new one. So kernels may read them without a lock.
struct TensorImpl final : Counted {
  TensorImpl() = default;
  template <class MakeType>
  explicit TensorImpl(const MakeType& make_type) : type(make_type()) {}
  ~TensorImpl() override;
  void visit_references(ReferenceVisitor& visit) const override;

  TensorType type;
  Ints strides;      // in elements; any sign
  int64 offset = 0;  // in bytes, from the start of the storage to the first element
  int64 numel = 0;
  bool contiguous = true;
  Ref<Storage> storage;  // null while only the type is known

  Ref<Counted> autograd_meta;  // null until autograd needs it
  Ref<TensorImpl> base;        // for a view, the tensor whose memory it shares
  uint64 rewrites = 0;     // how often a write replaced the history; a view keeps its base's count
  void* python = nullptr;  // the live Python object, if any
};

// A shared handle. Its constness does not extend to the elements.
class Tensor {
 public:
  Tensor() = default;
  explicit Tensor(Ref<TensorImpl> impl) : impl_(std::move(impl)) {}
  static Tensor with_type(const TensorType& type);
  // Contiguous and uninitialised.
  static Tensor empty(const Shape& shape, DType dtype, Device device);
  static Tensor empty(const Ints& sizes, DType dtype, Device device);

  // False for an optional tensor that was left out.
  explicit operator bool() const { return bool(impl_); }
  TensorImpl* impl() const { return impl_.get(); }
  TensorImpl* operator->() const { return impl_.get(); }

  const TensorType& type() const { return impl_->type; }
  const Shape& shape() const { return impl_->type.shape; }
  DType dtype() const { return impl_->type.dtype.value(); }
  Device device() const { return impl_->type.device.value(); }
  bool requires_grad() const { return impl_->type.gradient.must_be(Gradient::With); }

  int rank() const { return shape().size(); }
  // `dim` may count from the end. A 0-d tensor answers as if it had one dim of size 1.
  int64 size(int64 dim) const { return rank() ? shape()[wrap(dim)].size.word() : 1; }
  int64 stride(int64 dim) const { return rank() ? impl_->strides[wrap(dim)] : 1; }
  Ints sizes() const { return sizes_of(shape()); }
  const Ints& strides() const { return impl_->strides; }
  int64 numel() const { return impl_->numel; }
  int64 item_size() const { return size_of(dtype()); }
  bool is_contiguous() const { return impl_->contiguous; }

  template <class T = char>
  T* data() const {
    if (__atomic_load_n(&impl_->storage->awaited, __ATOMIC_RELAXED)) [[unlikely]] {
      run_deferred_kernels();
    }
    return reinterpret_cast<T*>(reinterpret_cast<std::uintptr_t>(impl_->storage->data) +
                                impl_->offset);
  }

  // These finish a tensor that has only a type. `allocate` gives it fresh contiguous memory; a
  // kernel whose result's size depends on the data passes the sizes.
  void allocate() const;
  void allocate(const Ints& sizes) const;
  void attach(Ref<Storage> storage, const Ints& strides, int64 byte_offset) const;
  void attach_contiguous(Ref<Storage> storage, int64 byte_offset) const;

  // The same memory with no history, for kernels. `shift` counts elements.
  Tensor restrided(const Ints& sizes, Ints strides, int64 shift = 0) const;
  Tensor without_history() const;

 private:
  int64 wrap(int64 dim) const { return dim < 0 ? dim + rank() : dim; }

  Ref<TensorImpl> impl_;
};

using Tensors = std::vector<Tensor>;

// What a view operation computes: where its result lies in its input's memory.
struct Placement {
  Ints strides;
  int64 byte_shift = 0;
};

Ints contiguous_strides(const Shape& shape);
// The strides that read `tensor` as if it were broadcast to `rank` dims.
Ints broadcast_strides(const Tensor& tensor, int rank);

}  // namespace tt
