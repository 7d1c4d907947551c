#include "kernels/cpu/linalg/matrices.h"

#include <cstring>

#include "core/interruption.h"
#include "core/threads.h"
#include "kernels/cpu/blocks.h"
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

constexpr int64 kTile = 32;
// From this many elements on, OpenBLAS starts threads of its own.
constexpr int64 kThreadedMatrix = 10000;

int64 least(int64 a, int64 b) { return a < b ? a : b; }
int64 most(int64 a, int64 b) { return a < b ? b : a; }

template <class T>
void copy_tile(const UntypedMatrix& to, const UntypedMatrix& from) {
  const int64 rows = to.rows, columns = to.columns, down = from.row_stride,
              across = from.column_stride;
  const int64 to_down = to.row_stride, to_across = to.column_stride;
  T* target = &to.at<T>(0, 0);
  const T* source = &from.at<T>(0, 0);
  for (int64 row = 0; row < rows; ++row, target += to_down, source += down) {
#pragma GCC unroll 4
    for (int64 i = 0; i < columns; ++i)
      std::memcpy(target + i * to_across, source + i * across, sizeof(T));
  }
}

void copy_any_tile(const UntypedMatrix& to, const UntypedMatrix& from) {
  if (to.item_size == 4) return copy_tile<float>(to, from);
  to.item_size == 8 ? copy_tile<double>(to, from) : copy_tile<Complex<double>>(to, from);
}

UntypedMatrix block_of(UntypedMatrix matrix, int64 top, int64 left, int64 height, int64 width) {
  matrix.data += (top * matrix.row_stride + left * matrix.column_stride) * matrix.item_size;
  return matrix.corner(least(height, matrix.rows - top), least(width, matrix.columns - left));
}

template <class T>
bool all_finite(const char* data, int64 bytes) {
  const T* numbers = reinterpret_cast<const T*>(data);
  const int64 count = bytes / sizeof(T);
  // Zero times x is NaN exactly when x is not finite, so a sum of such products tests them all
  // without a branch.
  T sums[8] = {};
  int64 i = 0;
  for (; i + 8 <= count; i += 8) {
#pragma GCC unroll 8
    for (int lane = 0; lane < 8; ++lane) sums[lane] += 0 * numbers[i + lane];
  }
  T total = 0;
  for (; i < count; ++i) total += 0 * numbers[i];
  for (T sum : sums) total += sum;
  return total == 0;
}

}  // namespace

void copy_matrix(const UntypedMatrix& to, const UntypedMatrix& from) {
  if (to.rows <= kTile && to.columns <= kTile) return copy_any_tile(to, from);
  if (to.rows > 1 && (to.column_stride > to.row_stride || to.columns == 1)) {
    return copy_matrix(to.transposed(), from.transposed());
  }
  const auto in_bytes = [](const UntypedMatrix& tile) {
    return Block{tile.data, tile.column_stride * tile.item_size, tile.row_stride * tile.item_size};
  };
  const MoveBlock move = block_mover(to.item_size);
  const int64 width = from.column_stride == 1 ? to.columns : 2 * kTile;
  for (int64 top = 0; top < to.rows; top += 2 * kTile) {
    for (int64 left = 0; left < to.columns; left += width) {
      const UntypedMatrix tile = block_of(to, top, left, 2 * kTile, width);
      move(in_bytes(tile), in_bytes(block_of(from, top, left, 1, 1)), tile.columns, tile.rows);
    }
  }
}

void clear_upper(const UntypedMatrix& matrix) {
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

MatrixGroup Matrices::group(int64 begin, int64 end) const {
  MatrixGroup group{int(least(end - begin, kGroupSize)),
                    first_.rows,
                    first_.columns,
                    first_.item_size,
                    first_.row_stride,
                    first_.column_stride};
  for (int i = 0; i < group.count; ++i) group.data[i] = (*this)[begin + i].data;
  return group;
}

// A spare column, since OpenBLAS's vector kernels may read a little past a matrix.
ColumnMajor::ColumnMajor(DType dtype, int rows, int columns)
    : Scratch<char>(most(rows, 1) * (int64(columns) + 1) * size_of(dtype)),
      UntypedMatrix{Scratch<char>::data(), rows, columns, 1, rows, int(size_of(dtype))},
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
    // LAPACK gives the workspace length as a float, which may have been rounded down.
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
  if (rows * columns < kThreadedMatrix) {
    const int64 work = rows * columns * (least(rows, columns) + 4) + 64;
    const int64 whole = rows <= kSmallSide ? kGroupSize : 1;
    return parallel_for(count, (grain_for(work) + whole - 1) / whole * whole,
                        [&](int64 begin, int64 end) { body(context, begin, end); });
  }
  run_alone([&] {
    for (int64 item = 0; item < count; ++item) {
      stop_if_interrupted();
      body(context, item, item + 1);
    }
  });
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
