#include "kernels/cpu/blocks.h"
#include "kernels/cpu/loop.h"

namespace tt::cpu::TT_ISA {
namespace {

template <class To>
struct CastTo {
  template <class From>
  static void loop(void* result, const void* const* inputs, int64 count) {
    const void* source = inputs[0];
    TT_INDEPENDENT
    for (int64 i = 0; i < count; ++i) {
      store_element(result, i, cast<To>(load_element<From>(source, i)));
    }
  }
};

// The wider instruction sets convert to and from float32, and leave the rest to the baseline.
template <class To>
consteval Loops casts_to() {
  constexpr DTypes kSources = kIsBaseline || is_same<To, float>      ? kCompiledDTypes
                              : kCompiledDTypes.may_be(dtype_of<To>) ? DTypes(DType::Float32)
                                                                     : DTypes::of_mask(0);
  return loops_for<CastTo<To>, kSources - dtype_of<To>>();
}

#define TT_CASTS_TO(name, T) casts_to<T>(),
constexpr Loops kCasts[] = {TT_FOR_EACH_ELEMENT_TYPE(TT_CASTS_TO)};
#undef TT_CASTS_TO

}  // namespace

Loop cast_loop(DType to, DType from) { return kCasts[int(to)].of[int(from)]; }

}  // namespace tt::cpu::TT_ISA
