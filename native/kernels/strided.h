// The index space that several strided operands share, with as few dims as their strides allow.
#pragma once

#include "core/tensor.h"

namespace tt {

// Dim 0 is the INNERMOST. Strides count bytes and may have any sign.
//   Strided space(result.shape());  space.add(result);  space.add(input);  space.coalesce();
//   space.walk(0, space.numel(), [&](const int64* offsets, int64 count) { ... });
struct Strided {
  static constexpr int kMaxOperands = 16;

  explicit Strided(const Shape& shape);
  explicit Strided(const Ints& sizes);

  // Adds an operand, broadcast from the right.
  void add(const Tensor& tensor);
  // `element_strides` has one entry for each dim, outermost first; none for a constant.
  void add(const Ints& element_strides, int64 item_size);

  // Orders the dims as one operand's memory does. The walk is then no longer in row-major order.
  void sort_by(int operand);
  // Drops dims of size 1 and merges neighbours, which keeps the order of the walk. One dim remains.
  void coalesce();
  void swap_dims(int a, int b);

  int64 numel() const;

  // Calls `body(offsets, count)` on runs along dim 0 that cover elements [begin, end). A run starts
  // `offsets[k]` bytes into operand k and steps by `strides[0][k]`.
  template <class Body>
  void walk(int64 begin, int64 end, const Body& body) const;

  int rank = 0;
  int operands = 0;
  int64 sizes[kMaxRank + 1];
  int64 strides[kMaxRank + 1][kMaxOperands];
};

// A position in a `Strided`, which must have elements.
class Odometer {
 public:
  Odometer(const Strided& space, int64 position);

  // Moves `steps` along dim 0, at most to its end, and carries.
  void advance(int64 steps = 1) {
    for (int dim = 0; dim < space_.rank; ++dim, steps = 1) {
      const bool wraps = index[dim] + steps == space_.sizes[dim];
      if (wraps) steps = -index[dim];
      index[dim] += steps;
      for (int k = 0; k < space_.operands; ++k) offsets[k] += steps * space_.strides[dim][k];
      if (!wraps) return;
    }
  }

  int64 index[kMaxRank + 1];
  int64 offsets[Strided::kMaxOperands];

 private:
  const Strided& space_;
};

template <class Body>
void Strided::walk(int64 begin, int64 end, const Body& body) const {
  if (begin >= end) return;
  for (Odometer at(*this, begin); begin < end;) {
    const int64 in_row = sizes[0] - at.index[0];
    const int64 count = in_row < end - begin ? in_row : end - begin;
    body(static_cast<const int64*>(at.offsets), count);
    at.advance(count);
    begin += count;
  }
}

}  // namespace tt
