// Converts the objects of typedtensor/_static.py, for one call of a rule.
#pragma once

#include "python/reader.h"

namespace tt::python {

class StaticTypes final : public StandIns, public Algebra {
 public:
  StaticTypes();
  ~StaticTypes();

  Tensor tensor(PyObject* object) override;
  std::optional<Size> size(PyObject* object) override;
  std::optional<Value> value(Kind kind, PyObject* object) override;
  Object write(const TensorType& type);
  // Whether it is an `Unknown` that need not even be a number.
  bool is_anything(PyObject* object) const;

 private:
  Size apply(Operator op, Size a, Size b) override;
  Answer equal(Size a, Size b) override;
  std::vector<Size> factors(Size size) override;
  std::string describe(Size size) override;

  Size read_size(PyObject* object);
  Object write(Size size);

  Object tensor_class_, dim_class_, property_class_, symbol_class_, unknown_class_;
  std::vector<Object> symbols_;
  Algebra* outer_;
};

}  // namespace tt::python
