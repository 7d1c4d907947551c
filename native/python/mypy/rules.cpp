// Hands the interpreter's values to the argument parser of the run time, and so to the rules.
#include "analysis/watchdog.h"
#include "python/infer.h"
#include "python/mypy/program.h"
#include "python/values.h"

namespace tt::python {
namespace {

using analysis::Number;
using analysis::Role;

// A capsule of this name points at a value that outlives the call of the rule.
constexpr char kStandIn[] = "typedtensor.stand_in";

std::optional<analysis::Value> recognise(PyObject* object) {
  if (!PyCapsule_CheckExact(object) || PyCapsule_GetName(object) != kStandIn) return std::nullopt;
  return *static_cast<const analysis::Value*>(PyCapsule_GetPointer(object, kStandIn));
}

// Nothing unless only one value is possible.
Object sole_value(const analysis::Choice& choice) {
  if (!choice.bits.known() || choice.bits.variable) return {};
  const int index = std::countr_zero(choice.bits.possible);
  if (choice.role == Role::DType) return index < kDTypeCount ? to_python(DType(index)) : Object();
  if (choice.role == Role::Layout) {
    return index <= int(Layout::Sparse) ? to_python(Layout(index)) : Object();
  }
  return to_python(Device(index));
}

Object constant(const analysis::Value& value, double magnitude) {
  if (value.truth_value()) return to_python(Scalar(*value.truth_value()));
  if (value.is_size()) return to_python(Scalar(value.size().word()));
  return to_python(value.number() == Number::Float ? Scalar(magnitude)
                                                   : Scalar(Complex<double>{0, magnitude}));
}

// As the user would have passed it, where that is known.
Object argument_for(const analysis::Value& value) {
  analysis::Watchdog::check();
  if (const std::optional<double> magnitude = value.magnitude()) return constant(value, *magnitude);
  if (value.is_none()) return none();
  if (value.is_ellipsis()) return Object::borrow(Py_Ellipsis);
  if (const auto* words = value.as<std::string>()) return to_string(*words);
  if (const analysis::Class* cls = value.property_class()) return object_of(cls->at_run_time);
  if (const auto* listed = value.as<analysis::Items>()) {
    const Object tuple = tuple_of(listed->items, argument_for);
    return listed->is_mutable ? Object::own(PySequence_List(tuple.get())) : tuple;
  }
  if (const auto* slice = value.as<analysis::Slice>()) {
    return Object::own(PySlice_New(argument_for(slice->start).get(),
                                   argument_for(slice->stop).get(),
                                   argument_for(slice->step).get()));
  }
  if (const auto* choice = value.as<analysis::Choice>()) {
    if (const Object sole = sole_value(*choice)) return sole;
  }
  return Object::own(PyCapsule_New(const_cast<analysis::Value*>(&value), kStandIn, nullptr));
}

// Devices are parsed by Python code.
[[noreturn]] void rethrow_as_refusal() {
  const Object error = take_exception();
  const bool is_about_device = has_class(error, imported<"typedtensor._errors", "DeviceError">());
  fail(is_about_device ? ErrorKind::Device : ErrorKind::Type,
       string_of(Object::own(PyObject_Str(error.get()))));
}

}  // namespace

analysis::Rule MypyProgram::rule(std::string_view name) { return find_rule(name); }

analysis::Values MypyProgram::infer(analysis::Rule rule, const analysis::Values& arguments,
                                    const analysis::Named& keywords) {
  Objects given;
  for (const analysis::Value& value : arguments) given.push_back(argument_for(value));
  for (const auto& [name, value] : keywords) given.push_back(argument_for(value));
  const auto keyword_of = [](const auto& entry) { return to_string(spelling(entry.first)); };
  const Object names = keywords.empty() ? Object() : tuple_of(keywords, keyword_of);
  try {
    return infer_statically(rule, given, names.get(), recognise);
  } catch (const PythonError&) {
    rethrow_as_refusal();
  }
}

}  // namespace tt::python
