#pragma once

namespace tt::python {

// Lets kernels find SciPy's LAPACK and BLAS, which are imported when first needed.
void connect_lapack();

}  // namespace tt::python
