#include "python/collector.h"

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "autograd/node.h"
#include "python/tensor_object.h"

namespace tt::python {
namespace {

int64 holders_that_may_cycle = 0;

// Apart from `snapshot`, each reference to a proxy mirrors one reference to its target.
struct Proxy {
  PyObject_HEAD struct State {
    Ref<const Counted> target;
    ObjectHolder* holder = nullptr;  // the target, if it is one
    SmallVector<Object, 2> references;
  } state;
};

// By generation: the youngest node whose Python objects have moved on to an older one. A collection
// cannot free those, so skipping them keeps its cost in step with the new part of a graph.
uint64 last_promoted[3] = {};

PyTypeObject* proxy_type = nullptr;
std::vector<Object>& snapshot = *new std::vector<Object>;

Proxy::State& state_of(PyObject* proxy) { return reinterpret_cast<Proxy*>(proxy)->state; }

int traverse(PyObject* proxy, visitproc visit, void* arg) {
  const Proxy::State& state = state_of(proxy);
  Py_VISIT(Py_TYPE(proxy));
  if (!state.target) return 0;
  // If every owner of the target has a proxy, this accounts for the snapshot's reference. If not,
  // that reference keeps the proxy alive, as the unknown owner keeps the target.
  if (state.target->use_count() == std::size_t(Py_REFCNT(proxy))) Py_VISIT(proxy);
  for (const Object& reference : state.references) Py_VISIT(reference.get());
  if (state.holder) Py_VISIT(state.holder->held());
  return 0;
}

int clear(PyObject* proxy) {
  if (ObjectHolder* holder = state_of(proxy).holder) holder->clear();
  return 0;
}

void destroy(PyObject* proxy) {
  PyObject_GC_UnTrack(proxy);
  state_of(proxy).~State();
  proxy_type->tp_free(proxy);
  Py_DECREF(proxy_type);
}

// Makes proxies for all that its roots lead to, but for nodes up to `last_skipped`.
class Mirror final : ReferenceVisitor {
 public:
  explicit Mirror(uint64 last_skipped) : last_skipped_(last_skipped) {}

  void add_root(PyObject* object) {
    const Tensor& tensor = unwrap(object);
    if (!tensor->autograd_meta && !tensor->base && !(tensor->storage && tensor->storage->exposed))
      return;
    Object proxy = proxy_of(tensor.impl());
    Py_XSETREF(reinterpret_cast<TensorObject*>(object)->proxy, proxy.release());
    if (!PyObject_GC_IsTracked(object)) PyObject_GC_Track(object);
  }

  void add_references() {
    for (std::size_t i = 0; i < snapshot.size(); ++i) {
      owner_ = &state_of(snapshot[i].get());
      owner_->target->visit_references(*this);
    }
  }

 private:
  void operator()(const Counted* object) override {
    if (!object) return;
    if (Object proxy = proxy_of(object)) owner_->references.push_back(std::move(proxy));
  }

  Object proxy_of(const Counted* object) {
    if (const auto found = proxies_.find(object); found != proxies_.end()) {
      return Object::borrow(found->second);
    }
    const auto* node = last_skipped_ ? dynamic_cast<const autograd::Node*>(object) : nullptr;
    if (node && node->sequence_number <= last_skipped_) return {};
    Object proxy = Object::own(PyObject_GC_New(PyObject, proxy_type));
    new (&state_of(proxy.get()))
        Proxy::State{object, dynamic_cast<ObjectHolder*>(const_cast<Counted*>(object))};
    snapshot.push_back(proxy);
    proxies_.emplace(object, proxy.get());
    PyObject_GC_Track(proxy.get());
    return proxy;
  }

  uint64 last_skipped_;
  std::unordered_map<const Counted*, PyObject*> proxies_;
  Proxy::State* owner_ = nullptr;
};

using Objects = std::vector<PyObject*>;

int note_plain_tensor(PyObject* object, void* tensors) {
  if (!Py_IS_TYPE(object, tensor_type)) return 0;
  return guarded(nullptr, [&] {
    static_cast<Objects*>(tensors)->push_back(object);
    return 0;
  });
}

void take_snapshot(long generation) {
  static PyObject* const get_objects = import("gc", "get_objects").release();
  Objects tensors;
  for (long i = 0; i <= generation; ++i) {
    const Object objects = Object::own(PyObject_CallFunction(get_objects, "l", i));
    for (Py_ssize_t at = 0; at < PyList_GET_SIZE(objects.get()); ++at) {
      PyObject* object = PyList_GET_ITEM(objects.get(), at);
      // A subclass's instance is tracked from before it has its tensor.
      if (is_tensor(object) && unwrap(object)) tensors.push_back(object);
      // A plain tensor may not be tracked yet, but whatever holds it in a cycle is.
      check(Py_TYPE(object)->tp_traverse(object, note_plain_tensor, &tensors));
    }
  }
  Mirror mirror(last_promoted[generation]);
  for (PyObject* tensor : tensors) mirror.add_root(tensor);
  mirror.add_references();
}

// A tensor may go on holding its proxy, which is empty from here on.
void drop_snapshot() {
  for (const Object& proxy : std::exchange(snapshot, {})) {
    PyObject_GC_UnTrack(proxy.get());
    Proxy::State& state = state_of(proxy.get());
    state.holder = nullptr;
    state.references.clear();
    state.target = nullptr;
  }
}

PyObject* on_collection(PyObject*, PyObject* arguments) {
  return guarded(nullptr, [&] {
    const char* phase;
    PyObject* info;
    if (!PyArg_ParseTuple(arguments, "sO", &phase, &info)) throw PythonError();
    drop_snapshot();
    if (std::string_view(phase) != "start") return Py_NewRef(Py_None);
    const long generation =
        PyLong_AsLong(Object::own(PyMapping_GetItemString(info, "generation")).get());
    require(generation >= 0 && generation <= 2, ErrorKind::Value, "no such generation");
    if (holders_that_may_cycle > 0) {
      const CollectionsPaused paused;
      take_snapshot(generation);
    }
    std::fill_n(last_promoted, std::min(generation + 1, 2L),
                autograd::Node::latest_sequence_number());
    return Py_NewRef(Py_None);
  });
}

}  // namespace

ObjectHolder::ObjectHolder(Object held, bool may_cycle)
    : held_(std::move(held)), may_cycle_(may_cycle) {
  holders_that_may_cycle += may_cycle_;
}

ObjectHolder::~ObjectHolder() { holders_that_may_cycle -= may_cycle_; }

void connect_collector() {
  PyType_Slot slots[] = {{Py_tp_traverse, reinterpret_cast<void*>(traverse)},
                         {Py_tp_clear, reinterpret_cast<void*>(clear)},
                         {Py_tp_dealloc, reinterpret_cast<void*>(destroy)},
                         {}};
  PyType_Spec spec{"typedtensor._native.Proxy", sizeof(Proxy), 0,
                   Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_DISALLOW_INSTANTIATION,
                   slots};
  proxy_type = reinterpret_cast<PyTypeObject*>(Object::own(PyType_FromSpec(&spec)).release());
  static PyMethodDef callback{"_show_graphs_to_collector", on_collection, METH_VARARGS, nullptr};
  check(PyList_Append(import("gc", "callbacks").get(),
                      Object::own(PyCFunction_New(&callback, nullptr)).get()));
}

}  // namespace tt::python
