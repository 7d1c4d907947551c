#include "autograd/views.h"

#include <algorithm>

#include "autograd/arithmetic.h"
#include "core/overlap.h"

namespace tt::autograd {
namespace {

// A base has a base of its own only after `replace_by_view`.
TensorImpl* root_of(const Tensor& tensor) {
  TensorImpl* root = tensor.impl();
  while (root->base) root = root->base.get();
  return root;
}

Tensor base_of(const Tensor& tensor) { return Tensor(root_of(tensor)); }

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

  // Whether `view_into` can take this gradient of the base as it is.
  bool fits(const Tensor& gradient) const {
    return gradient.strides() == base_strides_ &&
           extent_.end - extent_.begin == gradient.numel() * gradient.item_size();
  }

  // The gradient in the base's strides, in memory that the caller may change.
  Tensor writable(Tensor gradient) const {
    if (!grad_enabled() && is_private(gradient) && fits(gradient)) return gradient;
    Tensor copy = zeros_like_base();
    arithmetic::copy_into(copy, gradient);
    return copy;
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

  bool can_add_to(const Tensor& sum) const override { return region.fits(sum); }
  void add_backward(const Tensor& of_output, const Tensor& sum) override {
    accumulate(region.view_into(sum), of_output);
  }

  Region region;
};

// Its inputs are the base as it was, and the value written into the region.
struct WriteNode final : Node {
  WriteNode(const Tensor& base, const Tensor& view) : region(base, view) {}
  const char* name() const override { return "write"; }

  Gradients backward(Gradients of_outputs, const Needed& needed) override {
    Tensor of_base = region.writable(std::move(of_outputs[0]));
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

[[gnu::noinline]] void follow_base(const Tensor& view) {
  if (view->base->base) view->base = root_of(view);
  if (view->rewrites == kUntracked) return;
  const Tensor base(view->base);
  const uint64 from_function = view->rewrites & kFromFunction;
  if (view->rewrites == (base->rewrites | from_function)) {
    // A view that has an edge has a gradient already, or was frozen on purpose.
    const AutogradMeta* autograd_meta = find_autograd_meta(view);
    if (base.requires_grad() && !(autograd_meta && autograd_meta->edge.node))
      record_view(view, base);
    return;
  }
  view->rewrites = base->rewrites | from_function;
  if (!base.requires_grad() && is_leaf(view)) return;
  if (!from_function) return record_view(view, base);
  Edge outdated = edge_of(view);
  set_origin(view, refusing_edge("a custom Function returned its input or a view, and that memory "
                                 "has since been changed in place\n  return a clone() from forward",
                                 {std::move(outdated), edge_of(base)}));
}

void link_view(const Tensor& view, const Tensor& input) {
  // A gradient that is a view of a temporary can then be kept without a copy.
  if (!input->base && !input->python && !grad_enabled() && modes.temporary_views_unlinked) return;
  view->base = root_of(input);
  const bool untracked =
      (input.requires_grad() || view->base->type.gradient.must_be(Gradient::With)) &&
      !grad_enabled();
  view->rewrites = untracked ? kUntracked : input->rewrites;
}

void link_function_view(const Tensor& output, const Tensor& source) {
  output->base = root_of(source);
  output->rewrites = output->base->rewrites | kFromFunction;
}

void replace_by_view(const Tensor& before, const Tensor& after, const Reshape& reshape) {
  const Edge earlier = edge_of(before), recorded = edge_of(after);
  const AutogradMeta* autograd_meta = find_autograd_meta(before);
  Tensor grad = autograd_meta ? autograd_meta->grad() : Tensor();
  // As in PyTorch, a `grad` that still fits stays as it is.
  if (grad && grad.sizes() == before.sizes() && grad.sizes() != after.sizes()) {
    const ModeScope scope(Modes::internal(grad.requires_grad()));
    grad = arithmetic::named(reshape(grad), after.shape());
  }
  move_autograd_meta(before, after, reshape);
  if (recorded.node) set_origin(after, recorded);
  if (grad) find_autograd_meta(after)->set_grad(std::move(grad));
  after->rewrites = before->rewrites;
  if (!after->base || before->base) return;
  if (overlaps_itself(before)) {
    // Gradients cannot be laid out as such memory is, so its views must keep their own.
    return set_origin(before, is_leaf(after) ? Edge() : earlier);
  }
  // The views of `before` are views of the same Python object, so they must now follow `after`.
  after->base = nullptr;
  after->rewrites = ++before->rewrites;
  before->base = after.impl();
}

bool shares_gradient(const Tensor& tensor) {
  refresh(tensor);
  return tensor.requires_grad() || base_of(tensor).requires_grad();
}

void require_rewritable(const Tensor& destination) {
  const Tensor base = base_of(destination);
  require(
      !shares_gradient(destination) || !is_leaf(base) || is_function_view(destination),
      ErrorKind::Gradient,
      "cannot change a leaf that requires a gradient, or a view of one, in place\n  do it under "
      "tt.no_grad(), or change a clone()");
  if (!destination->base) return;
  require(destination->rewrites != kUntracked, ErrorKind::Gradient,
          "this view was taken under no_grad() and cannot be changed in place outside it");
  require(!is_function_view(destination), ErrorKind::Gradient,
          "a custom Function returned its input or a view, which cannot be changed in place\n  "
          "change a clone() of it");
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
