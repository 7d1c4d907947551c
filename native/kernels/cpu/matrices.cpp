#include "kernels/cpu/matrices.h"

#include <cstring>

#include "core/interruption.h"
#include "core/threads.h"
#include "kernels/cpu/copy.h"
#include "rules/dtypes.h"

namespace tt {

void* (*find_lapack_routine)(const char*) = nullptr;

Routine::Routine(DType dtype, const char* name, const char* name_if_complex) {
  const char letter = "sdcz"[int(dtype) - int(DType::Float32)];
  const char* stem = name_if_complex && kComplex.may_be(dtype) ? name_if_complex : name;
  address_ = find_lapack_routine((letter + std::string(stem)).c_str());
}

}  // namespace tt

namespace tt::cpu {
namespace {

// From this many elements on, OpenBLAS starts threads of its own.
constexpr int64 kLargeMatrix = 8192;
constexpr int64 kTile = 32;

int64 least(int64 a, int64 b) { return a < b ? a : b; }
int64 most(int64 a, int64 b) { return a < b ? b : a; }

template <class T>
void copy_in_tiles(const Matrix to, const Matrix from) {
  for (int64 top = 0; top < to.rows; top += kTile) {
    for (int64 left = 0; left < to.columns; left += kTile) {
      const int64 bottom = least(top + kTile, to.rows), right = least(left + kTile, to.columns);
      for (int64 row = top; row < bottom; ++row) {
        for (int64 column = left; column < right; ++column) {
          std::memcpy(&to.at<T>(row, column), &from.at<T>(row, column), sizeof(T));
        }
      }
    }
  }
}

template <class T>
bool all_finite(const char* data, int64 bytes) {
  const T* numbers = reinterpret_cast<const T*>(data);
  bool finite = true;
  for (int64 i = 0; i < bytes / int64(sizeof(T)); ++i) finite &= __builtin_isfinite(numbers[i]);
  return finite;
}

}  // namespace

void copy_matrix(const Matrix& to, const Matrix& from) {
  if (to.column_stride > to.row_stride || (to.columns == 1 && to.rows > 1)) {
    if (to.rows > 1) return copy_matrix(to.transposed(), from.transposed());
  }
  if (to.column_stride == 1 && from.column_stride == 1 && to.columns >= kTile) {
    for (int64 row = 0; row < to.rows; ++row) {
      std::memcpy(to.data + row * to.row_stride * to.item_size,
                  from.data + row * from.row_stride * to.item_size,
                  int64(to.columns) * to.item_size);
    }
  } else if (to.item_size == 4) {
    copy_in_tiles<float>(to, from);
  } else if (to.item_size == 8) {
    copy_in_tiles<double>(to, from);
  } else {
    copy_in_tiles<Complex<double>>(to, from);
  }
}

void clear_upper(const Matrix& matrix) {
  const int64 size = matrix.item_size;
  if (matrix.column_stride == 1) {
    for (int64 row = 0; row < least(matrix.rows, matrix.columns - 1); ++row) {
      std::memset(matrix.data + (row * matrix.row_stride + row + 1) * size, 0,
                  (matrix.columns - row - 1) * size);
    }
  } else {
    for (int64 column = 1; column < matrix.columns; ++column) {
      std::memset(matrix.data + column * matrix.column_stride * size, 0,
                  least(column, matrix.rows) * size);
    }
  }
}

void fill_with_identity(const Tensor& matrices) {
  if (matrices.numel() == 0) return;
  fill(matrices, 0);
  const int64 rows = matrices.size(-2), columns = matrices.size(-1);
  const Ints diagonals{matrices.numel() / (rows * columns), least(rows, columns)};
  fill(matrices.restrided(diagonals, {rows * columns, columns + 1}), 1);
}

Ints batch_sizes(const Tensor& tensor, int core) {
  Ints sizes = tensor.sizes();
  sizes.resize(sizes.size() - core);
  return sizes;
}

Matrices::Matrices(const Tensor& tensor, const Ints& batch, int core)
    : first_{tensor.data(),        int(tensor.size(-core)), core == 2 ? int(tensor.size(-1)) : 1,
             tensor.stride(-core), tensor.stride(-1),       int(tensor.item_size())} {
  const Ints strides = broadcast_strides(tensor, batch.size() + core);
  for (int dim = batch.size() - 1; dim >= 0; --dim) {
    if (batch[dim] == 1) continue;
    sizes_.push_back(batch[dim]);
    steps_.push_back(strides[dim] * first_.item_size);
  }
}

Matrix Matrices::operator[](int64 item) const {
  Matrix matrix = first_;
  for (int dim = 0; dim < sizes_.size() - 1; ++dim) {
    matrix.data += item % sizes_[dim] * steps_[dim];
    item /= sizes_[dim];
  }
  if (!steps_.empty()) matrix.data += item * steps_.back();
  return matrix;
}

// A spare column, since OpenBLAS's vector kernels may read a little past a matrix.
ColumnMajor::ColumnMajor(DType dtype, int rows, int columns)
    : Scratch<char>(most(rows, 1) * (int64(columns) + 1) * size_of(dtype)),
      Matrix{Scratch<char>::data(), rows, columns, 1, rows, int(size_of(dtype))},
      dtype_(dtype) {}

bool ColumnMajor::is_finite() const {
  const int64 bytes = int64(rows) * columns * item_size;
  return rules::real_of(dtype_).must_be(DType::Float32) ? all_finite<float>(data, bytes)
                                                        : all_finite<double>(data, bytes);
}

LapackWork::LapackWork(DType dtype, int64 least_reals, int64 least_integers)
    : items(answers_[0]),
      reals(answers_[1]),
      integers(answers_[2]),
      dtype_(dtype),
      least_reals_(kComplex.may_be(dtype) ? least_reals : 0),
      least_integers_(least_integers) {}

void LapackWork::allocate() {
  const DType real = rules::real_of(dtype_).value();
  const auto reserve = [&](int array, DType answered_in, DType dtype, int64 least_count,
                           void*& pointer) {
    // A length that comes as a float may have been rounded down.
    const double answer = Scalar::load(answered_in, answers_[array]).as<double>() * (1 + 0x1p-22);
    const int64 length = most(int64(answer) + 1, least_count);
    require(answer >= 0 && length <= __INT_MAX__, ErrorKind::Shape,
            "the matrix needs more working memory than LAPACK's 32-bit integers can count");
    pointer = memory_[array].emplace(length * size_of(dtype) + kAlignment).data();
    return int(length);
  };
  count = reserve(0, real, dtype_, 1, items);
  real_count = reserve(1, real, real, least_reals_, reals);
  integer_count = reserve(2, DType::Int32, DType::Int32, least_integers_, integers);
}

void run_on_matrices(const Ints& batch, int64 rows, int64 columns,
                     void (*body)(const void*, int64, int64), const void* context) {
  int64 count = 1;
  for (int64 size : batch) count *= size;
  if (rows * columns < kLargeMatrix) {
    const int64 work = rows * columns * (least(rows, columns) + 4) + 64;
    return parallel_for(count, grain_for(work),
                        [&](int64 begin, int64 end) { body(context, begin, end); });
  }
  const auto in_turn = [&] {
    for (int64 item = 0; item < count; ++item) {
      stop_if_interrupted();
      body(context, item, item + 1);
    }
  };
  // As one chunk, which this thread runs.
  run_chunks(
      count, count,
      [](const void* turns, int64, int64) { (*static_cast<decltype(&in_turn)>(turns))(); },
      &in_turn);
}

Tensor no_failures(const Ints& batch) {
  const Tensor info = Tensor::empty(batch, DType::Int32, Device::Cpu);
  fill(info, 0);
  return info;
}

void require_no_failure(const Tensor& info, const char* problem) {
  const int* codes = info.data<int>();
  int64 item = 0;
  while (item < info.numel() && codes[item] == 0) ++item;
  if (item == info.numel()) return;
  std::string words = codes[item] == kNotFinite ? "holds NaN or infinity" : problem;
  for (std::size_t at; (at = words.find('#')) != words.npos;)
    words.replace(at, 1, text(codes[item]));
  Ints index = info.sizes();
  for (int dim = info.rank() - 1; dim >= 0; --dim) {
    index[dim] = item % info.size(dim);
    item /= info.size(dim);
  }
  if (index.empty()) throw LinAlgError("the matrix " + words);
  throw LinAlgError(
      join("batch item ", index.size() > 1 ? text(index) : text(index[0]), " ", words));
}

}  // namespace tt::cpu
