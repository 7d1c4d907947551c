// Where the graph ends: at a tensor that the user asked a gradient for.
#pragma once

#include <functional>

#include "autograd/node.h"

namespace tt::autograd {

// What an operation such as `unsqueeze_` does to a tensor, so that its gradients can follow.
using Reshape = std::function<Tensor(const Tensor&)>;

// All gradients that reach one node have one type. So a tensor whose type changes gets a new leaf,
// and the old one forwards to it what arrives from graphs that were recorded before the change.
class Leaf final : public Node {
 public:
  const char* name() const override { return "leaf"; }
  Gradients backward(Gradients, const Needed&) override { return {}; }
  const Leaf* as_leaf() const override { return this; }
  void visit_references(ReferenceVisitor& visit) const override {
    visit(successor_.get());
    visit(hooks.get());
  }

  // `reshape` may be empty. If not, it applies to gradients of `sizes`.
  Ref<Leaf> make_successor(Reshape reshape, Ints sizes);
  Leaf* successor() const { return successor_.get(); }
  // A gradient that reached this leaf, in the `type` that its tensor has today.
  Tensor forwarded(Tensor gradient, const TensorType& type) const;

 private:
  Ref<Leaf> successor_;
  Reshape reshape_;
  Ints sizes_;
};

// A leaf whose tensor has since changed its type stands for that tensor's new leaf.
Node& current(Node& node);

}  // namespace tt::autograd
