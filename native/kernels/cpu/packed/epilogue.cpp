#include "kernels/cpu/packed/epilogue.h"

#include <cmath>
#include <cstring>

#include "kernels/cpu/copy.h"
#include "kernels/recorder/channels_last.h"

namespace tt::formulas {
extern const Formula hardtanh, relu, scaled_difference;
}

namespace tt::cpu {
namespace {

using recorder::Chain;
using recorder::Node;

constexpr int kMostSteps = 16;
constexpr int64 kStretch = 512;  // elements that go through the steps at a time

// The steps of a `Finish`.
enum Stage { kBias, kMean, kScale, kShift, kResidual, kClamp };

float number_of(const PointwiseNode& node, int index) {
  const Complex<double>& bytes = node.operands[index].number;
  const Formula* formula = node.kernel.formula;
  if (formula->inputs[index].role == Formula::Role::Real) return float(bytes.real);
  float number;
  std::memcpy(&number, &bytes, sizeof number);
  return number;
}

Tensor filled(int64 count, float value) {
  const Tensor tensor = Tensor::empty(Ints{count}, DType::Float32, Device::Cpu);
  std::fill_n(tensor.data<float>(), count, value);
  return tensor;
}

}  // namespace

Epilogue::Epilogue(Node& layer, Node::Later later, bool of_images, const Tensor& bias)
    : of_images_(of_images),
      columns_(layer.result().size(column_dim(layer.result()))),
      chain_(layer, later,
             [&](const Node& node, const Chain& chain) { return accepts(node, chain); }) {
  // Only the last result is stored.
  auto& nodes = chain_.nodes;
  for (int i = 0; i + 1 < nodes.size(); ++i) {
    if (!chain_.escapes(i, nodes.size())) continue;
    nodes.pop_back();
    i = -1;
  }
  if (bias) finish_.bias = keep(bias), stage_ = kMean;
  Ints steps_of_nodes{-1};
  for (int i = 1; i < nodes.size(); ++i) {
    const auto& node = static_cast<const PointwiseNode&>(*nodes[i]);
    if (!steps_.empty() || !absorb(node, *nodes[i - 1])) add_step(node, steps_of_nodes);
    steps_of_nodes.push_back(int64(steps_.size()) - 1);
  }
}

void Epilogue::allocate() {
  Node& node = *chain_.nodes.back();
  data_ = (of_images_ ? node.allocate_channels_last() : node.allocate()).data<float>();
}

bool Epilogue::is_by_column(const Tensor& operand, const Tensor& result) const {
  const Ints strides = broadcast_strides(operand, result.rank());
  for (int dim = 0; dim < result.rank(); ++dim) {
    if (dim != column_dim(result) && strides[dim] != 0) return false;
  }
  return true;
}

bool Epilogue::accepts(const Node& any, const Chain& chain) const {
  const auto* node = dynamic_cast<const PointwiseNode*>(&any);
  if (!node || chain.nodes.size() > kMostSteps || node->result().dtype() != DType::Float32 ||
      node->kernel.loop_dtype != DType::Float32) {
    return false;
  }
  bool follows = false;
  for (const PointwiseNode::Operand& operand : node->operands) {
    if (!operand.is_uniform && operand.dtype != DType::Float32) return false;
    if (operand.input < 0) continue;
    const Tensor& tensor = node->describe(operand.input);
    if (tensor.dtype() != DType::Float32) return false;
    if (tensor.numel() != node->result().numel() && !is_by_column(tensor, node->result())) {
      return false;
    }
    follows |= chain.position_of(node->inputs()[operand.input].producer) >= 0;
  }
  return follows;
}

const float* Epilogue::keep(const Tensor& tensor) {
  return kept_.emplace_back(packed(tensor)).data<float>();
}

// Null unless the operand has one value in each column, and comes from outside the chain.
const float* Epilogue::by_column(const PointwiseNode& node, int index) {
  const PointwiseNode::Operand& operand = node.operands[index];
  if (operand.input < 0) return keep(filled(columns_, number_of(node, index)));
  if (chain_.position_of(node.inputs()[operand.input].producer) >= 0 ||
      !is_by_column(node.describe(operand.input), node.result())) {
    return nullptr;
  }
  const Tensor tensor = node.read(operand.input);
  if (tensor.numel() == columns_ && tensor.is_contiguous()) return keep(tensor);
  const int64 stride = broadcast_strides(tensor, node.result().rank())[column_dim(node.result())];
  return keep(tensor.restrided({columns_}, {stride}));
}

// For an operand that has an element for each of the result's. Null if it is in the chain.
const float* Epilogue::as_matrix(const PointwiseNode& node, int index) {
  const int input = node.operands[index].input;
  if (chain_.position_of(node.inputs()[input].producer) >= 0) return nullptr;
  const Tensor tensor = node.read_any_layout(input);
  return keep(of_images_ ? recorder::channels_at_end(tensor, node.result().sizes()) : tensor);
}

// Makes the node a step of `finish_`, if it is one that may come next.
bool Epilogue::absorb(const PointwiseNode& node, const Node& previous) {
  const auto is_previous = [&](int operand) {
    const int input = node.operands[operand].input;
    return input >= 0 && node.inputs()[input].producer == &previous;
  };
  const auto take = [&](Stage stage, const float*& step, const float* values) {
    if (!values || stage_ > stage) return false;
    step = values;
    stage_ = stage + 1;
    return true;
  };
  if (previous.readers() != 1) return false;
  const Formula* formula = node.kernel.formula;
  if (!node.kernel.loop) return true;
  if ((formula == &formulas::relu || formula == &formulas::hardtanh) && stage_ <= kClamp) {
    finish_.clamps = true;
    finish_.low = formula == &formulas::relu ? 0 : number_of(node, 1);
    finish_.high = formula == &formulas::relu ? HUGE_VALF : number_of(node, 2);
    stage_ = kClamp + 1;
    return true;
  }
  // Batch norm with its running statistics.
  if (formula == &formulas::scaled_difference) {
    if (!is_previous(0) || stage_ > kMean || number_of(node, 4) != 1) return false;
    const float *mean = by_column(node, 1), *scale = by_column(node, 2),
                *shift = by_column(node, 3);
    return mean && scale && shift && take(kMean, finish_.mean, mean) &&
           take(kScale, finish_.scale, scale) && take(kShift, finish_.shift, shift);
  }
  if (node.kernel.arithmetic == Arithmetic::None) return false;
  const int other = is_previous(0) ? 1 : 0;
  const float* values = by_column(node, other);
  switch (node.kernel.arithmetic) {
    case Arithmetic::Add:
      if (values) return take(kBias, finish_.bias, values) || take(kShift, finish_.shift, values);
      return stage_ <= kResidual && take(kResidual, finish_.residual, as_matrix(node, other));
    case Arithmetic::Subtract:
      return other == 1 && take(kMean, finish_.mean, values);
    case Arithmetic::Multiply:
      return take(kScale, finish_.scale, values);
    default:
      return false;
  }
}

void Epilogue::add_step(const PointwiseNode& node, const Ints& steps_of_nodes) {
  using Kind = Operand::Kind;
  Step step{loop_of(node.kernel)};
  for (int i = 0; i < node.operands.size(); ++i) {
    const PointwiseNode::Operand& operand = node.operands[i];
    if (operand.is_uniform) {
      step.operands.push_back({Kind::Uniform, &operand.number});
    } else if (operand.input < 0) {
      step.operands.push_back({Kind::Repeated, keep(filled(kStretch, number_of(node, i)))});
    } else if (const int at = chain_.position_of(node.inputs()[operand.input].producer); at >= 0) {
      step.operands.push_back({Kind::Step, nullptr, int(steps_of_nodes[at])});
    } else if (const float* values = by_column(node, i)) {
      step.operands.push_back({Kind::Column, values});
      reads_columns_ = true;
    } else {
      step.operands.push_back({Kind::Matrix, as_matrix(node, i)});
    }
  }
  steps_.push_back(std::move(step));
}

void Epilogue::apply_rest(const ResultBlock& block) const {
  if (steps_.empty()) return;
  // Whole rows are one long stretch of memory.
  const bool is_flat = block.columns == columns_ && !reads_columns_;
  const int64 rows = is_flat ? 1 : block.rows, length = block.columns * (block.rows / rows);
  alignas(64) float temporaries[kMostSteps][kStretch];
  for (int64 row = block.row; row < block.row + rows; ++row) {
    for (int64 done = 0; done < length; done += kStretch) {
      const int64 column = block.column + done, at = row * columns_ + column;
      for (std::size_t i = 0; i < steps_.size(); ++i) {
        const void* inputs[Formula::kMaxInputs];
        for (int k = 0; k < steps_[i].operands.size(); ++k) {
          const auto [kind, data, step] = steps_[i].operands[k];
          const int64 shift = kind == Operand::Kind::Column   ? column
                              : kind == Operand::Kind::Matrix ? at
                                                              : 0;
          inputs[k] = kind != Operand::Kind::Step ? static_cast<const float*>(data) + shift
                      : step < 0                  ? block.data + at
                                                  : temporaries[step];
        }
        steps_[i].loop(i + 1 == steps_.size() ? block.data + at : temporaries[i], inputs,
                       least(kStretch, length - done));
      }
    }
  }
}

}  // namespace tt::cpu
