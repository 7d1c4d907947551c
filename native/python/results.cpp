#include "python/results.h"

#include <cctype>
#include <unordered_map>

#include "python/tensor_object.h"
#include "python/values.h"

namespace tt::python {
namespace {

std::unordered_map<const Operation*, PyObject*> classes;

// "values_indices" gives "ValuesIndices".
std::string class_name(const std::string& fields) {
  std::string name;
  bool starts_word = true;
  for (char letter : fields) {
    const bool separator = letter == '_' || letter == ' ';
    if (!separator) name += starts_word ? std::toupper(letter) : letter;
    starts_word = separator;
  }
  return name;
}

[[gnu::noinline]] PyObject* wrap_other(const Operation& operation, const Results& results) {
  if (operation.returns == Returns::Number) return to_python(item_of(results[0])).release();
  const auto wrapped = [](const Tensor& tensor) { return Object::own(wrap(tensor)); };
  return named_results(operation, tuple_of(results, wrapped)).release();
}

}  // namespace

void add_results_class(PyObject* module, const Operation& operation) {
  std::string fields;
  for (const Output& output : operation.outputs) fields += join(output.name, " ");
  const std::string name = class_name(fields);
  if (!PyObject_HasAttrString(module, name.c_str())) {
    const Object type = Object::own(PyObject_CallFunction(import("collections", "namedtuple").get(),
                                                          "ss", name.c_str(), fields.c_str()));
    check(PyObject_SetAttrString(type.get(), "__module__",
                                 Object::own(PyModule_GetNameObject(module)).get()));
    check(PyModule_AddObjectRef(module, name.c_str(), type.get()));
  }
  classes[&operation] = Object::borrow(module).attribute(name.c_str()).release();
}

Object named_results(const Operation& operation, Object items) {
  if (operation.returns == Returns::List) return items;
  return Object::own(PyObject_CallObject(classes.at(&operation), items.get()));
}

PyObject* wrap_results(const Operation& operation, Results&& results) {
  if (operation.returns == Returns::Tensor) return wrap(std::move(results[0]));
  return wrap_other(operation, results);
}

}  // namespace tt::python
