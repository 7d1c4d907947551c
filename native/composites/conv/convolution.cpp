#include "composites/conv/convolution.h"

#include "composites/operators.h"
#include "generated/conv/convolution.h"
#include "generated/pointwise/complex_parts.h"
#include "generated/reduce/reduce.h"

namespace tt::ops {
namespace {

Ints for_each_dim(const Ints& given, const Tensor& weight) {
  return given.size() == 1 ? Ints(weight.rank() - 2, given[0]) : given;
}

}  // namespace

Tensor convolve(const Shape& result, const Tensor& input, const Tensor& weight, const Tensor& bias,
                const Ints& stride, const Ints& padding, const Ints& dilation, int64 groups,
                bool transposed) {
  const auto of_reals = [&](const Tensor& images, const Tensor& kernels, const Tensor& offsets) {
    return (transposed ? convolution_transposed : convolution)(
        images, kernels, offsets, sizes_of(result), for_each_dim(stride, weight),
        for_each_dim(padding, weight), for_each_dim(dilation, weight), groups);
  };
  if (!kComplex.may_be(input.dtype())) return of_reals(input, weight, bias);
  const Tensor a = real_component(input), b = imag_component(input);
  const Tensor c = real_component(weight), d = imag_component(weight);
  return complex(of_reals(a, c, bias ? real_component(bias) : bias) - of_reals(b, d, {}),
                 of_reals(a, d, bias ? imag_component(bias) : bias) + of_reals(b, c, {}));
}

Ints named_padding(const std::string& name, const Tensor& weight, const Ints& dilation) {
  if (name == "valid") return {0};
  Ints padding = for_each_dim(dilation, weight);
  for (int i = 0; i < padding.size(); ++i) padding[i] = padding[i] * (weight.size(2 + i) - 1) / 2;
  return padding;
}

Tensor sum_by_channel(const Tensor& images, int spatial_rank) {
  Ints dims;
  for (int dim = 0; dim < images.rank(); ++dim) {
    if (dim != images.rank() - spatial_rank - 1) dims.push_back(dim);
  }
  return sum(images, dims);
}

}  // namespace tt::ops
