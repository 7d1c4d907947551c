#include <pthread.h>

#include "autograd/autograd_meta.h"
#include "autograd/engine.h"
#include "composites/norm/softmax.h"
#include "composites/values.h"
#include "core/allocator.h"
#include "core/cores.h"
#include "core/deferral.h"
#include "core/interruption.h"
#include "core/modes.h"
#include "core/threads.h"
#include "dispatch/infer.h"
#include "generated/fused/recurrent.h"
#include "kernels/cpu/isa.h"
#include "kernels/cpu/packed/cache.h"
#include "python/binding.h"
#include "python/buffer.h"
#include "python/checker/checker.h"
#include "python/collector.h"
#include "python/compat.h"
#include "python/contraction_order.h"
#include "python/cuda.h"
#include "python/custom_function.h"
#include "python/dispatch_modes.h"
#include "python/entries.h"
#include "python/generator_object.h"
#include "python/graph.h"
#include "python/infer.h"
#include "python/operators.h"
#include "python/python_body.h"
#include "python/scipy.h"
#include "python/sharing.h"
#include "python/subscript.h"
#include "rules/loss/losses.h"
#include "rules/promotion.h"

namespace py = pybind11;

namespace tt::python {
namespace {

void translate(std::exception_ptr thrown) {
  try {
    std::rethrow_exception(thrown);
  } catch (const PythonError&) {
  } catch (const Error&) {
    raise_current(nullptr);
  }
}

// Errors of the body read "function(): message".
template <class Body>
py::object named(const char* function, const Body& body) {
  return adopted(Object::own(guarded(function, [&] { return body().release().ptr(); })));
}

using Seeds = std::vector<std::optional<Tensor>>;

autograd::Pass pass_of(const Tensors& outputs, const Seeds& seeds, bool retain, bool create) {
  autograd::Pass pass{outputs, {}, retain, create};
  for (const auto& seed : seeds) pass.seeds.push_back(seed.value_or(Tensor()));
  return pass;
}

void add_autograd(py::module_& module) {
  module.def("version", [](const Tensor& tensor) { return tensor->storage->version; });
  module.def(
      "is_grad_enabled", [] { return modes.grad_enabled; },
      "Whether operations on this thread record a graph.\n\n>>> tt.is_grad_enabled()\nTrue");
  module.def("set_grad_enabled", [](bool enabled) { modes.grad_enabled = enabled; });
  module.def("backward", [](const Tensors& outputs, const Seeds& seeds, const Tensors& inputs,
                            bool retain, bool create) {
    return named("backward", [&] {
      autograd::backward(pass_of(outputs, seeds, retain, create), inputs);
      return py::none();
    });
  });
  // The usual call, without the cost of converting lists.
  module.def("backward_from", [](const Tensor& output) {
    return named("backward", [&] {
      autograd::backward({{output}, {Tensor()}});
      return py::none();
    });
  });
  module.def("gradients", [](const Tensors& outputs, const Seeds& seeds, const Tensors& inputs,
                             bool retain, bool create) {
    return named("grad", [&] {
      return py::cast(autograd::gradients(pass_of(outputs, seeds, retain, create), inputs));
    });
  });
  module.def("record_function",
             [](const std::string& name, py::handle backward, const Tensors& inputs,
                const Tensors& outputs, const Seeds& saved, const Tensors& constants,
                const Tensors& dirty, bool materializes_grads) {
               return record_function(name, backward.ptr(), inputs, outputs,
                                      pass_of({}, saved, false, false).seeds, constants, dirty,
                                      materializes_grads);
             });
  module.def("refuse_backward_as_copy", [](const Tensor& copy) {
    const char* reason =
        "deepcopy() does not copy the graph behind a tensor that is not a leaf\n  use clone() to "
        "stay in the graph, or detach() to leave it";
    autograd::set_origin(copy, autograd::refusing_edge(reason, {{new autograd::Leaf}}));
  });
}

PyObject* set_recording_mode(PyObject*, PyObject* number) {
  return guarded(nullptr, [&] {
    const long mode = PyLong_AsLong(number);
    if (PyErr_Occurred()) throw PythonError();
    require(mode >= 0 && mode <= long(recorder::Mode::Compile), ErrorKind::Value, "no such mode");
    recorder::mode = recorder::Mode(mode);
    if (recorder::mode == recorder::Mode::Off) run_deferred_kernels();
    return Py_NewRef(Py_None);
  });
}

void add_machine(py::module_& module) {
  module.def("get_num_threads", thread_count,
             "How many threads large kernels use.\n\n>>> tt.get_num_threads() > 0\nTrue");
  module.def("set_num_threads", set_thread_count,
             "Sets it.\n\n>>> tt.set_num_threads(tt.get_num_threads())");
  module.def("empty_host_cache", [] {
    cpu::drop_packed_weights();
    empty_host_cache();
  });
  module.def("cpu_quota", cpu_quota);
  // These two run in every compiled call, so they spare pybind11's overhead.
  static PyMethodDef recording[] = {
      {"recording_mode", [](PyObject*, PyObject*) { return PyLong_FromLong(int(recorder::mode)); },
       METH_NOARGS},
      {"set_recording_mode", set_recording_mode, METH_O},
      {}};
  check(PyModule_AddFunctions(module.ptr(), recording));
  module.def("packed_bytes", cpu::packed_bytes);
  module.def("default_device", [] { return int(default_device); });
  module.def("set_default_device", [](uint8 number) {
    require(Device(number) < cuda_device(kMaxCudaDevices), ErrorKind::Device, "no such device");
    default_device = Device(number);
  });
  module.def("instruction_set", [] { return cpu::isa_name(cpu::active_isa); });
  module.def("instruction_sets", [] {
    std::vector<std::string> names;
    for (cpu::Isa isa : cpu::available_isas()) names.push_back(cpu::isa_name(isa));
    return names;
  });
}

// What Python bodies share with C++ composites.
void add_composite_helpers(py::module_& module) {
  module.def("require_within", [](const Tensor& tensor, int64 least, std::optional<int64> most,
                                  const std::string& name) {
    ops::require_within(tensor, least, most, name.c_str());
  });
  module.def("reduced_loss", [](const Tensor& losses, std::optional<bool> size_average,
                                std::optional<bool> reduce, const std::string& reduction) {
    return ops::reduced_loss(losses, rules::loss_reduction(size_average, reduce, reduction));
  });
}

// The private operations under typedtensor/nn/_sweeps.py.
void add_recurrent_kernels(py::module_& module) {
  using Optional = std::optional<Tensor>;
  module.def("recurrent_sweep", [](const Tensor& incoming, const Tensor& hidden, Optional cell,
                                   const Tensor& weight, Optional bias, bool reverse, bool keeps) {
    const Results found = ops::recurrent_sweep(incoming, hidden, cell.value_or(Tensor()), weight,
                                               bias.value_or(Tensor()), reverse, keeps);
    return std::tuple(found[0], found[1], found[2]);
  });
  module.def("recurrent_sweep_backward", [](const Tensor& of_outputs, const Tensor& of_last,
                                            const Tensor& kept, const Tensor& weight,
                                            bool reverse) {
    const Results found = ops::recurrent_sweep_backward(of_outputs, of_last, kept, weight, reverse);
    return std::tuple(found[0], found[1], found[2]);
  });
}

void add_static_rules(py::module_& module) {
  module.def("infer", [](const std::string& name, const py::tuple& arguments,
                         const py::dict& keywords, py::handle algebra) {
    return adopted(infer_statically(name, arguments.ptr(), keywords.ptr(), algebra.ptr()));
  });
  module.def("operation_names", operation_names);
}

// While Python exits, this call ends a daemon thread by unwinding it, which would drop references
// without the GIL. So the thread sleeps instead, as Python itself has it do from version 3.14.
void acquire_gil(void* state) {
  try {
    PyEval_RestoreThread(static_cast<PyThreadState*>(state));
  } catch (...) {
    sleep_until_exit();
  }
}

void initialise(py::module_& module) {
  cpu::choose_isa();
  gil = {[]() -> void* { return PyEval_SaveThread(); }, acquire_gil};
  handle_signals = [] { check(PyErr_CheckSignals()); };
  static unsigned long main_thread =
      py::module_::import("threading").attr("main_thread")().attr("ident").cast<unsigned long>();
  pthread_atfork(nullptr, nullptr, [] { main_thread = PyThread_get_thread_ident(); });
  gets_signals = [] { return PyThread_get_thread_ident() == main_thread; };
  load_properties();
  create_tensor_type();
  check(PyModule_AddType(module.ptr(), tensor_type));
  check(PyModule_AddType(submodule(module.ptr(), "tensor").get(), tensor_type));
  add_generator(module.ptr());
  add_entries(module.ptr());
  connect_collector();
  connect_operators();
  connect_subscripts();
  connect_contraction_order();
  connect_python_bodies();
  connect_scipy();
  add_autograd(module);
  add_graph(module);
  add_dispatch_modes(module);
  add_machine(module);
  add_recurrent_kernels(module);
  add_sharing(module);
  add_compat(module.ptr());
  add_cuda(module);
  add_checker(submodule(module.ptr(), "checker").get());
  module.def("import_buffer",
             [](py::handle object, DType dtype) { return import_buffer(object.ptr(), dtype); });
  module.def("promote_types", [](DType a, DType b) { return int(rules::promote_types(a, b)); });
  module.def("is_read_only", [](const Tensor& tensor) { return tensor->storage->read_only; });
  module.def("claim_memory", [](const Tensor& tensor) { tensor->storage->exposed = false; });
  add_composite_helpers(module);
  add_static_rules(module);
}

// The Tensor type and the thread pool belong to the process, and reference counts rely on one GIL.
bool refuse_subinterpreter() {
  if (PyInterpreterState_Get() == PyInterpreterState_Main()) return false;
  PyErr_SetString(PyExc_ImportError,
                  "typedtensor cannot be imported in a subinterpreter; use a thread or a process");
  return true;
}

}  // namespace
}  // namespace tt::python

PYBIND11_MODULE(native_in_main_interpreter, module) {
  if (tt::python::refuse_subinterpreter()) throw py::error_already_set();
  py::register_local_exception_translator(tt::python::translate);
  try {
    tt::python::initialise(module);
  } catch (const tt::python::PythonError&) {
    throw py::error_already_set();
  }
}

// Before Python 3.12, pybind11's own entry point would wait forever for the GIL in a
// subinterpreter.
PyMODINIT_FUNC PyInit__native() {
  return tt::python::refuse_subinterpreter() ? nullptr : PyInit_native_in_main_interpreter();
}
