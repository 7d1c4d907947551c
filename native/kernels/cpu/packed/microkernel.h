// The SIMD routines for float32 layers whose weights are packed and whose channels lie side by
// side. Each finishes its sums while they are still in registers. None of them uses threads.
#pragma once

#include "kernels/cpu/gemm/microkernel.h"

namespace tt::cpu {

// What happens to a sum before it is stored, in this order. Each step is optional, and is rounded
// as the pointwise kernel that it stands for would round it.
struct Finish {
  const float *bias = nullptr, *mean = nullptr, *scale = nullptr, *shift = nullptr;  // by column
  const float* residual = nullptr;  // laid out like the result
  bool clamps = false;
  float low = 0, high = 0;
};

// A block of a result that has a row for each pixel or token.
struct ResultBlock {
  float* data;  // of the whole result
  int64 stride;
  int64 row, rows, column, columns;
};

// Consecutive elements of a row of the left operand.
struct DepthRun {
  int64 offset, length;
};

// One block of the depth of a product. Row i of the left operand is the runs that start from
// `left + row_offsets[i]`, which is how a convolution reads its windows where they lie.
struct PanelProduct {
  ResultBlock result;
  const float* left;
  const int64* row_offsets;
  const DepthRun* runs;
  int64 run_count, depth;
  const float* panels;  // each `depth` x `width`
  int64 panel_stride;
  const float* upcoming;  // the next block's first panel, which is prefetched
  bool accumulates;       // whether the result holds the sums of the blocks before
  const Finish* finish;   // null while more blocks follow
};

// One row of a result image. Through tap t, pixel x reads the channels at `pixels[taps[t] + x *
// step]`.
struct WindowRow {
  ResultBlock result;
  const float* const* pixels;
  const int64* taps;
  int64 tap_count, step;
  int64 sliding = 0;  // how many taps at a time read neighbouring pixels
};

inline constexpr int kPanelRows = 6;

struct PackedMicrokernels {
  int64 lanes;
  int64 width;  // columns in a panel

  // Each element is one chain of multiply-adds, whatever block it is in.
  void (*multiply)(const PanelProduct& product);
  // `weights` has a row of `result.stride` channels for each tap.
  void (*depthwise)(const WindowRow& row, const float* weights, const Finish& finish);
  // The first of equals, or NaN if there is one.
  void (*largest)(const WindowRow& row);
  void (*total)(const WindowRow& row, const Finish& finish);
  // For sums that are in the result already.
  void (*finish)(const ResultBlock& block, const Finish& finish);
};

TT_DECLARE_PER_ISA(const PackedMicrokernels& packed_microkernels();)

}  // namespace tt::cpu
