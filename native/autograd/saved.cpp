#include "autograd/saved.h"

#include "core/overlap.h"

namespace tt::autograd {

Saved::Saved(Tensor tensor)
    : tensor_(std::move(tensor)),
      version_(tensor_->storage->version),
      was_exposed_(tensor_->storage->exposed) {
  if (was_exposed_) {
    fingerprint_ = fingerprint(tensor_);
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
    unchanged = was_exposed_
                    ? fingerprint(tensor_) == fingerprint_
                    : fingerprint(storage.data, storage.bytes) == storage.fingerprint_when_exposed;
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
