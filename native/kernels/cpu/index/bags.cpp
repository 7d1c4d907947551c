#include "kernels/cpu/index/bags.h"

#include <algorithm>
#include <cmath>

#include "core/allocator.h"
#include "core/threads.h"
#include "kernels/cpu/copy.h"
#include "kernels/cpu/index/keep_larger.h"
#include "kernels/gather_scatter.h"

namespace tt::cpu {

void rows_of_maxima(const Tensor& result, const Tensor& table, const Tensor& rows,
                    const Tensor& bounds) {
  if (result.numel() == 0) return;
  const Tensor values = packed(table, computed_dtype(table.dtype()));
  const Tensor packed_rows = packed(rows), packed_bounds = packed(bounds);
  const int64 *const listed = packed_rows.data<int64>(), *const starts =
                                                             packed_bounds.data<int64>();
  const int64 bags = result.size(0), width = result.size(1), count = rows.numel();
  int64* const found = result.data<int64>();
  visit<kFloating - kHalf>(values.dtype(), [&]<class T>() {
    const T* data = values.data<T>();
    parallel_for(bags, grain_for((count / bags + 1) * width), [&](int64 begin, int64 end) {
      const Scratch<T> largest(width);
      for (int64 bag = begin; bag < end; ++bag) {
        // Another thread may have changed the bounds or the rows since they were checked.
        const int64 first = std::max<int64>(starts[bag], 0),
                    last = std::min(starts[bag + 1], count);
        std::fill_n(largest.data(), width, T(-HUGE_VAL));
        std::fill_n(found + bag * width, width, first < last ? listed[first] : 0);
        for (int64 i = first; i < last; ++i) {
          const int64 row = listed[i];
          if (uint64(row) >= uint64(table.size(0))) fail_out_of_range(row, 0, table.size(0));
          TT_ACTIVE(keep_larger<T>)(largest.data(), found + bag * width, data + row * width, row,
                                    width);
        }
      }
    });
  });
}

}  // namespace tt::cpu
