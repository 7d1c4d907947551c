#include "composites/fft/fft.h"

#include "composites/creation/convert.h"
#include "composites/operators.h"
#include "composites/shape/view.h"
#include "composites/values.h"
#include "generated/conv/resample.h"
#include "generated/creation/convert.h"
#include "generated/creation/creation.h"
#include "generated/fft/fft.h"
#include "generated/pointwise/rounding.h"
#include "generated/reduce/reduce.h"
#include "generated/shape/complex_views.h"
#include "generated/shape/reshape.h"
#include "generated/shape/strided.h"
#include "generated/shape/view.h"
#include "rules/dtypes.h"

namespace tt::ops {
namespace {

DType complex_dtype(const Tensor& tensor) { return rules::complex_of(tensor.dtype()).value(); }
DType real_dtype(const Tensor& tensor) { return rules::real_of(tensor.dtype()).value(); }

// Cut, or padded with zeros, at the end of each of `dims`.
Tensor fitted_to(const Tensor& input, const Ints& sizes, const Ints& dims) {
  Tensor cut = input;
  Ints margins(2 * input.rank(), 0);
  bool grows = false;
  for (int i = 0; i < dims.size(); ++i) {
    const int64 missing = sizes[i] - input.size(dims[i]);
    if (missing < 0) cut = narrow(cut, dims[i], 0, sizes[i]);
    if (missing <= 0) continue;
    margins[2 * (input.rank() - 1 - rules::position(input.shape(), dims[i])) + 1] = missing;
    grows = true;
  }
  return grows ? pad(cut, margins) : cut;
}

Tensor transform_of(const Tensor& input, Transform kind, const Ints& sizes, const Ints& dims,
                    bool inverse, FourierDivisor divisor) {
  const bool from_half = kind == Transform::HalfToReal;
  Ints stored = sizes;
  if (from_half) stored.back() = sizes.back() / 2 + 1;
  const Tensor fitted = fitted_to(input, stored, dims);
  return fourier(from_half ? to(fitted, complex_dtype(input)) : fitted, int(kind), sizes, dims,
                 inverse, int(divisor));
}

// In a half spectrum of `n` points each bin also stands for its mirror image, unless it is its own.
// This is `weight` for the former and 1 for the latter, laid along `dim`.
Tensor mirror_weights(const Tensor& half, int64 n, int64 dim, double weight) {
  const Tensor weights = ones({n / 2 + 1}, {}, real_dtype(half), {}, half.device());
  fill_(narrow(weights, 0, 1, (n - 1) / 2), weight);
  Ints sizes(half.rank(), 1);
  sizes[rules::position(half.shape(), dim)] = weights.numel();
  return reshape(weights, sizes);
}

// A complex tensor times a real one, which keeps the two parts apart.
Tensor scaled_by(const Tensor& input, const Tensor& factors) {
  return view_as_complex(view_as_real(input) * unsqueeze(factors, -1));
}

// The window in the middle of a frame, or no tensor for a whole frame of ones.
Tensor whole_window(const Tensor& window, const rules::Framing& frames, const Tensor& signal) {
  const int64 length = frames.window_length.value(), spare = frames.n_fft.value() - length;
  if (spare == 0) return window;
  return pad(window ? window : ones({length}, {}, real_dtype(signal), {}, signal.device()),
             {spare / 2, spare - spare / 2});
}

Tensor times_window(const Tensor& frames, const Tensor& window) {
  if (!window) return frames;
  if (frames.dtype() == window.dtype()) return frames * window;
  return to(frames, complex_dtype(frames)) * to(window, complex_dtype(frames));
}

// Frames lie along dim -2, `hop` apart.
Tensor overlap_added(const Tensor& frames, int64 hop) {
  const Size length = Size(hop) * (frames.size(-2) - 1) + frames.size(-1);
  const TensorType signal{.device = frames.device(),
                          .dtype = frames.dtype(),
                          .shape = rules::drop_last(frames.shape(), 2) + Shape{Dim(length)}};
  return windows_gradient(frames, signal, frames.rank() - 2, hop);
}

}  // namespace

Tensor fourier_transform(Transform kind, bool inverse, const Tensor& input,
                         const std::optional<Ints>& s, const std::optional<Ints>& dim,
                         const Norm& norm) {
  std::optional<Sizes> asked;
  if (s) {
    asked.emplace();
    for (int64 size : *s) asked->push_back(size);
  }
  const Ints dims = rules::transformed_dims(input.shape(), asked, dim);
  if (dims.empty()) return to(input, complex_dtype(input), false, true);
  Ints sizes;
  for (Size size : rules::signal_sizes(kind, input.shape(), asked, dims)) {
    sizes.push_back(size.value());
  }
  const FourierDivisor divisor = norm == "ortho"                  ? FourierDivisor::Root
                                 : (norm == "forward") == inverse ? FourierDivisor::One
                                                                  : FourierDivisor::Count;
  return transform_of(input, kind, sizes, dims, inverse, divisor);
}

Tensor fourier_transform(Transform kind, bool inverse, const Tensor& input, std::optional<int64> n,
                         int64 dim, const Norm& norm) {
  return fourier_transform(kind, inverse, input, Ints{n.value_or(-1)}, Ints{dim}, norm);
}

// The adjoint of a transform has the opposite sign in its exponent, and the same divisor.
Tensor fourier_gradient(const Tensor& grad, Transform kind, const Ints& sizes, const Ints& dims,
                        bool inverse, FourierDivisor divisor) {
  const auto adjoint = [&](const Tensor& tensor, Transform other) {
    return fourier(tensor, int(other), sizes, dims, !inverse, int(divisor));
  };
  const auto weighted = [&](const Tensor& half, double weight) {
    return scaled_by(half, mirror_weights(half, sizes.back(), dims.back(), weight));
  };
  if (kind == Transform::Complex) return adjoint(grad, kind);
  if (kind == Transform::RealToHalf) return adjoint(weighted(grad, 0.5), Transform::HalfToReal);
  return weighted(adjoint(grad, Transform::RealToHalf), 2);
}

Tensor short_time_transform(const Tensor& input, const rules::Framing& frames, const Tensor& window,
                            bool center, const std::string& pad_mode, bool normalized,
                            bool align_to_window, const TensorType& type) {
  const int64 n_fft = frames.n_fft.value(), spare = n_fft - frames.window_length.value();
  const Tensor signal = center            ? pad(input, {n_fft / 2, n_fft / 2}, pad_mode)
                        : align_to_window ? pad(input, {spare / 2, spare - spare / 2})
                                          : input;
  const Tensor pieces = times_window(windows(signal, -1, n_fft, frames.hop.value()),
                                     whole_window(window, frames, input));
  const bool half = !type.shape[input.rank() - 1].size.is(n_fft);
  const Tensor spectra =
      transform_of(transpose(pieces, -1, -2), half ? Transform::RealToHalf : Transform::Complex,
                   {n_fft}, {-2}, false, normalized ? FourierDivisor::Root : FourierDivisor::One);
  return type.dtype.must_be(kComplex) ? spectra : view_as_real(spectra);
}

Tensor overlapped_inverse(const Tensor& input, const rules::Framing& frames, const Tensor& window,
                          bool center, bool normalized, const TensorType& type) {
  const int64 n_fft = frames.n_fft.value(), hop = frames.hop.value();
  const Transform kind = type.dtype.must_be(kComplex) ? Transform::Complex : Transform::HalfToReal;
  const Tensor pieces = transform_of(transpose(input, -1, -2), kind, {n_fft}, {-1}, true,
                                     normalized ? FourierDivisor::Root : FourierDivisor::Count);
  const Tensor taper = whole_window(window, frames, input);
  const Tensor squares =
      taper ? taper * taper : ones({n_fft}, {}, real_dtype(input), {}, input.device());
  const Tensor sums = overlap_added(times_window(pieces, taper), hop);

  const int64 start = center ? n_fft / 2 : 0, length = type.shape.back().size.value();
  const int64 kept = std::min(length, sums.size(-1) - start);
  const Tensor envelope =
      narrow(overlap_added(expand(squares, {input.size(-1), n_fft}), hop), 0, start, kept);
  if (kept > 0 && input.device() != Device::Meta) {
    const double least = value_of(amin(abs(envelope.without_history()))).as<double>();
    require(!(least < 1e-11), ErrorKind::Value,
            "the windows leave a sample uncovered, so it cannot be recovered: the sum of their "
            "squares there is ",
            least, "\n  use center=True, a shorter 'hop_length' or a window with no zeros");
  }
  return fitted_to(narrow(sums, -1, start, kept) / to(envelope, sums.dtype()), {length}, {-1});
}

}  // namespace tt::ops
