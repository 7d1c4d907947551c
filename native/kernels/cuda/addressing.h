// Describes tensors to kernels.
#pragma once

#include "core/tensor.h"
#include "kernels/cuda/device/elements.h"
#include "kernels/cuda/device/teams.h"

namespace tt::cuda {

Divisor divisor_of(int64 value);

// These also accept an absent tensor, and then give null data.
Elements elements_of(const Tensor& tensor);
Elements broadcast_to(const Tensor& tensor, const Shape& shape);
Rows rows_of(const Tensor& tensor, int64 dim);

// The tensor's memory under other sizes and strides.
Elements elements_as(const Tensor& tensor, const Ints& sizes, const Ints& strides);

// Views for kernels: of the dims in [begin, end); of the listed dims, in that order; of the others.
Tensor dims_between(const Tensor& tensor, int begin, int end);
Tensor only_dims(const Tensor& tensor, const Ints& dims);
Tensor other_dims(const Tensor& tensor, const Ints& dims);
// The dims from the largest stride to the smallest.
Ints dims_by_stride(const Tensor& tensor);
Tensor narrowed(const Tensor& tensor, int dim, int64 first, int64 count);
// A complex tensor as floats, with a last dim for the two parts; any other as it is.
Tensor as_parts(const Tensor& tensor);

// A team for each row along `dim`; none if the tensor is empty.
Teams teams_along(const Tensor& tensor, int64 dim);
// Whether a row's elements lie closer together in memory than neighbouring rows do.
bool steps_adjoin(const Rows& rows);

}  // namespace tt::cuda
