// What a program may choose about dtypes.
#pragma once

#include "core/dtype.h"

namespace tt {

// That of Python's floats, in every thread.
extern DType default_float;

enum class Promotion : uint8 { Unset, Strict, PyTorch };
extern Promotion process_promotion;
// Unless it is unset, it overrides the process's.
extern constinit thread_local Promotion thread_promotion;
// Until either has been set, a call need not read the thread's.
extern bool promotion_was_set;

inline bool promotes_dtypes() {
  if (!promotion_was_set) return false;
  const Promotion own = thread_promotion;
  return (own == Promotion::Unset ? process_promotion : own) == Promotion::PyTorch;
}

}  // namespace tt
