#include "kernels/cpu/fused/join.h"

#include "kernels/cpu/copy.h"
#include "kernels/recorder/recorder.h"

namespace tt::cpu {
namespace {

class JoinNode final : public recorder::Node {
 public:
  JoinNode(int64 dim, bool stacks) : dim_(dim), stacks_(stacks) {}

  void run(Later) override {
    bool channels_last = false;
    for (int i = 0; i < inputs().size(); ++i) channels_last |= !stacks_ && has_channels_last(i);
    const Tensor whole = channels_last ? allocate_channels_last() : allocate();
    Ints strides = whole.strides();
    if (stacks_) strides.erase(dim_);
    for (int64 i = 0, start = 0; i < inputs().size(); ++i) {
      const Tensor part = read_any_layout(i);
      copy(whole.restrided(part.sizes(), strides, start * whole.stride(dim_)), part);
      start += stacks_ ? 1 : part.size(dim_);
    }
    finish();
  }

 private:
  int64 dim_;
  bool stacks_;
};

class PaddingNode final : public recorder::Node {
 public:
  PaddingNode(const Ints& pad, const Scalar& value) : pad_(pad), value_(value) {}

  void run(Later) override {
    Tensor rest = has_channels_last(0) ? allocate_channels_last() : allocate();
    for (int i = 0; i < pad_.size(); ++i) {
      const int dim = rest.rank() - 1 - i / 2;
      const int64 kept = rest.size(dim) - pad_[i];
      const auto part = [&](int64 start, int64 length) {
        Ints sizes = rest.sizes();
        sizes[dim] = length;
        return rest.restrided(sizes, rest.strides(), start * rest.stride(dim));
      };
      fill(part(i % 2 ? kept : 0, pad_[i]), value_);
      rest = part(i % 2 ? 0 : pad_[i], kept);
    }
    copy(rest, read_any_layout(0));
    finish();
  }

 private:
  Ints pad_;
  Scalar value_;
};

bool may_defer_on_cpu(const Tensor& result) {
  return recorder::mode == recorder::Mode::Compile && result.device() == Device::Cpu &&
         recorder::may_defer(result);
}

}  // namespace

Tensor deferred_padding(const Shape& shape, const Tensor& input, const Ints& pad,
                        const Scalar& value) {
  if (!input->storage->producer) return {};
  Tensor result = Tensor::empty(shape, input.dtype(), input.device());
  if (!may_defer_on_cpu(result)) return {};
  const Tensor* const inputs[] = {&input};
  recorder::record(make<PaddingNode>(pad, value), result, inputs, 16.0 * result.numel(),
                   recorder::When::Later);
  return result;
}

bool defer_join(const Tensor& result, const Tensors& tensors, int64 dim, bool stacks) {
  if (!may_defer_on_cpu(result)) return false;
  std::vector<const Tensor*> inputs;
  bool awaited = false;
  for (const Tensor& tensor : tensors) {
    if (tensor.numel() == 0) continue;
    if (tensor->storage->exposed) return false;
    inputs.push_back(&tensor);
    awaited |= recorder::is_awaited(tensor);
  }
  if (!awaited) return false;
  recorder::record(make<JoinNode>(dim, stacks), result, inputs, 16.0 * result.numel(),
                   recorder::When::Later);
  return true;
}

}  // namespace tt::cpu
