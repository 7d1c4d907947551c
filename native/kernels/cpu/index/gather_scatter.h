#pragma once

#include "core/value.h"
#include "kernels/gather_scatter.h"

namespace tt::cpu {

// `result` has the lookup's sizes.
void gather_at(const Tensor& result, const Tensor& indexed, const Lookup& lookup);
// `values` broadcasts to the lookup's sizes. Every index is checked before anything is written.
void scatter_at(const Tensor& indexed, const Lookup& lookup, const Operand& values, Merge merge);

}  // namespace tt::cpu
