#pragma once

#include "core/tensor.h"
#include "kernels/cpu/isa.h"
#include "kernels/samplers.h"

namespace tt::cpu {

// The result may have any strides.
void sample(const Tensor& result, const Distribution& distribution, Generator* generator);
// The parameters are broadcast to the result; `second` is empty for a law that takes one.
void sample_each(const Tensor& result, ElementLaw law, const Tensor& first, const Tensor& second,
                 Generator* generator);
// Fills a vector of int64 with a random order of its indices.
void shuffle_indices(const Tensor& result, Generator* generator);

inline constexpr int64 kDrawBatch = 1024;
// Draws `first` to `first + count` of a stream, as `drawn_dtype`: at most one batch of them, from
// the start of one. `values` has room for a whole batch.
TT_DECLARE_PER_ISA(void draw_batch(const Distribution& distribution, math::RandomStream stream,
                                   DType dtype, int64 first, int64 count, void* values);)

// `math::draw_element` in SIMD, for a batch of the Bernoulli, normal or Poisson law. The draws take
// the place of `a`.
TT_DECLARE_PER_ISA(void draw_elements(ElementLaw law, math::RandomStream stream, int64 first,
                                      int64 count, double* a, const double* b);)

// For each position of a batch, a position up to it to swap with.
TT_DECLARE_PER_ISA(void draw_partners(math::RandomStream stream, int64 first, int64 count,
                                      int64* partners);)

}  // namespace tt::cpu
