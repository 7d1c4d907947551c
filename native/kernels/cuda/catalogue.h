// Every kernel, for every dtype that it takes, so that a test can compile them without a GPU.
#pragma once

#include <string>
#include <vector>

#include "core/dtype.h"

namespace tt::cuda {

struct Program {
  std::string kernel;
  DType dtype;
  std::string text;
};

std::vector<Program> catalogue();

}  // namespace tt::cuda
