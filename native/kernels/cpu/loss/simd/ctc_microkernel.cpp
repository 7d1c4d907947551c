#include "kernels/cpu/loss/ctc_microkernel.h"

#include "kernels/formulas/pointwise/logarithm.h"

namespace tt::cpu::TT_ISA {
namespace {

// exp(x - top), for x up to `top`. It stops before the subnormals, which are slow. NaN stays.
TT_INLINE double share(double x, double top) {
  const double gap = math::at_least(x == top ? 0 : x - top, -100.0);
  const math::NormalPowerOfTwo<double> scale(gap, 1 / math::kLn2);
  return scale.value() * math::exp_near_zero(math::without_ln2s(gap, scale.n()));
}

}  // namespace

void sum_paths(double* __restrict to, const double* from, const double* skips, int64 count) {
  for (int64 i = 0; i < count; ++i) {
    const double stay = from[i], step = from[i - 1], earlier = from[i - 2];
    const double skip = skips[i] == 0 ? earlier : skips[i];
    const bool steps = step > stay;
    const double high = steps ? step : stay, low = steps ? stay : step;
    const bool jumps = skip > high;
    const double top = jumps ? skip : high, middle = jumps ? high : skip;
    const double total = 1 + (share(low, top) + share(middle, top));
    to[i] = top + (math::isnan(total) ? total : math::split_log(total).natural());
  }
}

template <class T>
void scaled_exp(T* to, const T* from, T scale, int64 count) {
  for (int64 i = 0; i < count; ++i) to[i] = math::exp(from[i]) * scale;
}

template void scaled_exp(float*, const float*, float, int64);
template void scaled_exp(double*, const double*, double, int64);

}  // namespace tt::cpu::TT_ISA
