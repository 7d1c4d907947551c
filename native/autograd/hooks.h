// The user's code that runs when a backward pass reaches a node.
#pragma once

#include "autograd/node.h"

namespace tt::autograd {

// Those that take gradients may replace any of them by another of its type, or by none.
class Hooks : public Counted {
 public:
  explicit Hooks(bool of_leaf) : of_leaf_(of_leaf) { count_on_leaves += of_leaf_; }
  ~Hooks() override { count_on_leaves -= of_leaf_; }

  // The tensors' own hooks, which run before a gradient is retained or returned.
  virtual void arrived(Gradients& of_outputs) const = 0;
  // These two run only if the node does.
  virtual void before(Gradients& of_outputs) const = 0;
  virtual void after(Gradients& of_inputs, const Gradients& of_outputs) const = 0;
  // For a leaf, once its `grad` has been updated.
  virtual bool awaits_accumulation() const = 0;
  virtual void accumulated(const Tensor& leaf) const = 0;

  // While it is zero, a pass need not work out when each leaf's gradient is complete.
  static inline int64 count_on_leaves = 0;

 private:
  bool of_leaf_;
};

inline Ref<Hooks> hooks_of(const Node& node) { return static_cast<Hooks*>(node.hooks.get()); }

}  // namespace tt::autograd
