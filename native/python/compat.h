// What `typedtensor.compat` needs of the core. None of it acts until that package turns it on.
#pragma once

#include "python/signature.h"

namespace tt::python {

// The shape as a tuple, or as the class that `set_size_class` gave.
Object shape_to_python(const Ints& sizes);

// After a call has failed with Python's error set, lets the handler that `set_retry` gave make the
// call in another way. Null, with an error set, if it does not. `module` is the entry's.
[[gnu::cold]] PyObject* retry(const char* module, const char* name, const Call& call) noexcept;

// Whether an argument's class has a `__torch_function__`, to which `redirect` then hands the call.
inline bool has_watched_classes = false;
[[gnu::cold]] bool has_watched_argument(const Call& call) noexcept;
inline bool is_overridden(const Call& call) {
  return has_watched_classes && has_watched_argument(call);
}
[[gnu::cold]] PyObject* redirect(const char* module, const char* name, const Call& call) noexcept;

void add_compat(PyObject* module);

}  // namespace tt::python
