#include "kernels/cpu/bins.h"

#include <algorithm>

#include "core/threads.h"
#include "kernels/cpu/copy.h"
#include "kernels/cpu/fold.h"

namespace tt::cpu {
namespace {

// Halves the range without branching. NaN goes after every number.
template <class T>
int64 insertion_point(const T* sorted, int64 length, T value, bool right) {
  if (length == 0 || value != value) return length;
  const auto precedes = [&](T other) { return right ? other <= value : other < value; };
  int64 first = 0;
  for (; length > 1; length -= length / 2) {
    first += length / 2 & -int64(precedes(sorted[first + length / 2 - 1]));
  }
  return first + precedes(sorted[first]);
}

}  // namespace

void search_sorted(const Tensor& result, const Tensor& sorted, const Tensor& values, bool right) {
  const DType dtype = working_dtype(sorted.dtype());
  const Tensor haystack = packed(sorted, dtype), needles = packed(values, dtype);
  const int64 length = sorted.size(-1);
  const int64 per_line = sorted.rank() == 1 ? values.numel() : values.size(-1);
  visit<kWorking - kComplex>(dtype, [&]<class T>() {
    parallel_for(values.numel(), grain_for(32), [&](int64 i, int64 end) {
      for (int64 line = i / per_line; i < end; ++line) {
        const T *among = haystack.data<T>() + line * length, *x = needles.data<T>();
        int64* places = result.data<int64>();
        for (const int64 stop = std::min(end, (line + 1) * per_line); i < stop; ++i) {
          places[i] = insertion_point(among, length, x[i], right);
        }
      }
    });
  });
}

void count_bins(const Tensor& result, const Tensor& bins, const Tensor& weights) {
  const Tensor indices = packed(bins, DType::Int64);
  const Tensor amounts = weights ? packed(weights, DType::Float64) : Tensor();
  const Tensor totals =
      Tensor::empty(result.shape(), weights ? DType::Float64 : DType::Int64, Device::Cpu);
  fill(totals, 0);
  const auto count = [&](auto* total, const auto& amount) {
    const int64 *bin = indices.data<int64>(), values = indices.numel();
    const uint64 size = totals.numel();
    for (int64 i = 0; i < values; ++i) {
      if (const uint64 at = bin[i]; at < size) total[at] += amount(i);
    }
  };
  if (weights) {
    count(totals.data<double>(), [amount = amounts.data<double>()](int64 i) { return amount[i]; });
  } else {
    count(totals.data<int64>(), [](int64) { return 1; });
  }
  copy(result, totals);
}

void find_bins(const Tensor& result, const Tensor& input, const Tensor& edges, bool evenly) {
  const DType dtype = computed_dtype(input.dtype());
  const Tensor values = packed(input, dtype), borders = packed(edges, dtype);
  const int64 count = edges.numel() - 1;
  visit<kFloating - kHalf>(dtype, [&]<class T>() {
    const T *edge = borders.data<T>(), *x = values.data<T>();
    const T low = edge[0], high = edge[count];
    const auto bin_of = [=](T value) -> int64 {
      if (!(value >= low && value <= high) || count == 0) return -1;
      const int64 guess =
          std::clamp<int64>(cast<int64>((value - low) * T(count) / (high - low)), 0, count - 1);
      if (evenly || (edge[guess] <= value && value < edge[guess + 1])) return guess;
      return insertion_point(edge, count, value, true) - 1;
    };
    int64* bins = result.data<int64>();
    parallel_for(input.numel(), grain_for(8), [&](int64 begin, int64 end) {
      std::transform(x + begin, x + end, bins + begin, bin_of);
    });
  });
}

}  // namespace tt::cpu
