#include "rules/fused/optimizer.h"

namespace tt::rules {

Shape stepped(const Shape& weight, std::initializer_list<const Shape*> others) {
  for (const Shape* other : others) {
    if (other) same(weight, *other);
  }
  return weight;
}

DTypes stepped_dtype(DTypes dtype, std::initializer_list<DTypes> state) {
  const DTypes allowed = dtype.may_be(kHalf) ? dtype | DType::Float32 : dtype;
  for (const DTypes given : state) {
    require(given.may_be(allowed), ErrorKind::DType, "the optimiser's state is ", given,
            ", but must be ", allowed, " for a parameter of ", dtype);
  }
  return dtype;
}

void require_step_number(Size step) {
  require(!below(step, 1), ErrorKind::Value, "'step' counts from 1, but is ", step);
}

}  // namespace tt::rules
