#pragma once

#include "kernels/cpu/isa.h"
#include "kernels/optimizer.h"

namespace tt::cpu {

// The tensors may have any strides.
void apply_step(const OptimizerStep& step);

// Steps elements `begin` to `end` of contiguous arrays of float32 or float64.
TT_DECLARE_PER_ISA(void step_elements(math::OptimizerRule rule,
                                      const math::OptimizerSettings<double>& settings,
                                      bool is_double, void* const* arrays, int64 begin, int64 end);)

}  // namespace tt::cpu
