// Working through a contiguous row in SIMD registers.
#pragma once

#include "kernels/cpu/reduce/fold.h"

namespace tt::cpu::TT_ISA {

template <class T, int kBytes>
struct VectorOf {
  typedef T Type __attribute__((vector_size(kBytes)));
};

// Loads or stores the vector that starts at one index of any array.
template <class V>
struct At {
  template <class T>
  TT_INLINE V operator()(const T* array) const {
    V vector;
    __builtin_memcpy(&vector, array + index, sizeof vector);
    return vector;
  }
  template <class T>
  TT_INLINE void store(T* array, V vector) const {
    __builtin_memcpy(array + index, &vector, sizeof vector);
  }
  int64 index;
};

// Calls `body(at)` on whole vectors, then on ever narrower ones, so that short rows are quick too.
template <class T, int kBytes = TT_VECTOR_BYTES, class Body>
TT_INLINE void for_each_vector(int64 length, const Body& body, int64 i = 0) {
  using V = typename VectorOf<T, kBytes>::Type;
  constexpr int kLanes = kBytes / sizeof(T);
  for (; length - i >= kLanes; i += kLanes) {
    body(At<V>{i});
    if constexpr (kBytes < TT_VECTOR_BYTES) {
      i += kLanes;
      break;
    }
  }
  if constexpr (kLanes > 1) for_each_vector<T, kBytes / 2>(length, body, i);
}

template <Combine kCombine, class T>
constexpr T identity() {
  if constexpr (kCombine == Combine::Add) return 0;
  if constexpr (kCombine == Combine::Multiply) return 1;
  constexpr bool lowest = kCombine == Combine::Max;
  if constexpr (is_floating<T>) {
    return lowest ? -__builtin_inf() : __builtin_inf();
  } else if constexpr (is_same<T, uint8>) {
    return lowest ? 0 : 255;
  } else {
    return lowest ? -__INT64_MAX__ - 1 : __INT64_MAX__;
  }
}

// On numbers or on vectors of them.
template <Combine kCombine, class V>
TT_INLINE V combine(V a, V b) {
  if constexpr (kCombine == Combine::Add) {
    return a + b;
  } else if constexpr (kCombine == Combine::Multiply) {
    return a * b;
  } else {
    const V better = kCombine == Combine::Max ? (b > a ? b : a) : (b < a ? b : a);
    if constexpr (requires { b[0]; }) {
      // All bits set is a NaN too, and this waits less on `a` than a second selection would.
      const auto is_nan = b != b;
      return V(decltype(is_nan)(better) | is_nan);
    } else {
      return b != b ? b : better;
    }
  }
}

// Halves the vector until one number is left, taking in the terms from `i` to `end` on the way.
template <Combine kCombine, int kParts, class T, class V, class MakeTerm>
TT_INLINE void fold_lanes(T* total, V lanes, int64 i, int64 end, const MakeTerm& term) {
  if constexpr (sizeof(V) == sizeof(T) * kParts) {
    for (int part = 0; part < kParts; ++part) {
      total[part] = combine<kCombine, T>(total[part], lanes[part]);
    }
  } else {
    using Narrow = typename VectorOf<T, sizeof(V) / 2>::Type;
    constexpr int kLanes = sizeof(Narrow) / sizeof(T);
    const T* both = reinterpret_cast<const T*>(&lanes);
    Narrow half = combine<kCombine>(At<Narrow>{0}(both), At<Narrow>{kLanes}(both));
    if (end - i >= kLanes) {
      half = combine<kCombine>(half, term(At<Narrow>{i}));
      i += kLanes;
    }
    fold_lanes<kCombine, kParts>(total, half, i, end, term);
  }
}

// Combines `term(at)` for indices from `i` to `end` into `total`. Lanes take turns among the
// `kParts` numbers of the total.
template <Combine kCombine, int kParts = 1, class T, class MakeTerm>
TT_INLINE void fold_row_into(T* total, int64 i, int64 end, const MakeTerm& term) {
  using V = typename VectorOf<T, TT_VECTOR_BYTES>::Type;
  constexpr int kLanes = sizeof(V) / sizeof(T);
  V a = V{} + identity<kCombine, T>();
  if (end - i >= 4 * kLanes) {
    V b = a, c = a, d = a;
    for (; end - i >= 4 * kLanes; i += 4 * kLanes) {
      a = combine<kCombine>(a, term(At<V>{i}));
      b = combine<kCombine>(b, term(At<V>{i + kLanes}));
      c = combine<kCombine>(c, term(At<V>{i + 2 * kLanes}));
      d = combine<kCombine>(d, term(At<V>{i + 3 * kLanes}));
    }
    a = combine<kCombine>(combine<kCombine>(a, b), combine<kCombine>(c, d));
  }
  for (; end - i >= kLanes; i += kLanes) a = combine<kCombine>(a, term(At<V>{i}));
  fold_lanes<kCombine, kParts>(total, a, i, end, term);
}

template <class T>
TT_INLINE T row_maximum(const T* x, int64 length) {
  T largest = identity<Combine::Max, T>();
  fold_row_into<Combine::Max>(&largest, 0, length, [=](auto at) { return at(x); });
  return largest;
}

// A row of any length: its pieces are added up in double.
//   row_sum<float>(n, [=](auto at) { return at(x) * at(y); })
template <class T, class MakeTerm>
TT_INLINE T row_sum(int64 length, const MakeTerm& term) {
  constexpr int64 kPiece = 2048;
  double total = 0;
  for (int64 i = 0; i < length; i += kPiece) {
    T piece = 0;
    fold_row_into<Combine::Add>(&piece, i, length - i < kPiece ? length : i + kPiece, term);
    total += piece;
  }
  return T(total);
}

}  // namespace tt::cpu::TT_ISA
