// The graph node behind `autograd.Function`, whose gradient is Python code.
#pragma once

#include "core/tensor.h"
#include "python/object.h"

namespace tt::python {

// Gives `outputs` as results of a node that calls `backward(saved, grads)`. That must
// return a tensor or None for each of `inputs`. `saved` may hold empty tensors. `constants`
// are the function's other tensor arguments.
Tensors record_function(const std::string& name, PyObject* backward, const Tensors& inputs,
                        const Tensors& outputs, const Tensors& saved, const Tensors& constants);

}  // namespace tt::python
