// Least squares, by one of LAPACK's drivers.
#pragma once

#include <string>

#include "core/tensor.h"

namespace tt::cpu {

// What the driver does not find is zero.
void compute_lstsq(const Tensor& solution, const Tensor& rank, const Tensor& singular_values,
                   const Tensor& input, const Tensor& sides, double rcond,
                   const std::string& driver);

}  // namespace tt::cpu
