#include "dispatch/record.h"

#include "autograd/arithmetic.h"
#include "autograd/autograd_meta.h"
#include "autograd/saved.h"
#include "dispatch/partial_reads.h"

namespace tt {
namespace {

using autograd::Edge;
using autograd::Gradients;
using autograd::Needed;

// Calls `visit(tensor)` for the tensor, or each of the list, that an argument holds.
template <class Visit>
void for_each_tensor(const Parameter& parameter, const Value& value, const Visit& visit) {
  if (value.is_tensor()) {
    visit(value.tensor());
  } else if (parameter.kind == ParameterKind::Tensors && !value.is_none()) {
    for (const Tensor& tensor : value.unbox<Tensors>()) visit(tensor);
  }
}

template <class Change>
Value changed(const Parameter& parameter, const Value& value, const Change& change) {
  if (value.is_tensor()) return change(value.tensor());
  if (parameter.kind != ParameterKind::Tensors || value.is_none()) return value;
  Tensors tensors;
  for (const Tensor& tensor : value.unbox<Tensors>()) tensors.push_back(change(tensor));
  return tensors;
}

// A saved tensor back in its place in the graph, for a gradient that is differentiated again.
Tensor reconnected(const Tensor& saved, const Edge& edge) {
  if (!saved->storage || !edge.node) return saved;
  Tensor tensor = saved.without_history();
  autograd::set_origin(tensor, edge);
  return tensor;
}

// It has an input for each tensor of each differentiable parameter, in order.
class OperationNode final : public autograd::Node {
 public:
  OperationNode(const Operation& operation, const Arguments& arguments, const Results& results,
                const Needed& differentiable, uint32 with_gradient)
      : Node(results.size()), operation_(operation), differentiable_(differentiable) {
    uint32 saved_parameters = 0, saved_results = 0;
    for (const Derivative& derivative : operation.derivatives) {
      if (!(derivative.parameters & with_gradient)) continue;
      saved_parameters |= derivative.saved_parameters;
      saved_results |= derivative.saved_results;
    }
    for (int i = 0; i < arguments.size(); ++i) {
      arguments_.construct_back([&] {
        return changed(operation.parameters[i], arguments[i], [&](const Tensor& tensor) {
          return keep(tensor, saved_parameters >> i & 1);
        });
      });
    }
    if (saved_results == 0 && results.size() == 1) return;
    for (int i = 0; i < results.size(); ++i) {
      const int output = operation.returns == Returns::List ? 0 : i;
      results_.push_back(keep(results[i], saved_results >> output & 1));
    }
  }

  const char* name() const override { return operation_.name; }

  Gradients backward(Gradients grads, const Needed& needed) override {
    require_saved_intact();
    // Copies, since another thread's pass may release this node while a kernel runs.
    Arguments arguments = arguments_;
    Results results = results_;
    if (!packed_.empty()) unpack(arguments, results);
    if (autograd::grad_enabled()) reconnect(arguments, results);
    for (int i = 0; i < grads.size(); ++i) {
      if (!grads[i] && differentiable_[i])
        grads[i] = autograd::arithmetic::filled(results[i].type(), 0);
    }

    // Each parameter's inputs start at first[parameter].
    SmallVector<int, 8> first;
    uint32 needed_parameters = 0;
    int input = 0;
    for (int i = 0; i < arguments.size(); ++i) {
      first.push_back(input);
      if (!operation_.parameters[i].differentiable) continue;
      for_each_tensor(operation_.parameters[i], arguments[i],
                      [&](const Tensor&) { needed_parameters |= uint32(needed[input++]) << i; });
    }

    Gradients of_inputs(inputs.size());
    for (const Derivative& derivative : operation_.derivatives) {
      if (!(derivative.parameters & needed_parameters)) continue;
      Results parts = derivative.formula({arguments, results, grads, needed_parameters});
      int part = 0;
      for (int i = 0; i < arguments.size(); ++i) {
        if (!(derivative.parameters >> i & 1)) continue;
        int at = first[i];
        for_each_tensor(operation_.parameters[i], arguments[i], [&](const Tensor& tensor) {
          if (needed[at] && parts[part]) {
            of_inputs[at] = autograd::arithmetic::fitted(std::move(parts[part]), tensor.type());
          }
          ++at, ++part;
        });
        // A number or a None has a place among the parts too.
        if (at == first[i] && operation_.parameters[i].kind != ParameterKind::Tensors) ++part;
      }
    }
    return of_inputs;
  }

  bool can_add_to(const Tensor&) const override {
    return !released_ && packed_.empty() && reads_a_part(operation_);
  }

  void add_backward(const Tensor& of_output, const Tensor& sum) override {
    require_saved_intact();
    add_to_part(operation_, arguments_, sum, of_output);
  }

  void visit_references(ReferenceVisitor& visit) const override {
    Node::visit_references(visit);
    for (const Packed& packed : packed_) visit(packed.value.get());
    if (saved_.empty()) return;
    const auto visit_saved = [&](const Tensor& tensor) {
      if (tensor->storage && tensor->storage->exposed) visit(tensor.impl());
    };
    for (const autograd::Saved& saved : saved_) visit_saved(saved.tensor());
    for (const Tensor& result : results_) visit_saved(result);
    for (int i = 0; i < arguments_.size(); ++i) {
      for_each_tensor(operation_.parameters[i], arguments_[i], visit_saved);
    }
  }

  void release_saved() override {
    if (saved_.empty() && packed_.empty()) return;
    released_ = true;
    saved_.clear();
    arguments_.clear();
    results_.clear();
    // Moved out first: freeing them can start a collection, which reads this list.
    if (!packed_.empty()) std::vector<Packed>().swap(packed_);
  }

 private:
  struct Packed {
    const TensorImpl* placeholder;  // the type that stands for it among the arguments or results
    Ref<PackedTensor> value;
  };

  void require_saved_intact() const {
    if (released_) autograd::fail_already_released(name());
    for (const autograd::Saved& saved : saved_) saved.require_unchanged(name());
  }

  [[gnu::always_inline]] Tensor keep(const Tensor& tensor, bool with_data) {
    if (!with_data) return Tensor::with_type(tensor.type());
    if (any_thread_has_modes()) [[unlikely]] {
      if (Tensor placeholder = pack(tensor)) return placeholder;
    }
    return saved_.emplace_back(tensor.without_history()).tensor();
  }

  // Gives no tensor if no mode packs this one.
  [[gnu::noinline]] Tensor pack(const Tensor& tensor) {
    // A result is about to point to this node, which must not come to own it.
    Ref<PackedTensor> value =
        autograd::pack(tensor.requires_grad() ? tensor : tensor.without_history());
    if (!value) return {};
    const Tensor placeholder = Tensor::with_type(tensor.type());
    packed_.push_back({placeholder.impl(), std::move(value)});
    return placeholder;
  }

  [[gnu::noinline]] void unpack(Arguments& arguments, Results& results) const {
    const std::vector<Packed> all = packed_;
    auto next = all.begin();
    const auto restored = [&](const Tensor& tensor) {
      if (next == all.end() || next->placeholder != tensor.impl()) return tensor;
      return autograd::unpack(*next++->value, tensor.type(), name());
    };
    for (int i = 0; i < arguments.size(); ++i) {
      arguments[i] = changed(operation_.parameters[i], arguments[i], restored);
    }
    for (Tensor& result : results) result = restored(result);
  }

  void reconnect(Arguments& arguments, Results& results) {
    const Edge* edge = inputs.begin();
    for (int i = 0; i < arguments.size(); ++i) {
      if (!operation_.parameters[i].differentiable) continue;
      arguments[i] = changed(operation_.parameters[i], arguments[i],
                             [&](const Tensor& tensor) { return reconnected(tensor, *edge++); });
    }
    for (int i = 0; i < results.size(); ++i) {
      if (differentiable_[i]) results[i] = reconnected(results[i], {this, i});
    }
  }

  const Operation& operation_;
  Needed differentiable_;
  Arguments arguments_;
  Results results_;
  SmallVector<autograd::Saved, 2> saved_;
  std::vector<Packed> packed_;
  bool released_ = false;
};

}  // namespace

void record(const Operation& operation, const Arguments& arguments, const Results& results,
            const Needed& differentiable) {
  SmallVector<Edge, 2> inputs;
  uint32 with_gradient = 0;
  for (int i = 0; i < arguments.size(); ++i) {
    if (!operation.parameters[i].differentiable) continue;
    for_each_tensor(operation.parameters[i], arguments[i], [&](const Tensor& tensor) {
      inputs.push_back(autograd::edge_of(tensor));
      with_gradient |= uint32(bool(inputs.back().node)) << i;
    });
  }
  const Ref<autograd::Node> node =
      new OperationNode(operation, arguments, results, differentiable, with_gradient);
  node->inputs = std::move(inputs);
  for (int i = 0; i < results.size(); ++i) {
    if (differentiable[i]) autograd::set_origin(results[i], {node, i});
  }
  autograd::announce(*node);
}

}  // namespace tt
