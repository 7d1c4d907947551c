#include "dispatch/casts.h"

#include <cmath>

#include "autograd/autograd_meta.h"
#include "core/settings.h"
#include "core/subscript.h"
#include "generated/creation/convert.h"

namespace tt {
namespace {

template <class Visit>
void for_each_tensor(ParameterKind kind, const Value& value, const Visit& visit) {
  if (value.is_tensor()) {
    visit(value.tensor());
  } else if (kind == ParameterKind::Tensors && !value.is_none()) {
    for (const Tensor& tensor : value.unbox<Tensors>()) visit(tensor);
  } else if (kind == ParameterKind::Subscript) {
    for (const Selector& selector : value.unbox<Subscript>()) {
      if (selector.tensor) visit(selector.tensor);
    }
  }
}

template <class Change>
void change_tensors(ParameterKind kind, Value& value, const Change& change) {
  if (value.is_tensor()) {
    value = change(value.tensor());
  } else if (kind == ParameterKind::Tensors && !value.is_none()) {
    Tensors tensors = value.unbox<Tensors>();
    for (Tensor& tensor : tensors) tensor = change(tensor);
    value = std::move(tensors);
  } else if (kind == ParameterKind::Subscript) {
    Subscript key = value.unbox<Subscript>();
    for (Selector& selector : key) {
      if (selector.tensor) selector.tensor = change(selector.tensor);
    }
    value = Value::box(std::move(key));
  }
}

ArgumentSummary summary_of(ParameterKind kind, const Value& value) {
  ArgumentSummary summary{.given = !value.is_none()};
  if (kind == ParameterKind::Text && summary.given) {
    summary.text = std::hash<std::string>()(value.unbox<std::string>());
  } else if (!value.is_scalar()) {
    for_each_tensor(kind, value, [&](const Tensor& tensor) {
      (tensor.rank() ? summary.with_dims : summary.zero_dim) |= tensor.type().dtype.possible;
      summary.devices |= tensor.type().device.possible;
    });
  } else if (kind == ParameterKind::Operand || kind == ParameterKind::Number) {
    summary.number = int8(value.scalar().kind());
  } else if (kind == ParameterKind::CastTo || kind == ParameterKind::ResultDType) {
    summary.dtype = int8(value.number<DType>());
  }
  return summary;
}

// A float that no integer can hold is left as it is, for the operation to refuse.
Scalar converted(const Scalar& number, DType dtype) {
  if (kInteger.may_be(dtype) && !number.is_integral() && !(std::abs(number.as<double>()) < 0x1p63))
    return number;
  Complex<double> element;
  number.store(dtype, &element);
  return Scalar::load(dtype, &element);
}

void move_scalars(const Operation& operation, Arguments& arguments) {
  Device device = Device::Cpu;
  for (int i = 0; i < arguments.size(); ++i) {
    for_each_tensor(operation.parameters[i].kind, arguments[i], [&](const Tensor& tensor) {
      if (tensor.device() != Device::Cpu) device = tensor.device();
    });
  }
  for (Value& value : arguments) {
    if (value.is_tensor() && value.tensor().rank() == 0 && value.tensor().device() == Device::Cpu) {
      value = ops::to_device(value.tensor(), device);
    }
  }
}

template <class Convert>
void apply_casts(const CastPlan& plan, const Operation& operation, Arguments& arguments,
                 const Convert& convert) {
  for (const Cast& cast : plan.casts) {
    Value& value = arguments[cast.parameter];
    if (value.is_scalar()) {
      value = converted(value.scalar(), cast.to);
      continue;
    }
    change_tensors(operation.parameters[cast.parameter].kind, value, [&](const Tensor& tensor) {
      return cast.from.may_be(tensor.dtype()) ? convert(tensor, cast.to) : tensor;
    });
  }
  if (plan.moves_scalars) move_scalars(operation, arguments);
}

class Autocast final : public DispatchMode {
 public:
  Autocast(Ref<CastPolicy> policy, bool caches_weights)
      : policy_(std::move(policy)), caches_weights_(caches_weights) {}

  void around_call(Invocation& call, const Next& next) override {
    if (modes.is_internal || call.destinations) return next();
    const CastPlan& plan = policy_->plan_for(call.operation, call.arguments);
    apply_casts(plan, call.operation, call.arguments,
                [&](const Tensor& tensor, DType dtype) { return cast(tensor, dtype); });
    next();
    cast_results(plan, call.results);
  }

 private:
  struct Cached {
    // An operation may return a view of its argument, so the copy can be written to as well.
    bool is_current(DType dtype) const {
      return copy.dtype() == dtype && copy.requires_grad() == autograd::grad_enabled() &&
             weight->storage->version == weight_version && copy->storage->version == copy_version &&
             !copy->storage->exposed && names_of(copy.shape()) == names_of(weight.shape());
    }

    Tensor weight, copy;
    uint64 weight_version, copy_version;
  };

  Tensor cast(const Tensor& tensor, DType dtype) {
    // Writes to exposed memory are not counted.
    if (!caches_weights_ || !autograd::is_leaf(tensor) || !tensor.requires_grad() ||
        tensor->storage->exposed) {
      return ops::to(tensor, dtype);
    }
    const auto found = cache_.find(tensor.impl());
    if (found != cache_.end() && found->second.is_current(dtype)) return found->second.copy;
    const uint64 version = tensor->storage->version;
    const Tensor copy = ops::to(tensor, dtype);
    // Freeing a tensor can run Python code, so the old entry outlives the change to the table.
    const Cached old =
        std::exchange(cache_[tensor.impl()], {tensor, copy, version, copy->storage->version});
    if (cache_.size() >= next_sweep_) drop_dead_weights();
    return copy;
  }

  void drop_dead_weights() {
    std::vector<Cached> dead;
    std::erase_if(cache_, [&](const auto& entry) {
      if (entry.second.weight->python) return false;
      dead.push_back(entry.second);
      return true;
    });
    next_sweep_ = 2 * cache_.size() + 8;
  }

  Ref<CastPolicy> policy_;
  bool caches_weights_;
  std::unordered_map<const TensorImpl*, Cached> cache_;
  std::size_t next_sweep_ = 8;
};

}  // namespace

CastPolicy* promotion_policy = nullptr;

std::size_t CastPolicy::Hash::operator()(const Key& key) const {
  std::size_t hash = std::hash<const Operation*>()(key.operation);
  for (const ArgumentSummary& argument : key.summary) {
    hash = hash * 1000003 + (argument.with_dims ^ argument.zero_dim << 16) + argument.number +
           argument.text;
  }
  return hash;
}

const CastPlan& CastPolicy::plan_for(const Operation& operation, const Arguments& arguments) {
  Key key{&operation, default_float, {}};
  for (int i = 0; i < arguments.size(); ++i) {
    key.summary.push_back(summary_of(operation.parameters[i].kind, arguments[i]));
  }
  if (const auto found = plans_.find(key); found != plans_.end()) return found->second;
  CastPlan plan = decide(operation, arguments, key.summary);
  return plans_.emplace(std::move(key), std::move(plan)).first->second;
}

void cast_arguments(const CastPlan& plan, const Operation& operation, Arguments& arguments) {
  apply_casts(plan, operation, arguments,
              [](const Tensor& tensor, DType dtype) { return ops::to(tensor, dtype); });
}

void cast_results(const CastPlan& plan, Results& results) {
  if (!plan.of_results) return;
  for (Tensor& result : results) result = ops::to(result, plan.result_dtype(result.dtype()));
}

Ref<DispatchMode> autocast_mode(Ref<CastPolicy> policy, bool caches_weights) {
  return new Autocast(std::move(policy), caches_weights);
}

}  // namespace tt
