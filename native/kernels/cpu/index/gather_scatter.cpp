#include "kernels/cpu/index/gather_scatter.h"

#include <algorithm>
#include <cstring>

#include "core/interruption.h"
#include "core/overlap.h"
#include "core/threads.h"
#include "kernels/cpu/blocks.h"
#include "kernels/cpu/copy.h"
#include "kernels/cpu/index/add_row.h"
#include "kernels/cpu/reduce/fold.h"
#include "kernels/cpu/working_copy.h"
#include "kernels/formulas/complex.h"
#include "kernels/strided.h"

namespace tt::cpu {
namespace {

// One index's range, and the bytes that a step of it moves.
struct IndexAxis {
  int64 number, size, wrap, step;
  int64 row_bytes = 0;  // of what it selects, where whole rows move at once

  // This checks the range again, since another thread may have changed the index after the first
  // check.
  int64 offset(int64 index) const {
    if (uint64(index) >= uint64(size)) [[unlikely]] {
      if (index >= 0 || index < -wrap) fail_out_of_range(index, number, size);
      index += wrap;
    }
    return index * step;
  }
};

IndexAxis axis_of(const IndexMap& index_map, const IndexMap::IndexedAxis& term, int64 unit) {
  return {term.axis, term.size, index_map.from_end ? term.size : 0, term.stride * unit};
}

template <class T>
T load(const char* address) {
  T value;
  std::memcpy(&value, address, sizeof value);
  return value;
}

// The sizes that the indices vary over, which leave out what is only broadcast.
Ints varying_sizes(const IndexMap& index_map) {
  Ints sizes(index_map.sizes.size(), 1);
  for (const IndexMap::IndexedAxis& term : index_map.terms) {
    for (int i = 1; i <= term.index.rank(); ++i) {
      const int64 size = term.index.size(-i);
      int64& varying = sizes[sizes.size() - i];
      if (size == 0 || (size > 1 && term.index.stride(-i) != 0 && varying != 0)) varying = size;
    }
  }
  return sizes;
}

// How many of the first indices are surely in range. Blocks of a fixed length become vector code.
template <class Index>
int64 count_in_range(const char* indices, int64 count, const IndexAxis& range) {
  constexpr int kBlock = 32;
  int64 i = 0;
  for (; i + kBlock <= count; i += kBlock) {
    int64 margins = 0;
#pragma GCC unroll 4
    for (int j = 0; j < kBlock; ++j) {
      const int64 index = load<Index>(indices + (i + j) * sizeof(Index));
      margins |= (index + range.wrap) | (range.size - 1 - index);
    }
    if (margins < 0) break;
  }
  return i;
}

// Checks every index, and adds what it contributes to `offsets`, if that is given.
template <class Index>
void scan_term(const Tensor& index, const IndexAxis axis, const Ints& sizes,
               const Tensor& offsets) {
  Strided space(sizes);
  space.add(index);
  if (offsets) space.add(offsets);
  space.coalesce();
  parallel_for(space.numel(), grain_for(1), [&](int64 begin, int64 end) {
    space.walk(begin, end, [&](const int64* at, int64 count) {
      const char* indices = index.data() + at[0];
      const int64 step = space.strides[0][0];
      const IndexAxis range = axis;
      if (!offsets) {
        int64 i = step == sizeof(Index) ? count_in_range<Index>(indices, count, range) : 0;
        for (; i < count; ++i) range.offset(load<Index>(indices + i * step));
        return;
      }
      int64* sums = reinterpret_cast<int64*>(offsets.data() + at[1]);
      for (int64 i = 0; i < count; ++i) sums[i] += range.offset(load<Index>(indices + i * step));
    });
  });
}

void scan(const IndexMap& index_map, const Tensor& offsets = {}) {
  const Ints sizes = varying_sizes(index_map);
  for (const IndexMap::IndexedAxis& term : index_map.terms) {
    const auto scan_as = term.index.dtype() == DType::Int64 ? scan_term<int64> : scan_term<int32>;
    scan_as(term.index, axis_of(index_map, term, 1), sizes, offsets);
  }
}

// An index map that has been reduced to one int64 index, which counts from `origin`.
struct Addresses {
  Tensor index;
  IndexAxis axis;
  char* origin;
  bool checked;
};

Addresses addresses_of(const Tensor& indexed, const IndexMap& index_map) {
  const IndexMap::IndexedAxis& first = index_map.terms[0];
  const int64 unit = indexed.item_size();
  if (index_map.terms.size() == 1 && first.index.dtype() == DType::Int64) {
    return {first.index, axis_of(index_map, first, unit), indexed.data(), false};
  }
  const Extent extent = extent_of(indexed);
  const Tensor offsets = Tensor::empty(varying_sizes(index_map), DType::Int64, Device::Cpu);
  fill(offsets, -extent.begin / unit);
  scan(index_map, offsets);
  return {offsets,
          {0, (extent.end - extent.begin) / unit, 0, unit},
          indexed.data() + extent.begin,
          true};
}

// The operands of a run, in the order of `steps`.
enum { kIndexed, kIndex, kDense, kOperands };
using Run = void (*)(char* indexed, const char* index, char* dense, const int64* steps, int64 count,
                     const IndexAxis& axis);

// Calls `write(address, i)` in order. Many systems do not let a load pass a store whose address is
// still unknown, so several indices are read before any of their elements is written.
template <class Write>
[[gnu::always_inline]] inline void write_each(char* indexed, int64 step, const char* index,
                                              int64 index_step, int64 i, int64 count,
                                              const IndexAxis& axis, const Write& write) {
  constexpr int kAtOnce = 6;
  const auto address = [&](int64 at) {
    return indexed + at * step + axis.offset(load<int64>(index + at * index_step));
  };
  for (; i + kAtOnce <= count; i += kAtOnce) {
    char* addresses[kAtOnce];
#pragma GCC unroll 6
    for (int j = 0; j < kAtOnce; ++j) addresses[j] = address(i + j);
#pragma GCC unroll 6
    for (int j = 0; j < kAtOnce; ++j) write(addresses[j], i + j);
  }
  for (; i < count; ++i) write(address(i), i);
}

// Calls `write(address, value's address)` in order. The steps are constants in the common case of
// indexing along the last dim, so that nothing is multiplied.
template <int kBytes, class Write>
[[gnu::always_inline]] inline void write_elements(char* indexed, const char* index, char* dense,
                                                  const int64* steps, int64 i, int64 count,
                                                  const IndexAxis& axis, const Write& write) {
  const int64 a = steps[kIndexed], b = steps[kIndex], c = steps[kDense];
  if (a == 0 && b == sizeof(int64) && c == kBytes && axis.step == kBytes) {
    write_each(indexed, 0, index, sizeof(int64), i, count,
               {axis.number, axis.size, axis.wrap, kBytes},
               [=](char* there, int64 at) { write(there, dense + at * kBytes); });
  } else {
    write_each(indexed, a, index, b, i, count, axis,
               [=](char* there, int64 at) { write(there, dense + at * c); });
  }
}

template <int kBytes, bool kWrites>
void move_run(char* indexed, const char* index, char* dense, const int64* steps, int64 count,
              const IndexAxis& range) {
  const auto move = [](char* there, char* here, int64 bytes) __attribute__((always_inline)) {
    copy_bytes(kWrites ? there : here, kWrites ? here : there, bytes);
  };
  const IndexAxis axis = range;
  const int64 a = steps[kIndexed], b = steps[kIndex], c = steps[kDense];
  if (kWrites && b != 0) {
    return write_elements<kBytes>(indexed, index, dense, steps, 0, count, axis,
                                  [=](char* there, char* here) { move(there, here, kBytes); });
  }
  if (a == 0 && b == sizeof(int64) && c == kBytes && axis.step == kBytes) {
    // The common case of indexing along the last dim. Its steps are constants, so nothing is
    // multiplied.
    const IndexAxis unit{axis.number, axis.size, axis.wrap, kBytes};
#pragma GCC unroll 4
    for (int64 i = 0; i < count; ++i) {
      move(indexed + unit.offset(load<int64>(index + i * sizeof(int64))), dense + i * kBytes,
           kBytes);
    }
    return;
  }
  if (b != 0) {
#pragma GCC unroll 4
    for (int64 i = 0; i < count; ++i) {
      move(indexed + i * a + axis.offset(load<int64>(index + i * b)), dense + i * c, kBytes);
    }
    return;
  }
  indexed += axis.offset(load<int64>(index));
  if (a == kBytes && c == kBytes && count > 4) return move(indexed, dense, count * kBytes);
  for (int64 i = 0; i < count; ++i) move(indexed + i * a, dense + i * c, kBytes);
}

template <bool kWrites>
void move_rows(char* indexed, const char* index, char* dense, const int64* steps, int64 count,
               const IndexAxis& range) {
  const IndexAxis axis = range;
  const int64 a = steps[kIndexed], b = steps[kIndex], c = steps[kDense];
  for (int64 i = 0; i < count; ++i) {
    char* there = indexed + i * a + axis.offset(load<int64>(index + i * b));
    copy_bytes(kWrites ? there : dense + i * c, kWrites ? dense + i * c : there, axis.row_bytes);
  }
}

template <class T>
void add_rows(char* indexed, const char* index, char* dense, const int64* steps, int64 count,
              const IndexAxis& range) {
  const IndexAxis axis = range;
  const auto add = TT_ACTIVE(add_row<T>);
  write_each(indexed, steps[kIndexed], index, steps[kIndex], 0, count, axis,
             [&](char* row, int64 i) {
               add(reinterpret_cast<T*>(row), reinterpret_cast<const T*>(dense + i * steps[kDense]),
                   axis.row_bytes / sizeof(T));
             });
}

// What writes whole short rows, or null if there is nothing quicker than runs of elements.
Run write_rows_for(DType dtype, Merge merge) {
  if (merge == Merge::Replace) return move_rows<true>;
  if (merge != Merge::Add) return nullptr;
  return dtype == DType::Float32   ? add_rows<float>
         : dtype == DType::Float64 ? add_rows<double>
                                   : nullptr;
}

template <bool kWrites>
Run move_run_for(int64 bytes) {
  constexpr Run runs[] = {move_run<1, kWrites>, move_run<2, kWrites>, move_run<4, kWrites>,
                          move_run<8, kWrites>, move_run<16, kWrites>};
  return runs[__builtin_ctzll(bytes)];
}

template <Merge kMerge, class T>
T merged(T old, T value) {
  if constexpr (kMerge == Merge::Add) {
    return old + value;
  } else if constexpr (kMerge == Merge::Multiply) {
    return old * value;
  } else {
    // Apart from the rare NaN, this needs no branch.
    if (value != value) [[unlikely]] {
      return value;
    }
    return (kMerge == Merge::Largest ? value > old : value < old) ? value : old;
  }
}

template <Merge kMerge, class T>
void merge_run(char* indexed, const char* index, char* dense, const int64* steps, int64 count,
               const IndexAxis& range) {
  const IndexAxis axis = range;
  const int64 a = steps[kIndexed], b = steps[kIndex], c = steps[kDense];
  int64 i = 0;
  if constexpr (is_floating<T> || is_same<T, int64>) {
    if (b == 0 && a == sizeof(T) && c == sizeof(T)) {
      T* row = reinterpret_cast<T*>(indexed + axis.offset(load<int64>(index)));
      if (count >= 32) {
        constexpr Combine kCombine = kMerge == Merge::Add        ? Combine::Add
                                     : kMerge == Merge::Multiply ? Combine::Multiply
                                     : kMerge == Merge::Largest  ? Combine::Max
                                                                 : Combine::Min;
        return TT_ACTIVE(fold_loops)(kCombine, dtype_of<T>)
            .down_columns(row, {dense, 1, 0, count, 1});
      }
      // Blocks of a fixed length become vector code.
      for (constexpr int kBlock = 8; i + kBlock <= count; i += kBlock) {
        T values[kBlock];
        std::memcpy(values, dense + i * sizeof(T), sizeof values);
        for (int j = 0; j < kBlock; ++j) row[i + j] = merged<kMerge>(row[i + j], values[j]);
      }
    }
  }
  const auto merge = [](char* there, const char* here) {
    T& element = *reinterpret_cast<T*>(there);
    element = merged<kMerge>(element, load<T>(here));
  };
  if constexpr (is_floating<T> || is_same<T, int64>) {
    write_elements<sizeof(T)>(indexed, index, dense, steps, i, count, axis, merge);
  } else {
    for (; i < count; ++i)
      merge(indexed + i * a + axis.offset(load<int64>(index + i * b)), dense + i * c);
  }
}

Run write_run_for(DType dtype, Merge merge) {
  if (merge == Merge::Replace) return move_run_for<true>(size_of(dtype));
  if (dtype == DType::Bool) {
    const bool any = merge == Merge::Add || merge == Merge::Largest;
    return write_run_for(DType::UInt8, any ? Merge::Largest : Merge::Smallest);
  }
  if (merge == Merge::Add || merge == Merge::Multiply) {
    return visit<kNumeric - kHalf>(dtype, [&]<class T>() -> Run {
      return merge == Merge::Add ? merge_run<Merge::Add, T> : merge_run<Merge::Multiply, T>;
    });
  }
  return visit<kReal - kHalf>(dtype, [&]<class T>() -> Run {
    return merge == Merge::Largest ? merge_run<Merge::Largest, T> : merge_run<Merge::Smallest, T>;
  });
}

// The runs that make up an index map. Short rows go through `row_run`, if there is one and they
// have no gaps, and else column by column in blocks. That keeps runs long, and each element's
// writes in order.
class Traversal {
 public:
  Traversal(const IndexMap& index_map, const Addresses& addresses, const Tensor& dense, Run run,
            Run row_run)
      : space(index_map.sizes),
        starts_{addresses.origin, addresses.index.data(), dense.data()},
        axis_(addresses.axis),
        run_(run) {
    space.add(index_map.strides, dense.item_size());
    space.add(addresses.index);
    space.add(dense);
    space.coalesce();
    const int64 *steps = space.strides[0], width = space.sizes[0], unit = dense.item_size();
    if (space.rank == 1 || steps[kIndexed] == 0 || space.sizes[1] < std::min(width, kShortRow))
      return;
    const bool packed_rows = steps[kIndexed] == unit && steps[kDense] == unit && steps[kIndex] == 0;
    if (row_run && packed_rows && width > 3 && width <= kLongestPackedRow) {
      axis_.row_bytes = width * unit;
      run_ = row_run;
    } else if (width <= kShortRow) {
      std::copy_n(steps, kOperands, column_steps_);
      columns_ = width;
    } else {
      return;
    }
    width_ = std::exchange(space.sizes[0], 1);
    space.coalesce();
  }

  Grain grain() const { return grain_for(width_); }

  // Only positions [begin, end) of one dim.
  void narrow(int dim, int64 begin, int64 end) {
    for (int k = 0; k < kOperands; ++k) starts_[k] += begin * space.strides[dim][k];
    space.sizes[dim] = end - begin;
  }

  void walk(int64 begin, int64 end) const {
    const int64* steps = space.strides[0];
    space.walk(begin, end, [&](const int64* at, int64 count) {
      const int64 block = columns_ == 1 ? count : kRowsInBlock;
      for (int64 row = 0; row < count; row += block) {
        for (int64 column = 0; column < columns_; ++column) {
          const auto start = [&](int k) {
            return starts_[k] + at[k] + row * steps[k] + column * column_steps_[k];
          };
          run_(start(kIndexed), start(kIndex), start(kDense), steps, std::min(block, count - row),
               axis_);
        }
      }
    });
  }

  Strided space;

 private:
  static constexpr int64 kShortRow = 8, kLongestPackedRow = 128, kRowsInBlock = 128;

  char* starts_[kOperands];
  int64 width_ = 1, columns_ = 1, column_steps_[kOperands] = {};
  IndexAxis axis_;
  Run run_;
};

// The outermost dim that threads can divide among them without writing to the same element, or -1.
int dim_to_share(const Strided& space) {
  constexpr int64 kShortestSharedRow = 256;
  for (int dim = space.rank - 1; dim >= 0; --dim) {
    const int64 least = dim == 0 ? kShortestSharedRow : 2;
    if (space.strides[dim][kIndexed] != 0 && space.sizes[dim] >= least) return dim;
  }
  return -1;
}

void walk_interruptibly(const Traversal& runs) {
  const int64 count = runs.space.numel(), step = 64 * runs.grain();
  for (int64 begin = 0; begin < count; begin += step) {
    stop_if_interrupted();
    runs.walk(begin, std::min(begin + step, count));
  }
}

void write_runs(const Traversal& whole) {
  const int64 count = whole.space.numel();
  if (count <= whole.grain()) return whole.walk(0, count);
  const int shared = dim_to_share(whole.space);
  if (shared < 0) {
    // Keeping the GIL makes an in-place write atomic, as a small one is.
    if (Uninterrupted::active()) return whole.walk(0, count);
    return run_alone([&] { walk_interruptibly(whole); });
  }
  const int64 size = whole.space.sizes[shared];
  const int64 grain = std::max(whole.grain() / (count / size), (size - 1) / thread_count() + 1);
  parallel_for(size, grain, [&](int64 begin, int64 end) {
    Traversal part = whole;
    part.narrow(shared, begin, end);
    walk_interruptibly(part);
  });
}

// 16-bit floats merge in float32, in scratch memory of which only the indexed part is touched.
void write_widened(const Tensor& indexed, const IndexMap& index_map, const Tensor& values,
                   Merge merge) {
  const Extent extent = extent_of(indexed);
  const Tensor memory = Tensor::empty(Ints{(extent.end - extent.begin) / 2}, DType::Float32, {});
  const Tensor wide = memory.restrided(indexed.sizes(), indexed.strides(), -extent.begin / 2);
  const auto transfer = [&](const Tensor& to, const Tensor& from) {
    if (from.numel() <= 2 * Strided(index_map.sizes).numel()) return copy(to, from);
    const Tensor touched = Tensor::empty(index_map.sizes, from.dtype(), Device::Cpu);
    gather_at(touched, from, index_map);
    scatter_at(to, index_map, packed(touched, to.dtype()), Merge::Replace);
  };
  transfer(wide, indexed);
  scatter_at(wide, index_map, in_dtype(values, DType::Float32), merge);
  transfer(indexed, wide);
}

}  // namespace

void gather_at(const Tensor& result, const Tensor& indexed, const IndexMap& index_map) {
  if (result.numel() == 0) return scan(index_map);
  const Addresses addresses = addresses_of(indexed, index_map);
  const Traversal runs(index_map, addresses, result, move_run_for<false>(result.item_size()),
                       move_rows<false>);
  parallel_for(runs.space.numel(), runs.grain(),
               [&](int64 begin, int64 end) { runs.walk(begin, end); });
}

void scatter_at(const Tensor& indexed, const IndexMap& index_map, const Operand& values,
                Merge merge) {
  if (index_map.sizes.contains(0)) return scan(index_map);
  Tensor dense = values.tensor();
  if (!dense) {
    dense = Tensor::empty(Shape(), indexed.dtype(), Device::Cpu);
    values.scalar().store(indexed.dtype(), dense.data());
  }
  if (merge != Merge::Replace && kHalf.may_be(indexed.dtype())) {
    return write_widened(indexed, index_map, dense, merge);
  }
  const Addresses addresses = addresses_of(indexed, index_map);
  if (!addresses.checked) scan(index_map);
  write_runs(Traversal(index_map, addresses, dense, write_run_for(indexed.dtype(), merge),
                       write_rows_for(indexed.dtype(), merge)));
}

}  // namespace tt::cpu
