// The changes of basis in Winograd's F(2 x 2, 3 x 3), for many channels at once.
#pragma once

#include "kernels/cpu/gemm/microkernel.h"

namespace tt::cpu {

// Each pointer leads to one cell of a square, in row order, with its channels side by side.
struct Squares {
  float* to[16];
  const float* from[16];
  int64 channels;
  // Further squares lie this far after the first.
  int64 count = 1, to_step = 0, from_step = 0;
};

// `from_weights` says whether each square is all zeros or has none. The last two say whether all
// that they wrote is finite.
struct WinogradTransforms {
  void (*from_inputs)(const Squares&);   // 4 x 4 to 4 x 4
  bool (*from_weights)(const Squares&);  // 3 x 3 to 4 x 4
  void (*from_outputs)(const Squares&);  // 2 x 2 to 4 x 4, for their gradient
  bool (*to_outputs)(const Squares&);    // 4 x 4 to 2 x 2
  bool (*to_weights)(const Squares&);    // 4 x 4 to 3 x 3, for their gradient
};

TT_DECLARE_PER_ISA(const WinogradTransforms& winograd_transforms();)

}  // namespace tt::cpu
