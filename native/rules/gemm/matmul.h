#pragma once

#include "rules/broadcast.h"

namespace tt::rules {

Shape matrix_product(const Shape& input, const Shape& other);
// With no broadcasting, for operands of exactly these ranks and names.
Shape product_of_ranks(const Shape& input, int input_rank, const char* input_name,
                       const Shape& other, int other_rank, const char* other_name);
// `product`, with the names of an addend that broadcasts to it.
Shape with_addend(const Shape& product, const Shape& addend);
Shape linear_shape(const Shape& input, const Shape& weight, const Shape* bias);

}  // namespace tt::rules
