// Keeps `torch.compile` from compiling the checker's own Python code.
#pragma once

#include "python/object.h"

namespace tt::python::checker {

// Switches off the frame hook of PyTorch's compiler, if it is on, for as long as it lives.
class Untraced {
 public:
  Untraced() {
    if (_PyInterpreterState_GetEvalFrameFunc(PyInterpreterState_Get()) != _PyEval_EvalFrameDefault)
        [[unlikely]] {
      switch_off();
    }
  }
  Untraced(const Untraced&) = delete;
  ~Untraced() {
    if (hook_) [[unlikely]] {
      switch_on();
    }
  }

 private:
  void switch_off();
  void switch_on() noexcept;

  Object set_hook_;
  Object hook_;
};

}  // namespace tt::python::checker
