#pragma once

#include "core/dispatch_mode.h"

namespace tt::autograd {

// Watches a tensor that backward will read, so that a change is an error and not a wrong gradient.
class Saved {
 public:
  // `tensor` must have no history: a node that held one could end up owning itself.
  explicit Saved(Tensor tensor);
  Saved(Saved&& other) noexcept;
  ~Saved();

  const Tensor& tensor() const { return tensor_; }
  void require_unchanged(const char* operation) const;
  // How many tensors are saved of a storage that is not exposed.
  static std::size_t count_in(const Storage& storage);

  // PyTorch does not notice writes through `data` or NumPy, and its programs count on that.
  static inline bool notices_every_write = true;
  // Lets the tensors that are saved of this storage, and so far unchanged, change from now on.
  static void allow_writes(const Storage& storage);
  // Gives those tensors memory of their own, before a write. Some of our operations save a tensor
  // that PyTorch's do not, which its programs are then free to change.
  static void copy_before_write(const Storage& storage);

 private:
  friend void expose(const Tensor& tensor);
  void link();
  void unlink();

  Tensor tensor_;
  uint64 version_;
  uint64 fingerprint_ = 0;
  // Its place in the storage's list, until it has a fingerprint.
  Saved* next_ = nullptr;
  Saved** pointer_to_this_ = nullptr;
};

// What the innermost mode that packs saved tensors makes of this one, or null if there is none.
Ref<PackedTensor> pack(const Tensor& tensor);
// The tensor back, without history. It must have the `type` that it was packed with.
Tensor unpack(const PackedTensor& packed, const TensorType& type, const char* operation);

// Call before code that does not count versions, such as NumPy, may write to the tensor's memory.
void expose(const Tensor& tensor);

[[noreturn]] void fail_already_released(const char* operation);

}  // namespace tt::autograd
