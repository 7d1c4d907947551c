#pragma once

#include "core/tensor.h"

namespace tt::autograd {

// Watches a tensor that backward will read, so that a change is an error and not a wrong gradient.
class Saved {
 public:
  // `tensor` must have no history: a node that held one could end up owning itself.
  explicit Saved(Tensor tensor);
  Saved(Saved&& other) noexcept = default;
  ~Saved();

  const Tensor& tensor() const { return tensor_; }
  void require_unchanged(const char* operation) const;

 private:
  Tensor tensor_;
  uint64 version_;
  bool was_exposed_;
  uint64 fingerprint_ = 0;
};

// Call before code that does not count versions, such as NumPy, may write to the tensor's memory.
void expose(const Tensor& tensor);

[[noreturn]] void fail_already_released(const char* operation);

}  // namespace tt::autograd
