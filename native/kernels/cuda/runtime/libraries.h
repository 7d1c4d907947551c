// NVIDIA's libraries, loaded on first use. One that is missing raises a DeviceError.
#pragma once

#include <string>

#include "kernels/cuda/runtime/api.h"

namespace tt::cuda {

// Set by the Python layer, which finds the libraries and keeps the compiled programs. Other threads
// may run during either call.
struct Host {
  std::string (*library_path)(const char* name) = nullptr;
  std::string (*image_of)(const std::string& program, int capability) = nullptr;
};
extern Host host;

const Driver& driver();
const Nvrtc& nvrtc();
const Cublas& cublas();

}  // namespace tt::cuda
