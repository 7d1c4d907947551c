// Operations that read a part of their input, such as `x[i]`. Their VJPs fill a tensor
// of the input's size, which makes a loop of them quadratic. These functions touch only the part.
#pragma once

#include "dispatch/operation.h"

namespace tt {

bool reads_a_part(const Operation& operation);
// Adds `gradient` to the part of `sum` that the operation read of its input.
void add_to_part(const Operation& operation, Arguments arguments, const Tensor& sum,
                 const Tensor& gradient);

}  // namespace tt
