#include "rules/conv/convolution.h"

namespace tt::rules {
namespace {

// Keeps a kernel's arithmetic on positions far from overflow.
constexpr int64 kLargestStep = (int64(1) << 31) - 1;

struct Window {
  Window(int rank, const Sizes& kernel, const Sizes& stride, const Sizes& padding,
         const Sizes& dilation)
      : kernel(kernel),
        stride(per_dim(stride, rank, 1, "stride")),
        padding(per_dim(padding, rank, 0, "padding")),
        dilation(per_dim(dilation, rank, 1, "dilation")) {}

  Size span(int i) const { return dilation[i] * (kernel[i] - 1) + 1; }

  // How many windows fit along spatial dim `i` of `images`.
  Size count(int i, Size size, const Shape& images) const {
    const Size padded = size + padding[i] * 2;
    require(!below(padded, span(i)), ErrorKind::Shape, "the window does not fit in shape ", images,
            "\n  at axis ", i - kernel.size(), " it spans ", span(i), ", but the padded size is ",
            padded);
    return (padded - span(i)) / stride[i] + 1;
  }

  Sizes kernel, stride, padding, dilation;
};

void require_groups_divide(Size channels, Size groups, const Shape& weight) {
  require(!channels.known() || !groups.known() || channels.word() % groups.word() == 0,
          ErrorKind::Shape, "axis 0 of the weight ", weight,
          " must be a multiple of groups=", groups);
}

// Checks what both directions share, and gives the kernel's sizes.
Sizes kernel_of(int rank, const Shape& input, const Shape& weight, Size groups) {
  require(!below(groups, 1), ErrorKind::Value, "'groups' must be at least 1, not ", groups);
  require_optional_batch(input, rank + 1);
  const Shape dims = with_rank(weight, rank + 2, "weight");
  require_groups_divide(dims[0].size, groups, weight);
  Sizes kernel;
  for (const Dim& dim : take_last(dims, rank)) {
    require(!dim.size.is(0), ErrorKind::Shape, "the weight ", weight, " has an empty kernel");
    kernel.push_back(dim.size);
  }
  return kernel;
}

Dim in_all_groups(const Dim& dim, Size groups) {
  return groups.is(1) ? dim : Dim(dim.size * groups, dim.name);
}

// The result's dims up to the channels, given what the weight takes and gives.
Shape leading_dims(int rank, const Shape& input, const Shape& weight, const Shape* bias, Dim taken,
                   Dim given, Size groups) {
  const Dim channels = dim_at(input, -rank - 1);
  require(bool(unified(channels, taken)), ErrorKind::Shape, "the input ", input, " has ", channels,
          " channels, but the weight ", weight, " with groups=", groups, " takes ", taken);
  if (bias) {
    const std::optional<Dim> both = unified(given, with_rank(*bias, 1, "bias")[0]);
    require(bool(both), ErrorKind::Shape, "the bias has shape ", *bias, ", but the weight ", weight,
            " with groups=", groups, " gives ", given, " channels");
    given = *both;
  }
  return drop_last(input, rank + 1) + Shape{given};
}

Shape convolved_with(int rank, const Shape& input, const Shape& weight, const Shape* bias,
                     const Window& window, Size groups, bool same) {
  const Shape dims = with_rank(weight, rank + 2, "weight");
  Shape result =
      leading_dims(rank, input, weight, bias, in_all_groups(dims[1], groups), dims[0], groups);
  for (int i = 0; i < rank; ++i) {
    const Dim dim = dim_at(input, i - rank);
    window.span(i);  // refuses one that overflows
    result.push_back(same ? dim : Dim(window.count(i, dim.size, input), dim.name));
  }
  return result;
}

Window patch_window(const Sizes& kernel_size, const Sizes& dilation, const Sizes& padding,
                    const Sizes& stride) {
  return {2, per_dim(kernel_size, 2, 1, "kernel_size"), stride, padding, dilation};
}

Size patch_count(const Window& window, const Shape& images) {
  return window.count(0, dim_at(images, -2).size, images) *
         window.count(1, dim_at(images, -1).size, images);
}

}  // namespace

Sizes per_dim(const Sizes& given, int rank, int64 lowest, const char* what) {
  require(given.size() == 1 || given.size() == rank, ErrorKind::Value, "'", what,
          "' must be a number or hold ", rank, ", not ", given);
  for (Size size : given) {
    require(!below(size, lowest) && !below(kLargestStep, size), ErrorKind::Value, "'", what,
            "' must be from ", lowest, " to ", kLargestStep, ", not ", size);
  }
  return given.size() == rank ? given : Sizes(rank, given[0]);
}

void require_optional_batch(const Shape& input, int rank) {
  require(input.size() == rank + 1 || input.size() == rank ||
              (has_variadic(input) && input.size() <= rank + 2),
          ErrorKind::Shape, "'input' must have ", rank + 1, " dims, or ", rank,
          " without a batch, but has shape ", input);
}

Shape convolved(int rank, const Shape& input, const Shape& weight, const Shape* bias,
                const Sizes& stride, const Sizes& padding, const Sizes& dilation, Size groups) {
  const Window window(rank, kernel_of(rank, input, weight, groups), stride, padding, dilation);
  return convolved_with(rank, input, weight, bias, window, groups, false);
}

Shape convolved(int rank, const Shape& input, const Shape& weight, const Shape* bias,
                const Sizes& stride, const std::string& padding, const Sizes& dilation,
                Size groups) {
  const bool same = padding == "same";
  require(same || padding == "valid", ErrorKind::Value,
          "'padding' must be numbers, 'same' or 'valid', not '", padding, "'");
  const Window window(rank, kernel_of(rank, input, weight, groups), stride, {0}, dilation);
  for (Size step : window.stride) {
    require(!same || !below(1, step), ErrorKind::Value, "padding='same' needs a stride of 1, not ",
            step);
  }
  return convolved_with(rank, input, weight, bias, window, groups, same);
}

Shape convolved_back(int rank, const Shape& input, const Shape& weight, const Shape* bias,
                     const Sizes& stride, const Sizes& padding, const Sizes& output_padding,
                     const Sizes& dilation, Size groups) {
  const Window window(rank, kernel_of(rank, input, weight, groups), stride, padding, dilation);
  const Sizes extra = per_dim(output_padding, rank, 0, "output_padding");
  const Shape dims = with_rank(weight, rank + 2, "weight");
  Shape result =
      leading_dims(rank, input, weight, bias, dims[0], in_all_groups(dims[1], groups), groups);
  for (int i = 0; i < rank; ++i) {
    const Size limit = larger(window.stride[i], window.dilation[i]);
    require(!below(limit - 1, extra[i]), ErrorKind::Value, "'output_padding' is ", extra[i],
            ", but must be less than the stride or the dilation");
    const Dim dim = dim_at(input, i - rank);
    const Size size =
        (dim.size - 1) * window.stride[i] - window.padding[i] * 2 + window.span(i) + extra[i];
    require(!below(size, 1), ErrorKind::Shape, "axis ", i - rank, " of the input ", input,
            " would get a size of ", size, "; the padding is too large");
    result.push_back(Dim(size, dim.name));
  }
  return result;
}

Shape patches_of(const Shape& input, const Sizes& kernel_size, const Sizes& dilation,
                 const Sizes& padding, const Sizes& stride) {
  const Window window = patch_window(kernel_size, dilation, padding, stride);
  require_optional_batch(input, 3);
  return drop_last(input, 3) +
         Shape{Dim(dim_at(input, -3).size * window.kernel[0] * window.kernel[1]),
               Dim(patch_count(window, input))};
}

Shape images_of(const Shape& input, const Sizes& output_size, const Sizes& kernel_size,
                const Sizes& dilation, const Sizes& padding, const Sizes& stride) {
  const Window window = patch_window(kernel_size, dilation, padding, stride);
  const Sizes sizes = per_dim(output_size, 2, 0, "output_size");
  require_optional_batch(input, 2);
  const Size taps = window.kernel[0] * window.kernel[1], rows = dim_at(input, -2).size;
  require(!rows.known() || !taps.known() || rows.word() % taps.word() == 0, ErrorKind::Shape,
          "axis -2 of ", input, " must be a multiple of the ", taps, " elements of the kernel");
  const Shape images = drop_last(input, 2) + Shape{Dim(rows / taps), Dim(sizes[0]), Dim(sizes[1])};
  const Size count = patch_count(window, images), given = dim_at(input, -1).size;
  // Two different expressions of symbols may still be the same number.
  require(!below(count, given) && !below(given, count), ErrorKind::Shape, "axis -1 of ", input,
          " must count the patches of an image of size ", sizes, ", which has ", count);
  return images;
}

}  // namespace tt::rules
