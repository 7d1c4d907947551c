// Turns one Python argument into the `Value` that its parameter's kind calls for.
#pragma once

#include "dispatch/operation.h"
#include "python/object.h"

namespace tt::python {

// Reads the static checker's stand-ins for tensors and numbers. Each gives nothing for other
// objects.
class StandIns {
 public:
  virtual Tensor tensor(PyObject* object) = 0;
  virtual std::optional<Size> size(PyObject* object) = 0;
  virtual std::optional<Value> value(ParameterKind kind, PyObject* object) = 0;
  // Whether it stands for a value of which nothing is known.
  virtual bool is_anything(PyObject* object) = 0;

 protected:
  ~StandIns() = default;
};

struct Reader {
  // False if the object is of another kind. `arguments` holds those before it, and gains this one.
  bool read(const Operation& operation, PyObject* object, Arguments& arguments) const;
  // Likewise for the items of `*name`.
  bool read_items(const Operation& operation, std::span<PyObject* const> items,
                  Arguments& arguments) const;

  Tensor tensor(PyObject* object) const;
  std::optional<Size> size(PyObject* object) const;

  StandIns* stand_ins = nullptr;
};

// An exact int that is safe as a size, without the work of `Reader::size`.
inline std::optional<int64> small_int(PyObject* object) {
  if (!PyLong_CheckExact(object)) return std::nullopt;
  // One digit is read with no call.
  auto* const integer = reinterpret_cast<PyLongObject*>(object);
#if PY_VERSION_HEX >= 0x030C0000
  if (PyUnstable_Long_IsCompact(integer)) return PyUnstable_Long_CompactValue(integer);
#else
  if (const int64 sign = Py_SIZE(object); sign >= -1 && sign <= 1) {
    return sign ? sign * integer->ob_digit[0] : 0;
  }
#endif
  int overflow;
  const int64 number = PyLong_AsLongLongAndOverflow(object, &overflow);
  if (overflow || number < Size::kLowest) return std::nullopt;
  return number;
}

std::optional<Name> read_name(PyObject* object);
// "a tensor or a number".
std::string describe(const Parameter& parameter);

}  // namespace tt::python
