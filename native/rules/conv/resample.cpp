#include "rules/conv/resample.h"

#include <cmath>

#include "rules/conv/convolution.h"
#include "rules/conv/pooling.h"

namespace tt::rules {
namespace {

constexpr double kLargestSize = 0x1p62;

Size scaled_size(Size size, double factor) {
  if (size.known()) {
    const double scaled = std::floor(double(size.word()) * factor);
    require(scaled < kLargestSize, ErrorKind::Shape, "size ", size, " times ", factor,
            " overflows");
    return int64(scaled);
  }
  // A symbolic size can be scaled only by a factor that is exactly a small fraction.
  for (int64 denominator = 1; denominator <= 64; denominator *= 2) {
    const double numerator = factor * double(denominator);
    if (numerator == std::floor(numerator)) return size * int64(numerator) / denominator;
  }
  return Size::unknown();
}

// How many dims the mode resizes; 0 for any number.
int dims_of_mode(const std::string& mode) {
  if (mode == "linear") return 1;
  if (mode == "trilinear") return 3;
  return mode == "bilinear" || mode == "bicubic" || mode == "lanczos" ? 2 : 0;
}

}  // namespace

Sizes scaled_sizes(const Sizes& sizes, const Factors& factors, const char* what) {
  require(factors.size() == 1 || factors.size() == sizes.size(), ErrorKind::Value, "'", what,
          "' must be a number or hold ", sizes.size(), ", not ", factors.size());
  Sizes scaled;
  for (int i = 0; i < sizes.size(); ++i) {
    const double factor = factors[factors.size() == 1 ? 0 : i];
    require(factor > 0 && factor < 0x1p31, ErrorKind::Value, "'", what,
            "' must be positive and below 2^31, not ", factor);
    scaled.push_back(scaled_size(sizes[i], factor));
  }
  return scaled;
}

void require_interpolation(const std::string& mode, std::optional<bool> align_corners,
                           bool antialias) {
  const int dims = dims_of_mode(mode);
  require(dims > 0 || !align_corners, ErrorKind::Value, "mode '", mode,
          "' has no corners to align; leave align_corners out");
  require(dims == 2 || !antialias, ErrorKind::Value,
          "antialias needs mode 'bilinear', 'bicubic' or 'lanczos', not '", mode, "'");
  require(mode != "lanczos" || (antialias && !align_corners.value_or(false)), ErrorKind::Value,
          "mode 'lanczos' needs antialias=True, and cannot align corners");
}

Shape interpolated(const Shape& input, const std::optional<Sizes>& size,
                   const std::optional<Factors>& scale_factor, const std::string& mode,
                   std::optional<bool> recompute_scale_factor) {
  require(bool(size) != bool(scale_factor), ErrorKind::Value,
          "needs either size or scale_factor, and not both");
  require(!size || !recompute_scale_factor.value_or(false), ErrorKind::Value,
          "recompute_scale_factor needs a scale_factor, not a size");
  int rank = dims_of_mode(mode);
  if (rank == 0)
    rank = size && size->size() > 1 && has_variadic(input) ? size->size() : rank_of(input) - 2;
  require(rank >= 1 && rank <= 3 && (has_variadic(input) || input.size() == rank + 2),
          ErrorKind::Shape, "mode '", mode, "' takes a batch, channels and ",
          dims_of_mode(mode) ? text(rank) : "1 to 3", " more dims, but the shape is ", input);
  const Shape dims = with_rank(input, rank + 2, "input");
  Sizes sizes;
  for (int i = 1; i < dims.size(); ++i) {
    require(!dims[i].size.is(0), ErrorKind::Shape, "only the batch may be empty in shape ", input);
    if (i > 1) sizes.push_back(numel_of({dims[i]}));
  }
  sizes = size ? *size : scaled_sizes(sizes, *scale_factor, "scale_factor");
  return with_last_sizes(dims, per_dim(sizes, rank, mode == "area" ? 0 : 1, "size"));
}

Shape padded(const Shape& input, const Sizes& pad) {
  require(pad.size() % 2 == 0, ErrorKind::Value, "'pad' must hold pairs, but is ", pad);
  require(has_variadic(input) || pad.size() / 2 <= input.size(), ErrorKind::Shape, "'pad' holds ",
          pad.size() / 2, " pairs, but the shape is ", input);
  Shape result = input;
  for (int i = 0; i < pad.size(); i += 2) {
    const int64 dim = -1 - i / 2;
    if (pad[i].is(0) && pad[i + 1].is(0)) continue;
    const Size size = numel_of({dim_at(input, dim)}) + pad[i] + pad[i + 1];
    require(!below(size, 0), ErrorKind::Shape, "'pad' ", pad, " cuts more than axis ", dim,
            " of shape ", input, " holds");
    result = resized(result, dim, size);
  }
  return result;
}

void require_paddable(const Shape& input, const Sizes& pad, const std::string& mode,
                      const std::optional<Scalar>& value) {
  padded(input, pad);
  const bool constant = mode == "constant";
  require(constant || !value || !value->known() || value->is(0), ErrorKind::Value, "mode '", mode,
          "' takes no value");
  for (int i = 0; i < pad.size(); ++i) {
    const Size size = dim_at(input, -1 - i / 2).size, other = pad[i ^ 1];
    const bool cuts_first = constant || mode == "circular";
    const Size kept = cuts_first && below(other, 0) ? size + other : size;
    require(!cuts_first || !below(kept + pad[i], 0), ErrorKind::Shape, "'pad' ", pad,
            " cuts more than axis ", -1 - i / 2, " of shape ", input, " holds");
    if (constant || !below(0, pad[i])) continue;
    const Size most = mode == "reflect"                  ? size - 1
                      : mode == "circular" || size.is(0) ? kept
                                                         : pad[i];
    require(!below(most, pad[i]), ErrorKind::Shape, "mode '", mode, "' cannot pad axis ",
            -1 - i / 2, " of shape ", input, " by ", pad[i], ": it has too few elements");
  }
}

void require_channel_groups(const Shape& input, Size groups) {
  require_least_rank(input, 3, "input");
  require(!below(groups, 1), ErrorKind::Value, "'groups' must be at least 1, not ", groups);
  require(dim_at(input, 1).size.value() % groups.value() == 0, ErrorKind::Shape, "axis 1 of shape ",
          input, " does not divide into ", groups, " groups");
}

}  // namespace tt::rules
