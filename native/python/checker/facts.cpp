#include "python/checker/facts.h"

#include "autograd/autograd_meta.h"
#include "python/tensor_object.h"

namespace tt::python::checker {
namespace {

void read_tensor(const ArrayPattern& pattern, const Tensor& tensor, Facts& facts,
                 Bindings& bindings) {
  if (!pattern.only_demands_dtype) {
    autograd::refresh(tensor);
    facts.codes[int(VariableKind::Gradient)] = tensor.requires_grad();
    facts.codes[int(VariableKind::Layout)] = int(tensor.type().layout.value());
    facts.codes[int(VariableKind::Device)] = int(tensor.device());
    facts.records_gradients = autograd::grad_enabled();
  }
  facts.codes[int(VariableKind::DType)] = int(tensor.dtype());
  facts.dtype_allowed = pattern.demands[int(VariableKind::DType)].allows(int(tensor.dtype()));
  facts.rank = tensor.rank();
  for (const Dim& dim : tensor.shape()) bindings.extents.emplace_back(dim.size.word(), dim.name);
}

// Null if there is no such attribute.
Object find_attribute(PyObject* value, PyObject* name) {
  PyObject* found = PyObject_GetAttr(value, name);
  if (found || !PyErr_ExceptionMatches(PyExc_AttributeError)) return Object::own(found);
  PyErr_Clear();
  return {};
}

int64 integer_from(PyObject* number) {
  const int64 value = PyLong_AsLongLong(number);
  if (value == -1 && PyErr_Occurred()) throw PythonError();
  return value;
}

Object ask(const ArrayPattern& pattern, const char* method, PyObject* argument) {
  return Object::own(PyObject_CallOneArg(pattern.helper.attribute(method).get(), argument));
}

[[gnu::noinline]] bool read_foreign(ArrayPattern& pattern, PyObject* value, Facts& facts,
                                    Bindings& bindings) {
  static PyObject* const shape_name = PyUnicode_InternFromString("shape");
  static PyObject* const dtype_name = PyUnicode_InternFromString("dtype");
  Object shape = find_attribute(value, shape_name);
  const Object dtype = shape ? find_attribute(value, dtype_name) : Object();
  if (!dtype) return false;

  bool plain = PyTuple_Check(shape.get());
  for (Py_ssize_t i = 0; plain && i < PyTuple_GET_SIZE(shape.get()); ++i) {
    plain = PyLong_Check(PyTuple_GET_ITEM(shape.get(), i));
  }
  if (!plain) shape = ask(pattern, "plain_shape", shape.get());
  if (!PyTuple_Check(shape.get())) return false;
  SeenDims extents;
  for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(shape.get()); ++i) {
    const int64 size = integer_from(PyTuple_GET_ITEM(shape.get(), i));
    extents.emplace_back(size < 0 ? kOpenSize : size);
  }

  int64 code = pattern.last_dtype_code;
  if (dtype.get() != pattern.last_dtype.get()) {
    code = pattern.last_dtype_code = integer_from(ask(pattern, "judge_dtype", dtype.get()).get());
    pattern.last_dtype = dtype;
  }
  facts.dtype_allowed = code >= 0;
  facts.codes[int(VariableKind::DType)] = code >= 0 ? code : ~code;

  if (!pattern.only_demands_dtype) {
    int gradient, layout, device, records;
    if (!PyArg_Parse(ask(pattern, "read_properties", value).get(), "(iiip)", &gradient, &layout,
                     &device, &records)) {
      throw PythonError();
    }
    facts.codes[int(VariableKind::Gradient)] = gradient;
    facts.codes[int(VariableKind::Layout)] = layout;
    facts.codes[int(VariableKind::Device)] = device;
    facts.records_gradients = records;
  }
  facts.rank = extents.size();
  bindings.extents.append(extents.begin(), extents.end());
  return true;
}

}  // namespace

bool read_facts(ArrayPattern& pattern, PyObject* value, Facts& facts, Bindings& bindings) {
  PyObject* array = pattern.array.get();
  if (array != reinterpret_cast<PyObject*>(Py_TYPE(value)) && array != Py_None) {
    const int is_instance = PyObject_IsInstance(value, array);
    check(is_instance);
    if (!is_instance) return false;
  }
  if (!is_tensor(value)) return read_foreign(pattern, value, facts, bindings);
  read_tensor(pattern, unwrap(value), facts, bindings);
  return true;
}

}  // namespace tt::python::checker
