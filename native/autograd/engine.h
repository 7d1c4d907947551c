// Runs the graph backwards.
#pragma once

#include <functional>

#include "autograd/node.h"

namespace tt::autograd {

struct Pass {
  Tensors outputs;
  Tensors seeds;  // one per output; an empty tensor stands for 1
  bool retain_graph = false;
  bool create_graph = false;
};

// Accumulates into the `grad` of `inputs`. If there are none, it does so for every leaf and every
// tensor that retains its gradient.
void backward(const Pass& pass, const Tensors& inputs = {});
// An empty tensor for an input that the outputs do not depend on.
Tensors gradients(const Pass& pass, const Tensors& inputs);

// For hooks. It runs when this thread's outermost pass has succeeded and every `grad` is set.
void queue_callback(std::function<void()> callback);
// Whether this thread's innermost pass was given `inputs`, and so must leave other leaves alone.
bool pass_has_targets();

}  // namespace tt::autograd
