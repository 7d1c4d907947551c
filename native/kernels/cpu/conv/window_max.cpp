#include "kernels/cpu/conv/window_max.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/interruption.h"
#include "core/threads.h"
#include "kernels/cpu/conv/strided_max.h"
#include "kernels/cpu/copy.h"
#include "kernels/cpu/index/gather_scatter.h"
#include "kernels/cpu/reduce/fold.h"

namespace tt::cpu {
namespace {

constexpr int64 kLongWindow = 1024;

template <class T>
struct Lanes {
  using Values [[gnu::vector_size(16)]] = T;
  static constexpr int kCount = 16 / sizeof(T);
};

// The windows from `first` on that are alike and evenly spaced, as all are but those at the edges.
struct EvenRun {
  int64 first = 0;
  EvenWindows windows{};
};

// It has no windows unless they are many and short.
EvenRun even_run_of(const WindowTable& table) {
  const auto& windows = table.windows;
  const int64 size = windows.size(), middle = size / 2, taps = windows[middle].count;
  if (size < 4 || taps < 2 || taps > 16) return {};
  const int64 stride = windows[middle].first - windows[middle - 1].first;
  const auto fits = [&](int64 i) {
    return windows[i].count == taps &&
           windows[i].first == windows[middle].first + (i - middle) * stride;
  };
  int64 begin = middle, end = middle;
  while (begin > 0 && fits(begin - 1)) --begin;
  while (end < size && fits(end)) ++end;
  return {begin, {end - begin, stride, taps, table.step}};
}

// One row of the result at a time: `rows` holds where each input row under it starts.
template <class T>
struct RowMax {
  using Values = typename Lanes<T>::Values;
  static constexpr int kLanes = Lanes<T>::kCount;

  // The largest of the `count` parts that start at `start_of(0)`, `start_of(1)`, ...
  template <class Part, class Start>
  static Part largest(int64 count, const Start& start_of) {
    Part best, next;
    std::memcpy(&best, start_of(0), sizeof best);
    for (int64 k = 1; k < count; ++k) {
      std::memcpy(&next, start_of(k), sizeof next);
      best = (next > best) | (next != next) ? next : best;
    }
    return best;
  }

  // The same for `length` elements side by side.
  template <class Start>
  static void merge(T* merged, int64 length, int64 count, const Start& start_of) {
    int64 j = 0;
    for (; j + kLanes <= length; j += kLanes) {
      const Values best = largest<Values>(count, [&](int64 k) { return start_of(k) + j; });
      std::memcpy(merged + j, &best, sizeof best);
    }
    for (; j < length; ++j) merged[j] = largest<T>(count, [&](int64 k) { return start_of(k) + j; });
  }

  static T largest_in_window(const T* tap, int64 count, int64 step) {
    if (count > kLongWindow) stop_if_interrupted();
    if (step == 1 && count >= 64) {
      T best = *tap;
      TT_ACTIVE(fold_loops)(Combine::Max, dtype_of<T>)
          .along_rows(&best, {reinterpret_cast<const char*>(tap), 1, 0, count, 1});
      return best == best ? best : cast<T>(__builtin_nan(""));
    }
    // A shorter one is first folded to this many elements.
    constexpr int64 kFolded = 4 * kLanes;
    T folded[kFolded];
    if (step == 1 && count >= 2 * kFolded) {
      merge(folded, kFolded, (count - 1) / kFolded + 1,
            [=](int64 k) { return tap + std::min(k * kFolded, count - kFolded); });
      tap = folded, count = kFolded;
    }
    T best = *tap;
    bool has_nan = best != best;
    for (int64 k = 1; k < count; ++k) {
      tap += step;
      best = *tap > best ? *tap : best;
      has_nan |= *tap != *tap;
    }
    return has_nan ? cast<T>(__builtin_nan("")) : best;
  }

  // The rows are merged first, and then the windows along them. `room` holds a row.
  void values_only(T* values, T* room) const {
    const T* merged = row_count == 1 ? plane + rows[0] : room;
    if (row_count > 1) merge(room, width, row_count, [&](int64 k) { return plane + rows[k]; });
    const auto& windows = window_table.windows;
    for (int64 i = 0; i < int64(windows.size()); ++i) {
      if constexpr (is_floating<T>) {
        if (i == even.first && even.windows.count > 0) {
          TT_ACTIVE(max_of_even_windows<T>)(values + i, merged + windows[i].first, even.windows);
          i += even.windows.count - 1;
          continue;
        }
      }
      values[i] = largest_in_window(merged + windows[i].first, windows[i].count, window_table.step);
    }
  }

  // The first place of `best` in a window, or that of the last NaN. The searches stay in the window
  // even if another thread has overwritten what they look for.
  int64 place_of(T best, const WindowTable::Window& window) const {
    const int64 step = window_table.step, span = window.count * step;
    for (int64 row = 0; best == best && row < row_count; ++row) {
      const int64 first = rows[row] + window.first;
      for (int64 at = first; at != first + span; at += step) {
        if (plane[at] == best) return at;
      }
    }
    for (int64 row = row_count - 1; row >= 0; --row) {
      const int64 first = rows[row] + window.first;
      for (int64 at = first + span - step; at != first - step; at -= step) {
        if (plane[at] != plane[at]) return at;
      }
    }
    return rows[0] + window.first;
  }

  // A window in each lane. The last vector overlaps the one before it.
  template <int... kLane>
  void even_with_indices(T* values, int64* indices, std::integer_sequence<int, kLane...>) const {
    const auto [count, stride, taps, step] = even.windows;
    const int64 origin = rows[0] + window_table.windows[even.first].first;
    for (int64 next_window = 0; next_window < count; next_window += kLanes) {
      const int64 i = std::min(next_window, count - kLanes), corner = origin + i * stride;
      Values best{plane[corner + kLane * stride]...};
      decltype(best < best) places{};
      for (int64 row = 0; row < row_count; ++row) {
        for (int64 k = row == 0, at = rows[row] - rows[0] + k * step; k < taps; ++k, at += step) {
          const Values next{plane[corner + at + kLane * stride]...};
          const auto better = (next > best) | (next != next);
          best = better ? next : best;
          places = better ? int32(at) : places;
        }
      }
      std::memcpy(values + i, &best, sizeof best);
      ((indices[i + kLane] = corner + kLane * stride + places[kLane]), ...);
    }
  }

  void with_indices(T* values, int64* indices, T* room) const {
    const int64 step = window_table.step, size = window_table.windows.size();
    const bool in_lanes = even.windows.count >= kLanes && row_count <= 64 &&
                          rows[row_count - 1] - rows[0] + width <= INT32_MAX;
    // For large windows it is quicker to find the largest first, and then where it is.
    if (!in_lanes && window_table.windows[size / 2].count * row_count >= 16) {
      values_only(values, room);
      for (int64 i = 0; i < size; ++i) {
        values[i] = plane[indices[i] = place_of(values[i], window_table.windows[i])];
      }
      return;
    }
    for (int64 i = 0; i < size; ++i) {
      if (in_lanes && i == even.first) {
        even_with_indices(values + i, indices + i, std::make_integer_sequence<int, kLanes>());
        i += even.windows.count - 1;
        continue;
      }
      const WindowTable::Window& window = window_table.windows[i];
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
      values[i] = best;
      indices[i] = place;
    }
  }

  const T* plane;
  const int64* rows;
  int64 row_count, width;
  const WindowTable& window_table;
  EvenRun even;
};

template <class T>
void max_as(const Tensor& values, const Tensor& indices, const Tensor& input, const Ints& sizes,
            const std::vector<WindowTable>& window_tables) {
  const int64 depths = window_tables[0].windows.size(), heights = window_tables[1].windows.size();
  const int64 widths = window_tables[2].windows.size();
  const EvenRun even = even_run_of(window_tables[2]);
  int64 work = widths;
  for (const WindowTable& window_table : window_tables)
    work *= std::min<int64>(window_table.windows[0].count + 1, 1024);
  parallel_for(values.numel() / widths, grain_for(work), [&](int64 begin, int64 end) {
    std::vector<int64> rows;
    std::vector<T> room(sizes[0] * sizes[1] > 1 ? sizes[2] : 0);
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
      const RowMax<T> row{input.data<T>() + plane * sizes[0] * sizes[1] * sizes[2],
                          rows.data(),
                          int64(rows.size()),
                          sizes[2],
                          window_tables[2],
                          even};
      T* out = values.data<T>() + result_row * widths;
      indices ? row.with_indices(out, indices.data<int64>() + result_row * widths, room.data())
              : row.values_only(out, room.data());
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
  const bool is_volume = window_tables.size() == 3;
  Ints sizes(3, 1);
  for (int i = 1; i <= int(window_tables.size()); ++i) sizes[3 - i] = input.size(-i);
  window_tables.insert(window_tables.begin(), 3 - window_tables.size(), WindowTable{{{0, 1}}});
  // Windows that take whole rows are runs of memory, so the rows merge into one. The short rows
  // of an image keep the order in which `tt.compile`'s kernel chooses between 0 and -0.
  for (int merged = 0; merged < 2 && (indices || is_volume || sizes[2] >= 32); ++merged) {
    WindowTable &rows = window_tables[1], &columns = window_tables[2];
    if (columns.windows.size() != 1 || columns.windows[0].count != sizes[2] || rows.step != 1)
      break;
    for (WindowTable::Window& window : rows.windows)
      window.first *= sizes[2], window.count *= sizes[2];
    window_tables = {WindowTable{{{0, 1}}}, window_tables[0], rows};
    sizes = {1, sizes[0], sizes[1] * sizes[2]};
  }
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
