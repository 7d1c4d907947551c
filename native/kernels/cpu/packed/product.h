// Products of float32 activations with packed weights: linear layers, and the core of convolutions.
// The order in which an element's terms are added depends on the sizes alone.
#pragma once

#include "kernels/cpu/packed/cache.h"
#include "kernels/cpu/packed/epilogue.h"

namespace tt::cpu {

// Row (image, y, x) of the left operand starts at `data` plus each of the three times its step.
struct LeftRows {
  const float* data;
  int64 images, height, width;
  int64 image_step, y_step, x_step;

  int64 count() const { return images * height * width; }
};

using DepthRuns = SmallVector<DepthRun, 8>;

// The runs of a row, in blocks that are short enough for a panel's part to stay in the cache.
class DepthBlocks {
 public:
  explicit DepthBlocks(const DepthRuns& runs);
  int64 depth() const { return blocks_.back().start + blocks_.back().depth; }

  // Completes `product`, whose panels have the whole depth, and calls `multiply` on each block.
  template <class Multiply>
  void for_each(const PanelProduct& product, int64 width, const Multiply& multiply) const {
    for (const Block& block : blocks_) {
      const bool is_last = &block == &blocks_.back();
      PanelProduct part = product;
      part.runs = &runs_[block.first_run];
      part.run_count = block.run_count;
      part.depth = block.depth;
      part.accumulates = block.start > 0;
      if (product.panels) part.panels += block.start * width;
      if (product.panels && !is_last) part.upcoming = part.panels + block.depth * width;
      if (!is_last) part.finish = nullptr;
      multiply(part, block.start);
    }
  }

 private:
  struct Block {
    int64 start, depth, first_run, run_count;
  };
  DepthRuns runs_;
  SmallVector<Block, 8> blocks_;
};

struct Layer {
  LeftRows left;
  DepthBlocks depth;
  int64 columns;                     // in each group
  int64 groups = 1, group_step = 0;  // each group reads the rows from a little further on
  // For each group, the panels of `columns` columns. If null, `weights` is packed block by block.
  const float* panels = nullptr;
  Matrix<const float> weights = {};
};

// With no epilogue, the sums go to `sums`, which has a row for each left row.
void multiply_layer(const Layer& layer, const Epilogue* epilogue, float* sums = nullptr);
// Some of the rows, on this thread. `left` and `result` stand for the layer's and the epilogue's.
void multiply_rows(const Layer& layer, const Epilogue& epilogue, const float* left, float* result,
                   int64 begin, int64 end);

// Writes `depth` rows of a panel, with zeros after its `columns`.
void pack_panel(float* panel, Matrix<const float> weights, int64 depth, int64 columns);
Ref<PackedWeight> packed_matrix(Matrix<const float> weights, int64 depth, int64 columns);

// Records `input @ weight + bias`. False, with nothing done, if it does not suit these kernels.
bool defer_product(const Tensor& result, const Tensor& input, const Tensor& weight,
                   const Tensor& bias);

}  // namespace tt::cpu
