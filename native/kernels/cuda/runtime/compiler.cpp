#include "kernels/cuda/runtime/compiler.h"

#include <memory>

#include "core/threads.h"
#include "kernels/cuda/runtime/libraries.h"

namespace tt::cuda {
namespace {

struct Compilation {
  const Nvrtc& library;
  const std::string& program;
  const std::vector<std::string>& options;
  std::string& image;

  void run() const {
    std::vector<const char*> paths, texts, flags;
    for (const Header& header : embedded_headers()) {
      paths.push_back(header.path);
      texts.push_back(header.text);
    }
    for (const std::string& option : options) flags.push_back(option.c_str());
    Handle handle = nullptr;
    require(!library.nvrtcCreateProgram(&handle, program.c_str(), "program.cu", paths.size(),
                                        texts.data(), paths.data()),
            ErrorKind::Runtime, "NVRTC could not start a program");
    const std::unique_ptr<Handle, int (*)(Handle*)> owner(&handle, library.nvrtcDestroyProgram);
    const auto read = [&](auto size_of, auto content_of) {
      size_t size = 0;
      size_of(handle, &size);
      std::string content(size, '\0');
      content_of(handle, content.data());
      return content;
    };
    if (library.nvrtcCompileProgram(handle, flags.size(), flags.data())) {
      fail(ErrorKind::Runtime, "NVRTC could not compile a kernel:\n",
           read(library.nvrtcGetProgramLogSize, library.nvrtcGetProgramLog).c_str());
    }
    image = read(library.nvrtcGetCUBINSize, library.nvrtcGetCUBIN);
    if (image.empty()) image = read(library.nvrtcGetPTXSize, library.nvrtcGetPTX);
  }
};

}  // namespace

std::vector<int> compiler_targets() {
  int count = 0;
  nvrtc().nvrtcGetNumSupportedArchs(&count);
  std::vector<int> capabilities(count);
  nvrtc().nvrtcGetSupportedArchs(capabilities.data());
  return capabilities;
}

std::string compile(const std::string& program, const std::vector<std::string>& options) {
  std::string image;
  const Compilation job{nvrtc(), program, options, image};
  run_chunks(
      1, 1, 1,
      [](const void* given, int64, int64) { static_cast<const Compilation*>(given)->run(); }, &job);
  return image;
}

}  // namespace tt::cuda
