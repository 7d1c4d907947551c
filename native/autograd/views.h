// Gradients through memory that several tensors share.
//
// Every view points at its base. Writing to either gives the base a new history; a view notices
// when it is next used, and takes its gradient from the part of the base that it covers.
#pragma once

#include "autograd/autograd_meta.h"

namespace tt::autograd {

void link_view(const Tensor& view, const Tensor& input);

// Call when an in-place view such as `unsqueeze_` points a Python object at `after`, a view of
// `before`.
void replace_by_view(const Tensor& before, const Tensor& after, const Reshape& reshape);
// Makes a custom function's output a view of `source`, whose memory it shares.
void link_function_view(const Tensor& output, const Tensor& source);
inline bool is_function_view(const Tensor& tensor) {
  return tensor->rewrites != kUntracked && (tensor->rewrites & kFromFunction);
}

// Whether a write to the tensor would change something that has a gradient.
bool shares_gradient(const Tensor& tensor);
// Refuses writes that the graph could not express.
void require_rewritable(const Tensor& destination);
// Records that `destination` now holds the value that `value` leads to.
void record_write(const Tensor& destination, Edge value);

// Gives a view of `input`, which must not overlap itself, a gradient from their places in memory.
void record_view(const Tensor& view, const Tensor& input);

}  // namespace tt::autograd
