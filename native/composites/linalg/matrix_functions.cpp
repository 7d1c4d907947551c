#include "composites/linalg/matrix_functions.h"

#include "composites/linalg/solve.h"
#include "composites/operators.h"
#include "composites/reduce/reduce.h"
#include "composites/shape/view.h"
#include "composites/values.h"
#include "generated/creation/convert.h"
#include "generated/creation/ranges.h"
#include "generated/gemm/matmul.h"
#include "generated/linalg/eig_svd.h"
#include "generated/pointwise/arithmetic.h"
#include "generated/pointwise/choose.h"
#include "generated/pointwise/compare.h"
#include "generated/pointwise/complex_parts.h"
#include "generated/pointwise/exponential.h"
#include "generated/pointwise/rounding.h"
#include "generated/reduce/moments.h"
#include "generated/reduce/reduce.h"
#include "generated/reduce/scan.h"
#include "generated/shape/reshape.h"
#include "generated/shape/view.h"
#include "rules/linalg/linalg.h"
#include "rules/reduce/reduce.h"

namespace tt::ops {
namespace {

// Finding the best order of a chain takes cubic time, so longer ones are first halved.
constexpr int kLongestPlannedChain = 128;

Tensor as_matrices(const Tensor& a, const Ints& dims) {
  return permute(a, rules::with_dims_last(a.rank(), dims));
}

// The largest of no magnitudes is zero.
Tensor extreme(const Tensor& sizes, bool largest) {
  const Ints last{-1};
  return sizes.size(-1) == 0 ? sum(sizes, last) : largest ? amax(sizes, last) : amin(sizes, last);
}

Tensor with_kept_dims(const Tensor& norms, const Tensor& a, const Ints& dims, bool keepdim) {
  return keepdim ? reshape_like(norms, rules::reduced(a.shape(), dims, true)) : norms;
}

// The sum of `a^i / i!` for i below `4 * blocks`, with few products (Paterson and Stockmeyer).
Tensor taylor_series(const Tensor& a, int blocks) {
  Tensors powers{identity_like(a, a.size(-1), a.size(-1)), a};
  for (int i = 2; i <= 4; ++i) powers.push_back(matmul(powers.back(), a));
  Tensor total;
  for (int i = 4 * blocks - 1; i >= 0; --i) {
    const double coefficient = 1 / __builtin_tgamma(i + 1);
    if (total && i % 4 == 3) total = matmul(total, powers[4]);
    total = total ? add(total, powers[i % 4], coefficient) : powers[i % 4] * coefficient;
  }
  return total;
}

Tensor planned_product(const Tensors& factors, const std::vector<int>& splits, int first,
                       int last) {
  if (first == last) return factors[first];
  const int split = splits[first * factors.size() + last];
  return matmul(planned_product(factors, splits, first, split),
                planned_product(factors, splits, split + 1, last));
}

}  // namespace

Tensor operator_norm(const Tensor& a, double order, const Ints& dims, bool keepdim) {
  const Tensor matrices = as_matrices(a, dims);
  const Tensor sizes = __builtin_fabs(order) == 2
                           ? linalg_svdvals(matrices)
                           : norm(matrices, 1.0, Ints{__builtin_isinf(order) ? -1 : -2});
  return with_kept_dims(extreme(sizes, order > 0), a, dims, keepdim);
}

Tensor named_norm(const Tensor& a, const std::string& order, const Ints& dims, bool keepdim) {
  if (order == "fro") return norm(a, 2.0, dims, keepdim);
  return with_kept_dims(sum(linalg_svdvals(as_matrices(a, dims)), Ints{-1}), a, dims, keepdim);
}

Tensor vector_or_matrix_norm(const Tensor& a, double order, const Ints& dims, bool keepdim) {
  return dims.size() == 2 ? operator_norm(a, order, dims, keepdim) : norm(a, order, dims, keepdim);
}

Tensor condition_number(const Tensor& a, double order, const std::string& name) {
  const Ints dims{a.rank() - 2, a.rank() - 1};
  if (a.numel() == 0) return norm(a, 2.0, dims);
  if (name.empty() && __builtin_fabs(order) == 2) {
    const Tensor values = linalg_svdvals(a);
    return select(values, -1, order > 0 ? 0 : -1) / select(values, -1, order > 0 ? -1 : 0);
  }
  const auto size_of = [&](const Tensor& matrices) {
    return name.empty() ? operator_norm(matrices, order, dims, false)
                        : named_norm(matrices, name, dims, false);
  };
  const Results inverted = invert(a, false);
  const Tensor singular = ne(inverted[1], 0);
  const Tensor inverse = where(unsqueeze(unsqueeze(singular, -1), -1), 0, inverted[0]);
  return where(singular, __builtin_inf(), size_of(a) * size_of(inverse));
}

Tensor integer_power(const Tensor& a, int64 exponent) {
  if (exponent == 0) return copy_(clone(a), identity_like(a, a.size(-1), a.size(-1)));
  if (exponent == 1) return clone(a);
  Tensor square = exponent < 0 ? invert(a, true)[0] : a, product;
  for (uint64 bits = exponent < 0 ? -exponent : exponent;; square = matmul(square, square)) {
    if (bits & 1) product = product ? matmul(product, square) : square;
    if ((bits >>= 1) == 0) return product;
  }
}

// Each matrix is halved until its norm is at most 1, and its series squared as often.
Tensor matrix_exponential(const Tensor& a) {
  if (a.numel() == 0 || a.device() == Device::Meta) return clone(a);
  if (a.size(-1) == 1) return exp(a);
  // Each squaring doubles the error, which double precision hides from the narrower dtypes.
  const Tensor wide = to(a, kComplex.may_be(a.dtype()) ? DType::Complex128 : DType::Float64);
  const Tensor size = amax(norm(detach(wide), 1.0, Ints{-2}, true), Ints{-1}, true);
  const Tensor halvings = where(isfinite(size), ceil(log2(clamp_min(size, 1))), 0);
  Tensor result = taylor_series(wide * to(exp2(neg(halvings)), wide.dtype()),
                                wide.dtype() == a.dtype() ? 5 : 3);
  const int64 least = value_of(amin(halvings)).as<int64>();
  const int64 most = value_of(amax(halvings)).as<int64>();
  for (int64 done = 0; done < least; ++done) result = matmul(result, result);
  for (int64 done = least; done < most; ++done) {
    const Tensor due = gt(halvings, done), squared = where(due, result, 0);
    result = where(due, matmul(squared, squared), result);
  }
  return to(result, a.dtype());
}

Tensor chain_product(const Tensors& factors) {
  const int count = factors.size();
  if (count > kLongestPlannedChain) {
    const auto middle = factors.begin() + count / 2;
    return matmul(chain_product({factors.begin(), middle}), chain_product({middle, factors.end()}));
  }
  // Factor i is `sides[i]` by `sides[i + 1]`. A vector is a row at the start, and else a column.
  std::vector<double> sides{factors[0].rank() == 1 ? 1.0 : factors[0].size(0)};
  for (int i = 0; i < count; ++i) {
    sides.push_back(i > 0 && factors[i].rank() == 1 ? 1 : factors[i].size(-1));
  }
  std::vector<double> costs(count * count);
  std::vector<int> splits(count * count);
  for (int first = count - 2; first >= 0; --first) {
    for (int last = first + 1; last < count; ++last) {
      for (int split = first; split < last; ++split) {
        const double cost = costs[first * count + split] + costs[(split + 1) * count + last] +
                            sides[first] * sides[split + 1] * sides[last + 1];
        if (split > first && cost >= costs[first * count + last]) continue;
        costs[first * count + last] = cost;
        splits[first * count + last] = split;
      }
    }
  }
  return planned_product(factors, splits, 0, count - 1);
}

Tensor conjugate_dot(const Tensor& x, const Tensor& y, int64 dim) {
  return to(sum(conj_physical(widened(x)) * widened(y), Ints{dim}), x.dtype());
}

Tensor rising_powers(const Tensor& x, const Shape& result) {
  const Tensor exponents =
      arange(result.back().size.value(), std::nullopt, std::nullopt, std::nullopt, x.device());
  return cumprod(where(eq(exponents, 0), 1, reshape_like(x, rules::resized(result, -1, 1))), -1);
}

}  // namespace tt::ops
