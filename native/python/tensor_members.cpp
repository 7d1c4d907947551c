#include "python/tensor_members.h"

#include "autograd/autograd_meta.h"
#include "autograd/saved.h"
#include "core/components.h"
#include "dispatch/call.h"
#include "dispatch/infer.h"
#include "python/compat.h"
#include "python/reader.h"
#include "python/tensor_object.h"
#include "python/values.h"
#include "rules/axes.h"

namespace tt::python {
namespace {

using python::to_python;
Object to_python(Object object) { return object; }
Object to_python(const Tensor& tensor) { return Object::own(wrap(tensor)); }

// Each of these takes a function of the tensor, which is passed as a copy: reading an argument may
// run code that points the object elsewhere.
template <auto kRead>
PyObject* read(PyObject* self) {
  return guarded(nullptr, [&] { return to_python(kRead(Tensor(unwrap(self)))).release(); });
}

template <auto kRead>
PyGetSetDef member(const char* name, const char* doc, setter write = nullptr) {
  return {name, [](PyObject* self, void*) { return read<kRead>(self); }, write, doc, nullptr};
}

template <auto kRead>
PyMethodDef method(const char* name, const char* doc) {
  return {name, [](PyObject* self, PyObject*) { return read<kRead>(self); }, METH_NOARGS, doc};
}

template <void (*kWrite)(PyObject*, PyObject*)>
int write(PyObject* self, PyObject* value, void*) {
  return guarded(nullptr, [&] {
    kWrite(self, value ? value : Py_None);
    return 0;
  });
}

Ints sizes(const Tensor& x) { return x.sizes(); }
Object shape(const Tensor& x) { return shape_to_python(x.sizes()); }

// `size(dim=None)` and `stride(dim=None)`.
template <Ints (*kAll)(const Tensor&)>
PyObject* per_dim(PyObject* self, PyObject* const* arguments, Py_ssize_t count,
                  PyObject* keywords) {
  return guarded(nullptr, [&] {
    const Py_ssize_t named = keywords ? PyTuple_GET_SIZE(keywords) : 0;
    require(count + named <= 1 &&
                (!named || !PyUnicode_CompareWithASCIIString(PyTuple_GET_ITEM(keywords, 0), "dim")),
            ErrorKind::Type, "the only argument is 'dim'");
    const Tensor tensor = unwrap(self);
    if (count + named == 0 || arguments[0] == Py_None) {
      return (kAll == sizes ? shape(tensor) : to_python(kAll(tensor))).release();
    }
    const std::optional<Size> dim = PyUnicode_Check(arguments[0])
                                        ? rules::dim_named(tensor.shape(), *read_name(arguments[0]))
                                        : Reader().size(arguments[0]);
    require(bool(dim), ErrorKind::Type, "'dim' must be an index or a name, not ",
            Py_TYPE(arguments[0])->tp_name);
    return PyLong_FromLongLong(kAll(tensor)[rules::position(tensor.shape(), dim->word())]);
  });
}

template <Ints (*kAll)(const Tensor&)>
PyMethodDef per_dim_method(const char* name, const char* doc) {
  const auto function = reinterpret_cast<PyCFunction>(reinterpret_cast<void*>(per_dim<kAll>));
  return {name, function, METH_FASTCALL | METH_KEYWORDS, doc};
}

const Tensor& plain(const Tensor& x) {
  require_plain(x);
  return x;
}

Ints strides(const Tensor& x) { return plain(x).strides(); }
Names names(const Tensor& x) { return names_of(x.shape()); }
DType dtype(const Tensor& x) { return x.dtype(); }
Device device(const Tensor& x) { return x.device(); }
Layout layout(const Tensor& x) { return x.type().layout.value(); }
Scalar rank(const Tensor& x) { return x.rank(); }
Scalar numel(const Tensor& x) { return x.numel(); }
Scalar item_size(const Tensor& x) { return x.item_size(); }
Scalar storage_offset(const Tensor& x) { return plain(x)->offset / x.item_size(); }
Scalar address(const Tensor& x) {
  const char* first = plain(x).data();
  x->storage->packed = nullptr;  // The caller may be about to write through it.
  return int64(reinterpret_cast<std::intptr_t>(first));
}
Scalar has_names(const Tensor& x) { return !(names(x) == Names(x.rank())); }
Scalar is_contiguous(const Tensor& x) { return x.is_contiguous(); }
Scalar is_leaf(const Tensor& x) { return autograd::is_leaf(x); }
Scalar has_sparse_layout(const Tensor& x) { return is_sparse(x); }
template <Property<Device> kDevices>
Scalar is_on(const Tensor& x) {
  return kDevices.may_be(x.device());
}
template <DTypes kDTypes>
Scalar is_of(const Tensor& x) {
  return kDTypes.may_be(x.dtype());
}
Tensor data(const Tensor& x) {
  if (!autograd::Saved::notices_every_write) autograd::Saved::allow_writes(*x->storage);
  return x.without_history();
}
Tensor grad(const Tensor& x) {
  return x->autograd_meta ? autograd::find_autograd_meta(x)->grad() : Tensor();
}

Scalar requires_grad(const Tensor& x) {
  autograd::refresh(x);
  return x.requires_grad();
}

Tensor retain_grad(const Tensor& x) {
  autograd::retain_grad(x);
  return {};
}

void set_requires_grad(PyObject* self, PyObject* wanted) {
  require(PyBool_Check(wanted), ErrorKind::Type, "requires_grad must be a bool, not ",
          Py_TYPE(wanted)->tp_name);
  autograd::set_requires_grad(unwrap(self), wanted == Py_True);
}

void set_grad(PyObject* self, PyObject* value) {
  const Tensor tensor = unwrap(self);
  Tensor gradient;
  if (value != Py_None) {
    require(is_tensor(value), ErrorKind::Type, "grad must be a tensor or None, not ",
            Py_TYPE(value)->tp_name);
    gradient = unwrap(value);
    require(gradient.impl() != tensor.impl(), ErrorKind::Gradient,
            "a tensor cannot be its own grad");
    require_same_type(gradient.type(), "the new grad", tensor.type(), "the tensor");
  }
  autograd::autograd_meta_of(tensor).set_grad(std::move(gradient));
}

void set_data(PyObject* self, PyObject* value) {
  require(is_tensor(value), ErrorKind::Type, "data must be a tensor, not ",
          Py_TYPE(value)->tp_name);
  const Tensor before = unwrap(self);
  Tensor after = unwrap(value).without_history();
  autograd::move_autograd_meta(before, after);
  repoint(self, std::move(after));
}

int truth(PyObject* self) {
  return guarded(nullptr, [&] {
    const Tensor tensor = unwrap(self);
    require(tensor.numel() == 1, ErrorKind::Shape, "the truth of a tensor of shape ",
            tensor.shape(), " is ambiguous; use .any() or .all()");
    return int(item_of(tensor).as<bool>());
  });
}

Py_ssize_t length(PyObject* self) {
  return guarded(nullptr, [&] {
    require(unwrap(self).rank() > 0, ErrorKind::Shape, "a 0-d tensor has no len()");
    return Py_ssize_t(unwrap(self).size(0));
  });
}

Object as_int(const Tensor& x) { return Object::own(PyNumber_Long(to_python(item_of(x)).get())); }
Object as_float(const Tensor& x) {
  return Object::own(PyNumber_Float(to_python(item_of(x)).get()));
}
Scalar as_complex(const Tensor& x) { return item_of(x).as<Complex<double>>(); }
Object as_index(const Tensor& x) {
  require(kIntegral.may_be(x.dtype()), ErrorKind::DType, "a tensor of ", x.dtype(),
          " is not an index");
  return as_int(x);
}

PyGetSetDef attributes[] = {
    member<shape>("shape", "The sizes, as a tuple of ints.\n\n>>> tt.zeros(2, 3).shape\n(2, 3)"),
    member<names>("names",
                  "The name of each dim, or None.\n\n"
                  ">>> tt.zeros(2, 3, names=('batch', None)).names\n('batch', None)"),
    member<rank>("ndim", "The number of dims.\n\n>>> tt.zeros(2, 3).ndim\n2"),
    member<dtype>("dtype",
                  "The type of the elements.\n\n>>> tt.zeros(1).dtype\ntypedtensor.float32"),
    member<device>("device", "Where the elements are.\n\n>>> tt.zeros(1).device\ndevice('cpu')"),
    member<layout>("layout", "`Dense` or `Sparse`.\n\n>>> tt.zeros(1).layout\ntypedtensor.Dense"),
    member<is_on<Device::Cpu>>("is_cpu",
                               "Whether it is on the CPU.\n\n>>> tt.zeros(1).is_cpu\nTrue"),
    member<is_on<Device::Meta>>("is_meta",
                                "Whether it has no data.\n\n>>> tt.zeros(1).is_meta\nFalse"),
    member<is_on<kAnyCuda>>("is_cuda", "Whether it is on a GPU.\n\n>>> tt.zeros(1).is_cuda\nFalse"),
    member<has_sparse_layout>("is_sparse",
                              "Whether its layout is `Sparse`.\n\n"
                              ">>> tt.eye(2).to_sparse().is_sparse\nTrue"),
    member<is_of<kQuantized>>("is_quantized",
                              "Whether its dtype is a quantized one.\n\n"
                              ">>> tt.zeros(1).is_quantized\nFalse"),
    member<is_leaf>("is_leaf",
                    "False only for a result with gradient.\n\n"
                    ">>> (tt.ones(1, requires_grad=True) * 2).is_leaf\nFalse"),
    member<requires_grad>("requires_grad",
                          "Whether `backward` reaches it.\n\n"
                          ">>> (tt.ones(1, requires_grad=True) * 2).requires_grad\nTrue",
                          write<set_requires_grad>),
    member<grad>("grad",
                 "What `backward` has summed for a leaf, or None.\n\n"
                 ">>> x = tt.ones(1, requires_grad=True)\n>>> (x * 3).backward()\n"
                 ">>> x.grad.tolist()\n[3.0]",
                 write<set_grad>),
    member<data>("data",
                 "As `detach()`. Setting it gives the tensor other memory.\n\n"
                 ">>> tt.ones(1, requires_grad=True).data.requires_grad\nFalse",
                 write<set_data>),
    {}};

#define TT_NO_ARGUMENTS(name, doc) name, name "($self, /)\n--\n\n" doc
PyMethodDef methods[] = {
    per_dim_method<sizes>("size",
                          "size($self, /, dim=None)\n--\n\nThe shape, or one dim's size.\n\n"
                          ">>> tt.zeros(2, 3, names=('batch', 'seq')).size('seq')\n3"),
    per_dim_method<strides>(
        "stride",
        "stride($self, /, dim=None)\n--\n\nThe steps between "
        "elements, for all dims or one.\n\n>>> tt.zeros(2, 3).stride()\n(3, 1)"),
    method<rank>(TT_NO_ARGUMENTS("dim", "The number of dims.\n\n>>> tt.zeros(2, 3).dim()\n2")),
    method<rank>(TT_NO_ARGUMENTS("ndimension", "As `dim`.\n\n>>> tt.zeros(2, 3).ndimension()\n2")),
    method<numel>(
        TT_NO_ARGUMENTS("numel", "The number of elements.\n\n>>> tt.zeros(2, 3).numel()\n6")),
    method<item_size>(
        TT_NO_ARGUMENTS("element_size", "Bytes per element.\n\n>>> tt.zeros(1).element_size()\n4")),
    method<storage_offset>(TT_NO_ARGUMENTS("storage_offset",
                                           "Elements of memory before the first.\n\n"
                                           ">>> tt.zeros(4).narrow(0, 1, 2).storage_offset()\n1")),
    method<address>(
        TT_NO_ARGUMENTS("data_ptr",
                        "The address of the first element.\n\n"
                        ">>> x = tt.zeros(2)\n>>> x.data_ptr() == x.detach().data_ptr()\nTrue")),
    method<has_names>(TT_NO_ARGUMENTS(
        "has_names", "Whether any dim is named.\n\n>>> tt.zeros(2).has_names()\nFalse")),
    method<is_contiguous>(TT_NO_ARGUMENTS("is_contiguous",
                                          "Whether the elements lie in order, with no gaps.\n\n"
                                          ">>> tt.zeros(2, 3).T.is_contiguous()\nFalse")),
    method<is_of<kFloating>>(TT_NO_ARGUMENTS("is_floating_point",
                                             "Whether the dtype is a float.\n\n"
                                             ">>> tt.zeros(1).is_floating_point()\nTrue")),
    method<is_of<kComplex>>(TT_NO_ARGUMENTS(
        "is_complex", "Whether the dtype is complex.\n\n>>> tt.zeros(1).is_complex()\nFalse")),
    method<item_of>(TT_NO_ARGUMENTS(
        "item", "The only element, as a Python number.\n\n>>> tt.ones(1).item()\n1.0")),
    method<nested_lists>(TT_NO_ARGUMENTS(
        "tolist", "The elements, as nested lists.\n\n>>> tt.ones(1, 2).tolist()\n[[1.0, 1.0]]")),
    method<retain_grad>(
        TT_NO_ARGUMENTS("retain_grad",
                        "Makes a tensor that is not a leaf keep its `grad`.\n\n"
                        ">>> y = tt.ones(1, requires_grad=True) * 2\n>>> y.retain_grad()\n"
                        ">>> (y * 3).backward()\n>>> y.grad.tolist()\n[3.0]")),
    method<as_complex>(TT_NO_ARGUMENTS("__complex__", "")),
    {}};
#undef TT_NO_ARGUMENTS

}  // namespace

std::vector<PyType_Slot> member_slots() {
  return {{Py_tp_getset, attributes},
          {Py_tp_methods, methods},
          {Py_nb_bool, reinterpret_cast<void*>(truth)},
          {Py_nb_int, reinterpret_cast<void*>(read<as_int>)},
          {Py_nb_float, reinterpret_cast<void*>(read<as_float>)},
          {Py_nb_index, reinterpret_cast<void*>(read<as_index>)},
          {Py_mp_length, reinterpret_cast<void*>(length)},
          {Py_sq_length, reinterpret_cast<void*>(length)}};
}

}  // namespace tt::python
