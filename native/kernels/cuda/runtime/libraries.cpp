#include "kernels/cuda/runtime/libraries.h"

#include <dlfcn.h>

#include "core/error.h"

namespace tt::cuda {
namespace {

class Library {
 public:
  Library(const char* name, const char* title) : title_(title) {
    handle_ = dlopen(host.library_path(name).c_str(), RTLD_NOW);
    if (!handle_) fail(ErrorKind::Device, "CUDA needs ", title, ": ", dlerror());
  }

  template <class Function>
  Function find(const char* name) const {
    void* address = dlsym(handle_, name);
    require(address, ErrorKind::Device, title_, " is too old for CUDA 13: it lacks ", name);
    return reinterpret_cast<Function>(address);
  }

 private:
  const char* title_;
  void* handle_;
};

// Guarded by the GIL. Loading releases the GIL, so the lock that C++ puts around a static local's
// initialiser could deadlock.
const Driver* loaded_driver;
const Nvrtc* loaded_nvrtc;
const Cublas* loaded_cublas;

}  // namespace

Host host;

#define TT_FIND(name, ...) library.find<int (*)(__VA_ARGS__)>(#name),

const Driver& driver() {
  if (!loaded_driver) [[unlikely]] {
    const Library library("cuda", "the NVIDIA driver");
    loaded_driver = new Driver{TT_DRIVER_FUNCTIONS(TT_FIND)};
  }
  return *loaded_driver;
}

const Nvrtc& nvrtc() {
  if (!loaded_nvrtc) {
    const Library library("nvrtc", "NVRTC");
    loaded_nvrtc = new Nvrtc{TT_NVRTC_FUNCTIONS(TT_FIND)};
  }
  return *loaded_nvrtc;
}

const Cublas& cublas() {
  if (!loaded_cublas) {
    const Library library("cublas", "cuBLAS");
    loaded_cublas = new Cublas{TT_CUBLAS_FUNCTIONS(TT_FIND)};
  }
  return *loaded_cublas;
}

}  // namespace tt::cuda
