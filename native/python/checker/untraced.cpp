#include "python/checker/untraced.h"

namespace tt::python::checker {

// This is what `torch.compiler.disable` does. A debugger's hook, with no PyTorch, is left alone.
void Untraced::switch_off() {
  PyObject* hooks = PyDict_GetItemString(PyImport_GetModuleDict(), "torch._C._dynamo.eval_frame");
  if (!hooks) return;
  set_hook_ = Object::borrow(hooks).attribute("set_eval_frame");
  hook_ = Object::own(PyObject_CallOneArg(set_hook_.get(), Py_None));
}

void Untraced::switch_on() noexcept {
  PyObject *type, *error, *traceback;
  PyErr_Fetch(&type, &error, &traceback);
  PyObject* result = PyObject_CallOneArg(set_hook_.get(), hook_.get());
  if (!result) PyErr_WriteUnraisable(set_hook_.get());
  Py_XDECREF(result);
  PyErr_Restore(type, error, traceback);
}

}  // namespace tt::python::checker
