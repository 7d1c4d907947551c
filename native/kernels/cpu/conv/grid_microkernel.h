// The loops of grid_sample.h, for some channels and some points of one image.
#pragma once

#include "core/numbers.h"
#include "kernels/cpu/isa.h"

namespace tt::cpu {

enum class GridPass { Sample, Spread, Slopes };
enum class GridPadding { Zeros, Border, Reflection };

template <class T>
struct GridPiece {
  int dims;
  int taps;  // pixels along each axis that a point reads: 1, 2 or 4
  GridPadding padding;
  bool align_corners;
  int32 sizes[3];  // by coordinate, so the width is first
  int64 orders[3];

  int64 channels, pixels, points;
  T* image;  // (channels, pixels); `Spread` writes it
  const T* grid;
  T* values;  // a row of points for each channel; `Sample` writes it
  int64 values_stride;
  T* slopes;  // like `grid`; `Slopes` writes it
  // If not null, room for `pixels + 1` pixels, with the channels rounded up to whole vectors. The
  // image is then copied there so that a vector holds the channels of one pixel. Otherwise a vector
  // holds one channel of several points, which are read one by one.
  T* interleaved;
};

TT_DECLARE_PER_ISA(int64 grid_vector_bytes(); template <class T>
                   void run_grid_piece(GridPass pass, const GridPiece<T>& piece);)

}  // namespace tt::cpu
