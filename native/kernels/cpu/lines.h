// For kernels that work on whole lines along one dim, such as sorting and softmax. Whatever the
// strides and dtypes, they see batches of contiguous lines of the type that they ask for.
#pragma once

#include <initializer_list>

#include "core/tensor.h"

namespace tt::cpu {

struct LinesOf {
  const Tensor& tensor;
  DType dtype;
};

struct LineBatch {
  static constexpr int kMaxOperands = 3;

  // The inputs are numbered first, then the outputs.
  template <class T>
  T* lines(int operand) const {
    return static_cast<T*>(data[operand]);
  }

  int64 first;  // lines are numbered in row-major order of the other dims
  int64 count;
  int64 task;  // at most `first / lines_per_task`
  void* data[kMaxOperands];
};

void run_line_batches(std::initializer_list<LinesOf> inputs, std::initializer_list<LinesOf> outputs,
                      int64 dim, int64 lines_per_task, void (*body)(const void*, const LineBatch&),
                      const void* context);

// The operands have equal sizes but along `dim`. If the first input is empty, nothing happens.
// Tasks run in parallel; the batches of one task run in order, on one thread.
template <class Body>
void for_each_batch(std::initializer_list<LinesOf> inputs, std::initializer_list<LinesOf> outputs,
                    int64 dim, int64 lines_per_task, const Body& body) {
  run_line_batches(
      inputs, outputs, dim, lines_per_task,
      [](const void* context, const LineBatch& batch) {
        (*static_cast<const Body*>(context))(batch);
      },
      &body);
}

}  // namespace tt::cpu
