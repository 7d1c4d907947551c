#include "composites/defer.h"

#include "core/modes.h"
#include "kernels/cpu/copy.h"
#include "kernels/cpu/fused/pointwise.h"
#include "kernels/cpu/packed/channelwise.h"
#include "kernels/cpu/packed/convolution.h"
#include "kernels/cpu/packed/product.h"
#include "kernels/recorder/channels_last.h"
#include "kernels/transposed.h"
#include "kernels/window_table.h"

namespace tt {
namespace ops {
extern const Operation attention_operation, bmm_operation, clone_operation, convolution_operation,
    convolution_transposed_operation, copy__operation, linear_operation, log_softmax_operation,
    matmul_add_operation, matmul_operation, mean_operation, mm_operation, normalise_rows_operation,
    resize_dim_operation, softmax_operation, sum_operation, window_max_operation,
    window_sum_operation;
}

namespace {

using recorder::channels_at_end;

struct KernelCall {
  const Operation& operation;
  const Arguments& arguments;
  DType dtype;
  const Results& results;

  const Tensor& tensor(int position) const { return arguments[position].tensor(); }
  const Ints& ints(int position) const { return arguments[position].unbox<Ints>(); }
};

// A kernel that runs just as it would have at once. Deferring it keeps the graph in one piece, so
// it never starts one.
class KernelNode : public recorder::Node {
 public:
  explicit KernelNode(const KernelCall& call)
      : operation_(call.operation), arguments_(call.arguments), dtype_(call.dtype) {
    for (int i = 0; i < arguments_.size(); ++i) {
      if (!arguments_[i].is_tensor()) continue;
      positions_.push_back(i);
      arguments_[i] = Value();
    }
    if (call.results.size() > 1) second_result = Tensor::with_type(call.results[1].type());
  }

  void run(Later) override {
    Arguments arguments = arguments_;
    for (int i = 0; i < positions_.size(); ++i) arguments[positions_[i]] = read(i);
    Results results{allocate()};
    if (second_result) results.emplace_back(second_result).allocate();
    operation_.run(arguments, dtype_, results);
    finish();
  }

  Tensor second_result;

 protected:
  const Operation& operation_;
  Arguments arguments_;  // without the tensors
  DType dtype_;
  SmallVector<int, 4> positions_;  // of the tensors
};

class SecondResultNode final : public recorder::Node {
 public:
  void run(Later) override {
    cpu::copy(allocate(), static_cast<KernelNode*>(inputs()[0].producer)->second_result);
    finish();
  }
};

// A kernel of (input, dim, ...) that treats all other dims alike, and so keeps the channels last.
class AlongDimNode final : public KernelNode {
 public:
  using KernelNode::KernelNode;

  void run(Later later) override {
    const int64 dim = arguments_[1].number<int64>();
    if (!has_channels_last(0) || dim < 2) return KernelNode::run(later);
    Arguments arguments = arguments_;
    arguments[0] = channels_at_end(read_any_layout(0));
    arguments[1] = dim - 1;
    Results results{channels_at_end(allocate_channels_last())};
    operation_.run(arguments, dtype_, results);
    finish();
  }
};

class MaxPoolNode final : public KernelNode {
 public:
  using KernelNode::KernelNode;

  void run(Later later) override {
    const Ints& geometry = arguments_[2].unbox<Ints>();
    const int rank = result().rank();
    if (!has_channels_last(0) || dtype_ != DType::Float32 || rank > 4 ||
        geometry.size() != 4 * (rank - 2)) {
      return KernelNode::run(later);
    }
    const Tensor input = read_any_layout(0);
    const auto axis = [&](int dim) {
      if (dim < 2) return cpu::WindowAxis{};
      const int64* window = &geometry[4 * (dim - 2)];
      return cpu::WindowAxis{input.size(dim), result().size(dim), window[0],
                             window[1],       window[2],          window[3]};
    };
    const int64 channels = input.size(1);
    const cpu::ImageWindows windows{input.size(0), channels,       channels,
                                    channels,      axis(rank - 2), axis(rank - 1)};
    if (!windows.is_modest()) return KernelNode::run(later);
    cpu::pool_largest(windows, allocate_channels_last().data<float>(), input.data<float>());
    finish();
  }
};

// `depth` is the number of multiply-adds for each element of the result.
template <class AnyNode = KernelNode>
bool defer_unchanged(const KernelCall& call, double depth = 16) {
  if (recorder::is_graph_empty()) return false;
  SmallVector<const Tensor*, 4> inputs;
  bool awaited = false;
  double elements = 0;
  for (const Value& argument : call.arguments) {
    if (!argument.is_tensor()) continue;
    const Tensor& tensor = argument.tensor();
    if (tensor->storage->exposed) return false;
    inputs.push_back(&tensor);
    awaited |= recorder::is_awaited(tensor);
    elements += double(tensor.numel());
  }
  const double work = depth * double(call.results[0].numel()) + 16 * elements;
  // The node for a second result needs the first to be in the graph still.
  const bool has_second = call.results.size() > 1;
  if ((!awaited && elements < cpu::kLeastDeferredElements) || work > recorder::kMostWork ||
      (has_second && !recorder::may_defer(call.results[1]))) {
    return false;
  }
  recorder::record(make<AnyNode>(call), call.results[0], inputs, work,
                   has_second ? recorder::When::NotYet : recorder::When::Later);
  if (has_second) {
    const Tensor* const first[] = {&call.results[0]};
    recorder::record(make<SecondResultNode>(), call.results[1], first, 0, recorder::When::Later);
  }
  return true;
}

// The backward pass needs its input and its result in the usual order, and its weights then change.
bool is_being_trained(const KernelCall& call) {
  return modes.grad_enabled && (call.tensor(0).requires_grad() || call.tensor(1).requires_grad());
}

template <bool kTransposesWeight>
bool defer_product(const KernelCall& call) {
  const Tensor &input = call.tensor(0), &weight = call.tensor(1);
  const Tensor bias = call.arguments.size() > 2 ? call.tensor(2) : Tensor();
  // A few rows do not repay packing a weight that will be used once.
  const bool packs = !is_being_trained(call) || input.numel() > 16 * input.size(-1);
  return (packs &&
          cpu::defer_product(call.results[0], input,
                             kTransposesWeight ? transposed_operand(weight) : weight, bias)) ||
         defer_unchanged(call, double(input.size(-1)));
}

template <bool kTransposed>
bool defer_convolution(const KernelCall& call) {
  const Tensor& weight = call.tensor(1);
  if (weight.numel() == 0) return false;
  return (!is_being_trained(call) &&
          cpu::defer_convolution(call.results[0], call.tensor(0), weight, call.tensor(2),
                                 call.ints(4), call.ints(5), call.ints(6),
                                 call.arguments[7].number<int64>(), kTransposed)) ||
         defer_unchanged(call, double(weight.numel() / weight.size(kTransposed)));
}

bool defer_attention(const KernelCall& call) {
  return defer_unchanged(call, 2 * double(call.tensor(1).size(-2)));
}

bool defer_max_pool(const KernelCall& call) {
  // This raises, at the user's line, if a window covers only padding.
  pooling_tables(call.tensor(0), call.results[0], call.ints(1).size(), call.ints(2));
  return defer_unchanged<MaxPoolNode>(call);
}

template <int kSource>
bool defer_copy(const KernelCall& call) {
  const Tensor& source = call.tensor(kSource);
  if (source.dtype() != call.results[0].dtype()) return false;  // A cast defers itself.
  const cpu::Source elements = cpu::Source::of(source, source.dtype());
  return cpu::defer_pointwise({nullptr, source.dtype()}, call.results[0], &elements, 1);
}

template <class AnyNode>
bool defer_as(const KernelCall& call) {
  return defer_unchanged<AnyNode>(call);
}

// Each is a pure function of its arguments, and finds no mistakes in the data. Any other kernel
// runs at once, so that its errors are raised at the user's line.
constexpr std::pair<const Operation*, bool (*)(const KernelCall&)> kDeferred[] = {
    {&ops::linear_operation, defer_product<true>},
    {&ops::matmul_operation, defer_product<false>},
    {&ops::matmul_add_operation, defer_product<false>},
    {&ops::mm_operation, defer_product<false>},
    {&ops::bmm_operation, defer_product<false>},
    {&ops::convolution_operation, defer_convolution<false>},
    {&ops::convolution_transposed_operation, defer_convolution<true>},
    {&ops::attention_operation, defer_attention},
    {&ops::window_max_operation, defer_max_pool},
    {&ops::window_sum_operation, defer_as<AlongDimNode>},
    {&ops::resize_dim_operation, defer_as<AlongDimNode>},
    {&ops::clone_operation, defer_copy<0>},
    {&ops::copy__operation, defer_copy<1>},
    {&ops::normalise_rows_operation, defer_as<KernelNode>},
    {&ops::softmax_operation, defer_as<KernelNode>},
    {&ops::log_softmax_operation, defer_as<KernelNode>},
    {&ops::mean_operation, defer_as<KernelNode>},
    {&ops::sum_operation, defer_as<KernelNode>},
};

}  // namespace

bool defer_kernel(const Operation& operation, const Arguments& arguments, DType dtype,
                  const Results& results) {
  for (const auto& [known, defer] : kDeferred) {
    if (known != &operation) continue;
    return recorder::may_defer(results[0]) && defer({operation, arguments, dtype, results});
  }
  return false;
}

}  // namespace tt
