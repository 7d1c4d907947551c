#include "autograd/history.h"

namespace tt::autograd {
namespace {

void remove_from(SmallVector<History*, 1>& list, const History* history) {
  for (int i = list.size() - 1; i >= 0; --i) {
    if (list[i] == history) return list.erase(i);
  }
}

bool same_gradient_type(const Tensor& a, const Tensor& b) {
  return a.dtype() == b.dtype() && a.device() == b.device() &&
         a.type().layout.may_be(b.type().layout) && same_sizes(a.shape(), b.shape());
}

void require_inexact(const Tensor& tensor) {
  require(kInexact.may_be(tensor.dtype()), ErrorKind::Gradient,
          "only float and complex tensors can have a gradient, not ", tensor.dtype());
}

}  // namespace

void History::destroy() const {
  // At once, since the owner is gone even if this object has to wait in the queue.
  History& self = const_cast<History&>(*this);
  if (keeps_gradient) remove_from(edge.node->keepers, this);
  if (!grad_) return Counted::destroy();
  self.unlink_grad();
  destroy_without_recursion();
}

void History::visit_references(ReferenceVisitor& visit) const {
  visit(edge.node.get());
  visit(grad_.impl());
}

void History::unlink_grad() { remove_from(find_history(grad_)->grad_of, this); }

void History::set_grad(Tensor gradient) {
  if (grad_) unlink_grad();
  if (gradient) history_of(gradient).grad_of.push_back(this);
  grad_ = std::move(gradient);
}

void History::point_to(Edge target, bool keep_gradient) {
  if (keeps_gradient) remove_from(edge.node->keepers, this);
  keeps_gradient = keep_gradient && target.node;
  if (keeps_gradient) target.node->keepers.push_back(this);
  // Freeing the old node can run Python code, so that comes last.
  std::swap(edge, target);
}

History& history_of(const Tensor& tensor) {
  if (!tensor->history) tensor->history = new History(tensor.impl());
  return *find_history(tensor);
}

Edge edge_of(const Tensor& tensor) {
  refresh(tensor);
  return tensor.requires_grad() ? find_history(tensor)->edge : Edge();
}

void set_origin(const Tensor& tensor, Edge edge) {
  History& history = history_of(tensor);
  tensor->type.gradient = edge.node ? Gradient::With : Gradient::Without;
  const bool retained = history.keeps_gradient && !history.leaf;
  history.leaf = !edge.node;
  history.point_to(std::move(edge), retained);
}

void move_history(const Tensor& from, const Tensor& to, const Reshape& reshape) {
  refresh(from);
  const Ref<History> history = find_history(from);
  if (!history) return;
  const bool retyped = !same_gradient_type(from, to);
  require(history->leaf || !retyped || reshape, ErrorKind::Gradient,
          "only a leaf's data can be replaced by data of another shape, dtype or device");
  if (from.requires_grad()) require_inexact(to);
  to->history = std::exchange(from->history, nullptr);
  to->type.gradient = std::exchange(from->type.gradient, Gradient::Without);
  history->owner = to.impl();
  for (History* holder : history->grad_of) holder->grad_ = to;
  if (retyped && history->leaf && history->edge.node) {
    Leaf& old = static_cast<Leaf&>(*history->edge.node);
    history->point_to({old.make_successor(reshape, from.sizes())}, history->keeps_gradient);
  }
}

void cut_history(const Tensor& tensor) {
  if (is_leaf(tensor)) {
    set_requires_grad(tensor, false);
  } else {
    set_origin(tensor, {});
  }
  if (!tensor->base) return;
  tensor->rewrites = 0;
  tensor->base = nullptr;
}

bool is_leaf(const Tensor& tensor) {
  refresh(tensor);
  return !tensor->history || find_history(tensor)->leaf;
}

void set_requires_grad(const Tensor& tensor, bool wanted) {
  refresh(tensor);
  if (tensor.requires_grad() == wanted) return;
  require(is_leaf(tensor), ErrorKind::Gradient,
          "only a leaf can stop requiring a gradient; use detach()");
  if (wanted) require_inexact(tensor);
  History& history = history_of(tensor);
  history.point_to(history.edge.node ? history.edge : Edge{new Leaf}, wanted);
  tensor->type.gradient = wanted ? Gradient::With : Gradient::Without;
}

void retain_grad(const Tensor& tensor) {
  const Edge edge = edge_of(tensor);
  require(bool(edge.node), ErrorKind::Gradient, "the tensor has no gradient to retain");
  find_history(tensor)->point_to(edge, true);
}

}  // namespace tt::autograd
