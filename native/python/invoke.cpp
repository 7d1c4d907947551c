#include "python/invoke.h"

#include "autograd/views.h"
#include "core/components.h"
#include "core/overlap.h"
#include "dispatch/call.h"
#include "python/compat.h"
#include "python/results.h"
#include "python/tensor_object.h"

namespace tt::python {
namespace {

// The operation with these arguments, for another first tensor.
autograd::Reshape repeated(const Operation& operation, Arguments arguments) {
  arguments[0] = Value();
  return [&operation, arguments](const Tensor& tensor) {
    Arguments own = arguments;
    own[0] = tensor;
    return call(operation, own)[0];
  };
}

// `squeeze_` and its kin: the object becomes the view that the plain form returns.
[[gnu::cold]] void retype(Bound& bound) {
  const Operation& operation = *bound.operation;
  const Tensor before = unwrap(bound.destination);
  const bool recording = autograd::grad_enabled(), leaf = autograd::is_leaf(before);
  const bool detaches = !operation.parameters[0].differentiable;
  const auto view = [&](bool recorded) {
    const ModeScope scope({.grad_enabled = recorded});
    return call(operation, bound.arguments)[0];
  };
  Tensor after = view(recording && !leaf);
  const auto same = has_components(before) ? same_components : same_elements;
  if (has_components(before) == has_components(after) && before.dtype() == after.dtype() &&
      (has_components(before) || before->storage.get() == after->storage.get()) &&
      same(before, after)) {
    for (int i = 0; i < after.rank(); ++i) before->type.shape[i].name = after.shape()[i].name;
    if (detaches) autograd::cut_history(before);
    return;
  }
  if (detaches) {
    autograd::move_autograd_meta(before, after);
  } else {
    require(!recording || !leaf || !before.requires_grad(), ErrorKind::Gradient,
            "cannot change a leaf that requires a gradient in place\n  do it under tt.no_grad()");
    // Even under no_grad, a gradient must get the sizes that the earlier graph expects, and a
    // view's must go to its place in the base.
    if (!recording && !leaf && (before->base || !same_sizes(before.shape(), after.shape()))) {
      after = view(true);
    }
    autograd::replace_by_view(before, after, repeated(operation, bound.arguments));
  }
  repoint(bound.destination, std::move(after));
}

[[gnu::noinline]] PyObject* invoke_into_destination(Bound& bound) {
  const Operation& operation = *bound.operation;
  const Results destinations = destinations_of(bound, {});
  if (operation.style == Style::View) {
    retype(bound);
  } else {
    call_into(operation, bound.arguments, destinations, bound.in_place);
  }
  if (is_tensor(bound.destination)) return Py_NewRef(bound.destination);
  return wrap_results(operation, Results(destinations));
}

}  // namespace

PyObject* invoke(Bound& bound) {
  if (bound.destination) return invoke_into_destination(bound);
  return wrap_results(*bound.operation, call(*bound.operation, bound.arguments));
}

// One function, with all but the rare paths in it.
[[gnu::flatten]] PyObject* invoke(const Entry& entry, const Call& call) noexcept {
  if (is_overridden(call)) return redirect(entry.module, entry.name, call);
  PyObject* result = guarded(entry.name, [&] {
    Bound bound;
    bind(entry, call, {}, bound);
    return invoke(bound);
  });
  return result ? result : retry(entry.module, entry.name, call);
}

[[gnu::flatten]] PyObject* invoke_attribute(const Entry& entry, PyObject* self) noexcept {
  return guarded(entry.name, [&] {
    const Operation& operation = *entry.signatures[0];
    Arguments arguments;
    arguments.emplace_back(unwrap(self));
    return wrap_results(operation, call(operation, arguments));
  });
}

}  // namespace tt::python
