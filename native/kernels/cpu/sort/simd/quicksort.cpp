#include "kernels/cpu/simd/registers.h"
#include "kernels/cpu/sort/key_sort.h"

namespace tt::cpu::TT_ISA {
namespace {

using namespace registers;

// The sorting network fills half of the SIMD registers, which leaves the rest for its temporaries.
constexpr int kMostRows = kCount / 2;
template <class Key>
constexpr Key kHighest = Key(~uint64(0) >> (65 - 8 * sizeof(Key)));

template <class V>
TT_INLINE V lower(V a, V b) {
  return a < b ? a : b;
}
template <class V>
TT_INLINE V higher(V a, V b) {
  return a < b ? b : a;
}

template <int kMask>
struct Partners {
  static consteval int of(int lane, int) { return lane ^ kMask; }
};
// From b where a lane comes after its partner.
template <int kMask>
struct LaterFromSecond {
  static consteval int of(int lane, int lanes) { return lane + (lane > (lane ^ kMask)) * lanes; }
};
template <bool kSecondHalves>
struct Interleaved {
  static consteval int of(int lane, int lanes) {
    return lane / 2 + lane % 2 * lanes + kSecondHalves * lanes / 2;
  }
};

// A bitonic network. Key i is in lane i / kRows of row i % kRows, so that most comparisons are
// between whole rows and need no shuffle.
template <class Key, int kRows>
struct Network {
  // Puts each key i and key i ^ kMask in order.
  template <int kMask>
  TT_INLINE void exchange() {
    constexpr int kRowMask = kMask % kRows, kLaneMask = kMask / kRows;
    const Network old = *this;
    TT_UNROLL for (int row = 0; row < kRows; ++row) {
      const Vector<Key> own = old.rows[row], other = old.rows[row ^ kRowMask];
      if constexpr (kLaneMask == 0) {
        rows[row] = row < (row ^ kRowMask) ? lower(own, other) : higher(other, own);
      } else {
        const Vector<Key> facing = shuffle<Partners<kLaneMask>>(other, other);
        rows[row] = shuffle<LaterFromSecond<kLaneMask>>(lower(own, facing), higher(own, facing));
      }
    }
  }

  template <int kDistance>
  TT_INLINE void merge() {
    if constexpr (kDistance > 0) exchange<kDistance>(), merge<kDistance / 2>();
  }

  template <int kRun = kRows * kLanes<Key>>
  TT_INLINE void sort_runs() {
    if constexpr (kRun > 1) sort_runs<kRun / 2>(), exchange<kRun - 1>(), merge<kRun / 4>();
  }

  template <int kLeft = kRows>
  TT_INLINE void put_in_memory_order() {
    if constexpr (kLeft > 1) {
      const Network old = *this;
      TT_UNROLL for (int row = 0; row < kRows / 2; ++row) {
        rows[2 * row] = shuffle<Interleaved<false>>(old.rows[row], old.rows[row + kRows / 2]);
        rows[2 * row + 1] = shuffle<Interleaved<true>>(old.rows[row], old.rows[row + kRows / 2]);
      }
      put_in_memory_order<kLeft / 2>();
    }
  }

  Vector<Key> rows[kRows];
};

template <class Key, int kRows = kMostRows>
[[gnu::noinline]] void sort_few(Key* to, const Key* from, int64 count) {
  constexpr int64 kWidth = kLanes<Key>;
  if constexpr (kRows > 1) {
    if (count <= kRows / 2 * kWidth) return sort_few<Key, kRows / 2>(to, from, count);
  }
  const auto lanes_of = [&](int row) {
    return FirstLanes<Key>(lower(higher(count - row * kWidth, int64(0)), kWidth));
  };
  // Missing lanes read as zero, and must sort last.
  const Vector<Key> padding = splat(kHighest<Key>);
  Vector<Key> lane{};
  TT_UNROLL for (int i = 0; i < kWidth; ++i) lane[i] = i;
  Network<Key, kRows> network;
  TT_UNROLL for (int row = 0; row < kRows; ++row) {
    const Key* keys = from + row * kWidth;
    network.rows[row] = row < kRows / 2                    ? load(keys)
                        : lane < Key(count - row * kWidth) ? lanes_of(row).load(keys)
                                                           : padding;
  }
  network.sort_runs();
  network.put_in_memory_order();
  TT_UNROLL for (int row = 0; row < kRows; ++row) {
    Key* keys = to + row * kWidth;
    row < kRows / 2 ? store(keys, network.rows[row]) : lanes_of(row).store(keys, network.rows[row]);
  }
}

#if TT_VECTOR_BYTES == 64
// Gives the number of keys above the pivot.
template <class Key>
TT_INLINE int64 put_higher_last(Vector<Key>& keys, Key pivot) {
  constexpr bool kWide = sizeof(Key) == 8;
  const __m512i all = __m512i(keys), pivots = __m512i(splat(pivot));
  const __mmask16 marked =
      kWide ? _mm512_cmpgt_epi64_mask(all, pivots) : _mm512_cmpgt_epi32_mask(all, pivots);
  const auto put_first = [&](__mmask16 mask, Vector<Key> rest) {
    return Vector<Key>(kWide ? _mm512_mask_compress_epi64(__m512i(rest), mask, all)
                             : _mm512_mask_compress_epi32(__m512i(rest), mask, all));
  };
  const Vector<Key> high = put_first(marked, keys);
  keys = put_first(~marked, shuffle<Partners<kLanes<Key> - 1>>(high, high));
  return __builtin_popcount(marked);
}
#elif TT_VECTOR_BYTES == 32
// For each mask of eight words, the unmarked words and then the marked ones, four bits to each.
struct Orders {
  consteval Orders() {
    for (int mask = 0; mask < 256; ++mask) {
      for (int i = 0, place = 0; i < 16; ++i) {
        if ((mask >> i % 8 & 1) == i / 8) of[mask] |= uint32(i % 8) << 4 * place++;
      }
    }
  }
  uint32 of[256] = {};
};
constexpr Orders kOrders;

template <class Key>
TT_INLINE int64 put_higher_last(Vector<Key>& keys, Key pivot) {
  const int marked = _mm256_movemask_ps(__m256(keys > pivot));
  const auto order = splat(kOrders.of[marked]) >> Vector<uint32>{0, 4, 8, 12, 16, 20, 24, 28};
  keys = Vector<Key>(_mm256_permutevar8x32_epi32(__m256i(keys), __m256i(order)));
  return __builtin_popcount(marked) / (sizeof(Key) / 4);
}
#endif

// The free space between the keys up to a pivot and those above it.
template <class Key>
struct Gap {
  TT_INLINE void take(Key key, Key pivot) {
    *begin = end[-1] = key;
    begin += key <= pivot;
    end -= key > pivot;
  }

  // The gap must be a whole number of vectors wide, since stores spill into it.
  TT_INLINE void take_vector(const Key* from, Key pivot) {
#if TT_VECTOR_BYTES > 16
    Vector<Key> keys = load(from);
    const int64 above = put_higher_last(keys, pivot);
    store(begin, keys);
    store(end - kLanes<Key>, keys);
    begin += kLanes<Key> - above, end -= above;
#else
    TT_UNROLL for (int i = 0; i < kLanes<Key>; ++i) take(from[i], pivot);
#endif
  }

  Key *begin, *end;
};

template <class Key>
Key median_of_sample(const Key* keys, int64 count) {
  constexpr int kSize = kLanes<Key> < 8 ? 8 : kLanes<Key>;
  Key sample[kSize];
  const int64 step = count / kSize;
  for (int i = 0; i < kSize; ++i) sample[i] = keys[i * step + step / 2];
  sort_few<Key, kSize / kLanes<Key>>(sample, sample, kSize);
  return sample[kSize / 2 - 1];
}

}  // namespace

// After a poor pivot, the next one is the middle of the keys' range. That range can be halved only
// as often as a key has bits, so no input takes quadratic time, and equal keys end the recursion.
template <class Key>
Unsorted<Key> Quicksort<Key>::split(Unsorted<Key>& part) {
  const auto [keys, spare, sorted, count, pivot_was_poor] = part;
  if (count == 0) return part;
  Key pivot;
  if (pivot_was_poor) {
    Key least = keys[0], most = keys[0];
    for (int64 i = 0; i < count; ++i) least = lower(least, keys[i]), most = higher(most, keys[i]);
    if (least == most) {
      for (int64 i = 0; i < count; ++i) sorted[i] = least;
      part.count = 0;
      return part;
    }
    pivot = (least & most) + ((least ^ most) >> 1);
  } else {
    pivot = median_of_sample(keys, count);
  }
  Gap<Key> gap{spare, spare + count};
  int64 i = 0;
  for (; i < count % kLanes<Key>; ++i) gap.take(keys[i], pivot);
  for (; i < count; i += kLanes<Key>) gap.take_vector(keys + i, pivot);
  const int64 low = gap.begin - spare, high = count - low;
  part = {spare, keys, sorted, low, !pivot_was_poor && high < count / 16 + 1};
  return {spare + low, keys + low, sorted + low, high, !pivot_was_poor && low < count / 16 + 1};
}

template <class Key>
void Quicksort<Key>::finish(Unsorted<Key> part) {
  while (part.count > kMostRows * kLanes<Key>) {
    const Unsorted<Key> high = split(part);
    finish(part);
    part = high;
  }
  if (part.count > 0) sort_few(part.sorted, part.keys, part.count);
}

template struct Quicksort<int32>;
template struct Quicksort<int64>;

}  // namespace tt::cpu::TT_ISA
