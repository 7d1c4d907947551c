// The graph that backward walks.
#pragma once

#include "core/tensor.h"

namespace tt::autograd {

class Node;
struct History;

struct Edge {
  Ref<Node> node;  // null where no gradient is wanted
  int output = 0;
};

// An empty tensor stands for a gradient of zero.
using Gradients = SmallVector<Tensor, 3>;
using Needed = SmallVector<bool, 8>;

class Node : public Counted {
 public:
  // Every node that `inputs` will lead to must exist already: backward runs by falling `age`.
  explicit Node(int output_count = 1);

  virtual const char* name() const = 0;
  // One gradient per input, of that input's sizes and dtype; only the needed ones are read.
  virtual Gradients backward(Gradients of_outputs, const Needed& needed) = 0;
  // Frees what `backward` needed.
  virtual void release_saved() {}

  const uint64 age;
  const int output_count;
  SmallVector<Edge, 2> inputs;
  SmallVector<History*, 1> keepers;  // the tensors that keep their gradient; not owned

 private:
  void destroy() const override;
};

}  // namespace tt::autograd
