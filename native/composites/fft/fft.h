// Fourier transforms, all of which end in the one primitive `fourier`.
#pragma once

#include "core/value.h"
#include "rules/fft/fft.h"

namespace tt::ops {

using Norm = std::optional<std::string>;

Tensor fourier_transform(Transform kind, bool inverse, const Tensor& input,
                         const std::optional<Ints>& s, const std::optional<Ints>& dim,
                         const Norm& norm);
Tensor fourier_transform(Transform kind, bool inverse, const Tensor& input, std::optional<int64> n,
                         int64 dim, const Norm& norm);
Tensor fourier_gradient(const Tensor& grad, Transform kind, const Ints& sizes, const Ints& dims,
                        bool inverse, FourierDivisor divisor);

// These read the number of frequencies, the length and the dtype from the result's `type`.
Tensor short_time_transform(const Tensor& input, const rules::Framing& frames, const Tensor& window,
                            bool center, const std::string& pad_mode, bool normalized,
                            bool align_to_window, const TensorType& type);
Tensor overlapped_inverse(const Tensor& input, const rules::Framing& frames, const Tensor& window,
                          bool center, bool normalized, const TensorType& type);

}  // namespace tt::ops
