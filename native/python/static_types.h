// Reads the interpreter's values as a rule's arguments.
#pragma once

#include "analysis/values.h"
#include "python/reader.h"

namespace tt::python {

class StaticTypes final : public StandIns {
 public:
  // The tensor, size, choice or unknown value that an object stands for, if any.
  using Recognise = std::optional<analysis::Value> (*)(PyObject*);
  explicit StaticTypes(Recognise recognise) : recognise_(recognise) {}

  Tensor tensor(PyObject* object) override;
  std::optional<Size> size(PyObject* object) override;
  std::optional<Value> value(Kind kind, PyObject* object) override;

 private:
  Recognise recognise_;
};

}  // namespace tt::python
