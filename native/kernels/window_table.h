// Which inputs each output of pooling or resizing reads, along one dim. All devices use these
// tables.
#pragma once

#include "core/tensor.h"

namespace tt {

// Output i reads `count` inputs, `step` apart, from `first`. With a step of 1, the first and the
// last input of a window never decrease as i grows.
struct WindowTable {
  struct Window {
    int64 first;
    int64 count;
    int64 weights;  // the index of its first weight, if there are weights
  };

  std::vector<Window> windows;
  std::vector<double> weights;  // none if all are 1
  int64 step = 1;
};

// `geometry` holds a kernel size, a stride, a padding and a dilation for each dim, of which
// `number` is one. With no geometry the windows divide the inputs evenly, as in adaptive pooling.
WindowTable pooling_table(int64 inputs, int64 outputs, const Ints& geometry, int number = 0);
// One for each dim that `result` pools, which are the last `rank`.
std::vector<WindowTable> pooling_tables(const Tensor& input, const Tensor& result, int rank,
                                        const Ints& geometry);

// The modes are those of `interpolate`. A `scale_factor` of 0 is taken from the sizes.
WindowTable resizing_table(int64 inputs, int64 outputs, const std::string& mode,
                           double scale_factor, bool align_corners, bool antialias);

// For each input, the outputs that read it: the table of the gradient.
WindowTable transposed_table(const WindowTable& window_table, int64 inputs);

// The table from `input` to `result` along `dim`; or with `back`, the transpose of that from
// `result` to `input`. `make(inputs, outputs, options...)` gives it.
template <class Make, class... Options>
WindowTable windows_between(const Tensor& input, const Tensor& result, int64 dim, bool back,
                            const Make& make, const Options&... options) {
  if (result.numel() == 0) return {};
  if (!back) return make(input.size(dim), result.size(dim), options...);
  return transposed_table(make(result.size(dim), input.size(dim), options...), result.size(dim));
}

}  // namespace tt
