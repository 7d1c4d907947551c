#include "autograd/autograd_meta.h"

namespace tt::autograd {
namespace {

void remove_from(SmallVector<AutogradMeta*, 1>& list, const AutogradMeta* autograd_meta) {
  for (int i = list.size() - 1; i >= 0; --i) {
    if (list[i] == autograd_meta) return list.erase(i);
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

void AutogradMeta::destroy() const {
  // At once, since the owner is gone even if this object has to wait in the queue.
  AutogradMeta& self = const_cast<AutogradMeta&>(*this);
  if (keeps_gradient) remove_from(edge.node->keepers, this);
  if (!grad_) return Counted::destroy();
  self.unlink_grad();
  destroy_without_recursion();
}

void AutogradMeta::visit_references(ReferenceVisitor& visit) const {
  visit(edge.node.get());
  visit(grad_.impl());
}

void AutogradMeta::unlink_grad() { remove_from(find_autograd_meta(grad_)->grad_of, this); }

void AutogradMeta::set_grad(Tensor gradient) {
  if (grad_) unlink_grad();
  if (gradient) autograd_meta_of(gradient).grad_of.push_back(this);
  grad_ = std::move(gradient);
}

void AutogradMeta::point_to(Edge target, bool keep_gradient) {
  if (keeps_gradient) remove_from(edge.node->keepers, this);
  keeps_gradient = keep_gradient && target.node;
  if (keeps_gradient) target.node->keepers.push_back(this);
  // Freeing the old node can run Python code, so that comes last.
  std::swap(edge, target);
}

AutogradMeta& autograd_meta_of(const Tensor& tensor) {
  if (!tensor->autograd_meta) tensor->autograd_meta = new AutogradMeta(tensor.impl());
  return *find_autograd_meta(tensor);
}

Edge edge_of(const Tensor& tensor) {
  refresh(tensor);
  return tensor.requires_grad() ? find_autograd_meta(tensor)->edge : Edge();
}

void set_origin(const Tensor& tensor, Edge edge) {
  AutogradMeta& autograd_meta = autograd_meta_of(tensor);
  tensor->type.gradient = edge.node ? Gradient::With : Gradient::Without;
  const bool retained = autograd_meta.keeps_gradient && !autograd_meta.leaf;
  autograd_meta.leaf = !edge.node;
  autograd_meta.point_to(std::move(edge), retained);
}

void move_autograd_meta(const Tensor& from, const Tensor& to, const Reshape& reshape) {
  refresh(from);
  const Ref<AutogradMeta> autograd_meta = find_autograd_meta(from);
  if (!autograd_meta) return;
  const bool retyped = !same_gradient_type(from, to);
  require(autograd_meta->leaf || !retyped || reshape, ErrorKind::Gradient,
          "only a leaf's data can be replaced by data of another shape, dtype or device");
  if (from.requires_grad()) require_inexact(to);
  to->autograd_meta = std::exchange(from->autograd_meta, nullptr);
  to->type.gradient = std::exchange(from->type.gradient, Gradient::Without);
  autograd_meta->owner = to.impl();
  for (AutogradMeta* holder : autograd_meta->grad_of) holder->grad_ = to;
  if (retyped && autograd_meta->leaf && autograd_meta->edge.node) {
    Leaf& old = static_cast<Leaf&>(*autograd_meta->edge.node);
    autograd_meta->point_to({old.make_successor(reshape, from.sizes())},
                            autograd_meta->keeps_gradient);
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
  return !tensor->autograd_meta || find_autograd_meta(tensor)->leaf;
}

void set_requires_grad(const Tensor& tensor, bool wanted) {
  refresh(tensor);
  if (tensor.requires_grad() == wanted) return;
  require(is_leaf(tensor), ErrorKind::Gradient,
          "only a leaf can stop requiring a gradient; use detach()");
  if (wanted) require_inexact(tensor);
  AutogradMeta& autograd_meta = autograd_meta_of(tensor);
  autograd_meta.point_to(autograd_meta.edge.node ? autograd_meta.edge : Edge{new Leaf}, wanted);
  tensor->type.gradient = wanted ? Gradient::With : Gradient::Without;
}

void retain_grad(const Tensor& tensor) {
  const Edge edge = edge_of(tensor);
  require(bool(edge.node), ErrorKind::Gradient, "the tensor has no gradient to retain");
  find_autograd_meta(tensor)->point_to(edge, true);
}

}  // namespace tt::autograd
