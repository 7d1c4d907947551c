#include "python/contraction_order.h"

#include "composites/gemm/einsum.h"
#include "python/values.h"

namespace tt::python {
namespace {

std::vector<Ints> ask_python(const std::vector<Ints>& terms, const Ints& sizes) {
  const Object labels = tuple_of(terms, [](const Ints& term) { return to_python(term); });
  const Object steps = Object::own(PyObject_CallFunctionObjArgs(
      import("typedtensor._contraction_order", "contraction_order").get(), labels.get(),
      to_python(sizes).get(), nullptr));
  std::vector<Ints> order(PyTuple_GET_SIZE(steps.get()));
  for (std::size_t i = 0; i < order.size(); ++i) {
    PyObject* step = PyTuple_GET_ITEM(steps.get(), i);
    for (Py_ssize_t j = 0; j < PyTuple_GET_SIZE(step); ++j) {
      order[i].push_back(PyLong_AsLongLong(PyTuple_GET_ITEM(step, j)));
    }
  }
  return order;
}

}  // namespace

void connect_contraction_order() { ops::contraction_order = ask_python; }

}  // namespace tt::python
