#pragma once

#include <string>

#include "core/value.h"

namespace tt {
struct Formula;
}  // namespace tt

namespace tt::cuda {

void elementwise(const Formula& formula, DType dtype, const Tensor& result,
                 const Arguments& arguments);

std::string formula_program(const Formula& formula, DType dtype);

}  // namespace tt::cuda
