#include "kernels/cuda/catalogue.h"

#include "kernels/cuda/copy.h"
#include "kernels/cuda/pointwise/elementwise.h"
#include "kernels/cuda/runtime/compiler.h"
#include "kernels/cuda/runtime/launch.h"
#include "kernels/formula.h"

namespace tt::cuda {

std::vector<Program> catalogue() {
  std::vector<Program> programs;
  for (DType dtype{}; kAll.may_be(dtype); dtype = DType(int(dtype) + 1)) {
    for (const Kernel* kernel : Kernel::all()) {
      if (!kernel->dtypes().may_be(dtype)) continue;
      programs.push_back({kernel->name(), dtype, kernel->program(dtype)});
    }
    for (const auto [formula, dtypes] : declared_formulas()) {
      if (!dtypes.may_be(dtype)) continue;
      programs.push_back({formula->name, dtype, formula_program(*formula, dtype)});
    }
    for (DType from{}; kAll.may_be(from); from = DType(int(from) + 1)) {
      programs.push_back({join("copy from ", DTypes(from)), dtype, cast_program(dtype, from)});
    }
  }
  return programs;
}

}  // namespace tt::cuda
