// What the kernels of linear algebra share. LAPACK takes untyped pointers, so most of them need no
// template. The rules guarantee that each matrix's sizes fit an int.
#pragma once

#include <optional>

#include "core/allocator.h"
#include "core/tensor.h"
#include "kernels/cpu/linalg/batched_lu.h"
#include "kernels/lapack.h"

namespace tt::cpu {

struct UntypedMatrix {
  char* data;
  int rows, columns;
  int64 row_stride, column_stride;  // in elements
  int item_size;

  UntypedMatrix transposed() const {
    return {data, columns, rows, column_stride, row_stride, item_size};
  }
  UntypedMatrix corner(int height, int width) const {
    return {data, height, width, row_stride, column_stride, item_size};
  }
  template <class T>
  T& at(int64 row, int64 column) const {
    return reinterpret_cast<T*>(data)[row * row_stride + column * column_stride];
  }
};

void copy_matrix(const UntypedMatrix& to, const UntypedMatrix& from);
// Zeroes all that lies above the diagonal.
void clear_upper(const UntypedMatrix& matrix);
// For a tensor's worth of matrices.
void fill_with_identity(const Tensor& matrices);

// The sizes of all but the last `core` dims.
Ints batch_sizes(const Tensor& tensor, int core = 2);

// A tensor's matrices, broadcast to a batch. With a `core` of 1 they are single columns.
class Matrices {
 public:
  Matrices(const Tensor& tensor, const Ints& batch, int core = 2);
  UntypedMatrix operator[](int64 item) const {
    UntypedMatrix matrix = first_;
    for (int dim = 0; dim < sizes_.size() - 1; ++dim) {
      matrix.data += item % sizes_[dim] * steps_[dim];
      item /= sizes_[dim];
    }
    if (!steps_.empty()) matrix.data += item * steps_.back();
    return matrix;
  }
  // As many as a group holds, from `begin` and before `end`.
  MatrixGroup group(int64 begin, int64 end) const;

 private:
  UntypedMatrix first_;
  Ints sizes_, steps_;  // innermost first, in bytes
};

// Working memory in LAPACK's order: column after column.
class ColumnMajor : Scratch<char>, public UntypedMatrix {
 public:
  ColumnMajor(DType dtype, int rows, int columns);
  using UntypedMatrix::data;
  bool is_finite() const;

 private:
  DType dtype_;
};

// The working arrays of a routine that says how long they should be.
class LapackWork {
 public:
  // Not every routine says so for its real and integer arrays.
  explicit LapackWork(DType dtype, int64 least_reals = 0, int64 least_integers = 0);
  LapackWork(const LapackWork&) = delete;

  // Gives `info`. The first time, `call` runs twice, first as a workspace query.
  template <class Call>
  int run(const Call& call) {
    if (count < 0) {
      call();
      allocate();
    }
    call();
    return info;
  }

  void *items, *reals, *integers;
  int count = -1, real_count = -1, integer_count = -1, info = 0;

 private:
  void allocate();

  DType dtype_;
  int64 least_reals_, least_integers_;
  double answers_[3][2] = {};
  std::optional<Scratch<char>> memory_[3];
};

// From this many elements on, LAPACK's blocked routines pay.
inline constexpr int64 kLargeMatrix = 4096;

// Calls `body(begin, end)` on ranges of a batch, without the GIL if they are much
// work. Small matrices are shared among our threads; large ones are left to LAPACK's.
void run_on_matrices(const Ints& batch, int64 rows, int64 columns,
                     void (*body)(const void*, int64, int64), const void* context);
template <class Body>
void for_matrices(const Ints& batch, int64 rows, int64 columns, const Body& body) {
  run_on_matrices(
      batch, rows, columns,
      [](const void* context, int64 begin, int64 end) {
        (*static_cast<const Body*>(context))(begin, end);
      },
      &body);
}

// An `info` of ours, for a matrix that LAPACK must not see: some routines would never end.
inline constexpr int kNotFinite = -1000;

// An int32 zero for each item.
Tensor no_failures(const Ints& batch);
// Raises for the first item whose `info` is not zero. A '#' in `problem` stands for that number.
void require_no_failure(const Tensor& info, const char* problem);

}  // namespace tt::cpu
