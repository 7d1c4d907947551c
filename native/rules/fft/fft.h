// Shapes and dtypes of Fourier transforms.
#pragma once

#include "rules/axes.h"

namespace tt {

// The spectrum of a real signal is symmetric, so half of its last transformed dim is enough.
enum class Transform { Complex, RealToHalf, HalfToReal };
// What the sums are divided by: nothing, the root of the number of terms, or that number.
enum class FourierDivisor { One, Root, Count };

}  // namespace tt

namespace tt::rules {

// With no `dim`, the last dims: as many as `s` has sizes, or else all.
Ints transformed_dims(const Shape& input, const std::optional<Sizes>& s,
                      const std::optional<Ints>& dim);
// The length of the whole signal along each of `dims`.
Sizes signal_sizes(Transform kind, const Shape& input, const std::optional<Sizes>& s,
                   const Ints& dims);
Shape transformed(Transform kind, const Shape& input, const std::optional<Sizes>& s,
                  const std::optional<Ints>& dim);
Shape transformed(Transform kind, const Shape& input, std::optional<Size> n, int64 dim);
DTypes transformed_dtype(Transform kind, DTypes dtype);
Shape frequencies(Size n, bool half);

// How a short-time transform cuts its signal, with the defaults filled in.
struct Framing {
  Size n_fft, hop, window_length;
};
Framing framing(Size n_fft, std::optional<Size> hop_length, std::optional<Size> win_length);
// The dtype of the signal times the window, which may be real or complex but of one precision.
DTypes windowed_dtype(DTypes input, const Shape* window, DTypes window_dtype);

Shape stft_shape(const Shape& input, const Framing& frames, const Shape* window, DTypes windowed,
                 bool center, const std::string& pad_mode, std::optional<bool> onesided,
                 std::optional<bool> return_complex, std::optional<bool> align_to_window);
Shape istft_shape(const Shape& input, const Framing& frames, const Shape* window,
                  DTypes window_dtype, bool center, std::optional<bool> onesided,
                  std::optional<Size> length, bool return_complex);

}  // namespace tt::rules
