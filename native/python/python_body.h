// Runs the Python bodies of operations.
#pragma once

#include "python/object.h"

namespace tt::python {

void connect_python_bodies();

// Thrown when a body has raised. The exception is Python's current error.
struct BodyError : PythonError {};
// Makes the current error name the function that the user called, as an error from C++ would.
void attribute_body_error(const char* function) noexcept;

}  // namespace tt::python
