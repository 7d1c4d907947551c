#pragma once

namespace tt::python {

// Lets kernels reach SciPy's LAPACK, BLAS, transforms and special functions.
void connect_scipy();

}  // namespace tt::python
