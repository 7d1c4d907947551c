#include "kernels/cuda/pointwise/elementwise.h"

#include "kernels/cuda/addressing.h"
#include "kernels/cuda/fused/pointwise.h"
#include "kernels/cuda/runtime/launch.h"
#include "kernels/cuda/runtime/memory.h"
#include "kernels/formula.h"
#include "kernels/formula_numbers.h"

namespace tt::cuda {
namespace {

bool holds_zero(const Value& operand) {
  if (!operand.is_tensor()) return operand.scalar().is(0);
  const Tensor& tensor = operand.tensor();
  const Mailbox<bool> found(tensor.device());
  for_each<kInteger>(tensor.numel(), tensor, FindZero{elements_of(tensor), found.address()});
  return found.wait();
}

// The formula's source, in an include guard, since a fused program may use a formula more than
// once.
std::string definition_of(const Formula& formula) {
  return join("#ifndef TT_HAS_", formula.name, "\n#define TT_HAS_", formula.name, "\n",
              formula.source, "#endif\n");
}

MapCode code_of(const void* subject, DType dtype) {
  const Formula& formula = *static_cast<const Formula*>(subject);
  std::string inputs;
  for (int i = 0; i < formula.input_count; ++i) inputs += join(i ? ", x" : "x", i);
  return {definition_of(formula), join("    const auto y0 = math::scalar_", formula.name, "<",
                                       type_text(computed_dtype(dtype)), ">(", inputs, ");\n")};
}

DType usually_stored(Formula::Role role, DType dtype) {
  return role == Formula::Role::Operand ? dtype : dtype_in_formula(role, dtype);
}

}  // namespace

void elementwise(const Formula& formula, DType dtype, const Tensor& result,
                 const Arguments& arguments) {
  if (result.numel() == 0) return;
  if (formula.divisor >= 0 && kInteger.may_be(dtype)) {
    require(!holds_zero(arguments[formula.divisor]), ErrorKind::ZeroDivision,
            "integer division by zero");
  }
  Map map;
  map.add_result(result);
  for (int i = 0; i < formula.input_count; ++i) {
    const auto [role, position] = formula.inputs[i];
    const Value& argument = arguments[position];
    const DType seen = dtype_in_formula(role, dtype);
    if (is_uniform(role)) {
      map.add_uniform(number_for(argument, role, dtype, result), seen);
    } else if (argument.is_tensor()) {
      map.add_input(argument.tensor(), seen);
    } else {
      map.add_number(number_for(argument, role, dtype, result), usually_stored(role, dtype), seen);
    }
  }
  run_or_defer(map, {&formula, code_of, dtype});
}

std::string formula_program(const Formula& formula, DType dtype) {
  MapSlots slots{{dtype, dtype, false}};
  for (int i = 0; i < formula.input_count; ++i) {
    const Formula::Role role = formula.inputs[i].role;
    slots.push_back({usually_stored(role, dtype), dtype_in_formula(role, dtype), is_uniform(role)});
  }
  return map_program(code_of(&formula, dtype), slots, 1, 1);
}

}  // namespace tt::cuda
