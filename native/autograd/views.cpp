#include "autograd/views.h"

#include <algorithm>

#include "autograd/arithmetic.h"
#include "core/overlap.h"

namespace tt::autograd {
namespace {

Tensor base_of(const Tensor& tensor) { return tensor->base ? Tensor(tensor->base) : tensor; }

// Where a view lies in its base. It holds no memory, so gradients can be laid out the same way.
class Region {
 public:
  Region(const Tensor& base, const Tensor& view)
      : base_(base.type()),
        view_(view.type()),
        base_strides_(base.strides()),
        view_strides_(view.strides()),
        extent_(extent_of(base)),
        shift_(view->offset - base->offset) {
    base_.gradient = view_.gradient = Gradient::Without;
    if (view.numel() == 0) return;
    // `as_strided` can reach memory beside the base.
    const Extent own = extent_of(view);
    extent_ = {std::min(extent_.begin, shift_ + own.begin),
               std::max(extent_.end, shift_ + own.end)};
  }

  Tensor zeros_like_base() const {
    TensorType flat = base_;
    const int64 item_size = size_of(base_.dtype.value());
    flat.shape = {Dim((extent_.end - extent_.begin + item_size - 1) / item_size)};
    Tensor zeros = Tensor::with_type(base_);
    zeros.attach(arithmetic::filled(flat, 0)->storage, base_strides_, -extent_.begin);
    return zeros;
  }

  Tensor view_into(const Tensor& like_base) const {
    Tensor view = Tensor::with_type(view_);
    view.attach(like_base->storage, view_strides_, like_base->offset + shift_);
    view->base = like_base.impl();
    view->rewrites = like_base->rewrites;
    if (like_base.requires_grad()) record_view(view, like_base);
    return view;
  }

 private:
  TensorType base_, view_;
  Ints base_strides_, view_strides_;
  Extent extent_;
  int64 shift_;
};

// Adds up the gradients of elements that share an address.
void accumulate(const Tensor& region, const Tensor& gradient) {
  if (!overlaps_itself(region)) return arithmetic::add_into(region, gradient);
  int shortest = -1;
  for (int i = 0; i < region.rank(); ++i) {
    if (region.size(i) == 1) continue;
    if (region.stride(i) == 0) {
      TensorType summed = gradient.type();
      summed.shape[i].size = 1;
      return accumulate(arithmetic::selected(region, i, 0),
                        arithmetic::selected(arithmetic::fitted(gradient, summed), i, 0));
    }
    if (shortest < 0 || region.size(i) < region.size(shortest)) shortest = i;
  }
  for (int64 i = 0; i < region.size(shortest); ++i) {
    accumulate(arithmetic::selected(region, shortest, i),
               arithmetic::selected(gradient, shortest, i));
  }
}

struct ViewNode final : Node {
  ViewNode(const Tensor& base, const Tensor& view) : region(base, view) {}
  const char* name() const override { return "view"; }

  Gradients backward(Gradients of_outputs, const Needed&) override {
    Tensor of_base = region.zeros_like_base();
    accumulate(region.view_into(of_base), of_outputs[0]);
    return {of_base};
  }

  Region region;
};

// Its inputs are the base as it was, and the value written into the region.
struct WriteNode final : Node {
  WriteNode(const Tensor& base, const Tensor& view) : region(base, view) {}
  const char* name() const override { return "write"; }

  Gradients backward(Gradients of_outputs, const Needed& needed) override {
    Tensor of_base = region.zeros_like_base();
    arithmetic::copy_into(of_base, of_outputs[0]);
    const Tensor written = region.view_into(of_base);
    Tensor of_value = needed[1] ? arithmetic::copied(written) : Tensor();
    if (needed[0]) arithmetic::clear(written);
    return {of_base, of_value};
  }

  Region region;
};

}  // namespace

void record_view(const Tensor& view, const Tensor& input) {
  Edge source = edge_of(input);
  if (!source.node) return set_origin(view, {});
  Ref<Node> node = new ViewNode(input, view);
  node->inputs.push_back(std::move(source));
  set_origin(view, {node});
}

void follow_base(const Tensor& view) {
  if (view->rewrites == kUntracked) return;
  view->rewrites = view->base->rewrites;
  record_view(view, Tensor(view->base));
}

void link_view(const Tensor& view, const Tensor& input) {
  // A gradient that is a view of a temporary can then be kept without a copy.
  if (!input->base && !input->python && !grad_enabled() && modes.names_ignored) return;
  view->base = input->base ? input->base.get() : input.impl();
  const bool untracked = (input->base && input->rewrites == kUntracked) ||
                         (view->base->type.gradient.must_be(Gradient::With) && !grad_enabled());
  view->rewrites = untracked ? kUntracked : view->base->rewrites;
}

bool shares_gradient(const Tensor& tensor) { return base_of(tensor).requires_grad(); }

void require_rewritable(const Tensor& destination) {
  const Tensor base = base_of(destination);
  require(
      !base.requires_grad() || !is_leaf(base), ErrorKind::Gradient,
      "cannot change a leaf that requires a gradient, or a view of one, in place\n  do it under "
      "tt.no_grad(), or change a clone()");
  if (!destination->base) return;
  require(destination->rewrites != kUntracked, ErrorKind::Gradient,
          "this view was taken under no_grad() and cannot be changed in place outside it");
  require(!overlaps_itself(base), ErrorKind::Gradient,
          "cannot record a write into a view of an expanded tensor; clone() it first");
}

void record_write(const Tensor& destination, Edge value) {
  const Tensor base = base_of(destination);
  if (destination->base || !value.node) {
    Edge before = edge_of(base);
    if (!before.node && !value.node) return;
    Ref<Node> node = new WriteNode(base, destination);
    node->inputs = {std::move(before), std::move(value)};
    value = {node};
  }
  set_origin(base, std::move(value));
  ++base->rewrites;
  refresh(destination);
}

}  // namespace tt::autograd
