#include "autograd/engine.h"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "autograd/arithmetic.h"
#include "autograd/autograd_meta.h"
#include "autograd/hooks.h"
#include "core/components.h"
#include "core/deferral.h"
#include "core/dispatch_mode.h"
#include "core/interruption.h"
#include "core/overlap.h"
#include "core/settings.h"
#include "core/threads.h"

namespace tt::autograd {
namespace {

using Nodes = std::unordered_set<const Node*>;

// Takes a container's nodes from the pool of small objects, which is quicker than `malloc`.
template <class T>
struct Pooled {
  using value_type = T;
  Pooled() = default;
  template <class Other>
  Pooled(const Pooled<Other>&) {}
  T* allocate(std::size_t count) { return static_cast<T*>(allocate_object(count * sizeof(T))); }
  void deallocate(T* items, std::size_t count) { release_object(items, count * sizeof(T)); }
  bool operator==(const Pooled&) const = default;
};

const Node* successor_of(const Node* node) {
  const Leaf* leaf = node->as_leaf();
  return leaf ? leaf->successor() : nullptr;
}

// A pass in progress on this thread. A hook or a custom function may start another inside it.
class RunningPass {
 public:
  explicit RunningPass(bool has_targets)
      : has_targets(has_targets), outer_(std::exchange(innermost, this)) {}
  RunningPass(const RunningPass&) = delete;
  ~RunningPass() { innermost = outer_; }

  RunningPass& outermost() { return outer_ ? outer_->outermost() : *this; }
  // A callback may queue more.
  void run_callbacks() {
    for (std::size_t i = 0; i < callbacks.size(); ++i) std::exchange(callbacks[i], nullptr)();
  }

  static constinit inline thread_local RunningPass* innermost = nullptr;
  const bool has_targets;
  std::vector<std::function<void()>> callbacks;

 private:
  RunningPass* const outer_;
};

// A gradient that reached `node`, as one of `tensor`.
Tensor for_tensor(const Node& node, Tensor gradient, const Tensor& tensor) {
  const Leaf* leaf = node.as_leaf();
  if (!leaf) return gradient;
  return leaf->forwarded(std::move(gradient), tensor.type());
}

// Every node behind the roots, from the oldest to the newest.
std::map<uint64, Node*> reachable_from(const std::vector<Edge>& roots) {
  std::map<uint64, Node*> by_sequence_number;
  std::vector<const Node*> unvisited;
  const auto reach = [&](const Edge& edge) {
    if (edge.node &&
        by_sequence_number.emplace(edge.node->sequence_number, edge.node.get()).second) {
      unvisited.push_back(edge.node.get());
    }
  };
  for (const Edge& root : roots) reach(root);
  while (!unvisited.empty()) {
    const Node* node = unvisited.back();
    unvisited.pop_back();
    for (const Edge& input : node->inputs) reach(input);
  }
  return by_sequence_number;
}

// The targets, and the nodes that lead to one.
Nodes leading_to(const std::vector<Edge>& roots, const std::vector<Edge>& targets) {
  Nodes useful;
  for (const Edge& target : targets) useful.insert(target.node.get());
  for (const auto& [sequence_number, node] : reachable_from(roots)) {
    if (useful.contains(&current(*node))) useful.insert(node);
    for (const Edge& input : node->inputs) {
      if (useful.contains(input.node.get())) useful.insert(node);
    }
  }
  return useful;
}

// For each leaf with hooks, the last node to send it a gradient. Leaves are old and would run at
// the end, but a hook that exchanges or applies a gradient gains from getting it early.
std::unordered_map<const Node*, const Node*> last_senders(const std::vector<Edge>& roots) {
  std::unordered_map<const Node*, const Node*> senders;
  if (Hooks::count_on_leaves == 0) return senders;
  for (const auto& [sequence_number, node] : reachable_from(roots)) {
    for (const Edge& input : node->inputs) {
      if (input.node && input.node->hooks && input.node->as_leaf()) {
        senders.emplace(input.node.get(), node);
      }
    }
  }
  return senders;
}

bool any_of(const Gradients& gradients) {
  return std::ranges::any_of(gradients, [](const Tensor& gradient) { return bool(gradient); });
}

// As `node.backward`, with its hooks and this thread's modes around it.
template <class AddedInPlace>
[[gnu::noinline]] Gradients run_intercepted(Node& node, Gradients of_outputs, const Needed& needed,
                                            const AddedInPlace& added_in_place) {
  const Ref<Hooks> hooks = hooks_of(node);
  if (hooks) hooks->before(of_outputs);
  Gradients of_inputs;
  if (!any_of(of_outputs)) return of_inputs;
  through_modes(
      innermost_mode(),
      [&](DispatchMode& mode, const auto& next) { mode.around_backward(node, of_inputs, next); },
      [&] {
        if (!hooks && added_in_place(node, of_outputs)) return;
        of_inputs = node.backward(hooks ? Gradients(of_outputs) : std::move(of_outputs), needed);
      });
  if (hooks) hooks->after(of_inputs, of_outputs);
  return of_inputs;
}

std::vector<Edge> edges_of(const Tensors& tensors, const char* role) {
  std::vector<Edge> edges;
  for (const Tensor& tensor : tensors) {
    edges.push_back(edge_of(tensor));
    require(bool(edges.back().node), ErrorKind::Gradient, "the ", role,
            " has no gradient\n  it depends on nothing with requires_grad=True, or was detached");
  }
  return edges;
}

Tensor checked_seed(const Tensor& output, const Tensor& seed) {
  require(is_sparse(output) == (seed && is_sparse(seed)), ErrorKind::Layout, "a ",
          output.type().layout, " output needs a ", output.type().layout, " gradient");
  if (!seed) {
    require(output.numel() == 1, ErrorKind::Shape, "the output has shape ", output.shape(),
            "; reduce it to one element, or pass a gradient of that shape");
    require(kFloating.may_be(output.dtype()), ErrorKind::DType,
            "a complex output needs an explicit gradient");
    return arithmetic::filled(output.type(), 1);
  }
  require(same_sizes(output.shape(), seed.shape()), ErrorKind::Shape, "the gradient has shape ",
          seed.shape(), ", but the output ", output.shape());
  for (int i = 0; i < seed.rank(); ++i) {
    const Name given = seed.shape()[i].name, wanted = output.shape()[i].name;
    require(!given || !wanted || given == wanted, ErrorKind::Shape, "the gradient has shape ",
            seed.shape(), ", but the output ", output.shape());
  }
  const bool is_cast =
      promotes_dtypes() && kComplex.may_be(output.dtype()) == kComplex.may_be(seed.dtype());
  require(output.dtype() == seed.dtype() || is_cast, ErrorKind::DType, "the gradient is ",
          seed.dtype(), ", but the output ", output.dtype());
  require(output.device() == seed.device(), ErrorKind::Device, "the gradient is on ", seed.device(),
          ", but the output on ", output.device());
  return output.dtype() == seed.dtype() ? seed : arithmetic::fitted(seed, output.type());
}

// From the first node that was made under `tt.compile`, a pass fuses its pointwise kernels. Its
// products and convolutions gain nothing from packing, since each weight is used once.
class FusedBackward {
 public:
  FusedBackward() {
    if (outer_ != recorder::Mode::Off) start();
  }
  FusedBackward(const FusedBackward&) = delete;
  ~FusedBackward() { recorder::mode = outer_; }

  void start() { recorder::mode = recorder::Mode::Fuse; }
  // Until they have run, the kernels hold the gradients, which would then have to be copied.
  void run_kernels() const {
    if (recorder::mode != recorder::Mode::Off) run_deferred_kernels();
  }

 private:
  recorder::Mode outer_ = recorder::mode;
};

// Calls `arrive(node, gradients)` for each node once all its gradients are summed. With `useful`,
// only those nodes are visited.
template <class Arrive>
void walk(const Pass& pass, const std::vector<Edge>& roots, const Nodes* useful,
          const Arrive& arrive) {
  require(pass.seeds.size() == roots.size(), ErrorKind::Value, "there are ", roots.size(),
          " outputs, but ", pass.seeds.size(), " gradients");
  struct Pending {
    Ref<Node> node;
    Gradients gradients;
  };
  std::map<uint64, Pending, std::greater<>, Pooled<std::pair<const uint64, Pending>>> pending;
  FusedBackward fused;
  const auto send = [&](const Edge& edge, Tensor gradient) {
    Pending& target = pending[edge.node->sequence_number];
    if (!target.node) target = {edge.node, Gradients(edge.node->output_count)};
    Tensor& sum = target.gradients[edge.output];
    sum = sum ? arithmetic::added(sum, gradient) : std::move(gradient);
  };
  const auto added_in_place = [&](Node& node, const Gradients& gradients) {
    if (pass.create_graph || node.inputs.size() != 1 || node.output_count != 1) return false;
    const auto target = pending.find(node.inputs[0].node->sequence_number);
    if (target == pending.end()) return false;
    Tensor& sum = target->second.gradients[node.inputs[0].output];
    if (!sum || is_sparse(sum) || !node.can_add_to(sum)) return false;
    fused.run_kernels();
    if (!is_private(sum)) sum = arithmetic::copied(sum);
    if (!node.can_add_to(sum)) return false;  // The copy may have other strides.
    node.add_backward(gradients[0], sum);
    return true;
  };
  for (std::size_t i = 0; i < roots.size(); ++i) {
    send(roots[i], checked_seed(pass.outputs[i], pass.seeds[i]));
  }
  const auto senders = last_senders(roots);
  const auto bring_forward = [&](const Node& leaf, const Node& sender) {
    const auto last = senders.find(&leaf);
    if (last == senders.end() || last->second != &sender) return;
    if (auto entry = pending.extract(leaf.sequence_number)) {
      entry.key() = ~entry.key();
      pending.insert(std::move(entry));
    }
  };
  while (!pending.empty()) {
    auto [node, gradients] = std::move(pending.begin()->second);
    pending.erase(pending.begin());
    handle_signals();
    if (node->is_compiled) fused.start();
    const bool may_have_hooks = node->hooks || Hooks::count_on_leaves;
    if (const Ref<Hooks> hooks = may_have_hooks ? hooks_of(current(*node)) : nullptr) [[unlikely]] {
      hooks->arrived(gradients);
      if (node->as_leaf()) hooks->before(gradients);
    }
    arrive(*node, gradients);
    Needed needed;
    for (const Edge& input : node->inputs) {
      needed.push_back(input.node && (!useful || useful->contains(input.node.get())));
    }
    if (!needed.contains(true)) continue;
    Gradients of_inputs;
    if (node->hooks || any_thread_has_modes()) [[unlikely]] {
      of_inputs = run_intercepted(*node, std::move(gradients), needed, added_in_place);
    } else if (!added_in_place(*node, gradients)) {
      of_inputs = node->backward(std::move(gradients), needed);
    }
    if (!pass.retain_graph) node->release_saved();
    for (int i = 0; i < of_inputs.size(); ++i) {
      if (needed[i] && of_inputs[i]) send(node->inputs[i], std::move(of_inputs[i]));
    }
    if (senders.empty()) continue;
    for (const Edge& input : node->inputs) {
      if (input.node) bring_forward(*input.node, *node);
    }
  }
  fused.run_kernels();
}

// A gradient that nothing else can see or change, with its tensor's names.
Tensor owned(Tensor gradient, const Tensor& of) {
  if (!is_private(gradient) || !gradient.is_contiguous()) gradient = arithmetic::copied(gradient);
  return arithmetic::named(std::move(gradient), of.shape());
}

void add_to_grad(const Tensor& tensor, Tensor gradient) {
  const KeepGil atomic;  // Threads may share a leaf.
  AutogradMeta& autograd_meta = autograd_meta_of(tensor);
  Tensor grad = autograd_meta.grad();
  if (!grad) return autograd_meta.set_grad(owned(std::move(gradient), tensor));
  // Setting `data` leaves `grad` in the old dtype and on the old device.
  if (grad.dtype() != tensor.dtype() || grad.device() != tensor.device()) {
    grad = arithmetic::fitted(std::move(grad), tensor.type());
  } else if (!grad_enabled() && !grad.requires_grad() && !is_sparse(grad)) {
    return arithmetic::add_into(grad, gradient);
  }
  autograd_meta.set_grad(owned(arithmetic::added(grad, gradient), tensor));
}

using Deliveries = SmallVector<std::pair<Tensor, Tensor>, 8>;

// Checks all before it changes any, so that a pass that fails changes no `grad`.
void deliver(Deliveries& deliveries) {
  for (const auto& [tensor, gradient] : deliveries) {
    const Tensor& grad = autograd_meta_of(tensor).grad();
    if (!grad || same_sizes(grad.shape(), tensor.shape())) continue;
    fail(ErrorKind::Gradient, "a tensor of shape ", tensor.shape(), " has a grad of shape ",
         grad.shape(), " from before its data was replaced\n  set its grad to None");
  }
  for (auto& [tensor, gradient] : deliveries) add_to_grad(tensor, std::move(gradient));
}

void run_accumulation_hooks(const Deliveries& deliveries) {
  if (Hooks::count_on_leaves == 0) return;
  for (const auto& [tensor, gradient] : deliveries) {
    const Edge edge = edge_of(tensor);
    if (!edge.node || !edge.node->as_leaf()) continue;
    if (const Ref<Hooks> hooks = hooks_of(*edge.node)) hooks->accumulated(tensor);
  }
}

using Arrivals = SmallVector<std::pair<Ref<Node>, Gradients>, 8>;

// Adds the gradients that reached these nodes to the tensors that keep them.
void accumulate(Arrivals& arrivals) {
  Deliveries deliveries;
  {
    const KeepGil keepers_stay_as_they_are;
    for (auto& [node, gradients] : arrivals) {
      for (const AutogradMeta* keeper : current(*node).keepers) {
        const Tensor& gradient = gradients[keeper->edge.output];
        if (!gradient) continue;
        const Tensor tensor(keeper->owner);
        deliveries.emplace_back(tensor, for_tensor(*node, gradient, tensor));
      }
      gradients.clear();
    }
    deliver(deliveries);
  }
  run_accumulation_hooks(deliveries);
}

void accumulate_into_all(const Pass& pass) {
  // Their tensors are looked up at the end, since a custom backward may replace a leaf's data.
  Arrivals arrivals;
  walk(pass, edges_of(pass.outputs, "output"), nullptr, [&](Node& node, Gradients& gradients) {
    if (node.hooks && node.as_leaf() && hooks_of(node)->awaits_accumulation()) [[unlikely]] {
      Arrivals alone;
      alone.emplace_back(&node, std::move(gradients));
      accumulate(alone);
    } else if (!node.keepers.empty() || node.as_leaf()) {
      arrivals.emplace_back(&node, gradients);
    }
  });
  accumulate(arrivals);
}

Tensors gradients_of(const Pass& pass, const Tensors& inputs) {
  const std::vector<Edge> roots = edges_of(pass.outputs, "output");
  const std::vector<Edge> targets = edges_of(inputs, "input");
  const Nodes useful = leading_to(roots, targets);
  std::unordered_multimap<const Node*, std::size_t> wanted;
  for (std::size_t i = 0; i < targets.size(); ++i) wanted.emplace(targets[i].node.get(), i);
  Tensors found(inputs.size());
  walk(pass, roots, &useful, [&](const Node& node, Gradients& gradients) {
    // Each leaf in turn, since a custom backward may have given the target a successor by now.
    for (const Node* alias = &node; alias; alias = successor_of(alias)) {
      for (auto [at, end] = wanted.equal_range(alias); at != end; ++at) {
        const std::size_t i = at->second;
        const Tensor& gradient = gradients[targets[i].output];
        if (!gradient) continue;
        const Tensor part = for_tensor(node, gradient, inputs[i]);
        found[i] = found[i] ? arithmetic::added(found[i], part) : part;
      }
    }
  });
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (found[i]) found[i] = owned(std::move(found[i]), inputs[i]);
  }
  return found;
}

void accumulate_into(const Pass& pass, const Tensors& inputs) {
  Tensors found = gradients_of(pass, inputs);
  Deliveries deliveries;
  std::unordered_set<const TensorImpl*> done;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (found[i] && done.insert(inputs[i].impl()).second) {
      deliveries.emplace_back(inputs[i], std::move(found[i]));
    }
  }
  deliver(deliveries);
  run_accumulation_hooks(deliveries);
}

}  // namespace

void backward(const Pass& pass, const Tensors& inputs) {
  const ModeScope scope(Modes::internal(pass.create_graph));
  RunningPass running(!inputs.empty());
  inputs.empty() ? accumulate_into_all(pass) : accumulate_into(pass, inputs);
  running.run_callbacks();
}

Tensors gradients(const Pass& pass, const Tensors& inputs) {
  const ModeScope scope(Modes::internal(pass.create_graph));
  RunningPass running(true);
  Tensors found = gradients_of(pass, inputs);
  running.run_callbacks();
  return found;
}

void queue_callback(std::function<void()> callback) {
  require(RunningPass::innermost != nullptr, ErrorKind::Gradient,
          "a callback can be queued only during a backward pass");
  RunningPass::innermost->outermost().callbacks.push_back(std::move(callback));
}

bool pass_has_targets() { return RunningPass::innermost && RunningPass::innermost->has_targets; }

}  // namespace tt::autograd
