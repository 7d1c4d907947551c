#include "autograd/leaf.h"

#include "autograd/arithmetic.h"

namespace tt::autograd {

Ref<Leaf> Leaf::make_successor(Reshape reshape, Ints sizes) {
  reshape_ = std::move(reshape);
  sizes_ = std::move(sizes);
  successor_ = new Leaf;
  successor_->hooks = std::move(hooks);
  return successor_;
}

Node& current(Node& node) {
  Node* found = &node;
  while (found->as_leaf() && found->as_leaf()->successor()) found = found->as_leaf()->successor();
  return *found;
}

Tensor Leaf::forwarded(Tensor gradient, const TensorType& type) const {
  if (!successor_) return gradient;
  for (const Leaf* leaf = this; leaf; leaf = leaf->successor_.get()) {
    if (leaf->reshape_ && gradient.sizes() == leaf->sizes_) gradient = leaf->reshape_(gradient);
  }
  require(same_sizes(gradient.shape(), type.shape), ErrorKind::Gradient, "a leaf had shape ",
          gradient.shape(), " in the forward pass, but its data has since been replaced by shape ",
          type.shape, "\n  run the forward pass again");
  // Only the last dtype counts, so `.half().float()` rounds nothing.
  return arithmetic::fitted(std::move(gradient), type);
}

}  // namespace tt::autograd
