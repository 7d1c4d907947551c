#include "autograd/saved.h"

#include "autograd/arithmetic.h"
#include "core/components.h"
#include "core/overlap.h"
#include "core/shared_storage.h"
#include "core/threads.h"

namespace tt::autograd {
namespace {

constexpr uint64 kAnyVersion = ~uint64(0);

uint64 fingerprint_of_elements(const Tensor& tensor) {
  return fingerprint(arithmetic::on_host(tensor));
}

}  // namespace

void expose(const Tensor& tensor) {
  run_deferred_kernels();
  Storage& storage = *tensor->storage;
  if (is_shared(storage)) return;
  const KeepGil list_stays_as_it_is;
  // A weight that each step of a loop saved is hashed once.
  Saved* previous = nullptr;
  while (Saved* saved = Saved::notices_every_write ? storage.saved : nullptr) {
    saved->fingerprint_ = previous && same_elements(previous->tensor_, saved->tensor_)
                              ? previous->fingerprint_
                              : fingerprint_of_elements(saved->tensor_);
    saved->unlink();
    previous = saved;
  }
  storage.exposed = true;
}

Saved::Saved(Tensor tensor) : tensor_(std::move(tensor)), version_(tensor_->storage->version) {
  if (tensor_->storage->exposed && notices_every_write && !is_shared(*tensor_->storage)) {
    fingerprint_ = fingerprint_of_elements(tensor_);
  } else {
    link();
  }
}

Saved::Saved(Saved&& other) noexcept
    : tensor_(std::move(other.tensor_)),
      version_(other.version_),
      fingerprint_(other.fingerprint_) {
  if (!other.pointer_to_this_) return;
  other.unlink();
  link();
}

Saved::~Saved() {
  if (pointer_to_this_) unlink();
}

std::size_t Saved::count_in(const Storage& storage) {
  std::size_t count = 0;
  for (const Saved* saved = storage.saved; saved; saved = saved->next_) ++count;
  return count;
}

void Saved::allow_writes(const Storage& storage) {
  for (Saved* saved = storage.saved; saved; saved = saved->next_) {
    if (saved->version_ == storage.version) saved->version_ = kAnyVersion;
  }
}

void Saved::copy_before_write(const Storage& storage) {
  const KeepGil list_stays_as_it_is;
  for (Saved *saved = storage.saved, *next; saved; saved = next) {
    next = saved->next_;
    const Tensor& kept = saved->tensor_;
    if (saved->version_ != storage.version || has_components(kept)) continue;
    const Tensor copy = arithmetic::copied(kept);
    saved->unlink();
    // The node holds the same tensor among its arguments or results.
    kept.attach_contiguous(copy->storage, 0);
    saved->version_ = copy->storage->version;
    saved->link();
  }
}

void Saved::link() {
  pointer_to_this_ = &tensor_->storage->saved;
  next_ = std::exchange(*pointer_to_this_, this);
  if (next_) next_->pointer_to_this_ = &next_;
}

void Saved::unlink() {
  if (next_) next_->pointer_to_this_ = pointer_to_this_;
  *std::exchange(pointer_to_this_, nullptr) = next_;
}

void Saved::require_unchanged(const char* operation) const {
  const bool unchanged = (tensor_->storage->version == version_ || version_ == kAnyVersion) &&
                         (pointer_to_this_ || fingerprint_of_elements(tensor_) == fingerprint_);
  require(unchanged, ErrorKind::Gradient, "a tensor of shape ", tensor_.shape(), " that ",
          operation,
          "() saved for its gradient has since been changed in place\n  change a clone() of it, or "
          "use the operation that is not in place");
}

Ref<PackedTensor> pack(const Tensor& tensor) {
  for (Ref<ModeFrame> frame = innermost_mode(); frame; frame = frame->outer) {
    if (Ref<PackedTensor> packed = frame->mode->pack(tensor)) return packed;
  }
  return nullptr;
}

Tensor unpack(const PackedTensor& packed, const TensorType& type, const char* operation) {
  const Tensor tensor = packed.unpack();
  const TensorType& got = tensor.type();
  require(same_sizes(got.shape, type.shape) && got.dtype.may_be(type.dtype) &&
              got.device.may_be(type.device) && got.layout.may_be(type.layout),
          ErrorKind::Gradient, operation, "() saved a ", type.layout, " tensor of ", type.dtype,
          " and shape ", type.shape, " on ", type.device, ", but got back a ", got.layout,
          " one of ", got.dtype, " and shape ", got.shape, " on ", got.device);
  return arithmetic::named(tensor.without_history(), type.shape);
}

void fail_already_released(const char* operation) {
  fail(ErrorKind::Gradient, "an earlier backward pass freed what ", operation,
       "() saved\n  pass retain_graph=True to the earlier one");
}

}  // namespace tt::autograd
