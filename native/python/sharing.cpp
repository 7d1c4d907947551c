#include "python/sharing.h"

#include "autograd/saved.h"
#include "core/components.h"
#include "core/shared_storage.h"

namespace tt::python {
namespace {

Tensor whole_storage(const Tensor& tensor) {
  require_plain(tensor);
  const Tensor bytes = Tensor::with_type(
      {.device = tensor.device(), .dtype = DType::UInt8, .shape = {Dim(tensor->storage->bytes)}});
  bytes.attach_contiguous(tensor->storage, 0);
  return bytes;
}

Tensor on_storage_of(const Tensor& tensor, const Tensor& memory) {
  require(!has_components(tensor) && !has_components(memory) &&
              tensor.device() == memory.device() &&
              tensor->storage->bytes == memory->storage->bytes,
          ErrorKind::Value, "the storages must be of one size, and on one device");
  const Tensor result = tensor.without_history();
  result->storage = memory->storage;
  return result;
}

Tensor as_shared(const Tensor& mapped) {
  require_plain(mapped);
  const Tensor result = mapped.without_history();
  result->storage = make<SharedStorage>(mapped->storage);
  return result;
}

bool is_only_handle(const Tensor& view) {
  const Storage& storage = *view->storage;
  return view->base && view->base->unique() && !storage.exposed &&
         storage.use_count() == 2 + autograd::Saved::count_in(storage);
}

}  // namespace

void add_sharing(pybind11::module_& module) {
  module.def("storage_id", [](const Tensor& tensor) {
    return reinterpret_cast<std::uintptr_t>(tensor->storage.get());
  });
  module.def("whole_storage", whole_storage);
  module.def("on_storage_of", on_storage_of);
  module.def("as_shared", as_shared);
  module.def("is_only_handle", is_only_handle);
}

}  // namespace tt::python
