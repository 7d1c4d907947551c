// What stands between the brackets of `x[...]`.
#pragma once

#include <optional>

#include "core/tensor.h"

namespace tt {

struct Selector {
  enum class Kind { Integer, Slice, NewDim, Ellipsis, Tensor };

  Kind kind;
  std::optional<Size> start;  // an integer's value, too
  std::optional<Size> stop;
  Size step = 1;
  Tensor tensor;  // indices or a mask; lists, arrays and bools arrive as tensors
};

using Subscript = std::vector<Selector>;

}  // namespace tt
