// The graph that backward walks.
#pragma once

#include "core/tensor.h"

namespace tt::autograd {

class Leaf;
class Node;
struct AutogradMeta;

struct Edge {
  Ref<Node> node;  // null where no gradient is wanted
  int output = 0;
};

// An empty tensor stands for a gradient of zero.
using Gradients = SmallVector<Tensor, 3>;
using Needed = SmallVector<bool, 8>;

class Node : public Counted {
 public:
  // Every node that `inputs` will lead to must exist already: backward runs nodes from the highest
  // `sequence_number` to the lowest.
  explicit Node(int output_count = 1);

  // The `sequence_number` of the newest node.
  static uint64 latest_sequence_number();

  virtual const char* name() const = 0;
  // One gradient per input, of that input's sizes and dtype; only the needed ones are read.
  virtual Gradients backward(Gradients of_outputs, const Needed& needed) = 0;
  // A node that read only a part of its first input can add to that part of `sum`, the input's
  // gradient so far, instead of running `backward`. A loop over rows then stays linear.
  virtual bool can_add_to(const Tensor& /*sum*/) const { return false; }
  virtual void add_backward(const Tensor& /*of_output*/, const Tensor& /*sum*/) {}
  // Frees what `backward` needed.
  virtual void release_saved() {}
  virtual const Leaf* as_leaf() const { return nullptr; }
  void visit_references(ReferenceVisitor& visit) const override;

  const uint64 sequence_number;
  const int output_count;
  const bool is_compiled;  // whether it was made under `tt.compile`
  SmallVector<Edge, 2> inputs;
  SmallVector<AutogradMeta*, 1> keepers;  // the tensors that retain their gradient; not owned
  Ref<Counted> hooks;                     // null, or the `Hooks` of autograd/hooks.h

 private:
  void destroy() const override { destroy_without_recursion(); }
};

// Call once a new node has its inputs, so that this thread's modes see it.
void announce(Node& node);

// An edge to a node whose backward pass raises `reason`. It leads on to `inputs`, so that
// `autograd.grad` for anything behind it raises too.
Edge refusing_edge(const char* reason, SmallVector<Edge, 2> inputs);

}  // namespace tt::autograd
