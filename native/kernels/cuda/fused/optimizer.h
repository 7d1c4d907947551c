#pragma once

#include "kernels/optimizer.h"

namespace tt::cuda {

void apply_step(const OptimizerStep& step);

}  // namespace tt::cuda
