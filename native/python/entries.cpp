#include "python/entries.h"

#include <algorithm>
#include <array>
#include <map>

#include "python/invoke.h"
#include "python/results.h"
#include "python/tensor_object.h"

namespace tt::python {
namespace {

// A built-in method carries no data of its own, so each needs a distinct C function.
constexpr int kMostCallables = 2048;
const Entry* callables[kMostCallables];
PyMethodDef definitions[kMostCallables];
int callable_count = 0;

std::map<std::string, const Entry*, std::less<>> entries;

[[gnu::noinline]] PyObject* call_numbered(PyObject* self, PyObject* const* arguments,
                                          Py_ssize_t count, PyObject* keywords, int number) {
  const Entry& entry = *callables[number];
  return invoke(entry, {entry.form == Form::Function ? nullptr : self, arguments, count, keywords});
}

template <int kNumber>
PyObject* trampoline(PyObject* self, PyObject* const* arguments, Py_ssize_t count,
                     PyObject* keywords) {
  return call_numbered(self, arguments, count, keywords, kNumber);
}

constexpr auto kTrampolines = []<int... kNumbers>(std::integer_sequence<int, kNumbers...>) {
  return std::array<decltype(&trampoline<0>), kMostCallables>{trampoline<kNumbers>...};
}(std::make_integer_sequence<int, kMostCallables>());

PyMethodDef* define(const Entry& entry) {
  require(callable_count < kMostCallables, ErrorKind::Runtime, "raise kMostCallables");
  const int number = callable_count++;
  callables[number] = &entry;
  const auto function =
      reinterpret_cast<PyCFunction>(reinterpret_cast<void*>(kTrampolines[number]));
  definitions[number] = {entry.name, function, METH_FASTCALL | METH_KEYWORDS, entry.doc};
  return &definitions[number];
}

PyObject* get_attribute(PyObject* self, void* entry) {
  return invoke_attribute(*static_cast<const Entry*>(entry), self);
}

void add_function(PyObject* module, const Entry& entry) {
  std::string name = *entry.module ? join("functions_", entry.module) : "functions";
  std::replace(name.begin(), name.end(), '.', '_');
  const Object owner = submodule(module, name);
  const Object function =
      Object::own(PyCFunction_NewEx(define(entry), owner.get(), owner.attribute("__name__").get()));
  check(PyModule_AddObjectRef(owner.get(), entry.name, function.get()));
  if (!PyObject_HasAttrString(owner.get(), "__all__")) {
    check(PyModule_AddObjectRef(owner.get(), "__all__", Object::own(PyList_New(0)).get()));
  }
  check(PyList_Append(owner.attribute("__all__").get(), to_python(entry.name).get()));
}

void add_member(const Entry& entry) {
  const Object descriptor = Object::own(
      entry.form == Form::Method
          ? PyDescr_NewMethod(tensor_type, define(entry))
          : PyDescr_NewGetSet(tensor_type, new PyGetSetDef{entry.name, get_attribute, nullptr,
                                                           entry.doc, const_cast<Entry*>(&entry)}));
  check(PyObject_SetAttrString(reinterpret_cast<PyObject*>(tensor_type), entry.name,
                               descriptor.get()));
}

}  // namespace

Object submodule(PyObject* module, const std::string& name) {
  const Object found = Object::borrow(PyImport_AddModule(("typedtensor._native." + name).c_str()));
  if (!found) throw PythonError();
  check(PyModule_AddObjectRef(module, name.c_str(), found.get()));
  return found;
}

void add_entries(PyObject* module) {
  const Object results = submodule(module, "results");
  for (const std::span<const Entry> topic : all_entries()) {
    for (const Entry& entry : topic) {
      const std::string owner = entry.form == Form::Function ? entry.module : "Tensor";
      entries[owner.empty() ? entry.name : join(owner, ".", entry.name)] = &entry;
      entry.form == Form::Function ? add_function(module, entry) : add_member(entry);
      for (const Operation* operation : entry.signatures) {
        if (operation->returns == Returns::Tuple) add_results_class(results.get(), *operation);
      }
    }
  }
}

const Entry* find_entry(std::string_view name) {
  const auto found = entries.find(name);
  return found == entries.end() ? nullptr : found->second;
}

std::vector<std::string> entry_names() {
  std::vector<std::string> names;
  for (const auto& [name, entry] : entries) names.push_back(name);
  return names;
}

}  // namespace tt::python
