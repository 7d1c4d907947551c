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

// A call from C++, with a value for each parameter.
Results call_with(const Operation& operation, std::initializer_list<Value> values);
Tensor call_in_place(const Operation& operation, std::initializer_list<Value> values, int self);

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
