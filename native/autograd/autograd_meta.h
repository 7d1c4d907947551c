// A tensor's place in the graph.
#pragma once

#include "autograd/leaf.h"
#include "core/modes.h"

namespace tt::autograd {

struct AutogradMeta final : Counted {
  explicit AutogradMeta(TensorImpl* owner) : owner(owner) {}
  void point_to(Edge target, bool keep_gradient);
  const Tensor& grad() const { return grad_; }
  void set_grad(Tensor gradient);
  void visit_references(ReferenceVisitor& visit) const override;

  TensorImpl* owner;
  // A leaf keeps its edge after `requires_grad_(False)`, so that earlier graphs reach it again if
  // its gradient is turned back on.
  Edge edge;
  SmallVector<AutogradMeta*, 1> grad_of;  // the tensors whose `grad` this one is; not owned
  bool leaf = true;
  bool keeps_gradient = false;

 private:
  friend void move_autograd_meta(const Tensor&, const Tensor&, const Reshape&);
  void destroy() const override;
  void unlink_grad();

  Tensor grad_;
};

inline bool grad_enabled() { return modes.grad_enabled; }

// The `rewrites` of a view that was taken under no_grad from a tensor with gradient.
inline constexpr uint64 kUntracked = ~uint64(0);
// Added to the `rewrites` of a view that a custom function returned. Its gradient is the
// function's, and so cannot be derived again from its base.
inline constexpr uint64 kFromFunction = uint64(1) << 63;

void follow_base(const Tensor& view);
// A write to its base gives a view a new history. That or `requires_grad_` on its base may also
// give it a gradient that it did not have.
inline void refresh(const Tensor& tensor) {
  const TensorImpl* base = tensor->base.get();
  if (base && (tensor->rewrites != base->rewrites || (base->type.gradient.must_be(Gradient::With) &&
                                                      !tensor.requires_grad()))) [[unlikely]] {
    follow_base(tensor);
  }
}

inline AutogradMeta* find_autograd_meta(const Tensor& tensor) {
  return static_cast<AutogradMeta*>(tensor->autograd_meta.get());
}
AutogradMeta& autograd_meta_of(const Tensor& tensor);
// Where the tensor's gradient goes; nowhere if it needs none.
Edge edge_of(const Tensor& tensor);
// Makes the tensor an output of a node, or one without gradient if the edge is null.
void set_origin(const Tensor& tensor, Edge edge);

// Call before a Python object is pointed at `to` instead of `from`. It hands over its place in
// the graph, its `grad`, and its role as the `grad` of others. `reshape` tells how the sizes
// changed, if that is known.
void move_autograd_meta(const Tensor& from, const Tensor& to, const Reshape& reshape = {});
// `detach_`.
void cut_history(const Tensor& tensor);

bool is_leaf(const Tensor& tensor);
void set_requires_grad(const Tensor& tensor, bool wanted);
void retain_grad(const Tensor& tensor);

}  // namespace tt::autograd
