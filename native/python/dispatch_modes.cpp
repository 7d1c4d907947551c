#include "python/dispatch_modes.h"

#include "core/modes.h"
#include "core/settings.h"
#include "dispatch/casts.h"
#include "python/collector.h"
#include "python/graph.h"
#include "python/run_python.h"

namespace py = pybind11;

namespace tt::python {
namespace {

struct ModeHandle {
  Ref<DispatchMode> mode;
};
struct PolicyHandle {
  Ref<CastPolicy> policy;
};

// Leaves a Python error set, so that it passes through the hand-written entry points unchanged.
template <class... Parts>
py::object call_python(py::handle function, const Parts&... parts) {
  const py::tuple given = py::make_tuple(parts...);
  return adopted(
      Object::own(run_python([&] { return PyObject_CallObject(function.ptr(), given.ptr()); })));
}

// `decide` is described in typedtensor/_casts/plans.py. Without one, it is that of promotion, which
// is imported when it is first needed.
class PythonPolicy final : public CastPolicy {
 public:
  explicit PythonPolicy(Object decide) : decide_(std::move(decide)) {}

 private:
  using GivenCast = std::tuple<int, uint32, DType>;

  CastPlan decide(const Operation& operation, const Arguments& values,
                  const CallSummary& summary) const override {
    const ModeScope user_code({.grad_enabled = modes.grad_enabled});
    py::list arguments;
    for (int i = 0; i < summary.size(); ++i) {
      const Parameter& parameter = operation.parameters[i];
      const ArgumentSummary& one = summary[i];
      if (!one.given) continue;
      const bool is_operand =
          parameter.kind <= ParameterKind::Tensors && parameter.own_dtypes.none();
      std::optional<std::string> words;
      if (parameter.kind == ParameterKind::Text) words = values[i].unbox<std::string>();
      arguments.append(py::make_tuple(i, parameter.name, is_operand, one.with_dims, one.zero_dim,
                                      one.devices, int(one.number), int(one.dtype), words));
    }
    const Object decide = decide_ ? decide_ : import("typedtensor._casts.promotion", "decide");
    const auto [casts, of_results, moves_scalars] =
        call_python(decide.get(), operation.name, operation.dtypes.possible, arguments)
            .cast<std::tuple<std::vector<GivenCast>, std::optional<GivenCast>, bool>>();
    const auto read = [](const GivenCast& given) {
      return Cast{std::get<0>(given), DTypes::of_mask(std::get<1>(given)), std::get<2>(given)};
    };
    CastPlan plan{.moves_scalars = moves_scalars};
    if (of_results) plan.of_results = read(*of_results);
    for (const GivenCast& given : casts) {
      const int at = plan.casts.emplace_back(read(given)).parameter;
      require(at >= 0 && at < summary.size() && (summary[at].devices || summary[at].number >= 0),
              ErrorKind::Value, "only tensors and numbers can be cast");
    }
    return plan;
  }

  Object decide_;
};

// It holds a function of no arguments that gives the tensor back.
struct PythonPacked final : PackedTensor, ObjectHolder {
  explicit PythonPacked(PyObject* unpack) : ObjectHolder(Object::borrow(unpack), true) {}

  Tensor unpack() const override {
    require(held() != nullptr, ErrorKind::Gradient, "a saved tensor has been freed");
    const ModeScope user_code({.grad_enabled = modes.grad_enabled});
    const py::object tensor = call_python(held());
    require(is_tensor(tensor.ptr()), ErrorKind::Type, "an unpack hook must return a tensor, not ",
            Py_TYPE(tensor.ptr())->tp_name);
    return unwrap(tensor.ptr());
  }
};

struct Packing final : DispatchMode {
  explicit Packing(PyObject* function) : function(Object::borrow(function)) {}

  Ref<PackedTensor> pack(const Tensor& tensor) override {
    const ModeScope user_code({.grad_enabled = false});
    return new PythonPacked(call_python(function.get(), tensor).ptr());
  }

  Object function;
};

// Observers do not see the calls that observers make.
constinit thread_local bool observing = false;

// Tells an `Observer` of typedtensor/autograd/_observer.py what happens.
class Observing final : public DispatchMode {
 public:
  Observing(PyObject* observer, bool sees_calls, bool sees_recording)
      : observer_(Object::borrow(observer)),
        sees_calls_(sees_calls),
        sees_recording_(sees_recording) {}

  void around_call(Invocation& call, const Next& next) override {
    if (!sees_calls_ || observing || modes.is_internal) return next();
    Tensors inputs;
    for (int i = 0; i < call.arguments.size(); ++i) {
      const Value& value = call.arguments[i];
      if (value.is_tensor()) {
        inputs.push_back(value.tensor());
      } else if (call.operation.parameters[i].kind == ParameterKind::Tensors && !value.is_none()) {
        for (const Tensor& tensor : value.unbox<Tensors>()) inputs.push_back(tensor);
      }
    }
    const py::object token = tell("begin");
    next();
    tell("called", token, join(call.operation.name, call.in_place ? "_" : ""), inputs,
         Tensors(call.results.begin(), call.results.end()));
  }

  void around_backward(autograd::Node& node, const Results& of_inputs, const Next& next) override {
    if (observing) return next();
    const py::object token = tell("begin");
    const bool succeeded = guarded("backward", [&] { return next(), 0; }) == 0;
    if (!succeeded) {
      py::error_already_set error;
      tell("failed", node_object(node), error.value());
      error.restore();
      throw PythonError();
    }
    tell("differentiated", token, node_object(node), Tensors(of_inputs.begin(), of_inputs.end()));
  }

  void recorded(autograd::Node& node) override {
    if (sees_recording_ && !observing) tell("recorded", node_object(node));
  }

 private:
  template <class... Parts>
  py::object tell(const char* event, const Parts&... parts) const {
    struct Unobserved {
      Unobserved() { observing = true; }
      ~Unobserved() { observing = false; }
    } const unobserved;
    const ModeScope user_code({.grad_enabled = false});
    return call_python(observer_.attribute(event).get(), parts...);
  }

  Object observer_;
  bool sees_calls_, sees_recording_;
};

Promotion promotion_of(std::optional<bool> promotes) {
  promotion_was_set |= promotes.has_value();
  return !promotes ? Promotion::Unset : *promotes ? Promotion::PyTorch : Promotion::Strict;
}

void add_settings(py::module_& module) {
  module.def("default_float", [] { return int(default_float); });
  module.def("set_default_float", [](DType dtype) {
    require(kFloating.may_be(dtype), ErrorKind::DType,
            "set_default_dtype(): takes a float dtype, not ", dtype);
    default_float = dtype;
  });
  module.def("promotes", promotes_dtypes);
  module.def("set_process_promotion", [](bool on) { process_promotion = promotion_of(on); });
  module.def("swap_thread_promotion", [](std::optional<bool> on) -> std::optional<bool> {
    const Promotion before = std::exchange(thread_promotion, promotion_of(on));
    if (before == Promotion::Unset) return std::nullopt;
    return before == Promotion::PyTorch;
  });
}

}  // namespace

void add_dispatch_modes(py::module_& module) {
  promotion_policy = new PythonPolicy(Object());
  add_settings(module);
  py::class_<ModeHandle>(module, "DispatchMode", py::is_final(), without_constructor())
      .def("push", [](const ModeHandle& self) { push_mode(self.mode); })
      .def("remove", [](const ModeHandle& self) { remove_mode(*self.mode); });
  py::class_<PolicyHandle>(module, "CastPolicy", py::is_final(), without_constructor())
      .def("autocast_mode", [](const PolicyHandle& self, bool caches_weights) {
        return ModeHandle{autocast_mode(self.policy, caches_weights)};
      });
  module.def("cast_policy", [](py::handle decide) {
    return PolicyHandle{new PythonPolicy(Object::borrow(decide.ptr()))};
  });
  module.def("packing_mode", [](py::handle pack) { return ModeHandle{new Packing(pack.ptr())}; });
  module.def("observing_mode", [](py::handle observer, bool sees_calls, bool sees_recording) {
    return ModeHandle{new Observing(observer.ptr(), sees_calls, sees_recording)};
  });
}

}  // namespace tt::python
