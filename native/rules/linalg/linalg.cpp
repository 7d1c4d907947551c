#include "rules/linalg/linalg.h"

#include "rules/gemm/matmul.h"
#include "rules/reduce/reduce.h"

namespace tt::rules {
namespace {

constexpr int64 kMostForLapack = __INT_MAX__;

Dim unnamed(Dim dim) {
  dim.name = {};
  return dim;
}

// Compares by the difference, so that it also decides for symbols such as `n` and `n + 1`.
Size shorter_side(Size rows, Size columns) {
  const Size excess = rows - columns;
  return !excess.known() ? smaller(rows, columns) : excess.value() < 0 ? rows : columns;
}

void require_countable(const Shape& shape) {
  const Size rows = dim_at(shape, -2).size, columns = dim_at(shape, -1).size;
  require(!below(kMostForLapack, rows) && !below(kMostForLapack, columns) &&
              !below(kMostForLapack, rows * columns),
          ErrorKind::Shape, "a matrix of ", rows, " x ", columns,
          " is too large for LAPACK's 32-bit integers");
}

Shape with_column(const Shape& vectors) { return vectors + Shape{Dim(1)}; }

Shape slice_of(const Shape& shape, int begin, int end) {
  return Shape(shape.begin() + begin, shape.begin() + end);
}

void require_same_count(const Shape& a, const Shape& b, const char* what) {
  require(!differ(numel_of(a), numel_of(b)), ErrorKind::Shape, what,
          " must have equally many elements, but are ", a, " and ", b);
}

}  // namespace

void require_square(const Shape& shape, const char* what) {
  require_least_rank(shape, 2, what);
  require(bool(unified(unnamed(dim_at(shape, -2)), unnamed(dim_at(shape, -1)))), ErrorKind::Shape,
          "'", what, "' must be square in its last two dims, but has shape ", shape);
}

void require_matrices(const Shape& shape, const char* what) {
  require_least_rank(shape, 2, what);
  require_countable(shape);
}

void require_square_matrices(const Shape& shape, const char* what) {
  require_square(shape, what);
  require_countable(shape);
}

void require_room_for_vectors(const Shape& shape, int copies) {
  const Size side = smaller(dim_at(shape, -2).size, dim_at(shape, -1).size);
  if (!side.known()) return;
  require(!below(kMostForLapack, side * (side + 2) * copies), ErrorKind::Shape, "shape ", shape,
          " needs more working memory than LAPACK's 32-bit integers can count");
}

Shape matrix_part(const Shape& matrices, std::string_view letters) {
  if (letters == "0") return {Dim(0)};
  const Dim rows = dim_at(matrices, -2), columns = dim_at(matrices, -1);
  Shape part = drop_last(matrices, 2);
  for (char letter : letters) {
    const Dim& side = letter == 'r' || letter == 'm' ? rows : columns;
    part.push_back(letter == 'k'                    ? Dim(shorter_side(rows.size, columns.size))
                   : letter == 'r' || letter == 'c' ? side
                                                    : unnamed(side));
  }
  if (letters.size() == 2) require_countable(part);
  return part;
}

Shape solution_shape(const Shape& a, const Shape& b, bool left, bool transposed) {
  require(b.size() >= 2 || has_variadic(b), ErrorKind::Shape,
          "the right side must have at least 2 dims, but has shape ", b);
  require_countable(b);
  const int shared = left != transposed ? -2 : -1;
  matched(a, shared, b, left ? -2 : -1);
  const Dim unknowns = dim_at(a, -3 - shared);
  return broadcast_batches(a, 2, b, 2) +
         (left ? Shape{unknowns, dim_at(b, -1)} : Shape{dim_at(b, -2), unknowns});
}

bool holds_vectors(const Shape& a, const Shape& b) {
  if (b.size() == 1 && !b[0].variadic) return true;
  if (!has_variadic(a) && b.size() - has_variadic(b) >= a.size()) return false;
  // `b` holds vectors if its sizes are those of `a` without the last.
  bool certain = true;
  for (int i = 1; i <= b.size() && i < a.size(); ++i) {
    const Dim &x = a[a.size() - 1 - i], &y = b[b.size() - i];
    const Answer same_size = equal(x.size, y.size);
    if (x.variadic != y.variadic || (x.variadic && same_size != Answer::Yes)) {
      // The same variadic dims on both sides, with as many dims after them, make the ranks equal.
      const bool same_rank = a.size() == b.size() && equal(a[0].size, b[0].size) == Answer::Yes;
      if (same_rank && a[0].variadic && b[0].variadic) return false;
      throw Undecidable();
    }
    if (same_size == Answer::No) return false;
    certain &= same_size == Answer::Yes;
  }
  if (b.size() != a.size() - 1 && !has_variadic(a) && !has_variadic(b)) return false;
  if (!certain || b.size() != a.size() - 1) throw Undecidable();
  return true;
}

Shape solution_or_vectors(const Shape& a, const Shape& b, bool left) {
  require_least_rank(b, 1, "B");
  if (!holds_vectors(a, b)) return solution_shape(a, b, left);
  require(left, ErrorKind::Shape, "with left=False 'B' must hold matrices, but has shape ", b,
          "\n  make rows of its vectors with B.unsqueeze(-2)");
  matched(a, -2, b, -1);
  return broadcast_batches(a, 2, b, 1) + take_last(a, 1);
}

void require_pivots(const Shape& factors, const Shape& pivots) {
  same(matrix_part(factors, "k"), pivots);
}

void require_pivoting(bool pivot) {
  require(pivot, ErrorKind::Value, "pivot=False is not supported: LAPACK always pivots");
}

Shape fitted_batch(const Shape& a, const Shape& b) {
  return broadcast_batches(a, 2, b, holds_vectors(a, b) ? 1 : 2);
}

Shape residuals_shape(const Shape& a, const Shape& b, const std::string& driver) {
  if (driver == "gelsy" || (dim_at(a, -2).size - dim_at(a, -1).size).value() <= 0) return {Dim(0)};
  // The others give residuals only if every matrix turns out to have full rank.
  if (driver != "gels") throw Undecidable();
  return holds_vectors(a, b) ? with_column(fitted_batch(a, b))
                             : fitted_batch(a, b) + take_last(b, 1);
}

Shape reflected_shape(const Shape& reflectors, const Shape& tau, const Shape& other, bool left) {
  require_least_rank(reflectors, 2, "input");
  require_least_rank(tau, 1, "tau");
  require_least_rank(other, 2, "other");
  const Dim rows = dim_at(reflectors, -2);
  const int at = left ? -2 : -1;
  require(!differ(rows.size, dim_at(other, at).size), ErrorKind::Shape, "axis ", at, " of ", other,
          " must be as long as axis -2 of ", reflectors);
  require(!below(smaller(rows.size, dim_at(reflectors, -1).size), dim_at(tau, -1).size),
          ErrorKind::Shape, "'tau' of shape ", tau, " has more reflectors than shape ", reflectors,
          " can hold");
  return same(same(drop_last(reflectors, 2), drop_last(tau, 1)), drop_last(other, 2)) +
         take_last(other, 2);
}

Shape reflector_product_shape(const Shape& reflectors, const Shape& tau) {
  const Shape product = reflected_shape(reflectors, tau, reflectors, true);
  require(!below(dim_at(product, -2).size, dim_at(product, -1).size), ErrorKind::Shape,
          "'input' must have at least as many rows as columns, but has shape ", reflectors);
  return drop_last(product, 1) + Shape{unnamed(product.back())};
}

void require_tolerances(const Shape& matrices, const Shape* a, const Shape* b) {
  for (const Shape* tolerance : {a, b}) {
    if (tolerance) broadcast_into(drop_last(matrices, 2), *tolerance);
  }
}

void require_matrix_order(double order) {
  const double size = __builtin_fabs(order);
  require(size == 1 || size == 2 || __builtin_isinf(size), ErrorKind::Value,
          "a matrix norm's order must be 'fro', 'nuc', 1, 2, inf or their negatives, not ", order);
}

void require_matrix_dims(const Ints& dims) {
  require(dims.size() == 2, ErrorKind::Shape, "a matrix norm takes 2 dims, not ", dims.size());
}

void require_matrix_norm(const Shape& input, const Ints& dims, double order) {
  require_matrix_dims(dims);
  require_matrix_order(order);
  if (order == -2) chosen_from(input, dims, false);
  if (order < 0) chosen_from(input, Ints{dims[order == -1]}, false);
}

Ints norm_dims(const Shape& input, const std::optional<Ints>& dims) {
  const Ints found = reduced_dims(dims && !dims->empty() ? 1 : rank_of(input), dims);
  require(found.size() == 1 || found.size() == 2, ErrorKind::Shape,
          "the norm is that of a vector or a matrix, so 'dim' must name 1 or 2 dims of ", input);
  return found;
}

void require_any_norm(const Shape& input, const std::optional<Ints>& dims, double order) {
  const Ints found = norm_dims(input, dims);
  found.size() == 2 ? require_matrix_norm(input, found, order) : require_norm(input, found, order);
}

Shape chain_shape(const std::vector<Shape>& factors) {
  const int count = factors.size();
  require(count >= 2, ErrorKind::Value, "takes at least 2 tensors, not ", count);
  Shape product;
  for (int i = 0; i < count; ++i) {
    const bool at_an_end = i == 0 || i == count - 1;
    const Shape factor =
        at_an_end && rank_of(factors[i]) == 1 ? factors[i] : with_rank(factors[i], 2, "tensors");
    product = i == 0 ? factor : matrix_product(product, factor);
  }
  return product;
}

Shape vecdot_shape(const Shape& x, const Shape& y, int64 dim) {
  const Shape both = broadcast(x, y);
  return reduced(both, Ints{normalised_dim(both, dim)}, false);
}

Shape powers_shape(const Shape& x, std::optional<Size> count) {
  require(!count || !below(*count, 0), ErrorKind::Shape, "N must not be negative");
  return (x.empty() ? with_column(x) : x) + Shape{Dim(count ? *count : dim_at(x, -1).size)};
}

Shape tensor_inverse_shape(const Shape& input, int64 count) {
  require(count > 0, ErrorKind::Value, "'ind' must be positive, not ", count);
  require(count <= rank_of(input), ErrorKind::Shape, "'ind' is ", count, ", but shape ", input,
          " has fewer dims");
  const Shape front = slice_of(input, 0, count), back = slice_of(input, count, input.size());
  require_same_count(front, back, "the dims before 'ind' and the rest");
  return back + front;
}

Ints with_dims_last(int rank, const std::optional<Ints>& dims) {
  Ints order;
  for (int dim = 0; dim < rank; ++dim) {
    if (!dims || !dims->contains(dim)) order.push_back(dim);
  }
  if (dims && rank > 0) order.append(dims->begin(), dims->end());
  return order;
}

Shape tensor_solution_shape(const Shape& a, const Shape& b, const std::optional<Ints>& dims) {
  Shape moved;
  for (int64 dim : with_dims_last(rank_of(a), dims)) moved.push_back(a[dim]);
  require_least_rank(a, rank_of(b), "A");
  const Shape front = slice_of(moved, 0, b.size()), back = slice_of(moved, b.size(), a.size());
  require_same_count(front, back, "the first B.ndim dims of 'A' and the rest");
  require_same_count(front, b, "the first dims of 'A' and those of 'B'");
  return back;
}

}  // namespace tt::rules
