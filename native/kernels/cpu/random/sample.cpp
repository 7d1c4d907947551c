#include "kernels/cpu/random/sample.h"

#include <algorithm>
#include <cstring>

#include "core/interruption.h"
#include "core/threads.h"
#include "kernels/cpu/blocks.h"
#include "kernels/cpu/copy.h"

namespace tt::cpu {
namespace {

Tensor broadcast_doubles(const Tensor& parameter, const Shape& shape) {
  Tensor doubles = Tensor::empty(shape, DType::Float64, Device::Cpu);
  copy(doubles, parameter);
  return doubles;
}

}  // namespace

void sample(const Tensor& result, const Distribution& distribution, Generator* generator) {
  if (!result.is_contiguous()) {
    const Tensor in_order = Tensor::empty(result.shape(), result.dtype(), Device::Cpu);
    sample(in_order, distribution, generator);
    return copy(result, in_order);
  }
  const math::RandomStream stream = next_stream(*generator);
  const bool is_complex = kComplex.may_be(result.dtype());
  const DType drawn = drawn_dtype(distribution, result.dtype());
  const DType stored = is_complex ? drawn : result.dtype();
  const Loop convert = stored == drawn ? nullptr : cast_loop(stored, drawn);
  parallel_for(result.numel() << is_complex, 16 * kDrawBatch, [&](int64 begin, int64 end) {
    alignas(64) char batch[8 * kDrawBatch];
    const void* const source = batch;
    for (int64 first = begin; first < end; first += kDrawBatch) {
      const int64 count = std::min(kDrawBatch, end - first);
      char* const destination = result.data() + first * size_of(stored);
      const bool direct = !convert && count == kDrawBatch;
      TT_ACTIVE(draw_batch)(distribution, stream, drawn, first, count,
                            direct ? destination : batch);
      if (convert) {
        convert(destination, &source, count);
      } else if (!direct) {
        std::memcpy(destination, batch, count * size_of(stored));
      }
    }
  });
}

void sample_each(const Tensor& result, math::ElementLaw law, const Tensor& first,
                 const Tensor& second, Generator* generator) {
  // The draws are written over the copy of the first parameter.
  const Tensor draws = broadcast_doubles(first, result.shape());
  const Tensor others = second ? broadcast_doubles(second, result.shape()) : draws;
  double* const a = draws.data<double>();
  const double* const b = others.data<double>();
  for (int64 i = 0; i < result.numel(); ++i) {
    if (!math::are_valid_parameters(law, a[i], b[i])) refuse_parameters(law, a[i], b[i]);
  }
  const math::RandomStream stream = next_stream(*generator);
  const double smallest = smallest_normal(result.dtype());
  const bool in_batches =
      law == ElementLaw::Bernoulli || law == ElementLaw::Normal || law == ElementLaw::Poisson;
  parallel_for(result.numel(), grain_for(in_batches ? 8 : 32), [&](int64 begin, int64 end) {
    for (; in_batches && begin < end; begin += kDrawBatch) {
      TT_ACTIVE(draw_elements)(law, stream, begin, std::min(kDrawBatch, end - begin), a + begin,
                               b + begin);
    }
    for (int64 i = begin; i < end; ++i) {
      a[i] = math::draw_element(law, {stream, uint64(i)}, a[i], b[i], smallest);
    }
  });
  copy(result, draws);
}

void shuffle_indices(const Tensor& result, Generator* generator) {
  const math::RandomStream stream = next_stream(*generator);
  int64* const order = result.data<int64>();
  const auto shuffle = [&] {
    for (int64 first = 0; first < result.numel(); first += kDrawBatch) {
      if (first % (64 * kDrawBatch) == 0) stop_if_interrupted();
      // Choosing ahead lets the swaps' cache misses overlap.
      int64 partners[kDrawBatch];
      const int64 count = std::min(kDrawBatch, result.numel() - first);
      TT_ACTIVE(draw_partners)(stream, first, count, partners);
      for (int64 i = 0; i < count; ++i) {
        order[first + i] = first + i;
        std::swap(order[first + i], order[partners[i]]);
      }
    }
  };
  result.numel() > grain_for(1) ? run_alone(shuffle) : shuffle();
}

}  // namespace tt::cpu
