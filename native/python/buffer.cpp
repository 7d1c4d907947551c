#include "python/buffer.h"

#include <memory>

#include "autograd/autograd_meta.h"
#include "autograd/saved.h"
#include "core/components.h"
#include "core/overlap.h"
#include "python/collector.h"
#include "python/tensor_object.h"

namespace tt::python {
namespace {

struct ExportedBuffer {
  Ref<Storage> storage;
  SmallVector<Py_ssize_t, 6> sizes, byte_strides;
};

// bfloat16 has no format, and goes as the bits that `Tensor.numpy` then relabels.
constexpr const char* kFormats[] = {"?", "B",     "b", "h", "i",  sizeof(long) == 8 ? "l" : "q",
                                    "e", nullptr, "f", "d", "Zf", "Zd"};

constexpr const char* kUnaligned = "unaligned memory cannot be shared; copy it with tt.tensor";

// A NumPy array's own references are hidden from the collector, but a subclass's are not.
bool has_visible_references(PyObject* memory) {
  PyObject* exporter = PyMemoryView_GET_BASE(memory);
  return exporter && PyObject_IS_GC(exporter);
}

// It holds a memoryview of its own rather than a `Py_buffer`: before Python 3.13 the collector
// crashes on a memoryview that has exports.
struct BufferStorage final : ForeignStorage, ObjectHolder {
  explicit BufferStorage(const Object& memory)
      : ObjectHolder(memory, has_visible_references(memory.get())) {}
};

bool has(int flags, int wanted) { return (flags & wanted) == wanted; }

void refuse_export(const char* reason) {
  PyErr_SetString(PyExc_BufferError, reason);
  throw PythonError();
}

}  // namespace

int export_buffer(PyObject* self, Py_buffer* view, int flags) {
  view->obj = nullptr;
  return guarded(nullptr, [&] {
    const Tensor tensor = unwrap(self);
    require_plain(tensor);
    autograd::refresh(tensor);
    const bool read_only = tensor->storage->read_only || tensor.requires_grad();
    const char* format = kFormats[int(tensor.dtype())];
    const bool needs_order = !has(flags, PyBUF_STRIDES) || has(flags, PyBUF_C_CONTIGUOUS) ||
                             has(flags, PyBUF_ANY_CONTIGUOUS) || has(flags, PyBUF_F_CONTIGUOUS);
    if (tensor.device() != Device::Cpu) refuse_export("only a tensor on the CPU has a buffer");
    if (!format) refuse_export("the buffer protocol has no format for bfloat16");
    if (read_only && has(flags, PyBUF_WRITABLE)) refuse_export("the tensor is read-only");
    if ((needs_order && !tensor.is_contiguous()) ||
        (has(flags, PyBUF_F_CONTIGUOUS) && tensor.rank() > 1)) {
      refuse_export("the tensor is not contiguous");
    }
    auto exported = std::make_unique<ExportedBuffer>(ExportedBuffer{tensor->storage});
    for (int i = 0; i < tensor.rank(); ++i) {
      exported->sizes.push_back(tensor.size(i));
      exported->byte_strides.push_back(tensor.stride(i) * tensor.item_size());
    }
    if (!read_only) autograd::expose(tensor);
    const bool with_shape = has(flags, PyBUF_ND);
    *view = {.buf = tensor.data(),
             .obj = Py_NewRef(self),
             .len = tensor.numel() * tensor.item_size(),
             .itemsize = tensor.item_size(),
             .readonly = read_only,
             .ndim = with_shape ? tensor.rank() : 1,
             .format = has(flags, PyBUF_FORMAT) ? const_cast<char*>(format) : nullptr,
             .shape = with_shape ? exported->sizes.data() : nullptr,
             .strides = has(flags, PyBUF_STRIDES) ? exported->byte_strides.data() : nullptr,
             .internal = exported.release()};
    return 0;
  });
}

void release_buffer(PyObject*, Py_buffer* view) {
  delete static_cast<ExportedBuffer*>(view->internal);
}

Tensor import_buffer(PyObject* object, DType dtype) {
  const Ref<BufferStorage> storage =
      make<BufferStorage>(Object::own(PyMemoryView_FromObject(object)));
  const Py_buffer& view = *PyMemoryView_GET_BUFFER(storage->held());
  require(!view.suboffsets, ErrorKind::Value, "memory that holds pointers cannot be shared");
  const int64 item = size_of(dtype);
  require(kAll.may_be(dtype) && view.itemsize == item, ErrorKind::DType, "items of ", view.itemsize,
          " bytes cannot be read as ", dtype);
  Shape shape;
  for (int i = 0; i < view.ndim; ++i) shape.emplace_back(int64(view.shape[i]));
  Ints strides = contiguous_strides(shape);
  for (int i = 0; view.strides && i < view.ndim; ++i) {
    require(view.len == 0 || view.shape[i] <= 1 || view.strides[i] % item == 0, ErrorKind::Value,
            kUnaligned);
    strides[i] = view.strides[i] / item;
  }
  storage->read_only = view.readonly;
  return over_foreign_memory(storage, {.dtype = dtype, .shape = shape}, std::move(strides),
                             static_cast<char*>(view.buf));
}

Tensor over_foreign_memory(Ref<Storage> storage, TensorType type, Ints strides, char* first) {
  const Tensor tensor = Tensor::with_type(std::move(type));
  tensor.attach(storage, std::move(strides), 0);
  const int64 alignment = tensor.item_size() / (kComplex.may_be(tensor.dtype()) ? 2 : 1);
  require(reinterpret_cast<std::uintptr_t>(first) % alignment == 0 || tensor.numel() == 0,
          ErrorKind::Value, kUnaligned);
  const Extent extent = extent_of(tensor);
  storage->data = first + extent.begin;
  storage->bytes = extent.end - extent.begin;
  storage->exposed = true;
  tensor->offset = -extent.begin;
  return tensor;
}

}  // namespace tt::python
