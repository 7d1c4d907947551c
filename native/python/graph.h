// The graph's nodes and their hooks, for typedtensor/autograd.
#pragma once

#include "autograd/node.h"
#include "python/binding.h"

namespace tt::python {

void add_graph(pybind11::module_& module);

pybind11::object node_object(autograd::Node& node);

}  // namespace tt::python
