#include "autograd/history.h"

namespace tt::autograd {
namespace {

struct Leaf final : Node {
  const char* name() const override { return "leaf"; }
  Gradients backward(Gradients, const Needed&) override { return {}; }
};

}  // namespace

History::~History() { point_to({}, false); }

void History::point_to(Edge target, bool keep_gradient) {
  if (keeps_gradient) {
    auto& keepers = edge.node->keepers;
    for (int i = keepers.size() - 1; i >= 0; --i) {
      if (keepers[i] == this) keepers.erase(i);
    }
  }
  keeps_gradient = keep_gradient && target.node;
  if (keeps_gradient) target.node->keepers.push_back(this);
  edge = std::move(target);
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

void move_history(const Tensor& from, const Tensor& to) {
  to->history = std::exchange(from->history, nullptr);
  to->type.gradient = std::exchange(from->type.gradient, Gradient::Without);
  if (to->history) find_history(to)->owner = to.impl();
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
  require(!wanted || kInexact.may_be(tensor.dtype()), ErrorKind::Gradient,
          "only float and complex tensors can have a gradient, not ", tensor.dtype());
  history_of(tensor).point_to(wanted ? Edge{new Leaf} : Edge(), wanted);
  tensor->type.gradient = wanted ? Gradient::With : Gradient::Without;
  // A leaf is its own base.
  if (wanted) tensor->base = nullptr;
}

void retain_grad(const Tensor& tensor) {
  const Edge edge = edge_of(tensor);
  require(bool(edge.node), ErrorKind::Gradient, "the tensor has no gradient to retain");
  find_history(tensor)->point_to(edge, true);
}

}  // namespace tt::autograd
