#include "kernels/cpu/fold.h"

namespace tt::cpu::TT_ISA {
namespace {

template <class T, int kBytes>
struct VectorOf {
  typedef T Type __attribute__((vector_size(kBytes)));
};

template <class V>
TT_INLINE V load(const void* source) {
  V vector;
  __builtin_memcpy(&vector, source, sizeof vector);
  return vector;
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
    return b != b ? b : better;
  }
}

// `kParts` is 2 for sums of complex numbers, whose parts lie in alternate lanes.
template <Combine kCombine, class T, int kParts = 1>
struct Fold {
  static constexpr int kLanes = TT_VECTOR_BYTES / sizeof(T);
  using Vector = typename VectorOf<T, TT_VECTOR_BYTES>::Type;

  static void start(void* totals, int64 count) {
    for (int64 i = 0; i < count * kParts; ++i) static_cast<T*>(totals)[i] = identity<kCombine, T>();
  }

  // Halves the vector until one number is left, taking in the last `left` terms on the way.
  template <int kBytes>
  TT_INLINE static void finish(T* total, typename VectorOf<T, kBytes>::Type lanes, const T* x,
                               int64 left) {
    if constexpr (kBytes == sizeof(T) * kParts) {
      for (int part = 0; part < kParts; ++part) {
        total[part] = combine<kCombine, T>(total[part], lanes[part]);
      }
    } else {
      using Narrow = typename VectorOf<T, kBytes / 2>::Type;
      constexpr int kNarrowLanes = kBytes / 2 / sizeof(T);
      const char* bytes = reinterpret_cast<const char*>(&lanes);
      Narrow half = combine<kCombine>(load<Narrow>(bytes), load<Narrow>(bytes + kBytes / 2));
      if (left & kNarrowLanes) {
        half = combine<kCombine>(half, load<Narrow>(x));
        x += kNarrowLanes;
      }
      finish<kBytes / 2>(total, half, x, left);
    }
  }

  static void along_rows(void* totals, const FoldBlock& terms) {
    const int64 count = terms.columns * kParts, stride = terms.row_stride * kParts;
    for (int64 row = 0; row < terms.rows; ++row) {
      const T* x = reinterpret_cast<const T*>(terms.data) + row * stride;
      Vector a = Vector{} + identity<kCombine, T>();
      int64 i = 0;
      if (count >= 4 * kLanes) {
        Vector b = a, c = a, d = a;
        for (; i + 4 * kLanes <= count; i += 4 * kLanes) {
          a = combine<kCombine>(a, load<Vector>(x + i));
          b = combine<kCombine>(b, load<Vector>(x + i + kLanes));
          c = combine<kCombine>(c, load<Vector>(x + i + 2 * kLanes));
          d = combine<kCombine>(d, load<Vector>(x + i + 3 * kLanes));
        }
        a = combine<kCombine>(combine<kCombine>(a, b), combine<kCombine>(c, d));
      }
      for (; i + kLanes <= count; i += kLanes) a = combine<kCombine>(a, load<Vector>(x + i));
      finish<TT_VECTOR_BYTES>(static_cast<T*>(totals) + row * kParts, a, x + i, count - i);
    }
  }

  static void down_columns(void* totals, const FoldBlock& terms) {
    T* __restrict total = static_cast<T*>(totals);
    const int64 count = terms.columns * kParts, stride = terms.row_stride * kParts;
    const T* x = reinterpret_cast<const T*>(terms.data);
    int64 rows = terms.rows;
    for (; rows >= 4; rows -= 4, x += 4 * stride) {
#pragma GCC ivdep
      for (int64 i = 0; i < count; ++i) {
        const T upper = combine<kCombine, T>(x[i], x[i + stride]);
        const T lower = combine<kCombine, T>(x[i + 2 * stride], x[i + 3 * stride]);
        total[i] = combine<kCombine, T>(total[i], combine<kCombine, T>(upper, lower));
      }
    }
    for (; rows > 0; --rows, x += stride) {
#pragma GCC ivdep
      for (int64 i = 0; i < count; ++i) total[i] = combine<kCombine, T>(total[i], x[i]);
    }
  }

  static constexpr FoldLoops kLoops{start, along_rows, down_columns};
};

template <class T>
struct ComplexProduct {
  static void start(void* totals, int64 count) {
    for (int64 i = 0; i < count; ++i) static_cast<Complex<T>*>(totals)[i] = {1, 0};
  }

  template <bool kPerRow>
  static void fold(void* totals, const FoldBlock& terms) {
    for (int64 row = 0; row < terms.rows; ++row) {
      const auto* x = reinterpret_cast<const Complex<T>*>(terms.data) + row * terms.row_stride;
      for (int64 i = 0; i < terms.columns; ++i) {
        Complex<T>& z = static_cast<Complex<T>*>(totals)[kPerRow ? row : i];
        z = {z.real * x[i].real - z.imag * x[i].imag, z.real * x[i].imag + z.imag * x[i].real};
      }
    }
  }

  static constexpr FoldLoops kLoops{start, fold<true>, fold<false>};
};

template <class T>
FoldLoops loops_of(Combine how) {
  if constexpr (is_complex<T>) {
    if (how == Combine::Add) return Fold<Combine::Add, Real<T>, 2>::kLoops;
    return ComplexProduct<Real<T>>::kLoops;
  } else {
    if constexpr (!is_same<T, uint8>) {
      if (how == Combine::Add) return Fold<Combine::Add, T>::kLoops;
      if (how == Combine::Multiply) return Fold<Combine::Multiply, T>::kLoops;
    }
    return how == Combine::Max ? Fold<Combine::Max, T>::kLoops : Fold<Combine::Min, T>::kLoops;
  }
}

template <class T, class Wide>
void load_block(void* packed, const FoldBlock& block) {
  const int64 count = block.columns, stride = block.column_stride;
  for (int64 row = 0; row < block.rows; ++row) {
    const T* __restrict x = reinterpret_cast<const T*>(block.data) + row * block.row_stride;
    Wide* __restrict to = static_cast<Wide*>(packed) + row * count;
    if (stride == 1) {
      for (int64 i = 0; i < count; ++i) to[i] = cast<Wide>(x[i]);
    } else {
      for (int64 i = 0; i < count; ++i) to[i] = cast<Wide>(x[i * stride]);
    }
  }
}

template <class T, class Wide>
void store_totals(void* results, int64 stride, const void* totals, int64 count, double divisor) {
  T* __restrict to = static_cast<T*>(results);
  const Wide* __restrict total = static_cast<const Wide*>(totals);
  if constexpr (is_complex<T>) {
    for (int64 i = 0; i < count; ++i) {
      to[i * stride] = {Real<T>(total[i].real / divisor), Real<T>(total[i].imag / divisor)};
    }
  } else if (is_floating<T> && divisor != 1) {
    for (int64 i = 0; i < count; ++i) to[i * stride] = cast<T>(Wide(total[i] / divisor));
  } else {
    for (int64 i = 0; i < count; ++i) to[i * stride] = cast<T>(total[i]);
  }
}

}  // namespace

FoldLoops fold_loops(Combine how, DType dtype) {
  constexpr DTypes kFolded = (kInexact - kHalf) | DType::Int64 | DType::UInt8;
  return visit<kFolded>(dtype, [&]<class T>() { return loops_of<T>(how); });
}

LoadLoop load_loop(DType dtype, DType wide) {
  if (wide == DType::UInt8) return load_block<uint8, uint8>;
  return visit(dtype, []<class T>() -> LoadLoop {
    if constexpr (is_bool<T>) {
      return load_block<uint8, int64>;  // compilers do not vectorise loads of bool
    } else if constexpr (is_integer<T>) {
      return load_block<T, int64>;
    } else {
      return load_block<T, Computed<T>>;
    }
  });
}

StoreLoop store_loop(DType dtype, DType wide) {
  if (wide == DType::UInt8) return store_totals<uint8, uint8>;
  return visit(dtype, []<class T>() -> StoreLoop {
    if constexpr (is_bool<T> || is_integer<T>) {
      return store_totals<T, int64>;
    } else {
      return store_totals<T, Computed<T>>;
    }
  });
}

}  // namespace tt::cpu::TT_ISA
