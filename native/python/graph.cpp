#include "python/graph.h"

#include "autograd/arithmetic.h"
#include "autograd/autograd_meta.h"
#include "autograd/engine.h"
#include "autograd/hooks.h"
#include "autograd/saved.h"
#include "core/overlap.h"
#include "python/collector.h"
#include "python/run_python.h"

namespace py = pybind11;

namespace tt::python {
namespace {

using autograd::Edge;
using autograd::Gradients;

struct NodeHandle {
  Ref<autograd::Node> node;
};

Object tuple_of_tensors(const Gradients& gradients) {
  return tuple_of(gradients, [](const Tensor& tensor) { return Object::own(wrap(tensor)); });
}

void require_like(const Tensor& given, const Tensor& original) {
  require(bool(original), ErrorKind::Gradient, "a hook returned a tensor in place of None");
  require(same_sizes(given.shape(), original.shape()), ErrorKind::Shape,
          "a hook changed the shape of a gradient from ", original.shape(), " to ", given.shape());
  require(given.dtype() == original.dtype(), ErrorKind::DType,
          "a hook changed the dtype of a gradient from ", original.dtype(), " to ", given.dtype());
  require(given.device() == original.device(), ErrorKind::Device, "a hook moved a gradient from ",
          original.device(), " to ", given.device());
  require(given.type().layout.may_be(original.type().layout), ErrorKind::Layout,
          "a hook changed the layout of a gradient");
}

// It holds a `NodeHooks` of typedtensor/autograd/_hooks.py.
class PythonHooks final : public autograd::Hooks, public ObjectHolder {
 public:
  PythonHooks(PyObject* hooks, bool of_leaf)
      : Hooks(of_leaf), ObjectHolder(Object::borrow(hooks), true) {}

  void arrived(Gradients& of_outputs) const override {
    if (!has("tensor_hooks")) return;
    // Both inputs of a sum get one gradient, which a hook that writes in place must not share.
    for (Tensor& gradient : of_outputs) {
      if (gradient && !is_private(gradient)) gradient = autograd::arithmetic::copied(gradient);
    }
    replace(of_outputs, run("arrived", tuple_of_tensors(of_outputs)));
  }
  void before(Gradients& of_outputs) const override {
    if (has("pre_hooks")) replace(of_outputs, run("before", tuple_of_tensors(of_outputs)));
  }
  void after(Gradients& of_inputs, const Gradients& of_outputs) const override {
    if (!has("post_hooks")) return;
    replace(of_inputs, run("after", tuple_of_tensors(of_inputs), tuple_of_tensors(of_outputs)));
  }
  bool awaits_accumulation() const override { return has("accumulation_hooks"); }
  void accumulated(const Tensor& leaf) const override {
    if (awaits_accumulation()) run("accumulated", Object::own(wrap(leaf)));
  }

 private:
  bool has(const char* table) const {
    return held() && PyObject_IsTrue(Object::borrow(held()).attribute(table).get()) > 0;
  }

  Object run(const char* method, const Object& first, const Object& second = {}) const {
    const ModeScope user_code({.grad_enabled = modes.grad_enabled});
    const Object function = Object::borrow(held()).attribute(method);
    return Object::own(run_python([&] {
      return PyObject_CallFunctionObjArgs(function.get(), first.get(), second.get(), nullptr);
    }));
  }

  static void replace(Gradients& gradients, const Object& answer) {
    require(PyTuple_Check(answer.get()) && PyTuple_GET_SIZE(answer.get()) == gradients.size(),
            ErrorKind::Gradient, "a hook must return None or a tuple of ", gradients.size(),
            " gradients");
    for (int i = 0; i < gradients.size(); ++i) {
      PyObject* given = PyTuple_GET_ITEM(answer.get(), i);
      require(given == Py_None || is_tensor(given), ErrorKind::Type,
              "a hook must return tensors or None, not ", Py_TYPE(given)->tp_name);
      const Tensor gradient = given == Py_None ? Tensor() : unwrap(given);
      if (gradient) require_like(gradient, gradients[i]);
      gradients[i] = gradient;
    }
  }
};

py::tuple edge_object(const Edge& edge) {
  return py::make_tuple(edge.node ? node_object(*edge.node) : py::none(), edge.output);
}

// The object that `make` gave on the first call for this node.
py::object hooks_object(const NodeHandle& self, py::handle make) {
  autograd::Node& node = autograd::current(*self.node);
  if (!node.hooks && !make.is_none()) {
    const py::object hooks = make();
    if (!node.hooks) node.hooks = new PythonHooks(hooks.ptr(), node.as_leaf());
  }
  PyObject* held = node.hooks ? static_cast<PythonHooks&>(*node.hooks).held() : nullptr;
  return held ? py::reinterpret_borrow<py::object>(held) : py::none();
}

}  // namespace

py::object node_object(autograd::Node& node) { return py::cast(NodeHandle{&node}); }

void add_graph(py::module_& module) {
  using Self = const NodeHandle&;
  py::class_<NodeHandle>(module, "Node", py::is_final(), without_constructor())
      .def("name", [](Self self) { return std::string(self.node->name()); })
      .def("sequence_number", [](Self self) { return self.node->sequence_number; })
      .def("is_leaf", [](Self self) { return self.node->as_leaf() != nullptr; })
      .def("is_function",
           [](Self self) { return dynamic_cast<ObjectHolder*>(self.node.get()) != nullptr; })
      .def("inputs",
           [](Self self) {
             py::list edges;
             for (const Edge& edge : self.node->inputs) edges.append(edge_object(edge));
             return edges;
           })
      .def("tensor",
           [](Self self) {
             const auto& keepers = autograd::current(*self.node).keepers;
             return keepers.empty() ? Tensor() : Tensor(keepers[0]->owner);
           })
      .def("hooks", hooks_object);
  module.def("edge_of",
             [](const Tensor& tensor) { return edge_object(autograd::edge_of(tensor)); });
  module.def("retains_grad", [](const Tensor& tensor) {
    return !autograd::is_leaf(tensor) && autograd::find_autograd_meta(tensor)->keeps_gradient;
  });
  module.def("queue_callback", [](py::handle callback) {
    autograd::queue_callback([callback = Object::borrow(callback.ptr())] {
      const ModeScope user_code({.grad_enabled = modes.grad_enabled});
      Object::own(run_python([&] { return PyObject_CallNoArgs(callback.get()); }));
    });
  });
  module.def("notices_every_write", [] { return autograd::Saved::notices_every_write; });
  module.def("pass_has_targets", autograd::pass_has_targets);
}

}  // namespace tt::python
