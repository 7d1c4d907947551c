// The attributes and methods of `Tensor` that are not operations.
#pragma once

#include <vector>

#include "python/object.h"

namespace tt::python {

std::vector<PyType_Slot> member_slots();

}  // namespace tt::python
