// A tensor's place in the graph.
#pragma once

#include "autograd/node.h"
#include "core/modes.h"

namespace tt::autograd {

struct History final : Counted {
  explicit History(TensorImpl* owner) : owner(owner) {}
  ~History() override;
  void point_to(Edge target, bool keep_gradient);

  TensorImpl* owner;
  Edge edge;
  Tensor grad;
  bool leaf = true;
  bool keeps_gradient = false;
};

inline bool grad_enabled() { return modes.grad_enabled; }

// The `rewrites` of a view that was taken under no_grad from a tensor with gradient.
inline constexpr uint64 kUntracked = ~uint64(0);

void follow_base(const Tensor& view);
// A write to its base gives a view a new history, and perhaps a gradient that it did not have.
inline void refresh(const Tensor& tensor) {
  if (tensor->base && tensor->rewrites != tensor->base->rewrites) [[unlikely]] {
    follow_base(tensor);
  }
}

inline History* find_history(const Tensor& tensor) {
  return static_cast<History*>(tensor->history.get());
}
History& history_of(const Tensor& tensor);
// Where the tensor's gradient goes; nowhere if it needs none.
Edge edge_of(const Tensor& tensor);
// Makes the tensor an output of a node, or one without gradient if the edge is null.
void set_origin(const Tensor& tensor, Edge edge);

// Makes `to` the leaf that `from` was, `grad` and all.
void move_history(const Tensor& from, const Tensor& to);

bool is_leaf(const Tensor& tensor);
void set_requires_grad(const Tensor& tensor, bool wanted);
void retain_grad(const Tensor& tensor);

}  // namespace tt::autograd
