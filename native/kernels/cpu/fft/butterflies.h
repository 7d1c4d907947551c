// SIMD butterflies: many short transforms side by side, one in each lane. SciPy does the same, but
// its wheels are built for 16-byte vectors, which leaves it far behind PyTorch on such batches.
#pragma once

#include "kernels/cpu/isa.h"
#include "rules/fft/fft.h"

namespace tt::cpu {

inline constexpr int kLargestRadix = 61;

// A transform of `length` complex points.
struct FourierPlan {
  int length;
  bool halved;         // whether they are the even and odd samples of a real signal
  const int* radices;  // 4 or primes up to `kLargestRadix`, whose product is `length`
  const int* places;   // where each output is left
  const void* roots;   // of unity, for the whole signal's length, in the exponent's direction
  // If the length has a prime factor with no butterfly, Bluestein's algorithm is used: a
  // convolution of the signal times `chirp`.
  const FourierPlan* convolution;
  const void *chirp, *filter;
};

// Each array is contiguous, of (outer, inner, points) if it holds rows and else of (outer, points,
// inner). A real signal must be in rows. The two may be one array.
struct FourierSequences {
  Transform kind;
  double scale;
  const void* input;
  void* output;
  bool input_in_rows, output_in_rows;
  int64 inner;
};

// Each of `count` roots of unity is the product of its own factor and a common one.
struct RootRun {
  const void* own;
  Complex<double> common;
  int64 count;
};

struct Butterflies {
  int lanes;
  // Transforms one group: up to `lanes` sequences that are neighbours along `inner`.
  // `FourierTables::room_for` gives the size of the working memory.
  void (*transform_group)(const FourierPlan& plan, const FourierSequences& sequences, int64 group,
                          void* room);
  // The other two work on neighbours in one long sequence. This multiplies each by its root.
  void (*rotate)(void* to, const void* from, const RootRun& roots);
  // As `convert_halves`, for a multiple of 16 points from `first` on and for their mirror images.
  void (*exchange_run)(void* to, const void* from, int64 first, int64 length, const RootRun& roots,
                       double scale);
};

TT_DECLARE_PER_ISA(Butterflies fourier_lanes(bool is_double);)

}  // namespace tt::cpu
