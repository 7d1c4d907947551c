// Between boxed arguments and the plain variables that declarations use. For generated code.
#pragma once

#include "core/generator.h"
#include "core/subscript.h"
#include "dispatch/call.h"

namespace tt {

// An operand's shape; a number's is empty.
const Shape& shape_in(const Value& value);
const TensorType& type_in(const Value& value);
std::vector<Shape> shapes_in(const Value& value);
Sizes sizes_in(const Value& value);
DType dtype_in(const Value& value);

// Points to an argument of a call from C++, and knows how to make it a `Value`. It needs no
// destructor, which keeps the function that is generated for each operation tiny.
class Given {
 public:
  template <class T>
  Given(const T& argument) : argument_(&argument), value_(plain<T>) {}
  template <class T>
  static Given in_box(const T& argument) {
    return {&argument, boxed<T>};
  }
  Value operator()() const { return value_(argument_); }

 private:
  Given(const void* argument, Value (*value)(const void*)) : argument_(argument), value_(value) {}
  template <class T>
  static Value plain(const void* argument) {
    const T& given = *static_cast<const T*>(argument);
    if constexpr (std::is_pointer_v<T>) {
      return Ref<Generator>(given);
    } else {
      return given;
    }
  }
  template <class T>
  static Value boxed(const void* argument) {
    const T& given = *static_cast<const T*>(argument);
    if constexpr (requires { given.has_value(); }) {
      return given ? Value::box(*given) : Value();
    } else {
      return Value::box(given);
    }
  }

  const void* argument_;
  Value (*value_)(const void*);
};

// A call from C++, with an argument for each parameter.
Results call_with(const Operation& operation, std::initializer_list<Given> given);
Tensor call_for_one(const Operation& operation, std::initializer_list<Given> given);
Tensor call_in_place(const Operation& operation, std::initializer_list<Given> given, int self);

// Finish the results of a view, or replace those of a composite.
void place(Results& results, const Tensor& input, Placement placement);
void place(Results& results, const Tensor& input, std::vector<Placement> placements);
inline Results as_results(Tensor tensor) {
  Results results;
  results.push_back(std::move(tensor));
  return results;
}
inline Results as_results(Results results) { return results; }
inline Results as_results(const Tensors& tensors) {
  return Results(tensors.data(), tensors.data() + tensors.size());
}
inline Tensors as_tensors(const Results& results) { return {results.begin(), results.end()}; }

}  // namespace tt
