// Runs the graph backwards.
#pragma once

#include "autograd/node.h"

namespace tt::autograd {

struct Pass {
  Tensors outputs;
  Tensors seeds;  // one per output; an empty tensor stands for 1
  bool retain_graph = false;
  bool create_graph = false;
};

// Adds to the `grad` of `inputs`, or with none to that of every tensor that keeps one.
void backward(const Pass& pass, const Tensors& inputs = {});
// An empty tensor for an input that the outputs do not depend on.
Tensors gradients(const Pass& pass, const Tensors& inputs);

}  // namespace tt::autograd
