#include "python/dlpack.h"

#include <dlpack/dlpack.h>

#include "autograd/autograd_meta.h"
#include "autograd/saved.h"
#include "kernels/cuda/runtime/memory.h"
#include "python/buffer.h"

namespace tt::python {
namespace {

// The header is newer, but its structs have not changed since this version.
constexpr DLPackVersion kVersion = {1, 0};

template <class Managed>
constexpr bool kIsVersioned = std::is_same_v<Managed, DLManagedTensorVersioned>;
// A consumer renames the capsule to show that it has taken the tensor.
template <class Managed>
constexpr const char* kCapsuleName = kIsVersioned<Managed> ? "dltensor_versioned" : "dltensor";
template <class Managed>
constexpr const char* kUsedCapsuleName =
    kIsVersioned<Managed> ? "used_dltensor_versioned" : "used_dltensor";

uint8 type_code_of(DType dtype) {
  if (dtype == DType::Bool) return kDLBool;
  if (dtype == DType::UInt8) return kDLUInt;
  if (dtype == DType::BFloat16) return kDLBfloat;
  return kInteger.may_be(dtype) ? kDLInt : kFloating.may_be(dtype) ? kDLFloat : kDLComplex;
}

[[noreturn]] void refuse(const std::string& reason) {
  PyErr_SetString(PyExc_BufferError, reason.c_str());
  throw PythonError();
}

template <class Managed>
struct ExportedTensor {
  Managed managed;
  Ref<Storage> storage;
  Ints sizes, strides;
};

// A consumer may call this on any thread.
template <class Managed>
void release_export(Managed* managed) {
  if (!Py_IsInitialized()) return;
  const PyGILState_STATE state = PyGILState_Ensure();
  delete static_cast<ExportedTensor<Managed>*>(managed->manager_ctx);
  PyGILState_Release(state);
}

template <class Managed>
Object capsule_of(const Tensor& tensor, Managed managed) {
  char* const data = tensor.data();
  auto* exported =
      new ExportedTensor<Managed>{managed, tensor->storage, tensor.sizes(), tensor.strides()};
  const bool on_gpu = is_cuda(tensor.device());
  exported->managed.manager_ctx = exported;
  exported->managed.deleter = release_export<Managed>;
  exported->managed.dl_tensor = {
      .data = data,
      .device = on_gpu ? DLDevice{kDLCUDA, cuda_index(tensor.device())} : DLDevice{kDLCPU, 0},
      .ndim = tensor.rank(),
      .dtype = {type_code_of(tensor.dtype()), uint8(8 * tensor.item_size()), 1},
      .shape = exported->sizes.data(),
      .strides = exported->strides.data()};
  return Object::own(
      PyCapsule_New(&exported->managed, kCapsuleName<Managed>, [](PyObject* capsule) {
        if (!PyCapsule_IsValid(capsule, kCapsuleName<Managed>)) return;
        release_export(static_cast<Managed*>(PyCapsule_GetPointer(capsule, kCapsuleName<Managed>)));
      }));
}

template <class Managed>
struct ImportedStorage final : ForeignStorage {
  ~ImportedStorage() override {
    if (!managed || !managed->deleter) return;
    if (!is_cuda(device)) {
      managed->deleter(managed);
      return;
    }
    // The producer may reuse the memory on a stream that does not wait for ours.
    cuda::return_when_idle(
        device,
        [](void* memory) { static_cast<Managed*>(memory)->deleter(static_cast<Managed*>(memory)); },
        managed);
  }
  Managed* managed = nullptr;
  Device device = Device::Cpu;
};

DType dtype_in(DLDataType given) {
  for (DType dtype{}; kAll.may_be(dtype) && given.lanes == 1; dtype = DType(int(dtype) + 1)) {
    if (type_code_of(dtype) == given.code && 8 * size_of(dtype) == given.bits) return dtype;
  }
  fail(ErrorKind::DType, "there are no tensors of DLPack's type code ", int(given.code), " with ",
       given.bits * given.lanes, " bits; cast it first");
}

Device device_in(DLDevice given) {
  if (given.device_type == kDLCPU || given.device_type == kDLCUDAHost) return Device::Cpu;
  require((given.device_type == kDLCUDA || given.device_type == kDLCUDAManaged) &&
              given.device_id >= 0 && given.device_id < kMaxCudaDevices,
          ErrorKind::Device, "DLPack's device (", int(given.device_type), ", ", given.device_id,
          ") is neither the CPU nor a CUDA GPU");
  const Device device = cuda_device(given.device_id);
  cuda::gpu_of(device);
  return device;
}

template <class Managed>
Tensor import_from(PyObject* capsule) {
  auto* managed = static_cast<Managed*>(PyCapsule_GetPointer(capsule, kCapsuleName<Managed>));
  const Ref<ImportedStorage<Managed>> storage = make<ImportedStorage<Managed>>();
  if constexpr (kIsVersioned<Managed>) {
    if (managed->version.major != kVersion.major)
      refuse(join("DLPack ", managed->version.major, " is not supported"));
    storage->read_only = managed->flags & DLPACK_FLAG_BITMASK_READ_ONLY;
  }
  // The capsule is ours from here on, even if its tensor is refused.
  check(PyCapsule_SetName(capsule, kUsedCapsuleName<Managed>));
  storage->managed = managed;
  const DLTensor& given = managed->dl_tensor;
  storage->device = device_in(given.device);
  const Shape shape = shape_of(Ints(given.shape, given.shape + given.ndim));
  return over_foreign_memory(
      storage, {.device = storage->device, .dtype = dtype_in(given.dtype), .shape = shape},
      given.strides ? Ints(given.strides, given.strides + given.ndim) : contiguous_strides(shape),
      static_cast<char*>(given.data) + given.byte_offset);
}

}  // namespace

Object export_dlpack(const Tensor& tensor, bool versioned, bool copied) {
  autograd::refresh(tensor);
  if (tensor.device() == Device::Meta) refuse("a tensor on the meta device has no data");
  if (!kAll.may_be(tensor.dtype()) || tensor.type().layout.value() != Layout::Dense) {
    refuse("DLPack holds only dense tensors that are not quantized");
  }
  if (tensor.requires_grad()) refuse("the tensor has a gradient; export its detach()");
  const bool read_only = tensor->storage->read_only;
  if (read_only && !versioned) refuse("only DLPack 1.0 can mark the tensor as read-only");
  if (!read_only) autograd::expose(tensor);
  cuda::mark_lent(*tensor->storage, false);
  if (!versioned) return capsule_of(tensor, DLManagedTensor{});
  return capsule_of(tensor,
                    DLManagedTensorVersioned{.version = kVersion,
                                             .flags = read_only * DLPACK_FLAG_BITMASK_READ_ONLY |
                                                      copied * DLPACK_FLAG_BITMASK_IS_COPIED});
}

Tensor import_dlpack(PyObject* capsule) {
  if (PyCapsule_IsValid(capsule, kCapsuleName<DLManagedTensorVersioned>))
    return import_from<DLManagedTensorVersioned>(capsule);
  if (PyCapsule_IsValid(capsule, kCapsuleName<DLManagedTensor>))
    return import_from<DLManagedTensor>(capsule);
  require(!PyCapsule_CheckExact(capsule), ErrorKind::Value,
          "from_dlpack(): this capsule holds no tensor; each can be used only once");
  fail(ErrorKind::Type, "from_dlpack(): takes an array with __dlpack__, not ",
       Py_TYPE(capsule)->tp_name);
}

}  // namespace tt::python
