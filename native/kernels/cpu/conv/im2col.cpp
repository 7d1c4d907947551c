#include "kernels/cpu/conv/im2col.h"

#include "core/interruption.h"
#include "core/threads.h"
#include "kernels/cpu/gemm/microkernel.h"
#include "kernels/cpu/working_copy.h"
#include "kernels/formulas/complex.h"

namespace tt::cpu {
namespace {

struct PatchAxis {
  int64 size, kernel, dilation, padding, stride;

  int64 windows() const { return (size + 2 * padding - dilation * (kernel - 1) - 1) / stride + 1; }
  int64 shift(int64 tap) const { return tap * dilation - padding; }
  // The first window in which this tap is at `position` or beyond.
  int64 reaching(int64 tap, int64 position) const {
    return least(blocks_in(most(position - shift(tap), 0), stride), windows());
  }
};

struct Patches {
  Patches(const Tensor& images, const Ints& kernel, const Ints& dilation, const Ints& padding,
          const Ints& stride)
      : y{images.size(-2), kernel[0], dilation[0], padding[0], stride[0]},
        x{images.size(-1), kernel.back(), dilation.back(), padding.back(), stride.back()},
        taps(y.kernel * x.kernel),
        windows(y.windows() * x.windows()) {}

  // Calls `body(first window, image row, first image column, count)` for each row of windows, with
  // the part of it in which this tap lies inside the image.
  template <class Body>
  void for_each_row(int64 tap, const Body& body) const {
    const int64 i = tap / x.kernel, j = tap % x.kernel, across = x.windows();
    const int64 first = x.reaching(j, 0), count = x.reaching(j, x.size) - first;
    for (int64 row = y.reaching(i, 0), end = y.reaching(i, y.size); count > 0 && row < end; ++row) {
      body(row * across + first, row * y.stride + y.shift(i), first * x.stride + x.shift(j), count);
    }
  }

  PatchAxis y, x;
  int64 taps, windows;
};

// Only the size of an element matters for moving it.
DType of_same_size(DType dtype) {
  constexpr DType choices[] = {DType::UInt8, DType::Int16, DType::Int32, DType::Int64,
                               DType::Complex128};
  return choices[__builtin_ctzll(size_of(dtype))];
}

// Adds eight at a time, which the compiler turns into vector code.
template <class T>
void add_row(T* __restrict to, int64 step, const T* __restrict from, int64 count) {
  int64 i = 0;
  for (; step == 1 && i + 8 <= count; i += 8) {
    for (int j = 0; j < 8; ++j) to[i + j] += from[i + j];
  }
  for (; i < count; ++i) to[i * step] += from[i];
}

}  // namespace

void im2col(const Tensor& result, const Tensor& images, const Ints& kernel_size,
            const Ints& dilation, const Ints& padding, const Ints& stride) {
  if (result.numel() == 0) return;
  const Patches patches(images, kernel_size, dilation, padding, stride);
  const int64 channels = images.size(-3), step = patches.x.stride * images.stride(-1);
  const int64 row_stride = images.stride(-2), column_stride = images.stride(-1);
  const bool padded = patches.x.padding || patches.y.padding;
  constexpr DTypes kSizes = (kInteger - DType::Int8) | DType::Complex128;
  visit<kSizes>(of_same_size(result.dtype()), [&]<class T>() {
    parallel_for(result.numel() / patches.windows, grain_for(patches.windows),
                 [&](int64 begin, int64 end) {
                   for (int64 task = begin; task < end; ++task) {
                     const int64 plane = task / patches.taps;
                     const T* image = images.data<T>() + plane / channels * images.stride(0) +
                                      plane % channels * images.stride(-3);
                     T* const to = result.data<T>() + task * patches.windows;
                     if (padded) __builtin_memset(to, 0, patches.windows * sizeof(T));
                     patches.for_each_row(
                         task % patches.taps, [&](int64 window, int64 y, int64 x, int64 count) {
                           const T* from = image + y * row_stride + x * column_stride;
                           if (step == 1)
                             return void(__builtin_memcpy(to + window, from, count * sizeof(T)));
                           for (int64 i = 0; i < count; ++i)
                             __builtin_memcpy(to + window + i, from + i * step, sizeof(T));
                         });
                   }
                 });
  });
}

void col2im(const Tensor& result, const Tensor& source, const Ints& kernel_size,
            const Ints& dilation, const Ints& padding, const Ints& stride) {
  if (result.numel() == 0) return;
  const Patches patches(result, kernel_size, dilation, padding, stride);
  const DType dtype =
      kIntegral.may_be(result.dtype()) ? DType::Int64 : computed_dtype(result.dtype());
  const WorkingResult working(result, dtype);
  const Tensor columns = packed(source, dtype);
  const int64 area = patches.y.size * patches.x.size, terms = patches.taps * patches.windows;
  visit<(kInexact - kHalf) | DType::Int64>(dtype, [&]<class T>() {
    parallel_for(result.numel() / area, grain_for(area + terms), [&](int64 begin, int64 end) {
      for (int64 plane = begin; plane < end; ++plane) {
        T* const image = working.tensor.data<T>() + plane * area;
        __builtin_memset(image, 0, area * sizeof(T));
        for (int64 tap = 0; tap < patches.taps; ++tap) {
          if (tap % 64 == 63) stop_if_interrupted();
          const T* from = columns.data<T>() + plane * terms + tap * patches.windows;
          patches.for_each_row(tap, [&](int64 window, int64 y, int64 x, int64 count) {
            add_row(image + y * patches.x.size + x, patches.x.stride, from + window, count);
          });
        }
      }
    });
  });
  working.finish();
}

}  // namespace tt::cpu
