// Calls into Python from deep in the library.
#pragma once

#include "python/object.h"

namespace tt::python {

// While Python exits it ends a daemon thread by unwinding it, which would drop our callers'
// references without the GIL. So the thread sleeps instead.
template <class Call>
PyObject* run_python(const Call& call) {
  try {
    return call();
  } catch (...) {
    sleep_until_exit();
  }
}

}  // namespace tt::python
