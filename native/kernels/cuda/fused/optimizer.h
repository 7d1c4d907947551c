#pragma once

#include "kernels/optimizer.h"

namespace tt::cuda {

void apply_step(const Step& step);

}  // namespace tt::cuda
