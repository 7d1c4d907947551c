#pragma once

#include "kernels/steps.h"

namespace tt::cuda {

void apply_step(const Step& step);

}  // namespace tt::cuda
