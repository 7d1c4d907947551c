#include "kernels/cpu/linalg/batched_lu.h"

namespace tt::cpu::TT_ISA {
namespace {

template <class T>
struct MatrixLanes {
  using Vector [[gnu::vector_size(TT_VECTOR_BYTES)]] = T;
  using Square = Vector[kSmallSide][kSmallSide];
  static constexpr int kCount = TT_VECTOR_BYTES / sizeof(T);

  // Lanes past the end of the group repeat its last matrix, and write the same numbers to it.
  MatrixLanes(const MatrixGroup& group, int first)
      : down(group.row_stride), across(group.column_stride) {
    for (int lane = 0; lane < kCount; ++lane) {
      items[lane] = first + lane < group.count ? first + lane : group.count - 1;
      data[lane] = reinterpret_cast<T*>(group.data[items[lane]]);
    }
  }
  Vector load(int row, int column) const {
    Vector numbers = {};
    for (int lane = 0; lane < kCount; ++lane)
      numbers[lane] = data[lane][row * down + column * across];
    return numbers;
  }
  void store(int row, int column, const Vector& numbers) const {
    const int64 at = row * down + column * across;
    for (int lane = 0; lane < kCount; ++lane) data[lane][at] = numbers[lane];
  }

  int64 down, across;
  int items[kCount];
  T* data[kCount];
};

template <class T>
void factor_lanes(const MatrixGroup& factors, const MatrixGroup& inputs, int first, int* pivots,
                  int* info) {
  using Vector = typename MatrixLanes<T>::Vector;
  const MatrixLanes<T> from(inputs, first), to(factors, first);
  const int rows = inputs.rows, columns = inputs.columns, steps = rows < columns ? rows : columns;
  typename MatrixLanes<T>::Square a;
  for (int i = 0; i < rows; ++i) {
    for (int k = 0; k < columns; ++k) a[i][k] = from.load(i, k);
  }
  const Vector zero = {};
  Vector failed = zero;
  for (int j = 0; j < steps; ++j) {
    Vector best = zero + T(j), largest = a[j][j] < 0 ? -a[j][j] : a[j][j];
    for (int i = j + 1; i < rows; ++i) {
      const Vector size = a[i][j] < 0 ? -a[i][j] : a[i][j];
      best = size > largest ? zero + T(i) : best;
      largest = size > largest ? size : largest;
    }
    for (int lane = 0; lane < from.kCount; ++lane) {
      pivots[from.items[lane] * steps + j] = int(best[lane]) + 1;
    }
    failed = failed == 0 ? (largest == 0 ? zero + T(j + 1) : zero) : failed;
    for (int i = j + 1; i < rows; ++i) {
      for (int k = 0; k < columns; ++k) {
        const Vector top = a[j][k], other = a[i][k];
        a[j][k] = best == T(i) ? other : top;
        a[i][k] = best == T(i) ? top : other;
      }
    }
    const Vector pivot = largest == 0 ? zero + 1 : a[j][j];
    for (int i = j + 1; i < rows; ++i) {
      const Vector factor = a[i][j] /= pivot;
      for (int k = j + 1; k < columns; ++k) a[i][k] -= factor * a[j][k];
    }
  }
  for (int i = 0; i < rows; ++i) {
    for (int k = 0; k < columns; ++k) to.store(i, k, a[i][k]);
  }
  for (int lane = 0; lane < from.kCount; ++lane) info[from.items[lane]] = int(failed[lane]);
}

template <class T>
void solve_lanes(const MatrixGroup& solutions, const MatrixGroup& factors, const RowOrders& orders,
                 const MatrixGroup& sides, int first, bool transposed) {
  using Vector = typename MatrixLanes<T>::Vector;
  const MatrixLanes<T> packed(factors, first), given(sides, first), found(solutions, first);
  const int n = factors.rows, width = sides.columns;
  typename MatrixLanes<T>::Square a, x;
  for (int i = 0; i < n; ++i) {
    for (int k = 0; k < n; ++k) a[i][k] = transposed ? packed.load(k, i) : packed.load(i, k);
    MatrixLanes<T> row = given;
    for (int lane = 0; lane < row.kCount; ++lane) {
      row.data[lane] += (transposed ? i : orders[row.items[lane]][i]) * row.down;
    }
    for (int k = 0; k < width; ++k) x[i][k] = row.load(0, k);
  }
  for (int upper = 0; upper < 2; ++upper) {
    for (int step = 0; step < n; ++step) {
      const int i = upper ? n - 1 - step : step, start = upper ? i + 1 : 0;
      for (int k = 0; k < width; ++k) {
        Vector rest = x[i][k];
        for (int j = start; j < start + step; ++j) rest -= a[i][j] * x[j][k];
        x[i][k] = upper == transposed ? rest : rest / a[i][i];
      }
    }
  }
  for (int i = 0; i < n; ++i) {
    MatrixLanes<T> row = found;
    for (int lane = 0; lane < row.kCount; ++lane) {
      row.data[lane] += (transposed ? orders[row.items[lane]][i] : i) * row.down;
    }
    for (int k = 0; k < width; ++k) row.store(0, k, x[i][k]);
  }
}

}  // namespace

void factor_group(const MatrixGroup& factors, const MatrixGroup& inputs, int* pivots, int* info) {
  const auto factor = inputs.item_size == 4 ? factor_lanes<float> : factor_lanes<double>;
  for (int first = 0; first < inputs.count; first += TT_VECTOR_BYTES / inputs.item_size) {
    factor(factors, inputs, first, pivots, info);
  }
}

void solve_group(const MatrixGroup& solutions, const MatrixGroup& factors, const RowOrders& orders,
                 const MatrixGroup& sides, bool transposed) {
  const auto solve = sides.item_size == 4 ? solve_lanes<float> : solve_lanes<double>;
  for (int first = 0; first < sides.count; first += TT_VECTOR_BYTES / sides.item_size) {
    solve(solutions, factors, orders, sides, first, transposed);
  }
}

}  // namespace tt::cpu::TT_ISA
