// These wait for the GPU, to raise an error for an index or to learn a size.
#pragma once

#include "core/value.h"
#include "kernels/gather_scatter.h"

namespace tt::cuda {

void gather_at(const Tensor& result, const Tensor& indexed, const IndexMap& index_map);
void scatter_at(const Tensor& indexed, const IndexMap& index_map, const Operand& values,
                Merge merge);
void nonzero(const Tensor& result, const Tensor& mask);

}  // namespace tt::cuda
