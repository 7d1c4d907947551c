#include "kernels/cpu/gemm/pairs.h"

namespace tt::cpu {
namespace {

struct Pairs {
  Matrix<const float> matrix;
  int least_exponent;
};

// The depth runs along the rows of `from`.
Pairs paired(Matrix<const BFloat16> from, int64 rows, int64 depth, Buffer<float>& buffer) {
  const int64 pairs = blocks_in(depth, 2);
  float* const to = buffer.at_least(rows * pairs);
  if (from.column_stride == 1) {
    return {{to, pairs}, TT_ACTIVE(pair_within_lines)(to, from.data, from.row_stride, rows, depth)};
  }
  return {{to, 1, rows},
          TT_ACTIVE(pair_across_lines)(to, from.data, from.column_stride, rows, depth)};
}

bool has_contiguous_lines(Matrix<const BFloat16> matrix) {
  return matrix.row_stride == 1 || matrix.column_stride == 1;
}

}  // namespace

bool try_by_pairs(const Product<float>& product, Matrix<const BFloat16> a, Matrix<const BFloat16> b,
                  Workspace<float>& pairs, Buffer<float>& panels) {
  const MultiplyPairs multiply = TT_ACTIVE(pair_microkernel());
  if (!multiply || least(least(product.rows, product.columns), product.depth) < 8 ||
      !has_contiguous_lines(a) || !has_contiguous_lines(b)) {
    return false;
  }
  const Pairs left = paired(a, product.rows, product.depth, pairs.a);
  const Pairs right = paired(b.transposed(), product.columns, product.depth, pairs.b);
  // A number with the biased exponent e is a multiple of 2 ^ (e - 134). If every product is a
  // multiple of the least normal float, 2 ^ -126, then no sum of them is subnormal.
  if (least(left.least_exponent, right.least_exponent) == 0 ||
      left.least_exponent + right.least_exponent < 2 * 134 - 126) {
    return false;
  }
  const Microkernels<float>& microkernels = active_microkernels<float>();
  const int64 depth = blocks_in(product.depth, 2), width = microkernels.width;
  float* const packed = panels.at_least(microkernels.packed_size(depth, product.columns));
  microkernels.pack(packed, right.matrix.transposed(), depth, product.columns);
  multiply({product.rows,
            product.columns,
            depth,
            left.matrix,
            {packed, width},
            product.c,
            product.addend},
           depth * width, {});
  return true;
}

}  // namespace tt::cpu
