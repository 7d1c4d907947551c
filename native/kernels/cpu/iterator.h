// The one strided iterator. It cuts the work into tiles and feeds each to a contiguous loop:
// directly where an operand's memory suits, else through a buffer that stays in the L1 cache.
#pragma once

#include <bit>

#include "core/tensor.h"
#include "core/threads.h"
#include "kernels/formula.h"

namespace tt::cpu {

// An input of a loop.
struct Source {
  // Broadcast to the result, and cast to `dtype`.
  static Source of(const Tensor& tensor, DType dtype) { return {&tensor, nullptr, dtype, false}; }
  // One value of `dtype`, which the loop sees for every element.
  static Source repeated(const void* value, DType dtype) { return {nullptr, value, dtype, false}; }
  // A pointer that the loop gets as it is.
  static Source uniform(const void* value) { return {nullptr, value, DType::Bool, true}; }

  const void* elements() const { return tensor ? tensor->data() : data; }

  const Tensor* tensor;
  const void* data;
  DType dtype;
  bool is_uniform;
};

inline constexpr int kMaxSources = 15;

// As `parallel_for`, but once the work is large enough for threads it is cut into finer shares, to
// load them evenly. The shares are a power of two long, so each starts on a cache line, as whole
// vectors and streaming stores need.
template <class Body>
void share_out(int64 count, int64 grain, const Body& body) {
  constexpr int64 kSharesPerGrain = 8;
  if (count <= grain) return body(0, count);
  parallel_for(count, std::bit_ceil(uint64(grain / kSharesPerGrain)), body);
}

// Fills `result` from what `loop` computes as `loop_dtype`. With no loop it copies the only source,
// whose dtype must be the result's. `work` is what an element costs, in additions. The result
// either has the very elements of a source or overlaps none. Allocates nothing.
// With `into_result`, the loop writes straight into a contiguous result of `loop_dtype`.
void iterate(Loop loop, const Tensor& result, DType loop_dtype, const Source* sources,
             int source_count, int64 work = 1, bool into_result = false);

}  // namespace tt::cpu
