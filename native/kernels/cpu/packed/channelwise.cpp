#include "kernels/cpu/packed/channelwise.h"

#include <cmath>

#include "core/threads.h"
#include "kernels/cpu/gemm/gemm.h"

namespace tt::cpu {
namespace {

// Calls `body(row)` on some lines of the result, with `outside` for every channel of the padding.
template <class Body>
void for_each_window_row(const ImageWindows& windows, const float* input, LineRing ring,
                         float outside, const Ints& taps, int64 begin, int64 end,
                         const Body& body) {
  const WindowAxis &y = windows.y, &x = windows.x;
  const int64 channels = windows.input_channels;
  Buffer<float> room;
  float* const padding = room.at_least(channels);
  std::fill_n(padding, channels, outside);
  const int64 span = x.span(), first = least(x.padding, span);
  const int64 last = least(x.padding + x.inputs, span);
  Buffer<const float*> table;
  const float** const pixels = table.at_least(y.kernel * span);
  std::fill_n(pixels, y.kernel * span, padding);
  for (int64 line = begin; line < end; ++line) {
    for (int64 i = 0; i < y.kernel; ++i) {
      const int64 top = line % y.outputs * y.stride + i * y.dilation - y.padding;
      const bool inside = top >= 0 && top < y.inputs;
      const float* pixel =
          inside ? input + ring.place_of(line / y.outputs * y.inputs + top) * x.inputs * channels
                 : padding;
      const int64 step = inside ? channels : 0;
      for (int64 j = first; j < last; ++j, pixel += step) pixels[i * span + j] = pixel;
    }
    body(WindowRow{{nullptr, channels, line * x.outputs, x.outputs, 0, channels},
                   pixels,
                   &taps[0],
                   taps.size(),
                   x.stride});
  }
}

template <class Body>
void share_lines(const ImageWindows& windows, const Body& body) {
  const int64 work = windows.x.outputs * windows.input_channels * (windows.taps() + 4) / 8;
  parallel_for(windows.images * windows.y.outputs, grain_for(work), body);
}

// For one dim of a transposed convolution: the input that reaches an output through a tap, or -1.
int64 source_of(const WindowAxis& axis, int64 output, int64 tap) {
  const int64 reach = output + axis.padding - tap * axis.dilation;
  return reach >= 0 && reach % axis.stride == 0 && reach / axis.stride < axis.inputs
             ? reach / axis.stride
             : -1;
}

}  // namespace

void convolve_depthwise_lines(const ImageWindows& windows, const float* weights,
                              const Epilogue& epilogue, const float* input, LineRing ring,
                              float* result, int64 begin, int64 end) {
  Ints taps;
  for (int64 i = 0; i < windows.y.kernel; ++i) {
    for (int64 j = 0; j < windows.x.kernel; ++j) {
      taps.push_back(i * windows.x.span() + j * windows.x.dilation);
    }
  }
  for_each_window_row(windows, input, ring, 0, taps, begin, end, [&](WindowRow row) {
    row.result.data = result;
    if (windows.x.dilation == 1) row.sliding = windows.x.kernel;
    TT_ACTIVE(packed_microkernels()).depthwise(row, weights, epilogue.in_registers());
    epilogue.apply_rest(row.result);
  });
}

void convolve_depthwise(const ImageWindows& windows, const float* input, const float* weights,
                        const Epilogue& epilogue) {
  share_lines(windows, [&](int64 begin, int64 end) {
    convolve_depthwise_lines(windows, weights, epilogue, input, {}, epilogue.data(), begin, end);
  });
}

void pool_largest(const ImageWindows& windows, float* result, const float* input) {
  // Column by column, as for contiguous images, so that both choose the same of 0 and -0.
  Ints taps;
  for (int64 j = 0; j < windows.x.kernel; ++j) {
    for (int64 i = 0; i < windows.y.kernel; ++i) {
      taps.push_back(i * windows.x.span() + j * windows.x.dilation);
    }
  }
  share_lines(windows, [&](int64 begin, int64 end) {
    for_each_window_row(windows, input, {}, -HUGE_VALF, taps, begin, end, [&](WindowRow row) {
      row.result.data = result;
      TT_ACTIVE(packed_microkernels()).largest(row);
    });
  });
}

void add_up_taps(const ImageWindows& windows, const float* terms, const Epilogue& epilogue) {
  const WindowAxis &y = windows.y, &x = windows.x;
  const int64 channels = windows.output_channels, pixel_size = windows.taps() * channels;
  // Along a row: for each output, where its terms lie in a row of `terms`, or -1 for no more.
  std::vector<int64> across;
  int64 most_across = 0;
  for (int64 output = 0; output < x.outputs; ++output) {
    int64 found = 0;
    for (int64 j = 0; j < x.kernel; ++j) {
      const int64 source = source_of(x, output, j);
      if (source < 0) continue;
      if (found == most_across) across.resize(++most_across * x.outputs, -1);
      across[found++ * x.outputs + output] = source * pixel_size + j * channels;
    }
  }
  const std::vector<float> zeros(channels);
  const Grain grain = grain_for(x.outputs * channels * (most_across + 1) / 4);
  parallel_for(windows.images * y.outputs, grain, [&](int64 begin, int64 end) {
    std::vector<const float*> pixels;
    std::vector<int64> taps;
    for (int64 line = begin; line < end; ++line) {
      pixels.clear();
      taps.clear();
      for (int64 i = 0; i < y.kernel; ++i) {
        const int64 source = source_of(y, line % y.outputs, i);
        if (source < 0) continue;
        const float* row = terms + (line / y.outputs * y.inputs + source) * x.inputs * pixel_size +
                           i * x.kernel * channels;
        for (int64 j = 0; j < most_across; ++j) taps.push_back(pixels.size() + j * x.outputs);
        for (int64 offset : across) pixels.push_back(offset < 0 ? zeros.data() : row + offset);
      }
      if (taps.empty()) taps.push_back(0), pixels.assign(x.outputs, zeros.data());
      const WindowRow row{epilogue.block(line * x.outputs, x.outputs, 0, channels), pixels.data(),
                          taps.data(), int64(taps.size()), 1};
      TT_ACTIVE(packed_microkernels()).total(row, epilogue.in_registers());
      epilogue.apply_rest(row.result);
    }
  });
}

}  // namespace tt::cpu
