#include "python/cuda.h"

#include "kernels/cuda/catalogue.h"
#include "kernels/cuda/runtime/compiler.h"
#include "kernels/cuda/runtime/memory.h"
#include "python/dlpack.h"

namespace py = pybind11;

namespace tt::python {
namespace {

constexpr const char* kToolkit = "typedtensor.cuda._toolkit";

template <class... Arguments>
std::string ask_toolkit(const char* name, const char* format, Arguments... arguments) {
  const Object answer =
      Object::own(PyObject_CallFunction(import(kToolkit, name).get(), format, arguments...));
  char* bytes;
  Py_ssize_t size;
  check(PyBytes_AsStringAndSize(answer.get(), &bytes, &size));
  return std::string(bytes, size);
}

Device gpu_numbered(int index) {
  require(index >= 0 && index < kMaxCudaDevices, ErrorKind::Device, "there is no GPU ", index);
  return cuda_device(index);
}

}  // namespace

void add_cuda(py::module_& parent) {
  Storage::allocate_on_cuda = cuda::allocate_on_gpu;
  cuda::host = {[](const char* name) { return ask_toolkit("library_path", "s", name); },
                [](const std::string& program, int capability) {
                  return ask_toolkit("image_of", "si", program.c_str(), capability);
                }};

  parent.def("export_dlpack", [](const Tensor& tensor, bool versioned, bool copied) {
    return adopted(export_dlpack(tensor, versioned, copied));
  });
  parent.def("import_dlpack", [](py::handle capsule) { return import_dlpack(capsule.ptr()); });

  py::module_ module = parent.def_submodule("cuda");
  module.def("device_count", cuda::device_count);
  module.def("describe", [](int index) {
    const cuda::Gpu& gpu = cuda::gpu_of(gpu_numbered(index));
    return std::pair(gpu.name, gpu.capability);
  });
  module.def("synchronize", [](int index) { cuda::synchronize(gpu_numbered(index)); });
  module.def("share_with_stream", [](const Tensor& tensor) {
    require(is_cuda(tensor.device()), ErrorKind::Device, "only a GPU has streams");
    cuda::mark_lent(*tensor->storage, true);
    cuda::wait_for_stream(tensor.device());
  });
  module.def("memory_use", [](int index) {
    const auto [allocated, peak, reserved, free, total] = cuda::memory_use(gpu_numbered(index));
    return std::tuple(allocated, peak, reserved, free, total);
  });
  module.def("reset_peak", [](int index) { cuda::reset_peak(gpu_numbered(index)); });
  module.def("empty_cache", cuda::empty_cache);
  module.def("is_pinned", [](const Tensor& tensor) {
    return tensor->storage && cuda::is_pinned(*tensor->storage);
  });

  module.def("headers", [] {
    py::dict texts;
    for (const cuda::Header& header : cuda::embedded_headers()) texts[header.path] = header.text;
    return texts;
  });
  module.def("compiler_version", [] {
    std::pair version(0, 0);
    cuda::nvrtc().nvrtcVersion(&version.first, &version.second);
    return version;
  });
  module.def("compiler_targets", cuda::compiler_targets);
  module.def("compile", [](const std::string& program, const std::vector<std::string>& options) {
    return py::bytes(cuda::compile(program, options));
  });
  module.def("programs", [] {
    std::vector<std::tuple<std::string, std::string, std::string>> rows;
    for (const cuda::Program& program : cuda::catalogue()) {
      rows.emplace_back(program.kernel, text(DTypes(program.dtype)), program.text);
    }
    return rows;
  });
}

}  // namespace tt::python
