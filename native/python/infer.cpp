#include "python/infer.h"

#include <algorithm>

#include "dispatch/infer.h"
#include "python/entries.h"
#include "python/operators.h"
#include "python/signature.h"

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
    if (parameter.kind == Kind::Bool && parameter.choices && bound.arguments[i].is_unknown()) {
      return true;
    }
  }
  return false;
}

analysis::Value static_type(const Tensor& result) {
  const TensorType& type = result.type();
  using analysis::bits_of;
  return analysis::Array{bits_of(type.gradient), bits_of(type.layout), bits_of(type.device),
                         bits_of(type.dtype), type.shape};
}

analysis::Value infer_bound(Bound& bound, const Reader& reader) {
  if (is_chosen_by_an_unknown_flag(bound)) return {};
  const Operation& operation = *bound.operation;
  const bool writes = bound.destination && operation.style != Style::View;
  const Results destinations = writes ? destinations_of(bound, reader) : Results();
  const Destination first{destinations.empty() ? nullptr : &destinations[0].type(), bound.in_place};
  const Results results = infer(operation, bound.arguments, first).results;
  for (int i = 0; i < results.size() && i < destinations.size(); ++i) {
    results[i]->type = overwritten(destinations[i].type(), results[i].type(), bound.in_place);
  }
  if (results.empty() || operation.returns == Returns::Number) return {};
  if (operation.returns == Returns::Tensor) return static_type(results[0]);
  analysis::Items several;
  for (const Tensor& result : results) several.items.push_back(static_type(result));
  return several;
}

// An argument of which nothing is known may fit several signatures, as in `x.to(anything)`.
analysis::Values infer_each_that_fits(const Entry& entry, const Call& call, const Reader& reader) {
  analysis::Values candidates;
  std::exception_ptr refusal;
  for (const Operation* const& signature : entry.signatures) {
    Entry alone = entry;
    alone.signatures = {&signature, 1};
    Bound bound;
    try {
      if (bind(alone, call, reader, bound, /*quietly=*/true)) {
        candidates.push_back(infer_bound(bound, reader));
      }
    } catch (const Error&) {
      if (!refusal) refusal = std::current_exception();
    }
  }
  if (candidates.empty() && refusal) std::rethrow_exception(refusal);
  return candidates;
}

}  // namespace

analysis::Rule find_rule(std::string_view name) {
  for (const OperatorMethod& method : operator_methods()) {
    if (method.name == name) return {method.entry, method.entry->name, method.reflected};
  }
  const Entry* entry = find_entry(name);
  return {entry, entry ? entry->name : nullptr};
}

analysis::Values infer_statically(analysis::Rule rule, std::span<const Object> arguments,
                                  PyObject* keywords, StaticTypes::Recognise recognise) {
  SmallVector<PyObject*, 8> values;
  for (const Object& argument : arguments) values.push_back(argument.get());
  if (rule.reflected && values.size() == 2) std::swap(values[0], values[1]);
  const Entry& entry = *rule.entry;
  const int has_self = entry.form != Form::Function;
  const Py_ssize_t positional =
      values.size() - has_self - (keywords ? PyTuple_GET_SIZE(keywords) : 0);
  require(positional >= 0, ErrorKind::Type, "a method needs its tensor");
  const Call call{has_self ? values[0] : nullptr, values.data() + has_self, positional, keywords};

  StaticTypes types(recognise);
  const Reader reader{&types};
  const auto is_anything = [&](PyObject* value) { return recognise(value) == analysis::Value(); };
  try {
    if (entry.signatures.size() > 1 && std::ranges::any_of(values, is_anything)) {
      if (auto candidates = infer_each_that_fits(entry, call, reader); !candidates.empty()) {
        return candidates;
      }
    }
    Bound bound;
    bind(entry, call, reader, bound);
    return {infer_bound(bound, reader)};
  } catch (const Undecidable&) {
    return {analysis::Value()};
  }
}

}  // namespace tt::python
