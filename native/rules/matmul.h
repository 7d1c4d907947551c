#pragma once

#include "rules/broadcast.h"

namespace tt::rules {

Shape matrix_product(const Shape& input, const Shape& other);

}  // namespace tt::rules
