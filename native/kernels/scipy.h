// SciPy's transforms and special functions. The Python layer sets these hooks, which need the
// interpreter lock and import SciPy when they are first called.
#pragma once

#include "core/tensor.h"

namespace tt {

// The C function that `scipy.special.cython_special` exports under this name.
extern void* (*find_special_function)(const char* name);

// The arguments of `scipy.fft.<name>`.
struct ScipyTransform {
  const char* name;
  const Ints& sizes;
  const Ints& dims;
  const char* norm;
  int workers;
  DType dtype;    // the result's
  bool in_place;  // only from complex to complex
};

// Works on the memory of `input`. The result is `input` itself if in place, and else contiguous.
extern Tensor (*scipy_transform)(const ScipyTransform& call, const Tensor& input);

}  // namespace tt
