#include "kernels/cpu/fourier_batches.h"

#include <cmath>

#include "core/allocator.h"
#include "core/threads.h"
#include "kernels/cpu/copy.h"
#include "kernels/cpu/fourier_plan.h"
#include "rules/dtypes.h"

namespace tt::cpu {
namespace {

constexpr int64 kMostRoom = 8192;  // points of each line; a group with more leaves the L2 cache
constexpr int64 kFewestLines = 8;

// Whether it would be contiguous with its last two dims swapped, as the frames of `stft` are.
bool is_transposed(const Tensor& tensor) {
  if (tensor.rank() < 2 || tensor.is_contiguous()) return false;
  Ints sizes = tensor.sizes(), strides = tensor.strides();
  for (Ints* list : {&sizes, &strides}) std::swap(list->back(), (*list)[tensor.rank() - 2]);
  return tensor.restrided(sizes, strides).is_contiguous();
}

// The transform along one dim, into a contiguous tensor.
struct Pass {
  Pass(const Tensor& complex, int64 dim, Transform kind, int64 signal_length, bool transposed)
      : kind(kind),
        signal_length(signal_length),
        length(kind == Transform::Complex ? signal_length : signal_length / 2),
        output_in_rows(dim == complex.rank() - 1),
        input_in_rows(output_in_rows != transposed) {
    const int first_inner = !output_in_rows ? dim + 1 : transposed ? dim - 1 : 0;
    for (int i = 0; i < complex.rank(); ++i) {
      if (i != dim) (i < first_inner ? outer : inner) *= complex.size(i);
    }
  }

  bool suits() const {
    const bool real_in_rows = kind == Transform::RealToHalf ? input_in_rows : output_in_rows;
    return (kind == Transform::Complex || (real_in_rows && signal_length % 2 == 0)) &&
           inner >= kFewestLines && length > 1 && length <= kMostRoom &&
           FourierTables::room_for(length) <= kMostRoom;
  }

  void run(const Tensor& to, const Tensor& from, bool inverse, Divisor divisor) const {
    const bool is_double = rules::real_of(to.dtype()).must_be(DType::Float64);
    const auto tables = FourierTables::of(length, kind != Transform::Complex, inverse);
    const FourierPlan& plan = tables->plan(is_double);
    const double divided_by[] = {1, std::sqrt(double(signal_length)), double(signal_length)};
    const FourierLines lines{
        kind, 1 / divided_by[int(divisor)], from.data(), to.data(), input_in_rows, output_in_rows,
        inner};
    const int64 points = tables->room();
    const FourierLanes kernel = TT_ACTIVE(fourier_lanes)(is_double);
    const int64 groups = outer * ((inner - 1) / kernel.lanes + 1);
    parallel_for(groups, grain_for(2 * kernel.lanes * points), [&](int64 begin, int64 end) {
      const Scratch<char> room(points * kernel.lanes * (is_double ? 16 : 8));
      for (; begin < end; ++begin) kernel.transform_group(plan, lines, begin, room.data());
    });
  }

  Transform kind;
  int64 signal_length, length, outer = 1, inner = 1;
  bool output_in_rows, input_in_rows;
};

}  // namespace

bool transform_in_lanes(const Tensor& result, const Tensor& input, Transform kind,
                        const Ints& sizes, const Ints& dims, bool inverse, Divisor divisor) {
  const bool to_real = kind == Transform::HalfToReal;
  const Tensor& complex = to_real ? input : result;
  const DType dtype =
      kind == Transform::RealToHalf ? input.dtype() : rules::complex_of(input.dtype()).value();
  const bool transposed = dims.size() == 1 && dims[0] >= input.rank() - 2 &&
                          input.dtype() == dtype && is_transposed(input);
  // The real signal is at one end of the passes, and its dim is the last of `dims`.
  std::vector<Pass> passes;
  for (int step = 0; step < dims.size(); ++step) {
    const int i = to_real ? step : dims.size() - 1 - step;
    passes.emplace_back(complex, dims[i], i == dims.size() - 1 ? kind : Transform::Complex,
                        sizes[i], transposed);
    if (!passes.back().suits()) return false;
  }
  if (passes.empty()) return false;
  Tensor values = transposed ? input : packed(input, dtype);
  const Tensor between = to_real && passes.size() > 1
                             ? Tensor::empty(input.shape(), values.dtype(), Device::Cpu)
                             : result;
  for (const Pass& pass : passes) {
    const Tensor& to = &pass == &passes.back() ? result : between;
    pass.run(to, values, inverse, divisor);
    values = to;
  }
  return true;
}

}  // namespace tt::cpu
