// Reads and writes through indices, which are first checked and turned into offsets in bytes.
#pragma once

#include "kernels/cuda/device/arithmetic.h"
#include "kernels/cuda/device/elements.h"
#include "kernels/cuda/sort/device/sort.h"

namespace tt::cuda {

struct AddOffsets {
  int64* offsets;
  bool is_first;
  Elements index;
  int64 size, wrap, step;
  BadIndex* bad;  // null if the indices are known to be in range

  template <class T>
  TT_INLINE void each(int64 i) const {
    const int64 given = read<T>(index[i]), at = given < 0 ? given + wrap : given;
    const bool inside = uint64(at) < uint64(size);
    if (!inside && bad) *bad = {given, true};
    offsets[i] = (is_first ? 0 : offsets[i]) + (inside ? at * step : 0);
  }
};

struct ReadAt {
  char* result;
  Elements origins, offsets;

  template <class T>
  TT_INLINE void each(int64 i) const {
    reinterpret_cast<T*>(result)[i] = read<T>(origins[i] + read<int64>(offsets[i]));
  }
};

// A deterministic scatter. The dims of the index map are split into rows, slots and copies. Only
// slots of one row can write to the same element, so they are sorted by offset, and one thread does
// all the writes to an element, in order. Each copy repeats a row's writes at another offset.
struct WriteAt {
  enum How { kReplace, kAdd, kMultiply, kLargest, kSmallest };
  Elements rows, copies;
  Elements value_rows, value_copies, value_slots;
  const SortEntry* entries;
  Divisor slot_count, copy_count;
  bool copies_innermost;
  How how;

  template <class W>
  TT_INLINE W merged(W old, W value) const {
    if (how == kAdd) return wrapping_sum(old, value);
    if constexpr (!is_complex<W>) {
      if (how == kLargest) return math::maximum(old, value);
      if (how == kSmallest) return math::minimum(old, value);
    }
    return wrapping_product(old, value);
  }

  template <class T>
  TT_INLINE void each(int64 row) const {
    int64 copy = copies_innermost ? copy_count.split(row) : 0;
    int64 slot = slot_count.split(row);
    if (!copies_innermost) copy = copy_count.split(row);
    const SortEntry* sorted = entries + row * slot_count.value;
    const uint64 key = sorted[slot].key;
    const auto meets = [&](int64 other) {
      return other >= 0 && other < slot_count.value && sorted[other].key == key;
    };
    if (meets(how == kReplace ? slot + 1 : slot - 1)) return;
    char* element = rows[row] + copies.offset(copy) + int64(key);
    const char* values = value_rows[row] + value_copies.offset(copy);
    const auto value = [&] { return read<T>(values + value_slots.offset(sorted[slot].position)); };
    if (how == kReplace) return store<T>(element, value());
    auto total = convert<Working<T>>(read<T>(element));
    for (; meets(slot); ++slot) total = merged(total, convert<Working<T>>(value()));
    store<T>(element, total);
  }
};

struct WriteCoordinates {
  int64* result;
  const int64* counts;  // of the true elements up to and including each
  int rank;
  Divisor sizes[64];

  template <class>
  TT_INLINE void each(int64 i) const {
    if (counts[i] == (i ? counts[i - 1] : 0)) return;
    int64* row = result + (counts[i] - 1) * rank;
    for (int dim = rank - 1; dim >= 0; --dim) row[dim] = sizes[dim].split(i);
  }
};

}  // namespace tt::cuda
