// SciPy's transforms and special functions. The Python layer sets these hooks, which need the GIL
// and import SciPy when they are first called.
#pragma once

#include "core/tensor.h"

namespace tt {

// The C function that `scipy.special.cython_special` exports under this name.
extern void* (*find_special_function)(const char* name);

struct ScipyTransform {
  const char* name;  // of a function of `scipy.fft`
  long long size, dim;
  const char* norm;
};

// Works on the memory of both, which may be one tensor.
extern void (*scipy_transform)(const ScipyTransform& call, const Tensor& result,
                               const Tensor& input);

}  // namespace tt
