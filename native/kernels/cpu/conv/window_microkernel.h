// The SIMD microkernels that convolution needs besides those of GEMM.
#pragma once

#include "kernels/cpu/gemm/microkernel.h"

namespace tt::cpu {

// `count` neighbours in staged memory, and where the first of them lies in a tensor.
struct Segment {
  int64 staged, tensor, count;
};

struct Segments {
  const Segment* items;
  int64 count;
  int64 step;  // between neighbours in the tensor
};

// The windows of some outputs. Term k of the window at staged position p is data[p + terms[k]].
template <class T>
struct Windows {
  const T* data;
  const int64* terms;
  int64 depth;
  Segments outputs;  // none longer than a vector
};

// As `Windows`, where each staged position holds a vector of channels.
template <class T>
struct Pixels {
  const T* data;
  const int64* terms;
  int64 depth;
  const int64* positions;
  int64 count;
};

// `correlate` and `accumulate` run along the image, for groups with too few channels to fill a
// vector. In both, row i of `weights` belongs to channel i, which is row i of the other matrix.
template <class T>
struct WindowMicrokernels {
  // Copies the same segments from each row of `from` to that row of `staged`.
  void (*stage)(Matrix<T> staged, Matrix<const T> from, int64 rows, Segments segments);
  // The weight of term k is in column `places[k]`. May read a vector past the last window.
  void (*correlate)(Matrix<T> result, Windows<T> windows, Matrix<const T> weights,
                    const int64* places, const T* bias, int64 channels);
  // Adds the weights' gradient.
  void (*accumulate)(Matrix<T> weights, Windows<T> windows, Matrix<const T> grad, int64 channels);

  // The same two for each channel by itself. Every array holds vectors of channels.
  void (*correlate_pixels)(T* result, Pixels<T> pixels, const T* weights, const int64* places,
                           const T* bias);
  void (*accumulate_pixels)(T* weights, Pixels<T> pixels, const T* grad);
};

TT_DECLARE_PER_ISA(template <class T> const WindowMicrokernels<T>& window_microkernels();)

}  // namespace tt::cpu
