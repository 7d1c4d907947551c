#include "kernels/cpu/fused/pointwise.h"

#include <cstring>

#include "kernels/cpu/fused/pass.h"
#include "kernels/recorder/channels_last.h"

namespace tt::cpu {
namespace {

using Kind = FusedPass::Value::Kind;
using recorder::Chain;
using recorder::channels_at_end;

template <int kBytes>
void copy_loop(void* result, const void* const* inputs, int64 count) {
  std::memmove(result, inputs[0], count * kBytes);
}

// With `channels_last`, the kernel sees every tensor with dim 1 moved to the end.
Tensor operand_of(const PointwiseNode& node, int input, bool channels_last) {
  const Tensor tensor = node.read_any_layout(input);
  return channels_last ? channels_at_end(tensor, node.result().sizes()) : tensor;
}

Tensor result_of(recorder::Node& node, bool channels_last) {
  return channels_last ? channels_at_end(node.allocate_channels_last()) : node.allocate();
}

class PassBuilder {
 public:
  explicit PassBuilder(bool channels_last) : channels_last_(channels_last) {}

  bool has_room_for(const PointwiseNode& node) const {
    return pass_.has_room_for(node.operands.size());
  }

  void add(const PointwiseNode& node, const Chain& chain) {
    int inputs[Formula::kMaxInputs];
    for (int i = 0; i < node.operands.size(); ++i) {
      inputs[i] = value_of(node, node.operands[i], chain);
    }
    const PointwiseKernel& kernel = node.kernel;
    const int computed = pass_.add_step(loop_of(kernel), kernel.loop_dtype, inputs,
                                        node.operands.size(), kernel.work(), kernel.arithmetic);
    results_.push_back(pass_.cast(computed, node.result().dtype()));
  }

  bool is_empty() const { return results_.empty(); }

  void run(const Chain& chain) {
    for (int i = 0; i < chain.nodes.size(); ++i) {
      if (!chain.escapes(i, chain.nodes.size())) continue;
      pass_.values[results_[i]].tensor = result_of(*chain.nodes[i], channels_last_);
    }
    pass_.run();
  }

 private:
  int value_of(const PointwiseNode& node, const PointwiseNode::Operand& operand,
               const Chain& chain) {
    if (operand.input < 0) {
      const Kind kind = operand.is_uniform ? Kind::Uniform : Kind::Repeated;
      return pass_.add({kind, operand.dtype, Tensor(), operand.number});
    }
    const int position = chain.position_of(node.inputs()[operand.input].producer);
    const int value =
        position < 0 ? read(operand_of(node, operand.input, channels_last_)) : results_[position];
    return pass_.cast(value, operand.dtype);
  }

  int read(const Tensor& tensor) {
    for (int i = 0; i < pass_.values.size(); ++i) {
      const Tensor& known = pass_.values[i].tensor;
      if (known && recorder::is_same_view(known, tensor)) return i;
    }
    return pass_.add({Kind::Read, tensor.dtype(), tensor});
  }

  FusedPass pass_;
  SmallVector<int, 16> results_;  // the value of each node of the chain
  bool channels_last_;
};

}  // namespace

Loop loop_of(const PointwiseKernel& kernel) {
  constexpr Loop kCopies[] = {copy_loop<1>, copy_loop<2>, copy_loop<4>, copy_loop<8>,
                              copy_loop<16>};
  return kernel.loop ? kernel.loop : kCopies[std::countr_zero(uint64(size_of(kernel.loop_dtype)))];
}

void PointwiseNode::run(Later later) {
  bool channels_last = false;
  for (int i = 0; i < inputs().size(); ++i) {
    channels_last |= has_channels_last(i) && same_sizes(describe(i).shape(), result().shape());
  }
  PassBuilder builder(channels_last);
  const Chain chain(*this, later, [&](const Node& next, const Chain& so_far) {
    const auto* pointwise = dynamic_cast<const PointwiseNode*>(&next);
    if (!pointwise) return false;
    if (builder.is_empty()) builder.add(*this, so_far);
    if (!builder.has_room_for(*pointwise)) return false;
    builder.add(*pointwise, so_far);
    return true;
  });
  chain.nodes.size() == 1 ? run_alone(channels_last) : builder.run(chain);
  chain.finish();
}

void PointwiseNode::run_alone(bool channels_last) {
  Tensor tensors[Formula::kMaxInputs];
  Source sources[Formula::kMaxInputs];
  for (int i = 0; i < operands.size(); ++i) {
    const Operand& operand = operands[i];
    if (operand.input >= 0) tensors[i] = operand_of(*this, operand.input, channels_last);
    sources[i] = {operand.input < 0 ? nullptr : &tensors[i], &operand.number, operand.dtype,
                  operand.is_uniform};
  }
  iterate(kernel.loop, result_of(*this, channels_last), kernel.loop_dtype, sources, operands.size(),
          kernel.work());
}

bool defer_pointwise(const PointwiseKernel& kernel, const Tensor& result, const Source* sources,
                     int source_count) {
  if (recorder::mode == recorder::Mode::Off || !recorder::may_defer(result)) return false;
  SmallVector<const Tensor*, 4> inputs;
  bool worthwhile = result.numel() >= kLeastDeferredElements, exposed = false;
  for (int i = 0; i < source_count; ++i) {
    if (!sources[i].tensor) continue;
    inputs.push_back(sources[i].tensor);
    // Running even a small kernel now would cut the graph short.
    worthwhile |= recorder::is_awaited(*sources[i].tensor);
    exposed |= (*sources[i].tensor)->storage->exposed;
  }
  if (!worthwhile) return false;
  const Ref<PointwiseNode> node = make<PointwiseNode>(kernel);
  for (int i = 0, input = 0; i < source_count; ++i) {
    const Source& source = sources[i];
    PointwiseNode::Operand operand{source.tensor ? input++ : -1, source.dtype, source.is_uniform};
    if (!source.tensor) {
      std::memcpy(&operand.number, source.data,
                  source.is_uniform ? sizeof operand.number : size_of(source.dtype));
    }
    node->operands.push_back(operand);
  }
  // An addition on memory takes as long as about this many multiply-adds in registers.
  constexpr double kWorkOfAnAddition = 16;
  recorder::record(node, result, inputs, kWorkOfAnAddition * result.numel() * kernel.work(),
                   recorder::now_if(exposed));
  return true;
}

}  // namespace tt::cpu
