#include "rules/fft/fft.h"

#include "rules/conv/resample.h"
#include "rules/creation/ranges.h"
#include "rules/dtypes.h"
#include "rules/pointwise/pointwise.h"

namespace tt::rules {
namespace {

Size half_of(Size n) { return n / 2 + 1; }

Size size_along(const Shape& shape, int64 dim) {
  const Dim& entry = shape[position(shape, dim)];
  return entry.may_be_1 ? Size::unknown() : entry.size;
}

void require_window(const Shape* window, const Framing& frames) {
  if (!window) return;
  require(!differ(with_rank(*window, 1, "window")[0].size, frames.window_length), ErrorKind::Shape,
          "'window' has shape ", *window, ", but 'win_length', which is 'n_fft' by default, is ",
          frames.window_length);
}

}  // namespace

Ints transformed_dims(const Shape& input, const std::optional<Sizes>& s,
                      const std::optional<Ints>& dim) {
  if (dim) {
    require(!s || s->size() == dim->size(), ErrorKind::Shape, "'s' has ", s ? s->size() : 0,
            " sizes, but 'dim' has ", dim->size(), " dims");
    return *dim;
  }
  const int count = s ? s->size() : rank_of(input);
  require_least_rank(input, count, "input");
  Ints dims;
  for (int64 i = -count; i < 0; ++i) dims.push_back(i);
  return dims;
}

Sizes signal_sizes(Transform kind, const Shape& input, const std::optional<Sizes>& s,
                   const Ints& dims) {
  require(kind == Transform::Complex || !dims.empty(), ErrorKind::Shape,
          "needs a dim to transform, and has none of shape ", input);
  Sizes sizes;
  for (int i = 0; i < dims.size(); ++i) {
    const Size present = size_along(input, dims[i]);
    const bool mirrored = kind == Transform::HalfToReal && i == dims.size() - 1;
    sizes.push_back(s && !(*s)[i].is(-1) ? (*s)[i] : mirrored ? (present - 1) * 2 : present);
    require(!below(sizes[i], 1), ErrorKind::Shape, "a transform needs at least 1 point, but axis ",
            dims[i], " of shape ", input, " would have ", sizes[i]);
  }
  return sizes;
}

Shape transformed(Transform kind, const Shape& input, const std::optional<Sizes>& s,
                  const std::optional<Ints>& dim) {
  // With no `s` at most the last dim changes, so variadic dims are not in the way.
  if (!s && has_variadic(input)) {
    if (kind == Transform::Complex) return input;
    if (!dim) return transformed(kind, input, std::nullopt, -1);
  }
  const Ints dims = transformed_dims(input, s, dim);
  const Sizes sizes = signal_sizes(kind, input, s, dims);
  Shape shape = input;
  for (int i = 0; i < dims.size(); ++i) {
    const bool halved = kind == Transform::RealToHalf && i == dims.size() - 1;
    shape = resized(std::move(shape), dims[i], halved ? half_of(sizes[i]) : sizes[i]);
  }
  return shape;
}

Shape transformed(Transform kind, const Shape& input, std::optional<Size> n, int64 dim) {
  if (n) require_at_least(*n, 1, "n");
  return transformed(kind, input, n ? std::optional(Sizes{*n}) : std::nullopt, Ints{dim});
}

DTypes transformed_dtype(Transform kind, DTypes dtype) {
  return kind == Transform::HalfToReal ? real_of(dtype) : complex_of(dtype);
}

Shape frequencies(Size n, bool half) {
  const Shape all = vector_of(n, "n");
  return half ? Shape{Dim(half_of(n))} : all;
}

Framing framing(Size n_fft, std::optional<Size> hop_length, std::optional<Size> win_length) {
  require_at_least(n_fft, 1, "n_fft");
  const Framing frames{n_fft, hop_length ? *hop_length : n_fft / 4, win_length.value_or(n_fft)};
  require(!below(frames.hop, 1), ErrorKind::Value,
          "'hop_length', which is n_fft // 4 by default, must be at least 1, not ", frames.hop);
  require_at_least(frames.window_length, 1, "win_length");
  require(!below(n_fft, frames.window_length), ErrorKind::Value, "'win_length' is ",
          frames.window_length, ", which is more than 'n_fft', ", n_fft);
  return frames;
}

DTypes windowed_dtype(DTypes input, const Shape* window, DTypes window_dtype) {
  if (!window) return input;
  const DTypes parts = real_of(input) & real_of(window_dtype);
  if (parts.none()) {
    const DType real = real_of(input).value();
    fail(ErrorKind::DType, "dtypes differ: ", input, " and ", window_dtype,
         "\n  give the window the signal's precision with .to(tt.",
         window_dtype.must_be(kComplex) ? complex_of(real) : real, ")");
  }
  if (input.must_be(kComplex) || window_dtype.must_be(kComplex)) return complex_of(parts);
  return (input | window_dtype).may_be(kComplex) ? parts | complex_of(parts) : parts;
}

Shape stft_shape(const Shape& input, const Framing& frames, const Shape* window, DTypes windowed,
                 bool center, const std::string& pad_mode, std::optional<bool> onesided,
                 std::optional<bool> return_complex, std::optional<bool> align_to_window) {
  require_least_rank(input, 1, "input");
  require_window(window, frames);
  require(return_complex || windowed.may_be(kComplex), ErrorKind::Value,
          "a real input needs 'return_complex'; pass return_complex=True");
  require(!onesided.value_or(false) || !windowed.must_be(kComplex), ErrorKind::Value,
          "the spectrum of a complex input or window has no symmetry, so it cannot be 'onesided'");
  require(!center || !align_to_window, ErrorKind::Value, "'align_to_window' needs center=False");

  const Size margin = center ? frames.n_fft / 2 : 0, length = size_along(input, -1);
  if (center) require_paddable(input, {margin, margin}, pad_mode, std::nullopt);
  const Size span = align_to_window.value_or(false) ? frames.window_length : frames.n_fft;
  const Size spare = length + (margin * 2 - span);
  require(!below(spare, 0), ErrorKind::Shape, "the signal of shape ", input,
          " is shorter than one frame of ", span);

  const bool half = onesided.value_or(!windowed.may_be(kComplex));
  const bool decided = onesided || half || windowed.must_be(kComplex);
  const Size bins = !decided ? Size::unknown() : half ? half_of(frames.n_fft) : frames.n_fft;
  const Shape shape =
      drop_last(input, 1) + Shape{Dim(bins), Dim(spare / frames.hop + 1, dim_at(input, -1).name)};
  return return_complex.value_or(true) ? shape : shape + Shape{Dim(2)};
}

Shape istft_shape(const Shape& input, const Framing& frames, const Shape* window,
                  DTypes window_dtype, bool center, std::optional<bool> onesided,
                  std::optional<Size> length, bool return_complex) {
  require_least_rank(input, 2, "input");
  require_window(window, frames);
  require(!below(frames.window_length, frames.hop), ErrorKind::Value, "a 'hop_length' of ",
          frames.hop, " leaves gaps between windows of ", frames.window_length);
  require(return_complex || !window || !window_dtype.must_be(kComplex), ErrorKind::DType,
          "a complex window needs return_complex=True");
  require(!return_complex || !onesided.value_or(false), ErrorKind::Value,
          "a 'onesided' spectrum is that of a real signal, so 'return_complex' must be False");
  if (length) require_at_least(*length, 1, "length");

  const Size bins = size_along(input, -2), count = size_along(input, -1);
  const bool may_be_half = onesided.value_or(!return_complex);
  const bool may_be_whole = !onesided.value_or(false);
  const Size half = half_of(frames.n_fft);
  require((may_be_half && !differ(bins, half)) || (may_be_whole && !differ(bins, frames.n_fft)),
          ErrorKind::Shape, "axis -2 of shape ", input, " must have ",
          may_be_half ? join(half, may_be_whole ? " or " : "") : "",
          may_be_whole ? text(frames.n_fft) : "", " frequencies, since 'n_fft' is ", frames.n_fft);
  require(!below(count, 1), ErrorKind::Shape, "shape ", input, " has no frames");

  const Size kept = center ? frames.n_fft - frames.n_fft / 2 * 2 : frames.n_fft;
  const Size covered = frames.hop * (count - 1) + kept;
  return drop_last(input, 2) + Shape{Dim(length.value_or(covered), dim_at(input, -1).name)};
}

}  // namespace tt::rules
