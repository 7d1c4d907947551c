// GEMM: matrix products of any size, for float, double and int64. The order in which an element's
// terms are added depends on the product's sizes and strides, and never on the number of threads.
#pragma once

#include <optional>

#include "core/allocator.h"
#include "core/size.h"
#include "kernels/cpu/gemm/microkernel.h"

namespace tt::cpu {

// Working memory that grows to the most that was asked of it. Growing loses its content.
template <class T>
class Buffer {
 public:
  Buffer() {}
  T* at_least(int64 count) {
    if (count <= kInline) return inline_;
    if (count > count_) {
      count_ = 0;
      scratch_.emplace(count);
      count_ = count;
    }
    return scratch_->data();
  }

 private:
  static constexpr int64 kInline = 4096 / sizeof(T);
  alignas(kAlignment) T inline_[kInline];
  std::optional<Scratch<T>> scratch_;
  int64 count_ = 0;
};

template <class T>
struct Workspace {
  Buffer<T> a, b;
};

// Products alike but for where their operands lie. Their results follow each other in memory.
struct Batch {
  Ints sizes, a_strides, b_strides;

  int64 count() const {
    int64 count = 1;
    for (int64 size : sizes) count *= size;
    return count;
  }
  template <class T>
  Product<T> item(Product<T> first, int64 index) const {
    move_result(first, index);
    for (int dim = sizes.size() - 1; dim >= 0; --dim) {
      const int64 position = dim ? index % sizes[dim] : index;
      if (dim) index /= sizes[dim];
      first.a.data += position * a_strides[dim];
      first.b.data += position * b_strides[dim];
    }
    return first;
  }
  // To the next item along the last dim.
  template <class T>
  void step(Product<T>& product) const {
    move_result(product, 1);
    product.a.data += a_strides.back();
    product.b.data += b_strides.back();
  }

  template <class T>
  static void move_result(Product<T>& product, int64 items) {
    const int64 shift = items * product.rows * product.columns;
    if (product.addend.data == product.c.data) product.addend.data += shift;
    product.c.data += shift;
  }
};

// In both, a and b may have any strides, the rows of c and the addend are contiguous, and no size
// is zero.
template <class T>
void gemm_on_this_thread(const Product<T>& product, Workspace<T>& workspace);
template <class T>
void gemm(const Product<T>& first, const Batch& batch = {});

}  // namespace tt::cpu
