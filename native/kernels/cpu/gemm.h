// Matrix products of any size, for float, double and int64. The order in which an element's terms
// are added depends on the product's sizes and strides, and never on the number of threads.
#pragma once

#include <optional>

#include "core/allocator.h"
#include "core/size.h"
#include "kernels/cpu/tiles.h"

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
    const int64 shift = index * first.rows * first.columns;
    if (first.addend.data == first.c.data) first.addend.data += shift;
    first.c.data += shift;
    for (int dim = sizes.size() - 1; dim >= 0; --dim) {
      const int64 position = dim ? index % sizes[dim] : index;
      if (dim) index /= sizes[dim];
      first.a.data += position * a_strides[dim];
      first.b.data += position * b_strides[dim];
    }
    return first;
  }
};

// In both, a and b may have any strides, the rows of c and the addend are contiguous, and no size
// is zero.
template <class T>
void gemm_on_this_thread(const Product<T>& product, Workspace<T>& workspace);
template <class T>
void gemm(const Product<T>& first, const Batch& batch = {});

}  // namespace tt::cpu
