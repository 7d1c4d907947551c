#pragma once

#include "core/value.h"
#include "kernels/gather_scatter.h"

namespace tt::cpu {

// `result` has the sizes of `index_map`.
void gather_at(const Tensor& result, const Tensor& indexed, const IndexMap& index_map);
// `values` broadcasts to the sizes of `index_map`. Every index is checked before anything is
// written.
void scatter_at(const Tensor& indexed, const IndexMap& index_map, const Operand& values,
                Merge merge);

}  // namespace tt::cpu
