#include "python/python_body.h"

#include <unordered_map>

#include "dispatch/python_body.h"
#include "generated/shape/view.h"
#include "python/generator_object.h"
#include "python/run_python.h"
#include "python/tensor_object.h"
#include "python/values.h"

namespace tt::python {
namespace {

struct LoadedBody {
  Object function;
  std::vector<std::string> parameters;
};

const LoadedBody& load(PythonBody body, const Operation& operation) {
  static auto& loaded = *new std::unordered_map<const Operation*, LoadedBody>;
  if (const auto found = loaded.find(&operation); found != loaded.end()) return found->second;
  const Object module = Object::own(run_python([&] { return import_module(body.module); }));
  LoadedBody result{module.attribute(body.function), {}};
  const Object code = result.function.attribute("__code__"), names = code.attribute("co_varnames");
  for (long i = 0; i < PyLong_AsLong(code.attribute("co_argcount").get()); ++i) {
    result.parameters.push_back(utf8(PyTuple_GET_ITEM(names.get(), i)));
  }
  // Another thread may have loaded it during the import, and then its entry stays.
  return loaded.try_emplace(&operation, std::move(result)).first->second;
}

// A subclass may override methods, so the body gets a plain view of such a tensor.
Object plain_object(const Tensor& tensor) {
  const Object object = Object::own(wrap(tensor));
  return Py_IS_TYPE(object.get(), tensor_type) ? object : Object::own(wrap(ops::alias(tensor)));
}

// The generator lets a body take only these kinds.
Object argument_object(ParameterKind kind, const Value& value) {
  if (value.is_none()) return Object::borrow(Py_None);
  if (value.is_tensor()) return plain_object(value.tensor());
  switch (kind) {
    case ParameterKind::Tensors:
      return tuple_of(value.unbox<Tensors>(), plain_object);
    case ParameterKind::Bool:
      return to_python(Scalar(value.number<bool>()));
    case ParameterKind::Float:
      return to_python(Scalar(value.number<double>()));
    case ParameterKind::Text:
      return to_python(std::string_view(value.unbox<std::string>()));
    case ParameterKind::Ints:
    case ParameterKind::Dims:
    case ParameterKind::DimPairs:
      return to_python(value.unbox<Ints>());
    case ParameterKind::Floats:
      return tuple_of(value.unbox<Floats>(), [](double item) { return to_python(Scalar(item)); });
    case ParameterKind::Generator:
      return wrap_generator(value.object<Generator>());
    default:
      return to_python(value.scalar());
  }
}

Object named_object(const std::string& name, const Operation& operation, const Arguments& arguments,
                    const Results& types) {
  for (int i = 0; i < arguments.size(); ++i) {
    const Parameter& parameter = operation.parameters[i];
    if (name == parameter.name) return argument_object(parameter.kind, arguments[i]);
  }
  if (name == "result_dtype") return to_python(types[0].dtype());
  if (name == "result_device") return to_python(types[0].device());
  require(name == "result_shape", ErrorKind::Runtime, "a bug in typedtensor: the body of ",
          operation.name, " takes '", name, "', which is not declared");
  return tuple_of(types[0].shape(), [](const Dim& dim) {
    return to_python(Scalar(dim.size.known() ? dim.size.value() : int64(-1)));
  });
}

Results run(PythonBody body, const Operation& operation, const Arguments& arguments,
            const Results& types) {
  const LoadedBody& loaded = load(body, operation);
  const Object given = tuple_of(loaded.parameters, [&](const std::string& name) {
    return named_object(name, operation, arguments, types);
  });
  PyObject* returned =
      run_python([&] { return PyObject_Call(loaded.function.get(), given.get(), nullptr); });
  if (!returned) throw BodyError();
  const Object owned = Object::own(returned);
  const bool several = PyTuple_Check(returned);
  Results results;
  for (Py_ssize_t i = 0; i < (several ? PyTuple_GET_SIZE(returned) : 1); ++i) {
    PyObject* item = several ? PyTuple_GET_ITEM(returned, i) : returned;
    require(is_tensor(item), ErrorKind::Runtime, "a bug in typedtensor: the body of ",
            operation.name, " returned ", Py_TYPE(item)->tp_name);
    results.push_back(unwrap(item));
  }
  return results;
}

}  // namespace

void connect_python_bodies() { run_python_body = run; }

void attribute_body_error(const char* function) noexcept {
  PyObject *type, *error, *traceback;
  PyErr_Fetch(&type, &error, &traceback);
  PyErr_NormalizeException(&type, &error, &traceback);
  // If this fails, the body's own error is still the one to report.
  Py_XDECREF(run_python([&] {
    const Object errors = Object::borrow(PyImport_AddModule("typedtensor._errors"));
    return PyObject_CallMethod(errors.get(), "attribute_to", "Oz", error, function);
  }));
  PyErr_Restore(type, error, traceback);
}

}  // namespace tt::python
