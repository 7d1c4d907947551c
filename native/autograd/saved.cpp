#include "autograd/saved.h"

#include "autograd/arithmetic.h"
#include "core/overlap.h"

namespace tt::autograd {
namespace {

uint64 fingerprint_of_elements(const Tensor& tensor) {
  return fingerprint(arithmetic::on_host(tensor));
}

uint64 fingerprint_of_storage(const Tensor& tensor) {
  const Tensor bytes = Tensor::with_type(
      {.device = tensor.device(), .dtype = DType::UInt8, .shape = {Dim(tensor->storage->bytes)}});
  bytes.attach(tensor->storage, {1}, 0);
  return fingerprint_of_elements(bytes);
}

}  // namespace

void expose(const Tensor& tensor) {
  run_deferred_kernels();
  Storage& storage = *tensor->storage;
  if (storage.exposed) return;
  if (storage.times_saved > 0) storage.fingerprint_when_exposed = fingerprint_of_storage(tensor);
  storage.exposed = true;
}

Saved::Saved(Tensor tensor)
    : tensor_(std::move(tensor)),
      version_(tensor_->storage->version),
      was_exposed_(tensor_->storage->exposed) {
  if (was_exposed_) {
    fingerprint_ = fingerprint_of_elements(tensor_);
  } else {
    ++tensor_->storage->times_saved;
  }
}

Saved::~Saved() {
  if (tensor_ && !was_exposed_) --tensor_->storage->times_saved;
}

void Saved::require_unchanged(const char* operation) const {
  const Storage& storage = *tensor_->storage;
  bool unchanged = storage.version == version_;
  if (unchanged && storage.exposed) {
    unchanged = was_exposed_ ? fingerprint_of_elements(tensor_) == fingerprint_
                             : fingerprint_of_storage(tensor_) == storage.fingerprint_when_exposed;
  }
  require(unchanged, ErrorKind::Gradient, "a tensor of shape ", tensor_.shape(), " that ",
          operation,
          "() saved for its gradient has since been changed in place\n  change a clone() of it, or "
          "use the operation that is not in place");
}

void fail_already_released(const char* operation) {
  fail(ErrorKind::Gradient, "an earlier backward pass freed what ", operation,
       "() saved\n  pass retain_graph=True to the earlier one");
}

}  // namespace tt::autograd
