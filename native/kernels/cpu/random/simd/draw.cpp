#include "kernels/cpu/random/sample.h"
#include "kernels/cpu/simd/loop.h"
#include "kernels/cpu/simd/registers.h"

namespace tt::cpu::TT_ISA {
namespace {

using math::Law;

#if TT_VECTOR_BYTES > 16
using Words = registers::Vector<uint64>;
constexpr int kBlocks = registers::kLanes<uint64>;

// It reads only the low half of each lane.
TT_INLINE Words whole_product(Words x, uint32 factor) {
#if TT_VECTOR_BYTES == 64
  // GCC 12 warns falsely of an uninitialised value in the unmasked form.
  return Words(_mm512_maskz_mul_epu32(0xFF, __m512i(x), _mm512_set1_epi64(factor)));
#else
  return Words(_mm256_mul_epu32(__m256i(x), _mm256_set1_epi64x(factor)));
#endif
}

// `math::philox` for several vectors of blocks, with each word in the low half of a 64-bit lane.
// The compiler would instead shuffle the words together after every product.
template <int kVectors>
TT_INLINE void philox_vectors(math::RandomStream stream, uint64 first, uint32* words) {
  using namespace registers;
  Words a[kVectors], b[kVectors], c[kVectors], d[kVectors], places;
  // In this order, the even lanes hold the first half of the blocks.
  TT_UNROLL for (int lane = 0; lane < kBlocks; ++lane) places[lane] =
      lane / 2 + lane % 2 * kBlocks / 2;
  TT_UNROLL for (int i = 0; i < kVectors; ++i) {
    a[i] = places + (first + i * kBlocks), b[i] = a[i] >> 32;
    c[i] = splat(stream.call), d[i] = c[i] >> 32;
  }
  Words key_low = splat(stream.seed), key_high = key_low >> 32;
#pragma GCC unroll 2
  for (int round = 0; round < math::kPhiloxRounds; ++round) {
    TT_UNROLL for (int i = 0; i < kVectors; ++i) {
      const Words of_a = whole_product(a[i], math::kPhiloxFactorA);
      const Words of_c = whole_product(c[i], math::kPhiloxFactorC);
      a[i] = of_c >> 32 ^ (b[i] ^ key_low), b[i] = of_c;
      c[i] = of_a >> 32 ^ (d[i] ^ key_high), d[i] = of_a;
    }
    key_low += math::kPhiloxLowStep, key_high += math::kPhiloxHighStep;
  }
  TT_UNROLL for (int i = 0; i < kVectors; ++i) {
    const Words front = (a[i] & 0xffffffffu) | b[i] << 32, back = (c[i] & 0xffffffffu) | d[i] << 32;
    const Words both[] = {shuffle<Runs<1, false>>(front, back),
                          shuffle<Runs<1, true>>(front, back)};
    __builtin_memcpy(words + 4 * i * kBlocks, both, sizeof both);
  }
}
#endif

void fill_words(math::RandomStream stream, uint64 first, int64 blocks, uint32* words) {
  int64 done = 0;
#if TT_VECTOR_BYTES > 16
  for (constexpr int kVectors = 2; done + kVectors * kBlocks <= blocks;
       done += kVectors * kBlocks) {
    philox_vectors<kVectors>(stream, first + done, words + 4 * done);
  }
#endif
  TT_INDEPENDENT
  for (int64 i = done; i < blocks; ++i) {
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

void draw_elements(ElementLaw law, math::RandomStream stream, int64 first, int64 count, double* a,
                   const double* b) {
  alignas(64) uint32 words[4 * kDrawBatch];
  fill_words(stream, first, count, words);
  const auto uniform = [&](int64 i) {
    return math::open_unit_interval<double>(bits_at<uint64>(words, 2 * i));
  };
  if (law == ElementLaw::Bernoulli) {
    for (int64 i = 0; i < count; ++i) a[i] = uniform(i) < a[i] ? 1.0 : 0.0;
  } else if (law == ElementLaw::Normal) {
    TT_INDEPENDENT
    for (int64 i = 0; i < count; ++i) {
      a[i] += b[i] * math::standard_normals<double>(bits_at<uint64>(words, 2 * i),
                                                    bits_at<uint64>(words, 2 * i + 1))
                         .first;
    }
  } else {
    double chances[kDrawBatch], of_zero[kDrawBatch];
    for (int64 i = 0; i < count; ++i) chances[i] = uniform(i), of_zero[i] = math::exp(-a[i]);
    for (int64 i = 0; i < count; ++i) {
      math::ElementStream bits{stream, uint64(first + i)};
      a[i] = a[i] < math::kLeastRejectedMean ? math::invert_masses(chances[i], of_zero[i], a[i], 0)
                                             : math::draw_poisson(bits, a[i]);
    }
  }
}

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
