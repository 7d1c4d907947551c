#include "kernels/cpu/fft/batches.h"

#include "core/allocator.h"
#include "core/threads.h"
#include "kernels/cpu/copy.h"
#include "kernels/cpu/fft/plan.h"
#include "rules/dtypes.h"

namespace tt::cpu {
namespace {

// Limits on the working memory, in points for each sequence. Beyond `kCachedRoom` a group leaves
// the L2 cache, and is then faster than the four-step FFT only if each thread has a group.
constexpr int64 kCachedRoom = 8192, kMostRoom = 32769;
constexpr int64 kFewestSequences = 8, kFewestLongSequences = 32;

// Whether it would be contiguous with its last two dims swapped, as the frames of `stft` are.
bool is_transposed(const Tensor& tensor) {
  if (tensor.rank() < 2 || tensor.is_contiguous()) return false;
  Ints sizes = tensor.sizes(), strides = tensor.strides();
  for (Ints* list : {&sizes, &strides}) std::swap(list->back(), (*list)[tensor.rank() - 2]);
  return tensor.restrided(sizes, strides).is_contiguous();
}

}  // namespace

bool transform_with_simd(const Tensor& to, const Tensor& from, const FourierPass& pass) {
  const int64 dim = pass.dim;
  const DType dtype =
      pass.kind == Transform::RealToHalf ? from.dtype() : rules::complex_of(from.dtype()).value();
  const bool output_in_rows = dim == to.rank() - 1;
  const bool transposed = dim >= from.rank() - 2 && from.dtype() == dtype && is_transposed(from) &&
                          (!output_in_rows || (pass.kind != Transform::RealToHalf &&
                                               from.size(-2) >= kFewestLongSequences));
  const bool input_in_rows = output_in_rows != transposed;
  if (pass.kind != Transform::Complex &&
      !(pass.kind == Transform::RealToHalf ? input_in_rows : output_in_rows))
    return false;
  const int first_inner = !output_in_rows ? dim + 1 : transposed ? dim - 1 : 0;
  int64 outer = 1, inner = 1;
  for (int i = 0; i < to.rank(); ++i) {
    if (i != dim) (i < first_inner ? outer : inner) *= to.size(i);
  }
  const bool halved = pass.kind != Transform::Complex && pass.length % 2 == 0;
  const int64 length = halved ? pass.length / 2 : pass.length;
  if (inner < kFewestSequences || length < 2 || length > kMostRoom) return false;
  const int64 points = FourierTables::room_for(length);
  if (points > (inner < kFewestLongSequences ? kCachedRoom : kMostRoom)) return false;

  const Tensor values = transposed ? from : packed(from, dtype);
  const bool is_double = rules::real_of(to.dtype()).must_be(DType::Float64);
  const auto tables = FourierTables::of(length, halved, pass.inverse);
  const FourierPlan& plan = tables->plan(is_double);
  const FourierSequences sequences{pass.kind,     pass.scale(),   values.data(), to.data(),
                                   input_in_rows, output_in_rows, inner};
  const Butterflies kernel = TT_ACTIVE(fourier_lanes)(is_double);
  const int64 groups = outer * ((inner - 1) / kernel.lanes + 1);
  parallel_for(groups, grain_for(2 * kernel.lanes * points), [&](int64 begin, int64 end) {
    const Scratch<char> room(points * kernel.lanes * (is_double ? 16 : 8));
    for (; begin < end; ++begin) kernel.transform_group(plan, sequences, begin, room.data());
  });
  return true;
}

}  // namespace tt::cpu
