// `cat`, `stack` and padding as nodes of the recorder, so that images keep their channels last.
#pragma once

#include "core/scalar.h"
#include "core/tensor.h"

namespace tt::cpu {

// False, with nothing done, if the caller is to copy them now.
bool defer_join(const Tensor& result, const Tensors& tensors, int64 dim, bool stacks);

// `input` with constant padding, or nothing if the caller is to pad it now. `pad` has two amounts
// for each dim from the last, none negative.
Tensor deferred_padding(const Shape& shape, const Tensor& input, const Ints& pad,
                        const Scalar& value);

}  // namespace tt::cpu
