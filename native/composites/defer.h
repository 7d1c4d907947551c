// Which kernels `tt.compile` hands to the recorder, apart from the pointwise ones.
#pragma once

#include "dispatch/operation.h"
#include "kernels/recorder/recorder.h"

namespace tt {

// For a CPU kernel whose results are allocated. False, with nothing done, if it is to run now.
bool defer_kernel(const Operation& operation, const Arguments& arguments, DType dtype,
                  const Results& results);

}  // namespace tt
