// The pointwise nodes that follow a product or a convolution, run on each block of its result while
// that is in registers or in the cache. The values are exactly those of running them afterwards.
#pragma once

#include "kernels/cpu/fused/pointwise.h"
#include "kernels/cpu/packed/microkernel.h"

namespace tt::cpu {

class Epilogue {
 public:
  // The result is seen as a matrix, whose columns are dim 1 of images and else the last dim.
  // `bias` may be absent.
  Epilogue(recorder::Node& layer, recorder::Node::Later later, bool of_images, const Tensor& bias);

  const recorder::Node& last() const { return *chain_.nodes.back(); }
  // Gives the result of the last node its memory.
  void allocate();
  float* data() const { return data_; }
  // A block of that result.
  ResultBlock block(int64 row, int64 rows, int64 column, int64 columns) const {
    return {data_, columns_, row, rows, column, columns};
  }
  // The first steps, for a microkernel to apply.
  const Finish& in_registers() const { return finish_; }
  void apply_rest(const ResultBlock& block) const;
  void finish_nodes() const { chain_.finish(); }

 private:
  struct Operand {
    enum class Kind : uint8 { Step, Column, Matrix, Repeated, Uniform } kind;
    const void* data;
    int step;  // -1 for what the microkernel stored
  };
  struct Step {
    Loop loop;
    SmallVector<Operand, 5> operands;
  };

  int column_dim(const Tensor& result) const { return of_images_ ? 1 : result.rank() - 1; }
  bool is_by_column(const Tensor& operand, const Tensor& result) const;
  bool accepts(const recorder::Node& node, const recorder::Chain& chain) const;
  const float* by_column(const PointwiseNode& node, int operand);
  const float* as_matrix(const PointwiseNode& node, int operand);
  const float* keep(const Tensor& tensor);
  bool absorb(const PointwiseNode& node, const recorder::Node& previous);
  void add_step(const PointwiseNode& node, const Ints& steps_of_nodes);

  bool of_images_;
  int64 columns_;
  recorder::Chain chain_;
  float* data_ = nullptr;
  Finish finish_;
  int stage_ = 0;  // how many of the steps of `finish_` are taken or passed
  std::vector<Step> steps_;
  bool reads_columns_ = false;
  SmallVector<Tensor, 8> kept_;
};

}  // namespace tt::cpu
