// The QR of a matrix with far more rows than columns, by LAPACK's recursive routine. It does nearly
// all its work in matrix products, where `geqrf` takes each panel a column at a time.
#pragma once

#include <algorithm>
#include <cstring>

#include "kernels/cpu/linalg/matrices.h"

namespace tt::cpu {

class TallQr {
 public:
  // It must be made outside a parallel loop.
  struct Routines {
    explicit Routines(DType dtype) : dtype(dtype), geqrt(dtype, "geqrt"), gemqrt(dtype, "gemqrt") {}
    DType dtype;
    Routine geqrt, gemqrt;
  };

  static bool suits(int64 rows, int64 columns) {
    return columns >= 16 && rows >= 2 * columns && rows * columns >= kLargeMatrix;
  }

  // `matrix` is overwritten by R and the reflectors.
  TallQr(const Routines& routines, const ColumnMajor& matrix)
      : routines_(routines),
        matrix_(matrix),
        factors_(routines.dtype, std::min(kBlock, matrix.columns), matrix.columns) {
    const ColumnMajor work(routines.dtype, factors_.rows, matrix.columns);
    int info;
    routines.geqrt(matrix.rows, matrix.columns, factors_.rows, matrix.data, matrix.rows,
                   factors_.data, factors_.rows, work.data, &info);
  }

  void copy_triangle(const UntypedMatrix& to) const {
    copy_matrix(to, matrix_.corner(to.rows, to.columns));
    clear_upper(to.transposed());
  }

  // Q times a matrix that is the identity but for `corner`, or just the first columns of that.
  void expand(const ColumnMajor& product, const UntypedMatrix& corner) const {
    std::memset(product.data, 0, int64(product.rows) * product.columns * product.item_size);
    copy_matrix(product.corner(corner.rows, corner.columns), corner);
    for (int64 i = corner.columns; i < product.columns; ++i) {
      Scalar(1).store(routines_.dtype, product.data + i * (product.rows + 1) * product.item_size);
    }
    const ColumnMajor work(routines_.dtype, factors_.rows, product.columns);
    int info;
    routines_.gemqrt('L', 'N', product.rows, product.columns, matrix_.columns, factors_.rows,
                     matrix_.data, matrix_.rows, factors_.data, factors_.rows, product.data,
                     product.rows, work.data, &info);
  }

 private:
  static constexpr int kBlock = 32;

  const Routines& routines_;
  const ColumnMajor& matrix_;
  ColumnMajor factors_;
};

}  // namespace tt::cpu
