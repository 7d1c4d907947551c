#include "dispatch/call.h"

#include <cstdio>
#include <cstdlib>

#include "autograd/autograd_meta.h"
#include "autograd/saved.h"
#include "autograd/views.h"
#include "composites/defer.h"
#include "core/components.h"
#include "core/interruption.h"
#include "core/overlap.h"
#include "core/settings.h"
#include "dispatch/casts.h"
#include "dispatch/infer.h"
#include "dispatch/record.h"
#include "dispatch/shortcut.h"
#include "dispatch/unpack.h"
#include "dispatch/variants.h"
#include "generated/creation/convert.h"
#include "generated/shape/names.h"
#include "rules/axes.h"

namespace tt {
namespace {

#ifdef TT_SANITIZE
constexpr bool kChecksShortcuts = true;
#else
constexpr bool kChecksShortcuts = false;
#endif

bool sizes_known(const Shape& shape) {
  for (const Dim& dim : shape) {
    if (!dim.size.known()) return false;
  }
  return true;
}

// Allocating on the meta device makes every check on sizes, and takes no memory.
void require_addressable(const TensorType& type) {
  Tensor::empty(type.shape, type.dtype.value(), Device::Meta);
}

// Replaces each tensor argument by `change(parameter index, tensor)`.
template <class Change>
void change_tensors(const Operation& operation, Arguments& arguments, const Change& change) {
  for (int i = 0; i < arguments.size(); ++i) {
    if (arguments[i].is_tensor()) {
      if (Tensor changed = change(i, arguments[i].tensor())) arguments[i] = std::move(changed);
    } else if (operation.parameters[i].kind == ParameterKind::Tensors && !arguments[i].is_none()) {
      Tensors tensors = arguments[i].unbox<Tensors>();
      for (Tensor& tensor : tensors) {
        if (Tensor changed = change(i, tensor)) tensor = std::move(changed);
      }
      arguments[i] = std::move(tensors);
    }
  }
}

// Rules have made the operands agree, so this casts only for a `CastTo` parameter.
void cast_operands(const Operation& operation, Arguments& arguments, DType dtype) {
  for (int i = arguments.size() - 1; i > 0; --i) {
    if (operation.parameters[i].kind != ParameterKind::CastTo || arguments[i].is_none()) continue;
    change_tensors(operation, arguments, [&](int at, const Tensor& tensor) {
      return operation.parameters[at].own_dtypes.none() ? ops::to(tensor, dtype) : Tensor();
    });
  }
}

void run_kernel(const Operation& operation, const Arguments& arguments, DType dtype,
                Results& results) {
  Device device = results[0].device();
  if (device == Device::Meta) return;
  // A copy between devices runs on the one that is not the host.
  for (int i = 0; i < arguments.size(); ++i) {
    if (!operation.parameters[i].any_device || !arguments[i].is_tensor()) continue;
    const Device source = arguments[i].tensor().device();
    require(source != Device::Meta, ErrorKind::Device, "a tensor on the meta device has no data");
    if (is_cuda(source)) device = source;
  }
  const Runner run = is_cuda(device) ? operation.run_on_cuda : operation.run;
  require(run != nullptr, ErrorKind::Device, operation.name, " has no kernel for ", device,
          "; move the tensor with .cpu()");
  if (recorder::mode == recorder::Mode::Compile && device == Device::Cpu &&
      defer_kernel(operation, arguments, dtype, results)) {
    return;
  }
  run(arguments, dtype, results);
}

void copy_elements(const Tensor& destination, const Tensor& source) {
  const ModeScope scope(Modes::internal(false));
  ops::copy_(destination, source);
}

void run_primitive(const Operation& operation, const Arguments& arguments, Inferred& inferred) {
  for (const Tensor& result : inferred.results) {
    if (sizes_known(result.shape())) {
      result.allocate();
    } else {
      require(result.device() != Device::Meta, ErrorKind::Device,
              "the result's size depends on the data, and the meta device has none");
    }
  }
  if (operation.style == Style::Updates) {
    copy_elements(inferred.results[0].without_history(), arguments[0].tensor());
  }
  run_kernel(operation, arguments, inferred.dtype.value(), inferred.results);
}

void require_as_typed(const Operation& operation, const Tensor& got, const TensorType& type) {
  bool agrees = type.dtype.may_be(got.dtype()) && type.layout.may_be(got.type().layout);
  if (!rules::has_variadic(type.shape)) {
    agrees &= got.rank() == type.shape.size();
    for (int i = 0; agrees && i < got.rank(); ++i)
      agrees = !differ(got.size(i), type.shape[i].size);
  }
  require(agrees, ErrorKind::Runtime, "a bug in typedtensor: ", operation.name, " gave ",
          got.dtype(), " ", got.shape(), ", but its rule says ", type.dtype, " ", type.shape);
}

// Holds the shortcut to the rules that it passes by.
void require_as_inferred(const Operation& operation, Arguments arguments, const Tensor& result) {
  try {
    const Inferred inferred = infer(operation, arguments);
    const TensorType& type = inferred.results[0].type();
    require_as_typed(operation, result, type);
    require(!inferred.variant && names_of(type.shape) == names_of(result.shape()) &&
                (!autograd::grad_enabled() || type.gradient.may_be(result.type().gradient)),
            ErrorKind::Runtime, "another type");
  } catch (const Error&) {
    std::fprintf(stderr, "the shortcut of %s disagrees with its rule\n", operation.name);
    std::abort();
  }
}

// An operation's own gradient is for plain tensors, unless it takes none.
bool has_implicit_autograd(const Operation& operation, const Inferred& inferred) {
  return operation.implicit_autograd || (inferred.variant && operation.run);
}

void run_composite(const Operation& operation, const Arguments& arguments, Inferred& inferred) {
  const Results types = inferred.results;
  // A composite may then count up to its result's sizes without overflow.
  for (const Tensor& result : types) {
    for (const Dim& dim : result.shape()) {
      if (dim.size.word() >> 31 > 0 && sizes_known(result.shape()))
        require_addressable(result.type());
    }
  }
  const bool implicit_autograd = has_implicit_autograd(operation, inferred);
  const ModeScope scope(Modes::internal(modes.grad_enabled && implicit_autograd));
  if (inferred.variant && inferred.variant->run) {
    inferred.variant->run(operation, arguments, inferred.results);
  } else {
    operation.run(arguments, inferred.dtype.value(), inferred.results);
  }
  require(inferred.results.size() == types.size(), ErrorKind::Runtime,
          "a bug in typedtensor: ", operation.name,
          " gave another number of results than its rule says");
  for (int i = 0; i < types.size(); ++i) {
    Tensor& result = inferred.results[i];
    const TensorType& type = types[i].type();
    require_as_typed(operation, result, type);
    const bool detached = !implicit_autograd || type.gradient.must_be(Gradient::Without);
    if (detached &&
        (result.requires_grad() || (!implicit_autograd && (!result->unique() || result->base)))) {
      result = result.without_history();
    }
    if (!rules::has_variadic(type.shape)) result = with_names(std::move(result), type.shape);
  }
}

void run(const Operation& operation, Arguments& arguments, Inferred& inferred) {
  cast_operands(operation, arguments, inferred.dtype.value());
  Results& results = inferred.results;
  const bool recorded = inferred.operands_have_gradient &&
                        !has_implicit_autograd(operation, inferred) && autograd::grad_enabled();
  autograd::Needed differentiable;
  if (recorded) {
    for (const Tensor& result : results) differentiable.push_back(result.requires_grad());
  }
  if (operation.style == Style::Composite || inferred.variant) {
    run_composite(operation, arguments, inferred);
  } else {
    for (const Tensor& result : results) result->type.gradient = Gradient::Without;
    if (operation.style == Style::View) {
      operation.run(arguments, inferred.dtype.value(), results);
      if (operation.parameters[0].differentiable) {
        for (const Tensor& view : results) autograd::link_view(view, arguments[0].tensor());
      }
    } else {
      run_primitive(operation, arguments, inferred);
    }
  }
  if (differentiable.contains(true)) record(operation, arguments, results, differentiable);
  if (inferred.wants_leaves) autograd::set_requires_grad(results[0], true);
}

[[gnu::noinline]] const CastPlan* cast_by_promotion(const Operation& operation,
                                                    Arguments& arguments) {
  if (modes.is_internal || operation.style == Style::View) return nullptr;
  const CastPlan& plan = promotion_policy->plan_for(operation, arguments);
  cast_arguments(plan, operation, arguments);
  return &plan;
}

// Null where dtypes are strict. Whatever the shortcut takes needs no promotion.
[[gnu::always_inline]] inline const CastPlan* promote(const Operation& operation,
                                                      Arguments& arguments) {
  return promotes_dtypes() ? cast_by_promotion(operation, arguments) : nullptr;
}

// As `infer`. A refusal names the promotion mode if that would cast the operands.
[[gnu::always_inline]] inline Inferred infer_or_advise(const Operation& operation,
                                                       Arguments& arguments,
                                                       Destination destination = {}) {
  try {
    return infer(operation, arguments, destination);
  } catch (Error& error) {
    if (error.kind == ErrorKind::DType && !modes.is_internal && !promotes_dtypes() &&
        !promotion_policy->plan_for(operation, arguments).empty()) {
      error.message += "\n  or promote as PyTorch does, with tt.set_dtype_promotion(\"pytorch\")";
    }
    throw;
  }
}

// With promotion, a result is cast to a destination whose dtype is of its kind or a higher one.
TensorType as_written(const Tensor& result, const Tensor& destination, const CastPlan& promotion) {
  TensorType type = result.type();
  const DTypes from = promotion.result_dtype(result.dtype()), to = destination.dtype();
  bool casts = kAll.may_be(from);
  for (DTypes kinds : {kAll, kNumeric, kInexact, kComplex}) {
    casts &= !kinds.may_be(from) || kinds.may_be(to);
  }
  if (casts) type.dtype = to;
  return type;
}

// Apart, so that the shortcut does not pay for its stack frame.
[[gnu::noinline]] void call_by_the_rules(const Operation& operation, Arguments& arguments,
                                         Results& results) {
  const CastPlan* promotion = promote(operation, arguments);
  Inferred inferred = infer_or_advise(operation, arguments);
  run(operation, arguments, inferred);
  results = std::move(inferred.results);
  if (promotion) cast_results(*promotion, results);
}

void require_writable_memory(const Tensor& destination) {
  require(!destination->storage->read_only, ErrorKind::Value,
          "the tensor's memory is read-only; change a clone() of it");
  require(
      !overlaps_itself(destination), ErrorKind::Value,
      "the tensor is expanded, so several of its elements share memory; change a clone() of it");
}

bool touches(const Tensor& tensor, const Results& destinations) {
  for (const Tensor& destination : destinations) {
    if (tensor->storage.get() == destination->storage.get() || may_overlap(tensor, destination)) {
      return true;
    }
  }
  return false;
}

void run_update(const Operation& operation, const Arguments& arguments, const Variant* variant) {
  const ModeScope scope(Modes::internal(false));
  variant ? variant->update(operation, arguments) : operation.update(arguments);
}

void write_directly(const Operation& operation, Arguments& arguments, const Inferred& inferred,
                    const Tensor& destination) {
  const bool elementwise = operation.style == Style::Elementwise;
  change_tensors(operation, arguments, [&](int at, const Tensor& tensor) {
    const bool harmless =
        elementwise && !inferred.variant ? same_elements(tensor, destination) : at == 0;
    if (harmless || destination.device() == Device::Meta || has_components(tensor) ||
        !may_overlap(tensor, destination)) {
      return Tensor();
    }
    return ops::clone(tensor.without_history());
  });
  Results results{destination};
  const Uninterrupted whole;
  if (inferred.variant || operation.update) {
    run_update(operation, arguments, inferred.variant);
  } else {
    run_kernel(operation, arguments, inferred.dtype.value(), results);
  }
  ++destination->storage->version;
}

void call_directly(const Operation& operation, Arguments& arguments, Results& results) {
  if (!call_plainly(operation, arguments, results)) {
    call_by_the_rules(operation, arguments, results);
  } else if (kChecksShortcuts) {
    require_as_inferred(operation, arguments, results[0]);
  }
}

void call_directly_into(const Operation& operation, Arguments& arguments,
                        const Results& destinations, bool in_place) {
  const Destination first{destinations.empty() ? nullptr : &destinations[0].type(), in_place};
  const CastPlan* promotion = promote(operation, arguments);
  Inferred inferred = infer_or_advise(operation, arguments, first);
  Results& results = inferred.results;
  const auto require_writable = [&](int i) {
    if (!promotion || results[i].dtype() == destinations[i].dtype()) {
      return require_writable_type(destinations[i].type(), results[i].type(), in_place);
    }
    require_writable_type(destinations[i].type(),
                          as_written(results[i], destinations[i], *promotion), in_place);
  };
  require(destinations.size() == results.size(), ErrorKind::Type, "'out' must hold ",
          results.size(), " tensors, not ", destinations.size());
  require(!inferred.wants_leaves, ErrorKind::Gradient, "cannot take both out and requires_grad");
  bool recorded = false;
  for (int i = 0; i < results.size(); ++i) {
    require_writable(i);
    if (!has_components(destinations[i])) require_writable_memory(destinations[i]);
    if (autograd::grad_enabled() &&
        (results[i].requires_grad() || autograd::shares_gradient(destinations[i]))) {
      autograd::require_rewritable(destinations[i]);
      if (!autograd::Saved::notices_every_write) {
        autograd::Saved::copy_before_write(*destinations[i]->storage);
      }
      recorded = true;
    }
  }

  const bool onto_first = in_place || (arguments.size() > 0 && arguments[0].is_tensor() &&
                                       arguments[0].tensor().impl() == destinations[0].impl());
  // A composite's `update` records no gradient.
  const bool may_update = onto_first && !recorded;
  bool direct =
      may_update && (inferred.variant ? bool(inferred.variant->update) : bool(operation.update));
  if (!inferred.variant) {
    direct |=
        operation.style == Style::Elementwise ||
        (onto_first && (operation.style == Style::Overwrites || operation.style == Style::Updates));
  }
  direct &= destinations[0].dtype() == results[0].dtype();
  if (recorded) {
    // The gradient must see the inputs as they were, and a result that later writes leave alone.
    uint32 saved = has_implicit_autograd(operation, inferred) ? ~0u : 0u;
    for (const Derivative& derivative : operation.derivatives) {
      saved |= derivative.saved_parameters;
      direct &= derivative.saved_results == 0;
    }
    change_tensors(operation, arguments, [&](int at, const Tensor& tensor) {
      return (saved >> at & 1) && touches(tensor, destinations) ? ops::clone(tensor) : Tensor();
    });
  }
  if (direct) {
    // `results[0]` is only a type, which takes the written value's place in the graph.
    if (recorded && results[0].requires_grad()) record(operation, arguments, results, {true});
    write_directly(operation, arguments, inferred, destinations[0]);
    if (recorded) autograd::record_write(destinations[0], autograd::edge_of(results[0]));
    return;
  }
  run(operation, arguments, inferred);
  for (int i = 0; i < results.size(); ++i) require_writable(i);
  for (int i = 0; i < results.size(); ++i) {
    // A composite may have changed its destination itself.
    if (results[i].impl() == destinations[i].impl()) continue;
    if (results[i].requires_grad() && results[i].dtype() != destinations[i].dtype()) {
      results[i] = ops::to(results[i], destinations[i].dtype());
    }
    const autograd::Edge value = autograd::edge_of(results[i]);
    if (has_components(destinations[i])) {
      replace_components(destinations[i], ops::to(results[i], destinations[i].dtype()));
      if (recorded) autograd::set_origin(destinations[i], value);
      continue;
    }
    copy_elements(destinations[i], results[i]);
    if (recorded) autograd::record_write(destinations[i], value);
  }
}

[[gnu::noinline]] Results call_through_modes(Invocation call) {
  through_modes(
      innermost_mode(), [&](DispatchMode& mode, const auto& next) { mode.around_call(call, next); },
      [&] {
        if (call.destinations) {
          call_directly_into(call.operation, call.arguments, *call.destinations, call.in_place);
        } else {
          call_directly(call.operation, call.arguments, call.results);
        }
      });
  return std::move(call.results);
}

[[gnu::noinline]] void call_with_modes(const Operation& operation, Arguments& arguments,
                                       Results& results) {
  results = call_through_modes({operation, arguments});
}

}  // namespace

Tensor with_names(Tensor tensor, const Shape& shape) {
  bool same = true;
  for (int i = 0; i < shape.size(); ++i) same &= tensor.shape()[i].name == shape[i].name;
  if (same) return tensor;
  if (!tensor->unique()) return ops::rename(tensor, names_of(shape));
  for (int i = 0; i < shape.size(); ++i) tensor->type.shape[i].name = shape[i].name;
  return tensor;
}

Results call(const Operation& operation, Arguments& arguments) {
  Results results;
  if (any_thread_has_modes()) [[unlikely]] {
    call_with_modes(operation, arguments, results);
  } else {
    call_directly(operation, arguments, results);
  }
  return results;
}

void call_into(const Operation& operation, Arguments& arguments, const Results& destinations,
               bool in_place) {
  if (any_thread_has_modes()) [[unlikely]] {
    call_through_modes({operation, arguments, &destinations, in_place});
  } else {
    call_directly_into(operation, arguments, destinations, in_place);
  }
}

}  // namespace tt
