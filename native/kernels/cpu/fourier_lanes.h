// Many short transforms side by side, one in each vector lane. SciPy does the same, but its wheels
// are built for 16-byte vectors, which leaves it far behind PyTorch on such batches.
#pragma once

#include "kernels/cpu/isa.h"
#include "rules/fourier.h"

namespace tt::cpu {

// A transform of `length` complex points. A real signal of twice that length counts as one.
struct FourierPlan {
  int length;
  const int* radices;  // 4 or primes up to 13, whose product is `length`
  const int* places;   // where each output is left
  const void* roots;   // of unity, for the whole signal's length, in the exponent's direction
  // With any other factor, it is Bluestein's convolution of the signal times `chirp`.
  const FourierPlan* convolution;
  const void *chirp, *filter;
};

// Each array is contiguous, of (outer, inner, points) if it holds rows and else of (outer, points,
// inner). A real signal must be in rows. The two may be one array.
struct FourierLines {
  Transform kind;
  double scale;
  const void* input;
  void* output;
  bool input_in_rows, output_in_rows;
  int64 inner;
};

struct FourierLanes {
  int lanes;
  // A group is up to `lanes` neighbours along `inner`. `FourierTables` knows how much room.
  void (*transform_group)(const FourierPlan& plan, const FourierLines& lines, int64 group,
                          void* room);
};

TT_DECLARE_PER_ISA(FourierLanes fourier_lanes(bool is_double);)

}  // namespace tt::cpu
