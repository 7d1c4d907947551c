#include "python/dlpack.h"

#include "autograd/autograd_meta.h"
#include "autograd/saved.h"
#include "kernels/cuda/runtime/memory.h"
#include "python/buffer.h"

namespace tt::python {
namespace {

// The layouts and codes of DLPack 1.0.
enum DeviceKind : int32 { kHost = 1, kGpu = 2, kPinnedHost = 3, kManaged = 13 };
constexpr uint64 kReadOnlyFlag = 1, kCopiedFlag = 2;
// By dtype: 0 is signed, 1 unsigned, 2 float, 4 bfloat, 5 complex and 6 bool.
constexpr uint8 kTypeCodes[] = {6, 1, 0, 0, 0, 0, 2, 4, 2, 2, 5, 5};

struct Description {
  char* data;
  int32 device_kind, device_index;
  int32 rank;
  uint8 type_code, bits;
  uint16 lanes;
  const int64 *sizes, *strides;
  uint64 byte_offset;
};

struct Plain {
  static constexpr const char *kName = "dltensor", *kUsedName = "used_dltensor";
  Description description;
  void* owner;
  void (*release)(Plain*);
};

struct Versioned {
  static constexpr const char *kName = "dltensor_versioned", *kUsedName = "used_dltensor_versioned";
  uint32 major, minor;
  void* owner;
  void (*release)(Versioned*);
  uint64 flags;
  Description description;
};

[[noreturn]] void refuse(const std::string& reason) {
  PyErr_SetString(PyExc_BufferError, reason.c_str());
  throw PythonError();
}

template <class Managed>
struct Export {
  Managed managed;
  Ref<Storage> storage;
  Ints sizes, strides;
};

// A consumer may call this on any thread.
template <class Managed>
void release_export(Managed* managed) {
  if (!Py_IsInitialized()) return;
  const PyGILState_STATE state = PyGILState_Ensure();
  delete static_cast<Export<Managed>*>(managed->owner);
  PyGILState_Release(state);
}

template <class Managed>
Object capsule_of(const Tensor& tensor, Managed managed) {
  char* const data = tensor.data();
  auto* exported = new Export<Managed>{managed, tensor->storage, tensor.sizes(), tensor.strides()};
  const bool on_gpu = is_cuda(tensor.device());
  exported->managed.owner = exported;
  exported->managed.release = release_export<Managed>;
  exported->managed.description = {.data = data,
                                   .device_kind = on_gpu ? kGpu : kHost,
                                   .device_index = on_gpu ? cuda_index(tensor.device()) : 0,
                                   .rank = tensor.rank(),
                                   .type_code = kTypeCodes[int(tensor.dtype())],
                                   .bits = uint8(8 * tensor.item_size()),
                                   .lanes = 1,
                                   .sizes = exported->sizes.data(),
                                   .strides = exported->strides.data()};
  return Object::own(PyCapsule_New(&exported->managed, Managed::kName, [](PyObject* capsule) {
    if (!PyCapsule_IsValid(capsule, Managed::kName)) return;
    release_export(static_cast<Managed*>(PyCapsule_GetPointer(capsule, Managed::kName)));
  }));
}

template <class Managed>
struct ImportedStorage final : ForeignStorage {
  ~ImportedStorage() override {
    if (!managed || !managed->release) return;
    if (!is_cuda(device)) {
      managed->release(managed);
      return;
    }
    // The producer may reuse the memory on a stream that does not wait for ours.
    cuda::return_when_idle(
        device,
        [](void* memory) { static_cast<Managed*>(memory)->release(static_cast<Managed*>(memory)); },
        managed);
  }
  Managed* managed = nullptr;
  Device device = Device::Cpu;
};

DType dtype_in(const Description& given) {
  for (DType dtype{}; kAll.may_be(dtype) && given.lanes == 1; dtype = DType(int(dtype) + 1)) {
    if (kTypeCodes[int(dtype)] == given.type_code && 8 * size_of(dtype) == given.bits) return dtype;
  }
  fail(ErrorKind::DType, "there are no tensors of DLPack's type code ", int(given.type_code),
       " with ", given.bits * given.lanes, " bits; cast it first");
}

Device device_in(const Description& given) {
  if (given.device_kind == kHost || given.device_kind == kPinnedHost) return Device::Cpu;
  require((given.device_kind == kGpu || given.device_kind == kManaged) && given.device_index >= 0 &&
              given.device_index < kMaxCudaDevices,
          ErrorKind::Device, "DLPack's device (", given.device_kind, ", ", given.device_index,
          ") is neither the CPU nor a CUDA GPU");
  const Device device = cuda_device(given.device_index);
  cuda::gpu_of(device);
  return device;
}

template <class Managed>
Tensor import_from(PyObject* capsule) {
  auto* managed = static_cast<Managed*>(PyCapsule_GetPointer(capsule, Managed::kName));
  const Ref<ImportedStorage<Managed>> storage = make<ImportedStorage<Managed>>();
  if constexpr (std::is_same_v<Managed, Versioned>) {
    if (managed->major != 1) refuse(join("DLPack ", managed->major, " is not supported"));
    storage->read_only = managed->flags & kReadOnlyFlag;
  }
  // The capsule is ours from here on, even if its tensor is refused.
  check(PyCapsule_SetName(capsule, Managed::kUsedName));
  storage->managed = managed;
  const Description& given = managed->description;
  storage->device = device_in(given);
  const Shape shape = shape_of(Ints(given.sizes, given.sizes + given.rank));
  return over_foreign_memory(
      storage, {.device = storage->device, .dtype = dtype_in(given), .shape = shape},
      given.strides ? Ints(given.strides, given.strides + given.rank) : contiguous_strides(shape),
      given.data + given.byte_offset);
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
  if (!versioned) return capsule_of(tensor, Plain{});
  return capsule_of(
      tensor, Versioned{.major = 1, .flags = read_only * kReadOnlyFlag | copied * kCopiedFlag});
}

Tensor import_dlpack(PyObject* capsule) {
  if (PyCapsule_IsValid(capsule, Versioned::kName)) return import_from<Versioned>(capsule);
  if (PyCapsule_IsValid(capsule, Plain::kName)) return import_from<Plain>(capsule);
  require(!PyCapsule_CheckExact(capsule), ErrorKind::Value,
          "from_dlpack(): this capsule holds no tensor; each can be used only once");
  fail(ErrorKind::Type, "from_dlpack(): takes an array with __dlpack__, not ",
       Py_TYPE(capsule)->tp_name);
}

}  // namespace tt::python
