#include "kernels/cuda/runtime/launch.h"

#include <cxxabi.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <cstdlib>
#include <cstring>

#include "kernels/cuda/runtime/compiler.h"
#include "kernels/cuda/runtime/gpu.h"

namespace tt::cuda {
namespace {

// The headers that define the structs in a type's name.
std::string includes_for(const std::string& name) {
  std::string includes, word;
  for (const char letter : name + ' ') {
    if (std::isalnum(letter)) {
      word += letter;
      continue;
    }
    const std::string definition = join("\nstruct ", std::exchange(word, ""), " ");
    for (const Header& header : embedded_headers()) {
      if (std::strstr(header.text, definition.c_str())) {
        includes += join("#include \"", header.path, "\"\n");
      }
    }
  }
  return includes;
}

int bits_to_hold(int64 count) { return std::bit_width(uint64(std::max<int64>(count, 1) - 1)); }

}  // namespace

const char* type_text(DType dtype) {
  switch (dtype) {
#define TT_TYPE_TEXT(name, T) \
  case DType::name:           \
    return #T;
    TT_FOR_EACH_ELEMENT_TYPE(TT_TYPE_TEXT)
#undef TT_TYPE_TEXT
    default:
      fail_without_kernel(dtype);
  }
}

Handle load_function(Device device, const std::string& program) {
  const std::string image = host.image_of(program, gpu_of(device).capability);
  const OnGpu scope(device);
  Handle module, function;
  TT_DRIVER(cuModuleLoadData, &module, image.data());
  TT_DRIVER(cuModuleGetFunction, &function, module, "entry");
  return function;
}

void launch_function(Device device, Handle function, int64 blocks, const void* parameters) {
  require(blocks < int64(1) << 31, ErrorKind::Shape, "the tensor is too large for one GPU kernel");
  const OnGpu scope(device);
  void* arguments[] = {const_cast<void*>(parameters)};
  TT_DRIVER(cuLaunchKernel, function, blocks, 1, 1, kBlockSize, 1, 1, 0, kStream, arguments,
            nullptr);
}

Kernel::Kernel(const std::type_info& type, DTypes dtypes) : type_(type), dtypes_(dtypes) {
  all().push_back(this);
}

std::vector<const Kernel*>& Kernel::all() {
  static std::vector<const Kernel*> kernels;
  return kernels;
}

std::string Kernel::name() const {
  char* spelled = abi::__cxa_demangle(type_.name(), nullptr, nullptr, nullptr);
  const std::string name = spelled;
  std::free(spelled);
  return name;
}

std::string Kernel::program(DType dtype) const {
  const std::string name = this->name();
  return join(includes_for(name), "namespace tt::cuda {\nTT_KERNEL(", name, ") { parameters.run<",
              type_text(dtype), ">(); }\n}\n");
}

void Kernel::launch(Device device, DType dtype, int64 blocks, const void* parameters) {
  if (blocks == 0) return;
  const size_t slot = cuda_index(device) * kDTypeCount + int(dtype);
  if (slot >= functions_.size()) functions_.resize(slot + 1);
  if (!functions_[slot]) [[unlikely]] {
    if (!dtypes_.may_be(dtype)) fail_without_kernel(dtype);
    const Handle function = load_function(device, program(dtype));
    functions_[slot] = function;
  }
  launch_function(device, functions_[slot], blocks, parameters);
}

int64 thread_capacity(Device device) { return gpu_of(device).multiprocessors * int64(2048); }

Teams teams_for(Device device, int64 count, int64 length, bool steps_adjoin) {
  const int to_fill_gpu =
      bits_to_hold(ceil_div(thread_capacity(device), std::max<int64>(count, 1)));
  if (steps_adjoin) {
    const int wanted = std::max({to_fill_gpu, kWarpBits, bits_to_hold(length / 32)});
    return {count, std::min({wanted, bits_to_hold(ceil_div(length, 2)), kBlockBits}), false};
  }
  // Keep at least a warp's worth of jobs side by side, so that their loads coalesce.
  const int most = kBlockBits - std::min(kWarpBits, bits_to_hold(count));
  return {count, std::min({to_fill_gpu, bits_to_hold(ceil_div(length, 2)), most}), true};
}

}  // namespace tt::cuda
