#include "rules/steps.h"

namespace tt::rules {

Shape stepped(const Shape& weight, std::initializer_list<const Shape*> others) {
  for (const Shape* other : others) {
    if (other) same(weight, *other);
  }
  return weight;
}

void require_step_number(Size step) {
  require(!below(step, 1), ErrorKind::Value, "'step' counts from 1, but is ", step);
}

}  // namespace tt::rules
