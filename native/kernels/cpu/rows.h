// For kernels that work on whole rows, such as sorting and softmax. A row is
// the elements along one dim, which need not be the last. Whatever the strides and dtypes, they see
// batches of contiguous rows of the type that they ask for.
#pragma once

#include <initializer_list>

#include "core/tensor.h"

namespace tt::cpu {

struct RowsOf {
  const Tensor& tensor;
  DType dtype;
};

struct RowBatch {
  static constexpr int kMaxOperands = 3;

  // The inputs are numbered first, then the outputs.
  template <class T>
  T* rows(int operand) const {
    return static_cast<T*>(data[operand]);
  }

  int64 first;  // rows are numbered in row-major order of the other dims
  int64 count;
  int64 task;  // at most `first / rows_in_task`
  void* data[kMaxOperands];
};

void run_row_batches(std::initializer_list<RowsOf> inputs, std::initializer_list<RowsOf> outputs,
                     int64 dim, int64 rows_in_task, void (*body)(const void*, const RowBatch&),
                     const void* context);

// The operands have equal sizes but along `dim`. If the first input is empty, nothing happens.
// Tasks run in parallel; the batches of one task run in order, on one thread.
template <class Body>
void for_each_batch(std::initializer_list<RowsOf> inputs, std::initializer_list<RowsOf> outputs,
                    int64 dim, int64 rows_in_task, const Body& body) {
  run_row_batches(
      inputs, outputs, dim, rows_in_task,
      [](const void* context, const RowBatch& batch) {
        (*static_cast<const Body*>(context))(batch);
      },
      &body);
}

}  // namespace tt::cpu
