// Translates between the static checker's stand-ins (typedtensor/_static.py) and a rule's types.
#pragma once

#include <vector>

#include "python/reader.h"

namespace tt::python {

// While one exists, arithmetic on symbols on this thread goes to its Python `algebra`.
class StaticTypes final : public StandIns, public Algebra {
 public:
  explicit StaticTypes(PyObject* algebra);
  StaticTypes(const StaticTypes&) = delete;
  ~StaticTypes();

  Tensor tensor(PyObject* object) override;
  std::optional<Size> size(PyObject* object) override;
  std::optional<Value> value(ParameterKind kind, PyObject* object) override;
  bool is_anything(PyObject* object) override;

  Object write(const TensorType& type);

 private:
  Size apply(Operator op, Size a, Size b) override;
  Answer equal(Size a, Size b) override;
  std::vector<Size> factors(Size size) override;
  std::string describe(Size size) override;

  Size read_size(PyObject* object);
  Object write(Size size);

  PyObject* algebra_;
  Algebra* outer_;
  std::vector<Object> symbols_;  // by `Size::symbol_index`
};

}  // namespace tt::python
