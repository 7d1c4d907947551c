// `cat`, `stack` and padding as nodes of the recorder, so that images keep their channels last.
#pragma once

#include "core/scalar.h"
#include "core/tensor.h"

namespace tt::cpu {

// False, with nothing done, if the caller is to copy them now.
bool defer_join(const Tensor& result, const Tensors& tensors, int64 dim, bool stacks);

// The same for constant padding. `pad` has two amounts for each dim from the last, none negative.
bool defer_padding(const Tensor& result, const Tensor& input, const Ints& pad, const Scalar& value);

}  // namespace tt::cpu
