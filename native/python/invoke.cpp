#include "python/invoke.h"

#include "autograd/history.h"
#include "core/overlap.h"
#include "core/parts.h"
#include "dispatch/call.h"
#include "python/results.h"
#include "python/tensor_object.h"

namespace tt::python {
namespace {

// `squeeze_` and its kin: the object becomes the view that the plain form returns.
void retype(Bound& bound) {
  const Tensor before = unwrap(bound.destination);
  Tensor after = call(*bound.operation, bound.arguments)[0];
  const bool detaches = !bound.operation->parameters[0].differentiable;
  const auto same = has_parts(before) ? same_parts : same_elements;
  if (!detaches && same(before, after) && before.dtype() == after.dtype()) {
    for (int i = 0; i < after.rank(); ++i) before->type.shape[i].name = after.shape()[i].name;
    return;
  }
  if (!detaches && before.requires_grad() && autograd::is_leaf(before)) {
    require(!autograd::grad_enabled(), ErrorKind::Gradient,
            "cannot change a leaf that requires a gradient in place\n  do it under tt.no_grad()");
    after = after.without_history();
    autograd::set_requires_grad(after, true);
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
  return guarded(entry.name, [&] {
    Bound bound;
    bind(entry, call, {}, bound);
    return invoke(bound);
  });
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
