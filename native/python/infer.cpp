#include "python/infer.h"

#include <algorithm>

#include "dispatch/infer.h"
#include "python/entries.h"
#include "python/operators.h"
#include "python/results.h"
#include "python/signature.h"
#include "python/static_types.h"
#include "python/values.h"

namespace tt::python {
namespace {

// What a destination is once a result has been written into it.
TensorType overwritten(TensorType destination, const TensorType& result, bool in_place) {
  require_writable_type(destination, result, in_place);
  if (!destination.gradient.must_be(Gradient::With) && result.gradient.may_be(Gradient::With)) {
    // The write may well be under no_grad().
    destination.gradient = {};
  }
  return destination;
}

// A flag such as `return_counts` chooses among signatures with different results.
bool is_chosen_by_an_unknown_flag(const Bound& bound) {
  for (int i = 0; i < bound.arguments.size(); ++i) {
    const Parameter& parameter = bound.operation->parameters[i];
    if (parameter.kind == ParameterKind::Bool && parameter.choices &&
        bound.arguments[i].is_unknown()) {
      return true;
    }
  }
  return false;
}

Object infer_bound(Bound& bound, const Reader& reader, StaticTypes& types) {
  if (is_chosen_by_an_unknown_flag(bound)) return Object::borrow(Py_None);
  const Operation& operation = *bound.operation;
  const bool writes = bound.destination && operation.style != Style::View;
  const Results destinations = writes ? destinations_of(bound, reader) : Results();
  const Destination first{destinations.empty() ? nullptr : &destinations[0].type(), bound.in_place};
  const Results results = infer(operation, bound.arguments, first).results;
  for (int i = 0; i < results.size() && i < destinations.size(); ++i) {
    results[i]->type = overwritten(destinations[i].type(), results[i].type(), bound.in_place);
  }
  if (results.empty() || operation.returns == Returns::Number) return Object::borrow(Py_None);
  if (operation.returns == Returns::Tensor) return types.write(results[0].type());
  const auto written = [&](const Tensor& result) { return types.write(result.type()); };
  return named_results(operation, tuple_of(results, written));
}

// An argument of which nothing is known may fit several signatures, as in `x.to(anything)`.
Object infer_each_that_fits(const Entry& entry, const Call& call, StaticTypes& types) {
  const Reader reader{&types};
  Object candidates = Object::own(PyList_New(0));
  std::exception_ptr refusal;
  for (const Operation* const& signature : entry.signatures) {
    Entry alone = entry;
    alone.signatures = {&signature, 1};
    Bound bound;
    try {
      if (!bind(alone, call, reader, bound, /*quietly=*/true)) continue;
      check(PyList_Append(candidates.get(), infer_bound(bound, reader, types).get()));
    } catch (const Error&) {
      if (!refusal) refusal = std::current_exception();
    }
  }
  if (PyList_GET_SIZE(candidates.get()) > 0) return candidates;
  if (refusal) std::rethrow_exception(refusal);
  return Object();
}

}  // namespace

Object infer_statically(const std::string& name, PyObject* arguments, PyObject* keywords,
                        PyObject* algebra) {
  std::vector<PyObject*> values(PySequence_Fast_ITEMS(arguments),
                                PySequence_Fast_ITEMS(arguments) + PyTuple_GET_SIZE(arguments));
  const Entry* entry = find_entry(name);
  for (const OperatorMethod& method : operator_methods()) {
    if (method.name != name) continue;
    entry = method.entry;
    if (method.reflected && values.size() == 2) std::swap(values[0], values[1]);
  }
  require(entry != nullptr, ErrorKind::Value, "there is no operation '", name, "'");
  const int has_self = entry->form != Form::Function;
  const Py_ssize_t positional = values.size() - has_self;
  require(positional >= 0, ErrorKind::Type, "a method needs its tensor");

  const Object own_keywords = Object::own(PyDict_Copy(keywords));
  const Object names = Object::own(PySequence_Tuple(own_keywords.get()));
  for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(names.get()); ++i) {
    PyObject* keyword = PyTuple_GET_ITEM(names.get(), i);
    require(PyUnicode_CheckExact(keyword), ErrorKind::Type, "keywords must be strings");
    values.push_back(PyDict_GetItem(own_keywords.get(), keyword));
  }
  const Call call{has_self ? values[0] : nullptr, values.data() + has_self, positional,
                  names.get()};
  return Object::own(guarded(entry->name, [&] {
    StaticTypes types(algebra);
    const Reader reader{&types};
    Bound bound;
    try {
      if (entry->signatures.size() > 1 &&
          std::ranges::any_of(values, [&](PyObject* value) { return types.is_anything(value); })) {
        if (Object candidates = infer_each_that_fits(*entry, call, types)) {
          return candidates.release();
        }
      }
      bind(*entry, call, reader, bound);
      return Py_BuildValue("[O]", infer_bound(bound, reader, types).get());
    } catch (const Undecidable&) {
      return Py_BuildValue("[O]", Py_None);
    }
  }));
}

std::vector<std::string> operation_names() {
  std::vector<std::string> names = entry_names();
  for (const OperatorMethod& method : operator_methods()) names.push_back(method.name);
  return names;
}

}  // namespace tt::python
