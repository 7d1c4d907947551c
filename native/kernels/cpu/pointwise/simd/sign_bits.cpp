#include "kernels/cpu/pointwise/sign_bits.h"

#include "kernels/cpu/simd/loop.h"

namespace tt::cpu::TT_ISA {
namespace {

constexpr uint16 kSign = 0x8000;

// The result is `input` with the sign bit of `sign_of(other)`.
template <class SignOf>
TT_INLINE void set_signs(void* result, const void* input, const void* other, int64 count,
                         const SignOf& sign_of) {
  TT_INDEPENDENT
  for (int64 i = 0; i < count; ++i) {
    const uint16 sign = sign_of(load_element<uint16>(other, i)) & kSign;
    store_element(result, i, uint16((load_element<uint16>(input, i) & ~kSign) | sign));
  }
}

}  // namespace

void flip_half_signs(void* result, const void* const* inputs, int64 count) {
  set_signs(result, inputs[0], inputs[0], count, [](uint16 bits) { return ~bits; });
}

void clear_half_signs(void* result, const void* const* inputs, int64 count) {
  set_signs(result, inputs[0], inputs[0], count, [](uint16) { return 0; });
}

void copy_half_signs(void* result, const void* const* inputs, int64 count) {
  set_signs(result, inputs[0], inputs[1], count, [](uint16 bits) { return bits; });
}

}  // namespace tt::cpu::TT_ISA
