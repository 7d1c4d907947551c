// LAPACK and BLAS, which are SciPy's.
#pragma once

#include "core/dtype.h"
#include "core/error.h"

namespace tt {

// A matrix that an algorithm cannot take, or on which it failed: `tt.linalg.LinAlgError`.
struct LinAlgError : Error {
  explicit LinAlgError(std::string message) : Error(ErrorKind::Value, std::move(message)) {}
};

// Set by the Python layer, and called with the GIL. It takes a name such as "dgetrf".
extern void* (*find_lapack_routine)(const char* name);

// One routine for one dtype. It must be made outside a parallel loop.
class Routine {
 public:
  Routine() = default;
  // The names have no letter for the dtype.
  Routine(DType dtype, const char* name, const char* name_if_complex = nullptr);
  explicit operator bool() const { return address_; }

  // Fortran takes everything by address, so what is not a pointer is passed as one.
  template <class... Arguments>
  void operator()(Arguments... arguments) const {
    using Function = void (*)(decltype(address_of(arguments))...);
    reinterpret_cast<Function>(address_)(address_of(arguments)...);
  }

 private:
  static const void* address_of(const void* pointer) { return pointer; }
  static const void* address_of(const int& number) { return &number; }
  static const void* address_of(const char& letter) { return &letter; }
  static const void* address_of(int64) = delete;

  void* address_ = nullptr;
};

}  // namespace tt
