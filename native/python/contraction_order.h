#pragma once

namespace tt::python {

// Lets `einsum` ask typedtensor/_contraction_order.py, which is imported on first use.
void connect_contraction_order();

}  // namespace tt::python
