#include "kernels/cpu/conv/window_max.h"

#include <algorithm>
#include <cstring>

#include "core/interruption.h"
#include "core/threads.h"
#include "kernels/cpu/copy.h"
#include "kernels/cpu/index/gather_scatter.h"

namespace tt::cpu {
namespace {

constexpr int64 kLongWindow = 1024;

template <class T>
struct Lanes {
  using Values [[gnu::vector_size(16)]] = T;
  static constexpr int kCount = 16 / sizeof(T);
};

// One row of the result at a time: `rows` holds where each input row under it starts.
template <class T>
struct RowMax {
  // The rows are merged first, which is vector code, and then the windows along them.
  void values_only(T* values, T* merged) const {
    using Values = typename Lanes<T>::Values;
    const auto merge = [&]<class Part>(int64 j) {
      Part best, next;
      std::memcpy(&best, plane + rows[0] + j, sizeof best);
      for (int64 k = 1; k < row_count; ++k) {
        std::memcpy(&next, plane + rows[k] + j, sizeof next);
        best = (next > best) | (next != next) ? next : best;
      }
      std::memcpy(merged + j, &best, sizeof best);
    };
    int64 j = 0;
    for (; j + Lanes<T>::kCount <= width; j += Lanes<T>::kCount)
      merge.template operator()<Values>(j);
    for (; j < width; ++j) merge.template operator()<T>(j);
    const int64 step = window_table.step;
    for (const WindowTable::Window& window : window_table.windows) {
      if (window.count > kLongWindow) stop_if_interrupted();
      const T* tap = merged + window.first;
      T best = *tap;
      bool has_nan = best != best;
      for (int64 k = 1; k < window.count; ++k) {
        tap += step;
        best = *tap > best ? *tap : best;
        has_nan |= *tap != *tap;
      }
      *values++ = has_nan ? cast<T>(__builtin_nan("")) : best;
    }
  }

  void with_indices(T* values, int64* indices) const {
    const int64 step = window_table.step;
    for (const WindowTable::Window& window : window_table.windows) {
      if (window.count * row_count > kLongWindow) stop_if_interrupted();
      int64 place = rows[0] + window.first;
      T best = plane[place];
      for (int64 row = 0; row < row_count; ++row) {
        for (int64 k = 0, at = rows[row] + window.first; k < window.count; ++k, at += step) {
          const T next = plane[at];
          // A mask, since a branch on the data would be mispredicted.
          place ^= (place ^ at) & -int64((next > best) | (next != next));
          best = next > best ? next : best;
          if (next != next) [[unlikely]] {
            best = next;
          }
        }
      }
      *values++ = best;
      *indices++ = place;
    }
  }

  const T* plane;
  const int64* rows;
  int64 row_count, width;
  const WindowTable& window_table;
};

template <class T>
void max_as(const Tensor& values, const Tensor& indices, const Tensor& input, const Ints& sizes,
            const std::vector<WindowTable>& window_tables) {
  const int64 depths = window_tables[0].windows.size(), heights = window_tables[1].windows.size();
  const int64 widths = window_tables[2].windows.size();
  int64 work = widths;
  for (const WindowTable& window_table : window_tables)
    work *= std::min<int64>(window_table.windows[0].count + 1, 1024);
  parallel_for(values.numel() / widths, grain_for(work), [&](int64 begin, int64 end) {
    std::vector<int64> rows;
    std::vector<T> merged(indices ? 0 : sizes[2]);
    int64 h = begin % heights, d = begin / heights % depths, plane = begin / heights / depths;
    for (int64 result_row = begin; result_row < end; ++result_row) {
      const WindowTable::Window &deep = window_tables[0].windows[d],
                                &high = window_tables[1].windows[h];
      rows.clear();
      for (int64 i = 0; i < deep.count; ++i) {
        const int64 top = (deep.first + i * window_tables[0].step) * sizes[1] + high.first;
        for (int64 j = 0; j < high.count; ++j)
          rows.push_back((top + j * window_tables[1].step) * sizes[2]);
      }
      const RowMax<T> row{input.data<T>() + plane * sizes[0] * sizes[1] * sizes[2], rows.data(),
                          int64(rows.size()), sizes[2], window_tables[2]};
      T* out = values.data<T>() + result_row * widths;
      indices ? row.with_indices(out, indices.data<int64>() + result_row * widths)
              : row.values_only(out, merged.data());
      if (++h < heights) continue;
      h = 0;
      if (++d == depths) d = 0, ++plane;
    }
  });
}

}  // namespace

void max_of_windows(const Tensor& values, const Tensor& indices, const Tensor& input,
                    std::vector<WindowTable> window_tables) {
  if (values.numel() == 0) return;
  Ints sizes(3, 1);
  for (int i = 1; i <= int(window_tables.size()); ++i) sizes[3 - i] = input.size(-i);
  window_tables.insert(window_tables.begin(), 3 - window_tables.size(), WindowTable{{{0, 1}}});
  visit<DTypes(DType::Float32) | DType::Float64 | DType::Int64>(input.dtype(), [&]<class T>() {
    max_as<T>(values, indices, packed(input), sizes, window_tables);
  });
}

void sum_at_maxima(const Tensor& result, const Tensor& grad, const Tensor& indices, int rank,
                   const Ints&) {
  fill(result, 0);
  if (grad.numel() == 0) return;
  const auto planes_of = [&](const Tensor& tensor) {
    int64 plane = 1;
    for (int i = 1; i <= rank; ++i) plane *= tensor.size(-i);
    return packed(tensor).restrided({tensor.numel() / plane, plane}, {plane, 1});
  };
  const Tensor sums = planes_of(result);
  scatter_at(sums, elements_at(sums, 1, planes_of(indices)), planes_of(grad), Merge::Add);
}

}  // namespace tt::cpu
