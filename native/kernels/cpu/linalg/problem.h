// What the QR, eigenvalue, SVD and least-squares kernels share.
#pragma once

#include <algorithm>

#include "kernels/cpu/linalg/matrices.h"
#include "rules/dtypes.h"

namespace tt::cpu {

inline constexpr char kNoConvergence[] = "is too ill-conditioned: the algorithm did not converge";

// A batch of input matrices, and LAPACK's `info` for each.
struct LapackProblem {
  explicit LapackProblem(const Tensor& input) : LapackProblem(input, batch_sizes(input)) {}
  LapackProblem(const Tensor& input, const Ints& batch)
      : batch(batch),
        inputs(input, batch),
        info(no_failures(batch)),
        dtype(input.dtype()),
        complex(kComplex.may_be(dtype)),
        m(input.size(-2)),
        n(input.size(-1)),
        k(m < n ? m : n) {}

  // False for a matrix with NaN or infinity, which is recorded as failed and must be skipped.
  bool admits(const ColumnMajor& matrix, int64 item) const {
    return record(item, matrix.is_finite() ? 0 : kNotFinite);
  }
  bool record(int64 item, int outcome) const { return (info.data<int>()[item] = outcome) == 0; }

  Ints batch;
  Matrices inputs;
  Tensor info;
  DType dtype;
  bool complex;
  int m, n, k;
};

inline char* vector_of(const Tensor& vectors, int64 item) {
  return vectors.data() + item * vectors.size(-1) * vectors.item_size();
}

// Calls `use(numbers, count)` on the real numbers that make up elements of `dtype`.
template <class Use>
void as_reals(char* data, int64 bytes, DType dtype, const Use& use) {
  visit<kFloating - kHalf>(rules::real_of(dtype).value(), [&]<class T>() {
    use(reinterpret_cast<T*>(data), bytes / int64(sizeof(T)));
  });
}

inline void scale_by_power_of_two(char* data, int64 bytes, DType dtype, int exponent) {
  as_reals(data, exponent ? bytes : 0, dtype, [&](auto* numbers, int64 count) {
    for (int64 i = 0; i < count; ++i) numbers[i] = __builtin_ldexp(numbers[i], exponent);
  });
}

// Divides a finite matrix by a power of two if its largest number is far from 1; gives the
// exponent.
inline int scale_into_range(const ColumnMajor& matrix, DType dtype) {
  const int64 bytes = int64(matrix.rows) * matrix.columns * matrix.item_size;
  double largest = 0;
  as_reals(matrix.data, bytes, dtype, [&]<class T>(const T* numbers, int64 count) {
    constexpr int kChains = 16;
    T largests[kChains] = {};
    const auto meet = [&](int chain, T number) {
      largests[chain] = std::max(largests[chain], std::abs(number));
    };
    int64 i = 0;
    for (; i + kChains <= count; i += kChains) {
#pragma GCC unroll 16
      for (int chain = 0; chain < kChains; ++chain) meet(chain, numbers[i + chain]);
    }
    for (; i < count; ++i) meet(0, numbers[i]);
    largest = *std::ranges::max_element(largests);
  });
  const bool extreme = largest > 0x1p30 || (largest > 0 && largest < 0x1p-30);
  const int exponent = extreme ? __builtin_ilogb(largest) : 0;
  scale_by_power_of_two(matrix.data, bytes, dtype, -exponent);
  return exponent;
}

}  // namespace tt::cpu
