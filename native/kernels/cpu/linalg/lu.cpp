#include "kernels/cpu/linalg/lu.h"

#include <type_traits>

#include "kernels/cpu/copy.h"
#include "kernels/cpu/linalg/matrices.h"
#include "kernels/cpu/linalg/pivots.h"
#include "kernels/cpu/linalg/small_matrices.h"
#include "rules/linalg/linalg.h"

namespace tt::cpu {
namespace {

using rules::kLapack;

UntypedMatrix member(const MatrixGroup& group, int i) {
  return {group.data[i],    group.rows,          group.columns,
          group.row_stride, group.column_stride, group.item_size};
}

// Whether it is faster to put one matrix in each SIMD lane.
bool suits_simd(const MatrixGroup& group, DType dtype) {
  return group.count >= 4 && group.rows <= kSmallSide && group.columns <= kSmallSide &&
         !kComplex.may_be(dtype);
}

// Factors matrices into others whose columns are contiguous.
class LuFactoring {
 public:
  explicit LuFactoring(const Tensor& input) : dtype_(input.dtype()) {
    if (input.size(-2) > kSmallSide || input.size(-1) > kSmallSide) getrf_ = {dtype_, "getrf"};
  }
  void operator()(const MatrixGroup& factors, const MatrixGroup& inputs, int* pivots,
                  int* info) const {
    if (suits_simd(inputs, dtype_)) return TT_ACTIVE(factor_group)(factors, inputs, pivots, info);
    for (int i = 0; i < inputs.count; ++i) {
      const UntypedMatrix a = member(factors, i);
      int* swaps = pivots + i * int64(a.rows < a.columns ? a.rows : a.columns);
      copy_matrix(a, member(inputs, i));
      if (getrf_) {
        getrf_(a.rows, a.columns, a.data, a.rows, swaps, info + i);
      } else {
        info[i] = visit<kLapack>(
            dtype_, [&]<class T>() { return small_lu(&a.at<T>(0, 0), a.rows, a.columns, swaps); });
      }
    }
  }

 private:
  DType dtype_;
  Routine getrf_;
};

// Solves triangular systems in place, for right sides whose rows are contiguous.
class Substitution {
 public:
  Substitution(const Tensor& matrices, const Tensor& result)
      : triangles(matrices), dtype_(result.dtype()) {
    const int64 n = result.size(-2), width = result.size(-1);
    // OpenBLAS would wake its threads for even a small `trsm`.
    if (width == 1 ? n <= kSmallSide : n * (n + width) < kLargeMatrix) return;
    routine_ = {dtype_, width == 1 ? "trsv" : "trsm"};
    Scalar(1).store(dtype_, one_);
    const auto suits_blas = [&](int64 inner, int64 outer) {
      return inner == 1 && outer >= n && outer <= __INT_MAX__;
    };
    const int64 down = matrices.stride(-2), across = matrices.stride(-1);
    if (!suits_blas(down, across) && !suits_blas(across, down)) triangles = packed(matrices);
  }

  void operator()(const UntypedMatrix& triangle, bool upper, bool unit,
                  const UntypedMatrix& x) const {
    if (!routine_) {
      return visit<kLapack>(dtype_, [&]<class T>() {
        small_substitution(triangle, upper, unit, &x.at<T>(0, 0), x.columns);
      });
    }
    // BLAS sees the transpose of whatever lies row after row.
    const bool by_columns = triangle.row_stride == 1;
    const int lead = x.rows == 1 ? 1 : by_columns ? triangle.column_stride : triangle.row_stride;
    const char part = upper == by_columns ? 'U' : 'L', diagonal = unit ? 'U' : 'N';
    if (x.columns == 1) {
      routine_(part, by_columns ? 'N' : 'T', diagonal, x.rows, triangle.data, lead, x.data, 1);
    } else {
      routine_('R', part, by_columns ? 'T' : 'N', diagonal, x.columns, x.rows, one_, triangle.data,
               lead, x.data, x.columns);
    }
  }

  Tensor triangles;

 private:
  DType dtype_;
  Routine routine_;
  double one_[2];
};

template <class Row>
void write_order(Row* order, int64 rows, const UntypedMatrix& pivots) {
  for (int64 i = 0; i < rows; ++i) order[i] = i;
  for (int i = 0; i < pivots.rows; ++i)
    std::swap(order[i], order[pivot_row(pivot_at(pivots, i), rows)]);
}

void swap_rows(const UntypedMatrix& x, const UntypedMatrix& pivots, bool backwards) {
  const int64 words = int64(x.columns) * x.item_size / 4;
  using Word [[gnu::may_alias]] = uint32;
  for (int64 step = 0; step < pivots.rows; ++step) {
    const int64 i = backwards ? pivots.rows - 1 - step : step;
    Word* a = reinterpret_cast<Word*>(x.data) + i * words;
    Word* b = reinterpret_cast<Word*>(x.data) + pivot_row(pivot_at(pivots, i), x.rows) * words;
    for (int64 word = 0; word < words; ++word) {
      const uint32 kept = a[word];
      a[word] = b[word];
      b[word] = kept;
    }
  }
}

template <class T>
void write_determinant(const UntypedMatrix& lu, const int* pivots, int64 item,
                       const Tensor& determinant, const Tensor& sign, const Tensor& log_magnitude) {
  using Wide = std::conditional_t<is_complex<T>, Complex<double>, double>;
  Wide product = cast<Wide>(1.0);
  double logarithm = 0;
  for (int i = 0; i < lu.rows; ++i) {
    Wide factor = cast<Wide>(lu.at<T>(i, i));
    if (!determinant) {
      const double magnitude = math::abs(factor);
      logarithm += __builtin_log(magnitude);
      if constexpr (is_complex<T>) {
        factor = math::sign(factor);
      } else {
        factor = (factor > 0) - (factor < 0);
      }
    }
    product = product * (factor * double(1 - 2 * (pivots[i] != i + 1)));
  }
  // Adding zero turns -0 into 0.
  (determinant ? determinant : sign).data<T>()[item] = cast<T>(product + 0.0);
  if (!determinant) log_magnitude.data<Real<T>>()[item] = logarithm;
}

}  // namespace

void factor_lu(const Tensor& columns, const Tensor& pivots, const Tensor& info, const Tensor& input,
               bool check) {
  if (input.numel() == 0) return fill(info, 0);
  const Ints batch = info.sizes();
  Ints strides = columns.strides();
  std::swap(strides.back(), strides[strides.size() - 2]);
  const Matrices inputs(input, batch), outputs(columns.restrided(input.sizes(), strides), batch);
  const LuFactoring factor(input);
  for_matrices(batch, input.size(-2), input.size(-1), [&](int64 begin, int64 end) {
    for (int64 item = begin; item < end; item += kGroupSize) {
      factor(outputs.group(item, end), inputs.group(item, end),
             pivots.data<int>() + item * pivots.size(-1), info.data<int>() + item);
    }
  });
  if (check) require_no_failure(info, kSingular);
}

void determinants(const Tensor& determinant, const Tensor& sign, const Tensor& log_magnitude,
                  const Tensor& input) {
  const Ints batch = batch_sizes(input);
  const int n = input.size(-1);
  const Matrices inputs(input, batch);
  const LuFactoring factor(input);
  for_matrices(batch, n, n, [&](int64 begin, int64 end) {
    const int most = n > kSmallSide ? 1 : kGroupSize;
    const ColumnMajor memory(input.dtype(), n, n * most);
    const Scratch<int> pivots(n * most + 1);
    MatrixGroup factors{most, n, n, memory.item_size, 1, n};
    for (int i = 0; i < most; ++i) factors.data[i] = memory.data + i * n * n * memory.item_size;
    for (int64 item = begin; item < end; item += most) {
      int info[kGroupSize];
      factors.count = end - item < most ? end - item : most;
      factor(factors, inputs.group(item, item + factors.count), pivots.data(), info);
      visit<kLapack>(input.dtype(), [&]<class T>() {
        for (int i = 0; i < factors.count; ++i) {
          write_determinant<T>(member(factors, i), &pivots[i * n], item + i, determinant, sign,
                               log_magnitude);
        }
      });
    }
  });
}

void order_of_rows(const Tensor& result, const Tensor& pivots) {
  if (result.numel() == 0) return;
  const Ints batch = batch_sizes(result, 1);
  const int64 rows = result.size(-1);
  const Matrices swaps(pivots, batch, 1);
  for_matrices(batch, rows, 1, [&](int64 begin, int64 end) {
    for (int64 item = begin; item < end; ++item) {
      write_order(result.data<int64>() + item * rows, rows, swaps[item]);
    }
  });
}

void substitute_triangle(const Tensor& result, const Tensor& triangle, const Tensor& sides,
                         bool upper, bool unit) {
  if (result.numel() == 0) return;
  const Ints batch = batch_sizes(result);
  const Substitution substitute(triangle, result);
  const Matrices triangles(substitute.triangles, batch), given(sides, batch), found(result, batch);
  const int64 n = result.size(-2);
  for_matrices(batch, n, n + result.size(-1), [&](int64 begin, int64 end) {
    for (int64 item = begin; item < end; ++item) {
      const UntypedMatrix x = found[item];
      copy_matrix(x, given[item]);
      substitute(triangles[item], upper, unit, x);
    }
  });
}

void substitute_lu(const Tensor& result, const Tensor& factors, const Tensor& pivots,
                   const Tensor& sides, bool transposed) {
  if (result.numel() == 0) return;
  const Ints batch = batch_sizes(result);
  const Substitution substitute(factors, result);
  const Matrices triangles(substitute.triangles, batch), given(sides, batch), found(result, batch),
      swaps(pivots, batch, 1);
  const int64 n = result.size(-2);
  for_matrices(batch, n, n + result.size(-1), [&](int64 begin, int64 end) {
    for (; begin < end; begin += kGroupSize) {
      const MatrixGroup solutions = found.group(begin, end);
      if (!suits_simd(solutions, result.dtype())) break;
      RowOrders orders;
      for (int i = 0; i < solutions.count; ++i) write_order(orders[i], n, swaps[begin + i]);
      TT_ACTIVE(solve_group)(solutions, triangles.group(begin, end), orders,
                             given.group(begin, end), transposed);
    }
    for (int64 item = begin; item < end; ++item) {
      const UntypedMatrix x = found[item];
      const UntypedMatrix lu = transposed ? triangles[item].transposed() : triangles[item];
      copy_matrix(x, given[item]);
      if (!transposed) swap_rows(x, swaps[item], false);
      substitute(lu, false, !transposed, x);
      substitute(lu, true, transposed, x);
      if (transposed) swap_rows(x, swaps[item], true);
    }
  });
}

}  // namespace tt::cpu
