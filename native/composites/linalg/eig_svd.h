// What is made of QR, eigenvalue and singular value decompositions, and their gradients.
#pragma once

#include "composites/linalg/matrices.h"

namespace tt::ops {

Tensor qr_gradient(const Tensor& grad_q, const Tensor& grad_r, const Tensor& a, const Tensor& q,
                   const Tensor& r, const std::string& mode);

Tensor eigh_gradient(const Tensor& grad_values, const Tensor& grad_vectors, const Tensor& values,
                     const Tensor& vectors);
Tensor eig_gradient(const Tensor& grad_values, const Tensor& grad_vectors, const Tensor& values,
                    const Tensor& vectors);
Tensor svd_gradient(const Results& grads, const Tensor& full_u, const Tensor& values,
                    const Tensor& full_vh);
// Where only the values were computed.
Tensor eigvalsh_gradient(const Tensor& grad, const Tensor& a, const std::string& part);
Tensor svdvals_gradient(const Tensor& grad, const Tensor& a);

Tensor pseudoinverse_gradient(const Tensor& grad, const Tensor& a, const Tensor& inverse);

Results least_squares(const Tensor& a, const Tensor& b, std::optional<double> rcond,
                      const std::string& driver);
Results least_squares_gradient(const Tensor& grad, const Tensor& a, const Tensor& b, double rcond,
                               bool a_needed);

}  // namespace tt::ops
