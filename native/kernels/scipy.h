// SciPy's transforms and special functions. The Python layer sets these hooks, which need the
// interpreter lock and import SciPy when they are first called.
#pragma once

#include "core/tensor.h"

namespace tt {

// The C function that `scipy.special.cython_special` exports under this name.
extern void* (*find_special_function)(const char* name);

// Calls `scipy.fft.<name>` on the memory of `input`. The result is contiguous, and has `dtype`.
extern Tensor (*scipy_transform)(const char* name, const Tensor& input, const Ints& sizes,
                                 const Ints& dims, const char* norm, int workers, DType dtype);

}  // namespace tt
