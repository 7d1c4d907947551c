// DLPack capsules. typedtensor/_dlpack.py has the protocol around them.
#pragma once

#include "core/tensor.h"
#include "python/object.h"

namespace tt::python {

Object export_dlpack(const Tensor& tensor, bool versioned, bool copied);
Tensor import_dlpack(PyObject* capsule);

}  // namespace tt::python
