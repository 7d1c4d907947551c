#include "kernels/cpu/sort/key_sort.h"
#include "kernels/formulas/sort/ordering.h"

namespace tt::cpu::TT_ISA {
namespace {

using math::Bits;
using math::key_of;
using math::kSignBit;
using math::SignedBits;

TT_INLINE int width_of(uint64 bits) { return bits ? 64 - __builtin_clzll(bits) : 0; }

// Between a float's bits and a signed integer in the same order, both ways.
template <class T>
TT_INLINE SignedBits<T> mirrored(SignedBits<T> bits) {
  return bits ^ SignedBits<T>(Bits<T>(bits >> (8 * sizeof(T) - 1)) >> 1);
}

// Zeros of both signs sort as equals, and so do all NaNs. This gives them back their own bits, in
// their original order.
template <class T>
void restore_ties(T* values, const T* x, int64 length) {
  int64 zero = 0, nan = 0;
  for (int64 i = 0; i < length; ++i) zero += x[i] < 0, nan += x[i] == x[i];
  for (int64 i = 0; i < length; ++i) {
    if (x[i] == 0) values[zero++] = x[i];
    if (x[i] != x[i]) values[nan++] = x[i];
  }
}

// Deals the keys into groups, and gives the `wanted`-th least of the groups' least keys. At least
// that many keys are no greater, and seldom many more.
template <int kGroups, class Key, class KeyAt>
TT_INLINE Key bound_from_groups(const KeyAt& key_at, int64 length, int64 wanted) {
  constexpr Key kGreatest = Key(~Bits<Key>(0) >> 1);
  Key least[kGroups], no_greater[kGroups] = {};
  for (Key& key : least) key = kGreatest;
  for (int64 at = 0; at < length; at += kGroups) {
    const int64 count = math::at_most<int64>(length - at, kGroups);
    for (int64 i = 0; i < count; ++i) least[i] = math::at_most(least[i], key_at(at + i));
  }
  for (const Key other : least) {
#pragma GCC unroll 1
    for (int i = 0; i < kGroups; ++i) no_greater[i] += other <= least[i];
  }
  Key bound = kGreatest;
  for (int i = 0; i < kGroups; ++i) {
    bound = math::at_most(bound, no_greater[i] >= Key(wanted) ? least[i] : kGreatest);
  }
  return bound;
}

}  // namespace

template <class T>
int64 RowSort<T>::candidates(int64* positions, const T* x, int64 length, int64 wanted,
                             bool descending) {
  using Key = SignedBits<T>;
  const Bits<T> flip = descending ? ~kSignBit<T> : kSignBit<T>;
  const auto key_at = [=](int64 i) { return Key(Bits<T>(key_of(x[i])) ^ flip); };
  const Key bound = wanted <= 8 ? bound_from_groups<16, Key>(key_at, length, wanted)
                                : bound_from_groups<64, Key>(key_at, length, wanted);
  int64 count = 0, ties = 0;
  constexpr int64 kChunk = 512;
  for (int64 at = 0; at < length; at += kChunk) {
    // A byte for each key lets a word stand for eight of them.
    uint8 passes[kChunk + 8];
    const int64 size = math::at_most(length - at, kChunk);
    for (int64 i = 0; i < size; ++i) passes[i] = key_at(at + i) <= bound;
    __builtin_memset(passes + size, 0, 8);
    for (int64 i = 0; i < size; i += 8) {
      uint64 word;
      __builtin_memcpy(&word, passes + i, 8);
      for (; word; word &= word - 1) {
        const int64 position = at + i + __builtin_ctzll(word) / 8;
        if (key_at(position) == bound && ++ties > wanted) continue;
        if (count == kMostCandidates) return 0;
        positions[count++] = position;
      }
    }
  }
  // Another thread may have changed the row between the two passes.
  return count < wanted ? 0 : count;
}

template <class T>
void RowSort<T>::positions(int64* positions, int64* spare, const T* x, int64 length,
                           bool descending) {
  const Bits<T> flip = descending ? ~Bits<T>(0) : 0;
  const auto key_at = [&](int64 i) { return uint64(Bits<T>(key_of(x[i])) ^ flip); };
  const int position_bits = width_of(length - 1);
  const int64 position_mask = (int64(1) << position_bits) - 1;
  uint64 least = 0;
  int dropped = 0;  // the low bits of a key that make way for the position
  if constexpr (sizeof(T) == 8) {
    uint64 most = least = key_at(0);
    for (int64 i = 0; i < length; ++i) {
      least = math::at_most(least, key_at(i)), most = math::at_least(most, key_at(i));
    }
    dropped = math::at_least(width_of(most - least) + position_bits - 63, 0);
  }
  for (int64 i = 0; i < length; ++i) {
    positions[i] = (key_at(i) - least) >> dropped << position_bits | i;
  }
  sort_keys(positions, spare, length);
  // The keys' low bits were dropped to make room for their positions. Keys that tied are sorted
  // again, by those bits.
  for (int64 begin = 0, end = 1; dropped > 0 && end < length; begin = end++) {
    while (end < length && (positions[begin] ^ positions[end]) <= position_mask) ++end;
    if (end - begin == 1) continue;
    for (int64 i = begin; i < end; ++i) {
      const int64 position = positions[i] & position_mask;
      const uint64 rest = (key_at(position) - least) & ((uint64(1) << dropped) - 1);
      positions[i] = rest << position_bits | position;
    }
    sort_keys(positions + begin, spare, end - begin);
  }
  for (int64 i = 0; i < length; ++i) positions[i] &= position_mask;
}

template <class T>
void RowSort<T>::values(T* values, void* spare, const T* x, int64 length) {
  using Key = SignedBits<T>;
  // The keys use the result's memory, so the compiler is told that they may be its floats.
  typedef Key Shared __attribute__((may_alias));
  Shared* keys = reinterpret_cast<Shared*>(values);
  if constexpr (is_floating<T>) {
    Key has_ties = 0;
    for (int64 i = 0; i < length; ++i) {
      const Bits<T> bits = math::bits_of(x[i]);
      has_ties |= Key(x[i] != x[i]) | Key(bits == kSignBit<T>);
      keys[i] = mirrored<T>(x[i] != x[i] ? ~kSignBit<T> : bits);
    }
    sort_keys<Key>(keys, static_cast<Key*>(spare), length);
    for (int64 i = 0; i < length; ++i) keys[i] = mirrored<T>(keys[i]);
    if (has_ties) restore_ties(values, x, length);
  } else {
    for (int64 i = 0; i < length; ++i) keys[i] = x[i];
    sort_keys<Key>(keys, static_cast<Key*>(spare), length);
  }
}

template struct RowSort<float>;
template struct RowSort<double>;
template struct RowSort<int64>;

}  // namespace tt::cpu::TT_ISA
