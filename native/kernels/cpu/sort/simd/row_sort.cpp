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

}  // namespace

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
