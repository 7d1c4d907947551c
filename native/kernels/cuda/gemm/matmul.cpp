#include "kernels/cuda/gemm/matmul.h"

#include <algorithm>

#include "kernels/cuda/addressing.h"
#include "kernels/cuda/copy.h"
#include "kernels/cuda/gemm/device/matmul.h"
#include "kernels/cuda/runtime/launch.h"
#include "kernels/cuda/runtime/memory.h"

namespace tt::cuda {
namespace {

// For products of up to this many multiplications, our own kernel finishes in less time than cuBLAS
// takes to choose a kernel.
constexpr double kSmallProduct = 1 << 18;

// Matrices whose batch dims are the result's.
struct GemmOperand {
  Tensor tensor;
  int64 rows, columns, row_stride, column_stride;
  Ints batch_strides;
};

GemmOperand operand_of(const Tensor& tensor, int batch_rank, bool on_left) {
  if (tensor.rank() == 1) {
    const int64 size = tensor.size(0), stride = tensor.stride(0);
    return on_left ? GemmOperand{tensor, 1, size, 0, stride, Ints(batch_rank, 0)}
                   : GemmOperand{tensor, size, 1, stride, 0, Ints(batch_rank, 0)};
  }
  Ints strides = broadcast_strides(tensor, batch_rank + 2);
  strides.resize(batch_rank);
  return {tensor, tensor.size(-2), tensor.size(-1), tensor.stride(-2), tensor.stride(-1), strides};
}

Ints followed_by(Ints values, int64 a, int64 b) {
  values.push_back(a);
  values.push_back(b);
  return values;
}

void by_dot_products(const Tensor& result, const Ints& batch, const GemmOperand& a,
                     const GemmOperand& b, const Tensor& addend) {
  const Ints sizes = followed_by(batch, a.rows, b.columns);
  const int64 item = a.tensor.item_size();
  const Rows right{elements_as(b.tensor, sizes, followed_by(b.batch_strides, 0, b.column_stride)),
                   b.row_stride * item};
  for_teams<kNumeric>(
      teams_for(result.device(), result.numel(), a.columns, steps_adjoin(right)), a.tensor,
      DotProducts{elements_of(result),
                  {elements_as(a.tensor, sizes, followed_by(a.batch_strides, a.row_stride, 0)),
                   a.column_stride * item},
                  right,
                  broadcast_to(addend, result.shape()),
                  a.columns});
}

void require_success(int status, const char* function) {
  require(status != CUBLAS_STATUS_ALLOC_FAILED, ErrorKind::Memory,
          "the GPU has too little free memory for cuBLAS");
  require(status == 0, ErrorKind::Runtime, "cuBLAS failed in ", function, " with status ", status);
}

Handle handle_for(Device device) {
  static Handle handles[kMaxCudaDevices];
  Handle& handle = handles[cuda_index(device)];
  if (!handle) {
    Handle fresh = nullptr;
    require_success(cublas().cublasCreate_v2(&fresh), "cublasCreate");
    // With this mode and a full compute type, cuBLAS uses neither TF32 nor 16-bit sums.
    require_success(
        cublas().cublasSetMathMode(fresh, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION),
        "cublasSetMathMode");
    handle = fresh;
  }
  return handle;
}

Constant blas_type(DType dtype) {
  constexpr Constant types[] = {CUDA_R_16F, CUDA_R_16BF, CUDA_R_32F,
                                CUDA_R_64F, CUDA_C_32F,  CUDA_C_64F};
  return types[int(dtype) - int(DType::Float16)];
}

// How cuBLAS, which is column-major, reads the transpose of a matrix.
struct BlasLayout {
  Constant operation;
  int64 leading;  // 0 if it cannot
};

BlasLayout layout_of(const GemmOperand& x) {
  if (reinterpret_cast<std::uintptr_t>(x.tensor.data()) % x.tensor.item_size()) return {};
  if ((x.column_stride == 1 || x.columns == 1) && (x.rows == 1 || x.row_stride >= x.columns)) {
    return {CUBLAS_OP_N, x.rows == 1 ? x.columns : x.row_stride};
  }
  if ((x.row_stride == 1 || x.rows == 1) && (x.columns == 1 || x.column_stride >= x.rows)) {
    return {CUBLAS_OP_T, x.columns == 1 ? x.rows : x.column_stride};
  }
  return {};
}

// The stride from each matrix of the batch to the next, or -1 if there is no such stride.
int64 even_stride(const Ints& batch, const Ints& strides) {
  int64 stride = 0, count = 1;
  for (int dim = batch.size() - 1; dim >= 0; --dim) {
    if (batch[dim] == 1) continue;
    if (count == 1) stride = strides[dim];
    if (stride < 0 || strides[dim] != stride * count) return -1;
    count *= batch[dim];
  }
  return stride;
}

GemmOperand repacked(const GemmOperand& x, Ints batch, bool keep_broadcast) {
  for (int dim = 0; keep_broadcast && dim < batch.size(); ++dim) {
    if (x.batch_strides[dim] == 0) batch[dim] = 1;
  }
  const Tensor copied =
      Tensor::empty(followed_by(batch, x.rows, x.columns), x.tensor.dtype(), x.tensor.device());
  copy(copied, x.tensor.restrided(copied.sizes(),
                                  followed_by(x.batch_strides, x.row_stride, x.column_stride)));
  return operand_of(copied, batch.size(), true);
}

void make_readable(GemmOperand& x, const Ints& batch) {
  const int64 stride = even_stride(batch, x.batch_strides);
  if (stride < 0 || !layout_of(x).leading) x = repacked(x, batch, stride == 0);
}

void by_cublas(const Tensor& result, const Ints& batch, GemmOperand a, GemmOperand b,
               bool accumulate) {
  make_readable(a, batch);
  make_readable(b, batch);
  int64 count = result.numel() / (a.rows * b.columns);
  const int64 a_stride = even_stride(batch, a.batch_strides);
  const int64 b_stride = even_stride(batch, b.batch_strides);
  const int64 result_stride = even_stride(batch, result.strides());
  // If the whole batch has the same b, and the matrices of a are evenly spaced, they are multiplied
  // as one taller matrix.
  if (count > 1 && b_stride == 0 && result.is_contiguous() &&
      (a.rows == 1 || a_stride == a.rows * a.row_stride)) {
    GemmOperand tall = a;
    if (a.rows == 1) tall.row_stride = a_stride;
    tall.rows *= count;
    if (layout_of(tall).leading) a = tall, count = 1;
  }

  const DType dtype = result.dtype();
  const bool wide = dtype == DType::Float64 || dtype == DType::Complex128;
  // cuBLAS reads these as cuDoubleComplex, with aligned loads.
  alignas(16) Complex<double> one{};
  alignas(16) Complex<double> beta{};
  Scalar(1).store(computed_dtype(dtype), &one);
  Scalar(accumulate).store(computed_dtype(dtype), &beta);
  const Constant type = blas_type(a.tensor.dtype()), result_type = blas_type(dtype);
  const Constant compute = wide ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F;
  const BlasLayout left = layout_of(a), right = layout_of(b);
  const OnGpu scope(result.device());
  const Handle handle = handle_for(result.device());
  require_success(
      count == 1 ? cublas().cublasGemmEx_64(
                       handle, right.operation, left.operation, b.columns, a.rows, a.columns, &one,
                       b.tensor.data(), type, right.leading, a.tensor.data(), type, left.leading,
                       &beta, result.data(), result_type, b.columns, compute, CUBLAS_GEMM_DEFAULT)
                 : cublas().cublasGemmStridedBatchedEx_64(
                       handle, right.operation, left.operation, b.columns, a.rows, a.columns, &one,
                       b.tensor.data(), type, right.leading, b_stride, a.tensor.data(), type,
                       left.leading, a_stride, &beta, result.data(), result_type, b.columns,
                       result_stride, count, compute, CUBLAS_GEMM_DEFAULT),
      "cublasGemmEx");
}

}  // namespace

void matmul_add(const Tensor& result, const Tensor& input, const Tensor& other,
                const Tensor& addend) {
  if (result.numel() == 0) return;
  const int batch_rank = result.rank() - (input.rank() > 1) - (other.rank() > 1);
  Ints batch = result.sizes();
  batch.resize(batch_rank);
  const GemmOperand a = operand_of(input, batch_rank, true),
                    b = operand_of(other, batch_rank, false);
  // One row times rows of weights, as in decoding, is bound by memory and not by arithmetic.
  const bool one_row = result.numel() == b.columns && b.row_stride == 1 && b.columns >= 256 &&
                       b.columns * b.rows <= 1 << 22;
  // Short dot products, such as those of a depthwise convolution.
  const bool short_rows = a.rows == 1 && a.columns <= 64;
  if (kInteger.may_be(result.dtype()) || one_row || short_rows ||
      double(result.numel()) * a.columns <= kSmallProduct) {
    return by_dot_products(result, batch, a, b, addend);
  }
  // cuBLAS multiplies bfloat16 only from compute capability 8.0 on.
  if (input.dtype() == DType::BFloat16 && gpu_of(result.device()).capability < 80) {
    const WorkingResult wide(result, DType::Float32);
    matmul_add(wide.tensor, in_dtype(input, DType::Float32), in_dtype(other, DType::Float32),
               addend ? in_dtype(addend, DType::Float32) : addend);
    return wide.finish();
  }
  if (addend && addend.impl() != result.impl()) copy(result, addend);
  by_cublas(result, batch, a, b, bool(addend));
}

void matmul(const Tensor& result, const Tensor& input, const Tensor& other) {
  matmul_add(result, input, other, Tensor());
}

Tensor transposed(const Tensor& matrices) {
  Ints sizes = matrices.sizes(), strides = matrices.strides();
  for (Ints* list : {&sizes, &strides}) std::swap(list->back(), (*list)[list->size() - 2]);
  return matrices.restrided(sizes, std::move(strides));
}

Tensor product_of(const Tensor& input, const Tensor& other) {
  const int rank = std::max(input.rank(), other.rank());
  Ints sizes(rank, 1);
  for (const Tensor* operand : {&input, &other}) {
    for (int i = 3; i <= operand->rank(); ++i) {
      if (operand->size(-i) != 1) sizes[rank - i] = operand->size(-i);
    }
  }
  sizes[rank - 2] = input.size(-2);
  sizes[rank - 1] = other.size(-1);
  Tensor result = Tensor::empty(sizes, computed_dtype(input.dtype()), input.device());
  matmul(result, input, other);
  return result;
}

}  // namespace tt::cuda
