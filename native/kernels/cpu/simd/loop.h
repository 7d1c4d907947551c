// What a contiguous loop is made of. Only for sources that are compiled per instruction set.
#pragma once

#include "kernels/formula.h"
#include "kernels/formulas/basic.h"

// Element i of the result depends on element i of the inputs alone, even where they share memory.
#ifdef __clang__
#define TT_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define TT_INDEPENDENT _Pragma("GCC ivdep") _Pragma("GCC unroll 1")
#endif

namespace tt::cpu::TT_ISA {

// Foreign memory may hold any byte where a bool is expected.
template <class T>
TT_INLINE T load_element(const void* elements, int64 i) {
  if constexpr (is_bool<T>) {
    return static_cast<const uint8*>(elements)[i] != 0;
  } else if constexpr (is_complex<T>) {
    return {load_element<Real<T>>(elements, 2 * i), load_element<Real<T>>(elements, 2 * i + 1)};
  } else if constexpr (is_half<T>) {
    return {load_element<uint16>(elements, i)};
  } else {
    return static_cast<const T*>(elements)[i];
  }
}

template <class T>
TT_INLINE void store_element(void* elements, int64 i, T value) {
  if constexpr (is_bool<T>) {
    static_cast<uint8*>(elements)[i] = value;
  } else if constexpr (is_complex<T>) {
    store_element(elements, 2 * i, value.real);
    store_element(elements, 2 * i + 1, value.imag);
  } else if constexpr (is_half<T>) {
    store_element(elements, i, value.bits);
  } else {
    static_cast<T*>(elements)[i] = value;
  }
}

inline constexpr bool kIsBaseline = TT_VECTOR_BYTES == 16;

// The rarer dtypes are compiled for the baseline alone, which keeps the build short.
inline constexpr DTypes kCompiledDTypes =
    kIsBaseline ? kAll : kBool | DType::UInt8 | DType::Int32 | DType::Int64 | kFloating;

// Complex arithmetic gains from wide vectors; complex functions call the C library.
constexpr DTypes compiled_dtypes(DTypes dtypes, bool is_cheap) {
  dtypes = dtypes & (is_cheap ? kCompiledDTypes | kComplex : kCompiledDTypes);
  return dtypes.may_be(kHalf) ? (dtypes - kHalf) | DType::Float32 : dtypes;
}

// `Body::loop<T>` for each of `kDTypes`.
template <class Body, DTypes kDTypes>
consteval Loops loops_for() {
  Loops loops{};
#define TT_ADD_LOOP(name, T) \
  if constexpr (kDTypes.may_be(DType::name)) loops.of[int(DType::name)] = &Body::template loop<T>;
  TT_FOR_EACH_ELEMENT_TYPE(TT_ADD_LOOP)
#undef TT_ADD_LOOP
  return loops;
}

// The loop of a generated `Body`, which loads element i's operands for each of its functions.
template <class Body>
TT_INLINE void run_scalar(const Body body, void* result, int64 begin, int64 end) {
  TT_INDEPENDENT
  for (int64 i = begin; i < end; ++i) store_element(result, i, body.scalar(i));
}

template <class T, class Body>
TT_INLINE void run_with_shortcut(const Body body, void* result, int64 count) {
  if constexpr (is_floating<T>) {
    constexpr int64 kBlock = 512;
    for (int64 begin = 0; begin < count; begin += kBlock) {
      const int64 end = begin + kBlock < count ? begin + kBlock : count;
      math::Bits<T> misses = 0;
      TT_INDEPENDENT
      for (int64 i = begin; i < end; ++i) misses |= math::bits_of(body.condition(i) ? T(0) : T(1));
      if (misses) {
        run_scalar(body, result, begin, end);
        continue;
      }
      TT_INDEPENDENT
      for (int64 i = begin; i < end; ++i) store_element(result, i, body.shortcut(i));
    }
  } else {
    run_scalar(body, result, 0, count);
  }
}

}  // namespace tt::cpu::TT_ISA
