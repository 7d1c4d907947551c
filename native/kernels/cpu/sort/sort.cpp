#include "kernels/cpu/sort/sort.h"

#include <algorithm>
#include <bit>

#include "core/allocator.h"
#include "core/interruption.h"
#include "core/threads.h"
#include "kernels/cpu/copy.h"
#include "kernels/cpu/reduce/fold.h"
#include "kernels/cpu/rows.h"
#include "kernels/cpu/sort/key_sort.h"
#include "kernels/formulas/sort/ordering.h"

namespace tt::cpu {
namespace {

constexpr DTypes kKeyed = kWorking - kComplex;
constexpr int64 kWork = 16;  // per element

using math::key_of;

// Without wide SIMD vectors, the radix sort is quicker than the quicksort.
bool has_wide_vectors() { return active_isa != Isa::baseline; }

struct SortEntry {
  uint64 key;
  int64 position;

  bool operator<(const SortEntry& other) const {
    return key < other.key || (key == other.key && position < other.position);
  }
};

template <class T>
void make_entries(SortEntry* entries, const T* x, int64 length, bool descending = false) {
  const uint64 flip = descending ? ~uint64(0) : 0;
  for (int64 i = 0; i < length; ++i) entries[i] = {key_of(x[i]) ^ flip, i};
}

// Places each entry by counting those that sort before it. There is no branch to mispredict, which
// makes this the quickest sort for a few entries.
void sort_by_counting_smaller(SortEntry* to, const SortEntry* from, int64 count) {
  for (int64 i = 0; i < count; ++i) {
    const uint64 key = from[i].key;
    int64 place = 0;
    for (int64 j = 0; j < i; ++j) place += from[j].key <= key;
    for (int64 j = i + 1; j < count; ++j) place += from[j].key < key;
    to[place] = from[i];
  }
}

void insertion_sort(SortEntry* entries, int64 count) {
  for (int64 i = 1; i < count; ++i) {
    const SortEntry entry = entries[i];
    int64 j = i;
    for (; j > 0 && entry.key < entries[j - 1].key; --j) entries[j] = entries[j - 1];
    entries[j] = entry;
  }
}

// Spreads entries over buckets by the highest bits in which their keys differ.
class Buckets {
 public:
  static constexpr int kMostBits = 11;

  Buckets(const SortEntry* entries, int64 count) {
    uint64 highest = 0;
    for (int64 i = 0; i < count; ++i) {
      lowest_ = std::min(lowest_, entries[i].key);
      highest = std::max(highest, entries[i].key);
    }
    const int bits = std::min<int>(kMostBits, std::bit_width(uint64(count)) + 1);
    shift_ = std::max(0, int(std::bit_width(highest - lowest_)) - bits);
    size_ = ((highest - lowest_) >> shift_) + 1;
    std::fill_n(sizes, size_, 0);
    for (int64 i = 0; i < count; ++i) ++sizes[of(entries[i])];
  }

  int64 size() const { return size_; }
  int64 of(const SortEntry& entry) const { return (entry.key - lowest_) >> shift_; }
  bool hold_one_key_each() const { return shift_ == 0; }

  int64 sizes[1 << kMostBits];

 private:
  uint64 lowest_ = ~uint64(0);
  int shift_;
  int64 size_;
};

constexpr int64 kFew = 16;

// A stable radix sort from the highest digit, which leaves small buckets unsorted.
void sort_roughly(SortEntry* entries, SortEntry* spare, int64 count) {
  if (count > 4096) stop_if_interrupted();
  Buckets buckets(entries, count);
  if (buckets.size() == 1) return;
  int64* next = buckets.sizes;
  for (int64 i = 0, start = 0; i < buckets.size(); ++i) start += std::exchange(next[i], start);
  for (int64 i = 0; i < count; ++i) spare[next[buckets.of(entries[i])]++] = entries[i];
  std::copy_n(spare, count, entries);
  if (buckets.hold_one_key_each()) return;
  for (int64 i = 0, start = 0; i < buckets.size(); start = next[i++]) {
    if (next[i] - start > kFew) sort_roughly(entries + start, spare, next[i] - start);
  }
}

// `entries` has room for twice `count`. Returns where they are.
const SortEntry* sorted(SortEntry* entries, int64 count) {
  if (count <= kFew) {
    sort_by_counting_smaller(entries + count, entries, count);
    return entries + count;
  }
  sort_roughly(entries, entries + count, count);
  insertion_sort(entries, count);
  return entries;
}

// Keeps only the bucket that holds the rank, until few entries are left.
int64 position_of_rank(SortEntry* entries, int64 count, int64 rank) {
  while (count > kFew) {
    const Buckets buckets(entries, count);
    int64 bucket = 0, kept = 0;
    while (rank >= buckets.sizes[bucket]) rank -= buckets.sizes[bucket++];
    for (int64 i = 0; i < count; ++i) {
      const SortEntry entry = entries[i];
      entries[kept] = entry;
      kept += buckets.of(entry) == bucket;
    }
    if (buckets.hold_one_key_each()) return entries[rank].position;
    count = kept;
  }
  return sorted(entries, count)[rank].position;
}

int64 room_for_best(int64 wanted) { return 2 * wanted + 32; }

// Selects the best few elements. Most are worse than the worst one kept so far, and cost only one
// comparison.
template <class T>
const SortEntry* best_of(SortEntry* entries, const T* x, int64 length, int64 wanted,
                         bool descending) {
  const uint64 flip = descending ? ~uint64(0) : 0;
  const int64 room = room_for_best(wanted);
  make_entries(entries, x, room, descending);
  int64 count = room;
  for (int64 i = room; i < length;) {
    std::nth_element(entries, entries + wanted - 1, entries + count);
    const SortEntry worst = entries[wanted - 1];
    const T bound = x[worst.position];
    for (count = wanted; i < length && count < room; ++i) {
      if (descending ? x[i] <= bound : x[i] >= bound) [[likely]]
        continue;
      const uint64 key = key_of(x[i]) ^ flip;
      if (key < worst.key) entries[count++] = {key, i};
    }
  }
  std::nth_element(entries, entries + wanted - 1, entries + count);
  std::sort(entries, entries + wanted);
  return entries;
}

// False, with nothing written, if the row has too many candidates.
template <class T>
bool try_best_by_bound(int64* positions, const T* x, int64 length, int64 wanted, bool descending) {
  int64 candidates[kMostCandidates];
  const int64 count = TT_ACTIVE(RowSort<T>::candidates)(candidates, x, length, wanted, descending);
  if (count == 0) return false;
  SortEntry entries[2 * kMostCandidates];
  const uint64 flip = descending ? ~uint64(0) : 0;
  for (int64 i = 0; i < count; ++i) entries[i] = {key_of(x[candidates[i]]) ^ flip, candidates[i]};
  const SortEntry* order = sorted(entries, count);
  for (int64 i = 0; i < wanted; ++i) positions[i] = order[i].position;
  return true;
}

// Calls `body(positions, row, entries)` for each row, with room for `room` entries.
template <class Item = SortEntry, class Body>
void for_each_row(const Tensor& result, const Tensor& input, int64 dim, int64 room,
                  const Body& body) {
  if (result.numel() == 0) return;
  const DType dtype = working_dtype(input.dtype());
  const int64 length = input.size(dim), results = result.size(dim);
  visit<kKeyed>(dtype, [&]<class T>() {
    for_each_batch({{input, dtype}}, {{result, DType::Int64}}, dim, grain_for(kWork * length),
                   [&](const RowBatch& batch) {
                     const Scratch<Item> entries(room);
                     for (int64 row = 0; row < batch.count; ++row) {
                       body(batch.rows<int64>(1) + row * results,
                            batch.rows<const T>(0) + row * length, entries.data());
                     }
                   });
  });
}

}  // namespace

void sorted_positions(const Tensor& result, const Tensor& input, int64 dim, bool descending) {
  const int64 length = input.size(dim), wanted = result.size(dim);
  const bool few = 4 * room_for_best(wanted) <= length;
  const bool by_bound = wanted <= kMostWantedAtOnce && 3 * wanted <= length;
  if (!few && !by_bound && length <= kLongestKeyedRow && has_wide_vectors()) {
    const bool whole = wanted == length;
    return for_each_row<int64>(result, input, dim, whole ? length : 2 * length,
                               [&]<class T>(int64* positions, const T* x, int64* spare) {
                                 int64* const all = whole ? positions : spare + length;
                                 TT_ACTIVE(RowSort<T>::positions)(all, spare, x, length,
                                                                  descending);
                                 if (!whole) std::copy_n(all, wanted, positions);
                               });
  }
  for_each_row(result, input, dim, few ? room_for_best(wanted) : 2 * length,
               [&](int64* positions, const auto* x, SortEntry* entries) {
                 if (by_bound && try_best_by_bound(positions, x, length, wanted, descending))
                   return;
                 if (!few) make_entries(entries, x, length, descending);
                 const SortEntry* order = few ? best_of(entries, x, length, wanted, descending)
                                              : sorted(entries, length);
                 for (int64 i = 0; i < wanted; ++i) positions[i] = order[i].position;
               });
}

// Widening a 16-bit float would lose the bits of a NaN.
bool can_sort_values(DType dtype) { return has_wide_vectors() && !kHalf.may_be(dtype); }

void sorted_values(const Tensor& result, const Tensor& input, int64 dim) {
  const DType dtype = working_dtype(input.dtype());
  const int64 length = input.size(dim);
  visit<kKeyed>(dtype, [&]<class T>() {
    for_each_batch({{input, dtype}}, {{result, dtype}}, dim, grain_for(kWork * length),
                   [&](const RowBatch& batch) {
                     const Scratch<T> spare(length);
                     for (int64 at = 0; at < batch.count * length; at += length) {
                       TT_ACTIVE(RowSort<T>::values)(batch.rows<T>(1) + at, spare.data(),
                                                     batch.rows<const T>(0) + at, length);
                     }
                   });
  });
}

void ranked_position(const Tensor& result, const Tensor& input, int64 dim, int64 rank) {
  const int64 length = input.size(dim);
  for_each_row(result, input, dim, length + 2 * kFew,
               [&](int64* position, const auto* x, SortEntry* entries) {
                 make_entries(entries, x, length);
                 *position = position_of_rank(entries, length, rank);
               });
}

void median_position(const Tensor& result, const Tensor& input, int64 dim, bool skip_nan) {
  const int64 length = input.size(dim);
  for_each_row(result, input, dim, length + 2 * kFew,
               [&](int64* position, const auto* x, SortEntry* entries) {
                 const int64 numbers =
                     std::count_if(x, x + length, [](auto value) { return value == value; });
                 make_entries(entries, x, length);
                 // The first NaN comes straight after the numbers.
                 const bool gives_nan = numbers == 0 || (numbers < length && !skip_nan);
                 const int64 rank = gives_nan ? numbers : (numbers - 1) / 2;
                 *position = position_of_rank(entries, length, std::min(rank, length - 1));
               });
}

void mode_position(const Tensor& result, const Tensor& input, int64 dim) {
  const int64 length = input.size(dim);
  for_each_row(result, input, dim, 2 * length,
               [&](int64* position, const auto* x, SortEntry* entries) {
                 make_entries(entries, x, length);
                 const SortEntry* order = sorted(entries, length);
                 for (int64 i = 0, run = 0, longest = 0; i < length; ++i) {
                   run = i > 0 && x[order[i].position] == x[order[i - 1].position] ? run + 1 : 1;
                   if (run > longest) longest = run, *position = order[i].position;
                 }
               });
}

void sorted_row_positions(const Tensor& result, const Tensor& input) {
  const int64 rows = input.size(0), columns = input.size(1);
  const Tensor elements = packed(input, working_dtype(input.dtype()));
  const Scratch<uint64> keys(elements.numel());
  visit<kKeyed>(elements.dtype(), [&]<class T>() {
    std::transform(elements.data<T>(), elements.data<T>() + elements.numel(), keys.data(),
                   key_of<T>);
  });
  int64* positions = result.data<int64>();
  for (int64 i = 0; i < rows; ++i) positions[i] = i;
  int64 comparisons = 0;
  const auto precedes = [&](int64 a, int64 b) {
    if (++comparisons % 4096 == 0) stop_if_interrupted();
    const uint64 *first = keys.data() + a * columns, *second = keys.data() + b * columns;
    return std::lexicographical_compare(first, first + columns, second, second + columns);
  };
  const auto sort = [&] { std::stable_sort(positions, positions + rows, precedes); };
  rows > grain_for(kWork) ? run_alone(sort) : sort();
}

}  // namespace tt::cpu
