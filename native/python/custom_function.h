// The graph node behind `autograd.Function`, whose gradient is Python code.
#pragma once

#include "core/tensor.h"
#include "python/object.h"

namespace tt::python {

// Gives `outputs` as results of a node that calls `backward(saved, grads)`. That must
// return a tensor or None for each of `inputs`. `saved` may hold empty tensors. `constants`
// are the function's other tensor arguments, and `dirty` those of its outputs that are arguments
// which it changed in place. Unless it `materializes_grads`, an unused output's gradient is None.
Tensors record_function(const std::string& name, PyObject* backward, const Tensors& inputs,
                        const Tensors& outputs, const Tensors& saved, const Tensors& constants,
                        const Tensors& dirty, bool materializes_grads);

}  // namespace tt::python
