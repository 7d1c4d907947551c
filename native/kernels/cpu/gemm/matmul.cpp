#include "kernels/cpu/gemm/matmul.h"

#include "kernels/cpu/copy.h"
#include "kernels/cpu/gemm/half_products.h"
#include "kernels/cpu/gemm/widened.h"

namespace tt::cpu {
namespace {

// The sizes and strides of a matmul, whatever its dtype.
struct Arrangement {
  int64 rows, columns, depth;
  int64 a_row, a_depth, b_depth, b_column;
  Batch batch;
  bool swapped = false;  // whether a is `other`
};

int64 batch_stride(const Tensor& operand, int64 from_end) {
  return from_end > operand.rank() || operand.size(-from_end) == 1 ? 0 : operand.stride(-from_end);
}

Arrangement arrange(const Tensor& result, const Tensor& a, const Tensor& b) {
  const bool a_is_matrix = a.rank() > 1, b_is_matrix = b.rank() > 1;
  Arrangement it{.rows = a_is_matrix ? a.size(-2) : 1,
                 .columns = b_is_matrix ? b.size(-1) : 1,
                 .depth = a.size(-1),
                 .a_row = a_is_matrix ? a.stride(-2) : 0,
                 .a_depth = a.stride(-1),
                 .b_depth = b.stride(b_is_matrix ? -2 : -1),
                 .b_column = b_is_matrix ? b.stride(-1) : 0};
  auto& [sizes, a_strides, b_strides] = it.batch;
  const int batch_rank = result.rank() - a_is_matrix - b_is_matrix;
  for (int dim = 0; dim < batch_rank; ++dim) {
    if (result.size(dim) == 1) continue;
    sizes.push_back(result.size(dim));
    a_strides.push_back(batch_stride(a, batch_rank - dim + 2));
    b_strides.push_back(batch_stride(b, batch_rank - dim + 2));
  }
  // One matrix times many vectors is those vectors times its transpose.
  if (it.columns == 1 && !sizes.empty() && a_strides.back() == 0 && b_strides.back() != 0) {
    it.swapped = true;
    std::swap(it.rows, it.columns);
    std::swap(it.a_row, it.b_column);
    std::swap(it.a_depth, it.b_depth);
    std::swap(a_strides, b_strides);
  }
  // Matrices that share b and follow each other evenly are one taller matrix.
  while (!sizes.empty() && b_strides.back() == 0 &&
         (it.rows == 1 || a_strides.back() == it.rows * it.a_row)) {
    if (it.rows == 1) it.a_row = a_strides.back();
    it.rows *= sizes.back();
    for (Ints* list : {&sizes, &a_strides, &b_strides}) list->pop_back();
  }
  return it;
}

}  // namespace

void matmul_add(const Tensor& result, const Tensor& input, const Tensor& other,
                const Tensor& addend) {
  if (result.numel() == 0) return;
  if (input.size(-1) == 0) return addend ? copy(result, addend) : fill(result, 0);
  const Arrangement it = arrange(result, input, other);
  const bool adds_row = addend && other.rank() > 1 && addend.numel() == it.columns && !it.swapped &&
                        addend.size(-1) == it.columns && addend.stride(-1) == 1;
  if (addend && !adds_row) copy(result, addend);
  visit<kNumeric>(result.dtype(), [&]<class T>() {
    Product<T> product{it.rows,
                       it.columns,
                       it.depth,
                       {(it.swapped ? other : input).data<T>(), it.a_row, it.a_depth},
                       {(it.swapped ? input : other).data<T>(), it.b_depth, it.b_column},
                       {result.data<T>(), it.columns}};
    if (addend) product.addend = adds_row ? Matrix<const T>{addend.data<T>(), 0} : product.c;
    if constexpr (is_half<T>) {
      if (try_thin_half_product(product, it.batch)) return;
    }
    if constexpr (is_same<T, widened::Lane<T>>) {
      gemm(product, it.batch);
    } else {
      gemm_widened(product, it.batch);
    }
  });
}

void matmul(const Tensor& result, const Tensor& input, const Tensor& other) {
  matmul_add(result, input, other, Tensor());
}

}  // namespace tt::cpu
