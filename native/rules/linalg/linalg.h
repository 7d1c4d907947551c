// Shapes in linear algebra. The last two dims are a matrix, and any others a batch of them.
#pragma once

#include "rules/broadcast.h"

namespace tt::rules {

inline constexpr DTypes kLapack = kInexact - kHalf;

// Rows and columns may have different names. `what` names the argument.
void require_square(const Shape& shape, const char* what);
// These also refuse sizes that LAPACK cannot count.
void require_matrices(const Shape& shape, const char* what);
void require_square_matrices(const Shape& shape, const char* what);
// Singular vectors and Hermitian eigenvectors need `copies` squares of working memory.
void require_room_for_vectors(const Shape& shape, int copies);

// The batch, and then a dim for each letter: `r` and `c` are the rows and columns, `m` and `n`
// their sizes with no name, and `k` the smaller size. "0" gives (0,), for a result not asked for.
Shape matrix_part(const Shape& matrices, std::string_view letters);

// X of `a @ X = b`, or of `X @ a = b`. With `transposed`, that of a's transpose.
Shape solution_shape(const Shape& a, const Shape& b, bool left = true, bool transposed = false);
// Whether `b` is one vector, or a vector for each matrix of `a`.
bool holds_vectors(const Shape& a, const Shape& b);
Shape solution_or_vectors(const Shape& a, const Shape& b, bool left = true);
void require_pivots(const Shape& factors, const Shape& pivots);
void require_pivoting(bool pivot);

Shape fitted_batch(const Shape& a, const Shape& b);
Shape residuals_shape(const Shape& a, const Shape& b, const std::string& driver);

// Of `other`, once the reflectors have been applied to it.
Shape reflected_shape(const Shape& reflectors, const Shape& tau, const Shape& other, bool left);
Shape reflector_product_shape(const Shape& reflectors, const Shape& tau);

void require_tolerances(const Shape& matrices, const Shape* a, const Shape* b = nullptr);
void require_matrix_order(double order);
void require_matrix_dims(const Ints& dims);
// Where the order makes it a maximum or a minimum, there must be something to choose from.
void require_matrix_norm(const Shape& input, const Ints& dims, double order);
// The one or two dims of `linalg.norm` with an order.
Ints norm_dims(const Shape& input, const std::optional<Ints>& dims);
void require_any_norm(const Shape& input, const std::optional<Ints>& dims, double order);

Shape chain_shape(const std::vector<Shape>& factors);
Shape vecdot_shape(const Shape& x, const Shape& y, int64 dim);
Shape powers_shape(const Shape& x, std::optional<Size> count);
Shape tensor_inverse_shape(const Shape& input, int64 count);
// The dims of a tensor of that rank, with these moved to the end.
Ints with_dims_last(int rank, const std::optional<Ints>& dims);
Shape tensor_solution_shape(const Shape& a, const Shape& b, const std::optional<Ints>& dims);

}  // namespace tt::rules
