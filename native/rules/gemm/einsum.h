#pragma once

#include "core/value.h"
#include "rules/broadcast.h"

namespace tt::rules {

// A letter's code, or kEllipsisLabel. Larger labels are free for the dims that "..." stands for.
using Labels = Ints;
inline constexpr int64 kEllipsisLabel = 128;
inline constexpr int kLongestEquation = 65536;

struct Equation {
  std::vector<Labels> operands;
  Labels output;  // worked out if the equation has no "->"
};

Equation parsed_equation(const std::string& equation, std::size_t operand_count);

Shape einsum_shape(const std::string& equation, const std::vector<Shape>& operands);
// Refuses to sum bools.
void require_no_sum_of_bools(const std::string& equation, const Tensors& operands);

}  // namespace tt::rules
