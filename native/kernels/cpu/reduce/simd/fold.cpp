#include "kernels/cpu/reduce/fold.h"

#include "kernels/cpu/blocks.h"
#include "kernels/cpu/simd/fold_row.h"
#include "kernels/cpu/simd/loop.h"
#include "kernels/formulas/complex.h"

namespace tt::cpu::TT_ISA {
namespace {

// `kParts` is 2 for sums of complex numbers, whose parts lie in alternate lanes.
template <Combine kCombine, class T, int kParts = 1>
struct Fold {
  static void start(void* totals, int64 count) {
    for (int64 i = 0; i < count * kParts; ++i) static_cast<T*>(totals)[i] = identity<kCombine, T>();
  }

  static void along_rows(void* totals, const FoldBlock& terms) {
    const int64 count = terms.columns * kParts, stride = terms.row_stride * kParts;
    for (int64 row = 0; row < terms.rows; ++row) {
      const T* x = reinterpret_cast<const T*>(terms.data) + row * stride;
      fold_row_into<kCombine, kParts>(static_cast<T*>(totals) + row * kParts, 0, count,
                                      [=](auto at) { return at(x); });
    }
  }

  static void down_columns(void* totals, const FoldBlock& terms) {
    T* __restrict total = static_cast<T*>(totals);
    const int64 count = terms.columns * kParts, stride = terms.row_stride * kParts;
    const T* x = reinterpret_cast<const T*>(terms.data);
    int64 rows = terms.rows;
    for (; rows >= 4; rows -= 4, x += 4 * stride) {
      TT_INDEPENDENT
      for (int64 i = 0; i < count; ++i) {
        const T upper = combine<kCombine, T>(x[i], x[i + stride]);
        const T lower = combine<kCombine, T>(x[i + 2 * stride], x[i + 3 * stride]);
        total[i] = combine<kCombine, T>(total[i], combine<kCombine, T>(upper, lower));
      }
    }
    for (; rows > 0; --rows, x += stride) {
      TT_INDEPENDENT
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
        static_cast<Complex<T>*>(totals)[kPerRow ? row : i] *= x[i];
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
    if (is_half<T> && stride == 1 && count >= 64) {
      const void* source = x;
      cast_loop(DType::Float32, dtype_of<T>)(to, &source, count);  // written by hand
    } else if (stride == 1) {
      for (int64 i = 0; i < count; ++i) to[i] = cast<Wide>(load_element<T>(x, i));
    } else if (stride == 2) {  // as the parts of complex numbers have
      for (int64 i = 0; i < count; ++i) to[i] = cast<Wide>(load_element<T>(x, 2 * i));
    } else {
      for (int64 i = 0; i < count; ++i) to[i] = cast<Wide>(load_element<T>(x, i * stride));
    }
  }
}

template <class T, class Wide>
void store_totals(void* results, int64 stride, const void* totals, int64 count) {
  T* __restrict to = static_cast<T*>(results);
  const Wide* __restrict total = static_cast<const Wide*>(totals);
  for (int64 i = 0; i < count; ++i) store_element(to, i * stride, cast<T>(total[i]));
}

}  // namespace

FoldLoops fold_loops(Combine how, DType dtype) {
  return visit<kWorking | DType::UInt8>(dtype, [&]<class T>() { return loops_of<T>(how); });
}

LoadLoop load_loop(DType dtype, DType wide) {
  if (wide == DType::UInt8) return load_block<uint8, uint8>;
  return visit(dtype, []<class T>() -> LoadLoop {
    if constexpr (is_bool<T> || is_integer<T>) {
      return load_block<T, int64>;
    } else {
      return load_block<T, Computed<T>>;
    }
  });
}

StoreLoop store_loop(DType dtype, DType wide) {
  if (wide == DType::UInt8) {
    return dtype == DType::Bool ? store_totals<bool, uint8> : store_totals<uint8, uint8>;
  }
  return visit(dtype, []<class T>() -> StoreLoop {
    if constexpr (is_bool<T> || is_integer<T>) {
      return store_totals<T, int64>;
    } else {
      return store_totals<T, Computed<T>>;
    }
  });
}

}  // namespace tt::cpu::TT_ISA
