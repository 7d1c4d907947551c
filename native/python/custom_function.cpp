#include "python/custom_function.h"

#include <algorithm>

#include "autograd/arithmetic.h"
#include "autograd/saved.h"
#include "autograd/views.h"
#include "core/components.h"
#include "core/overlap.h"
#include "python/collector.h"
#include "python/tensor_object.h"
#include "python/values.h"
#include "rules/broadcast.h"

namespace tt::python {
namespace {

using autograd::Edge;
using autograd::Gradients;
using autograd::Needed;

Object wrapped(const Tensor& tensor) { return Object::own(wrap(tensor)); }

struct FunctionNode final : autograd::Node, ObjectHolder {
  struct Kept {
    Tensor data;  // only a type, if it is packed
    Ref<PackedTensor> packed;
    Edge edge;
    int output = -1;  // instead of an edge, which would make the node own itself
  };

  FunctionNode(int output_count, PyObject* function)
      : Node(output_count), ObjectHolder(Object::borrow(function), true) {}
  const char* name() const override { return title.c_str(); }

  void visit_references(ReferenceVisitor& visit) const override {
    Node::visit_references(visit);
    for (const Kept& entry : kept) {
      visit(entry.data.impl());
      visit(entry.packed.get());
      visit(entry.edge.node.get());
    }
    for (const autograd::Saved& saved : watched) visit(saved.tensor().impl());
  }

  void keep(const Tensor& tensor, const Tensors& outputs, bool is_dirty) {
    Kept& entry = kept.emplace_back();
    if (!tensor) return;
    saves_tensors = true;
    if (!is_dirty) entry.edge = autograd::edge_of(tensor);
    entry.packed = autograd::pack(entry.edge.node ? tensor : tensor.without_history());
    entry.data = entry.packed ? Tensor::with_type(tensor.type())
                              : watched.emplace_back(tensor.without_history()).tensor();
    for (std::size_t i = 0; i < outputs.size() && !entry.edge.node; ++i) {
      if (outputs[i].impl() == tensor.impl()) entry.output = i;
    }
  }

  Tensor restored(const Kept& entry) {
    if (!entry.data) return {};
    Tensor tensor = entry.packed ? autograd::unpack(*entry.packed, entry.data.type(), name())
                                 : entry.data.without_history();
    const Edge edge = entry.output < 0 ? entry.edge : Edge{this, entry.output};
    if (edge.node) autograd::set_origin(tensor, edge);
    return tensor;
  }

  Tensor checked(PyObject* given, int input) const {
    require(is_tensor(given), ErrorKind::Type, title, ".backward must return tensors or None, not ",
            Py_TYPE(given)->tp_name);
    const Tensor gradient = unwrap(given);
    try {
      rules::broadcast_into(gradient.shape(), input_types[input].shape);
    } catch (const Error&) {
      fail(ErrorKind::Shape, title, ".backward returned a gradient of shape ", gradient.shape(),
           " for an input of shape ", input_types[input].shape);
    }
    return gradient;
  }

  Gradients backward(Gradients grads, const Needed& needed) override {
    if (released || !held()) autograd::fail_already_released(name());
    for (const autograd::Saved& saved : watched) saved.require_unchanged(name());
    Tensors saved;
    // A copy, since unpacking runs Python code, during which another pass may release this node.
    for (const Kept& entry : std::vector(kept)) saved.push_back(restored(entry));
    for (int i = 0; i < grads.size(); ++i) {
      if (!grads[i] && !materializes_grads) continue;
      grads[i] = grads[i] ? autograd::arithmetic::named(std::move(grads[i]), output_types[i].shape)
                          : autograd::arithmetic::filled(output_types[i], 0);
    }
    Gradients of_inputs(inputs.size());
    {
      const ModeScope user_code({.grad_enabled = modes.grad_enabled});
      const Object answer = Object::own(PyObject_CallFunctionObjArgs(
          held(), tuple_of(saved, wrapped).get(), tuple_of(grads, wrapped).get(), nullptr));
      require(PyTuple_Check(answer.get()) && PyTuple_GET_SIZE(answer.get()) == inputs.size(),
              ErrorKind::Gradient, title, ".backward must return a gradient for each input");
      for (int i = 0; i < inputs.size(); ++i) {
        PyObject* given = PyTuple_GET_ITEM(answer.get(), i);
        if (needed[i] && given != Py_None) of_inputs[i] = checked(given, i);
      }
    }
    for (int i = 0; i < inputs.size(); ++i) {
      if (of_inputs[i]) of_inputs[i] = autograd::arithmetic::fitted(of_inputs[i], input_types[i]);
    }
    return of_inputs;
  }

  void release_saved() override {
    released = saves_tensors;
    if (!released) return;
    // Moved out first: freeing them can start a collection, which reads these lists.
    const auto doomed = std::pair(std::exchange(kept, {}), std::exchange(watched, {}));
  }

  std::string title;
  std::vector<TensorType> input_types, output_types;
  std::vector<Kept> kept;
  std::vector<autograd::Saved> watched;
  bool materializes_grads = true, saves_tensors = false, released = false;
};

TensorType plain_type(const Tensor& tensor) { return tensor.without_history().type(); }

bool share_memory(const Tensor& a, const Tensor& b) {
  if (a->storage.get() != b->storage.get()) return false;
  return has_components(a) || may_overlap(a, b);
}

// A tensor that a write to output `i` would also change, behind the graph's back; or none.
Tensor alias_of(const Tensors& outputs, std::size_t i, const Tensors& inputs,
                const Tensors& constants) {
  const Tensor& output = outputs[i];
  for (const Tensors* arguments : {&inputs, &constants}) {
    for (const Tensor& argument : *arguments) {
      if (argument->storage.get() == output->storage.get()) return argument;
    }
  }
  if (output->base && autograd::shares_gradient(output)) return output;
  for (std::size_t other = 0; other < outputs.size(); ++other) {
    if (other != i && share_memory(outputs[other], output)) return output;
  }
  return {};
}

}  // namespace

Tensors record_function(const std::string& name, PyObject* backward, const Tensors& inputs,
                        const Tensors& outputs, const Tensors& saved, const Tensors& constants,
                        const Tensors& dirty, bool materializes_grads) {
  const auto is_dirty = [&](const Tensor& tensor) {
    return std::ranges::find(dirty, tensor.impl(), &Tensor::impl) != dirty.end();
  };
  for (const Tensor& tensor : dirty) {
    autograd::require_rewritable(tensor);
    // The write may have been NumPy's, which is not counted.
    ++tensor->storage->version;
  }
  // Views get their nodes first, since this one must be younger.
  SmallVector<Edge, 2> edges;
  for (const Tensor& input : inputs) edges.push_back(autograd::edge_of(input));
  const Ref<FunctionNode> node = make<FunctionNode>(int(outputs.size()), backward);
  node->title = name;
  node->materializes_grads = materializes_grads;
  node->inputs = std::move(edges);
  for (const Tensor& input : inputs) node->input_types.push_back(plain_type(input));
  for (const Tensor& tensor : saved) node->keep(tensor, outputs, is_dirty(tensor));
  Tensors results;
  for (const Tensor& output : outputs) {
    require(kInexact.may_be(output.dtype()), ErrorKind::Gradient, "an output of ", output.dtype(),
            " cannot have a gradient");
    node->output_types.push_back(plain_type(output));
    const int index = results.size();
    if (is_dirty(output)) {
      autograd::record_write(output, {node, index});
      results.push_back(output);
      continue;
    }
    const Tensor alias = alias_of(outputs, index, inputs, constants);
    // A new tensor joins the graph itself, since `forward` may have kept it, say on `ctx`.
    const bool is_new = !alias && !output->base && !output->autograd_meta;
    results.push_back(is_new ? output : output.without_history());
    autograd::set_origin(results.back(), {node, index});
    if (alias) autograd::link_function_view(results.back(), alias);
  }
  autograd::announce(*node);
  return results;
}

}  // namespace tt::python
