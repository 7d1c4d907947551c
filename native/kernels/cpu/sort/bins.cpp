#include "kernels/cpu/sort/bins.h"

#include <algorithm>

#include "core/threads.h"
#include "kernels/cpu/copy.h"
#include "kernels/cpu/reduce/fold.h"
#include "kernels/formulas/sort/ordering.h"

namespace tt::cpu {

namespace {

constexpr int kSearchesAtOnce = 8;

// `insertion_point` for several values. They take each step together, so that their loads overlap.
template <bool kRight, class T, class Sorted>
void search_together(int64* places, const Sorted& sorted, int64 length, const T* values) {
  int64 first[kSearchesAtOnce] = {};
  const auto precedes = [&](int64 at, int k) {
    return kRight ? sorted[at] <= values[k] : sorted[at] < values[k];
  };
  for (int64 left = length; left > 1; left -= left / 2) {
#pragma GCC unroll 8
    for (int k = 0; k < kSearchesAtOnce; ++k) {
      first[k] += left / 2 & -int64(precedes(first[k] + left / 2 - 1, k));
    }
  }
  for (int k = 0; k < kSearchesAtOnce; ++k) {
    places[k] = values[k] != values[k] ? length : first[k] + precedes(first[k], k);
  }
}

// `row_of(i)` gives sorted row `i`, whose elements are `T`s.
template <class T, class RowOf>
void search_rows(const Tensor& result, const Tensor& sorted, const Tensor& needles, bool right,
                 const RowOf& row_of) {
  const int64 length = sorted.size(-1);
  const int64 per_row = sorted.rank() == 1 ? needles.numel() : needles.size(-1);
  parallel_for(needles.numel(), grain_for(32), [&](int64 i, int64 end) {
    const T* x = needles.data<T>();
    int64* places = result.data<int64>();
    for (int64 row = i / per_row; i < end; ++row) {
      const auto among = row_of(row);
      const int64 stop = std::min(end, (row + 1) * per_row);
      for (; length > 0 && i + kSearchesAtOnce <= stop; i += kSearchesAtOnce) {
        right ? search_together<true>(places + i, among, length, x + i)
              : search_together<false>(places + i, among, length, x + i);
      }
      for (; i < stop; ++i) places[i] = math::insertion_point(among, length, x[i], right);
    }
  });
}

// A row of `Stored` elements, read where it lies.
template <class Stored, class T>
struct StridedRow {
  StridedRow(const Tensor& rows, int64 row) : data(rows.data<Stored>()), stride(rows.stride(-1)) {
    for (int dim = rows.rank() - 2; dim >= 0; row /= rows.size(dim--)) {
      data += row % rows.size(dim) * rows.stride(dim);
    }
  }
  T operator[](int64 i) const { return cast<T>(data[i * stride]); }

  const Stored* data;
  int64 stride;
};

}  // namespace

void search_sorted(const Tensor& result, const Tensor& sorted, const Tensor& values, bool right) {
  const DType dtype = working_dtype(sorted.dtype());
  const Tensor needles = packed(values, dtype);
  // A packed copy is quicker to search, but must not cost more than the searches do.
  if (sorted.numel() <= values.numel() || (sorted.dtype() == dtype && sorted.is_contiguous())) {
    const Tensor haystack = packed(sorted, dtype);
    return visit<kWorking - kComplex>(dtype, [&]<class T>() {
      search_rows<T>(result, sorted, needles, right,
                     [&](int64 row) { return haystack.data<T>() + row * sorted.size(-1); });
    });
  }
  visit<kReal>(sorted.dtype(), [&]<class Stored>() {
    using T = std::conditional_t<is_integer<Stored>, int64, Computed<Stored>>;
    search_rows<T>(result, sorted, needles, right,
                   [&](int64 row) { return StridedRow<Stored, T>(sorted, row); });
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
    const auto bin_of = [=](T value) { return math::bin_of(value, edge, count, evenly); };
    int64* bins = result.data<int64>();
    parallel_for(input.numel(), grain_for(8), [&](int64 begin, int64 end) {
      std::transform(x + begin, x + end, bins + begin, bin_of);
    });
  });
}

}  // namespace tt::cpu
