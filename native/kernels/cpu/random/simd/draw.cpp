#include "kernels/cpu/random/sample.h"
#include "kernels/cpu/simd/loop.h"

namespace tt::cpu::TT_ISA {
namespace {

using math::Law;

void fill_words(math::RandomStream stream, uint64 first, int64 blocks, uint32* words) {
  TT_INDEPENDENT
  for (int64 i = 0; i < blocks; ++i) {
    const math::RandomBlock block = math::philox(stream, first + i);
    words[4 * i] = block.words[0];
    words[4 * i + 1] = block.words[1];
    words[4 * i + 2] = block.words[2];
    words[4 * i + 3] = block.words[3];
  }
}

template <class Bits>
TT_INLINE Bits bits_at(const uint32* words, int64 i) {
  Bits bits;
  __builtin_memcpy(&bits, words + i * (sizeof(Bits) / 4), sizeof bits);
  return bits;
}

template <Law kLaw, class T>
void transform(const Distribution distribution, const uint32* words, int64 count, T* values) {
  using Bits = math::Bits<T>;
  if constexpr (kLaw == Law::Normal || kLaw == Law::LogNormal) {
    TT_INDEPENDENT
    for (int64 i = 0; i < (count + 1) / 2; ++i) {
      const auto [first, second] = math::draw_pair<kLaw, T>(
          distribution, bits_at<Bits>(words, 2 * i), bits_at<Bits>(words, 2 * i + 1));
      values[2 * i] = first;
      values[2 * i + 1] = second;
    }
  } else {
    TT_INDEPENDENT
    for (int64 i = 0; i < count; ++i) {
      values[i] = math::draw_one<kLaw, T>(distribution, bits_at<Bits>(words, i));
    }
  }
}

// In the order of `Law`.
template <class T>
constexpr decltype(&transform<Law::Uniform, T>) kTransforms[] = {
    transform<Law::Uniform, T>,     transform<Law::Normal, T>, transform<Law::LogNormal, T>,
    transform<Law::Exponential, T>, transform<Law::Cauchy, T>, transform<Law::Geometric, T>,
    transform<Law::Bernoulli, T>};

}  // namespace

void draw_partners(math::RandomStream stream, int64 first, int64 count, int64* partners) {
  alignas(64) uint32 words[4 * kDrawBatch];
  fill_words(stream, first, count, words);
  for (int64 i = 0; i < count; ++i) {
    partners[i] = math::integer_below(first + i + 1, bits_at<uint64>(words, 2 * i),
                                      bits_at<uint64>(words, 2 * i + 1));
  }
}

void draw_batch(const Distribution& distribution, math::RandomStream stream, DType dtype,
                int64 first, int64 count, void* values) {
  alignas(64) uint32 words[4 * kDrawBatch];
  const int64 per_block = dtype == DType::Float32 ? 4 : dtype == DType::Float64 ? 2 : 1;
  fill_words(stream, first / per_block, (count + per_block - 1) / per_block, words);
  const int law = int(distribution.law);
  if (dtype == DType::Float32) {
    kTransforms<float>[law](distribution, words, count, static_cast<float*>(values));
  } else if (dtype == DType::Float64) {
    kTransforms<double>[law](distribution, words, count, static_cast<double*>(values));
  } else {
    for (int64 i = 0; i < count; ++i) {
      static_cast<int64*>(values)[i] = math::draw_integer(
          distribution, bits_at<uint64>(words, 2 * i), bits_at<uint64>(words, 2 * i + 1));
    }
  }
}

}  // namespace tt::cpu::TT_ISA
