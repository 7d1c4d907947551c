#pragma once

#include "core/tensor.h"
#include "kernels/samplers.h"

namespace tt::cuda {

void sample(const Tensor& result, const Distribution& distribution, Generator* generator);
void sample_each(const Tensor& result, ElementLaw law, const Tensor& first, const Tensor& second,
                 Generator* generator);
void shuffle_indices(const Tensor& result, Generator* generator);

}  // namespace tt::cuda
