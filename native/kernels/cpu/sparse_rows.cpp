#include "kernels/cpu/sparse_rows.h"

#include <algorithm>
#include <cstring>

#include "core/tensor.h"
#include "core/threads.h"

namespace tt::cpu {

void sum_weighted_rows(const Tensor& result, const Tensor& rows, const Tensor& columns,
                       const Tensor& values, const Tensor& dense, bool rows_in_order) {
  if (result.numel() == 0) return;
  const int64 height = result.size(0), width = result.size(1), count = values.numel();
  const int64 row_bytes = width * result.item_size();
  const WeightedRows whole{result.data(), rows.data<int64>(), columns.data<int64>(), values.data(),
                           dense.data(), 0, count, 0, height, dense.size(0), width,
                           result.dtype() == DType::Float64};
  const auto run = [&](int64 first_row, int64 end_row) {
    WeightedRows work = whole;
    if (rows_in_order) {
      work.begin = std::lower_bound(whole.rows, whole.rows + count, first_row) - whole.rows;
      work.end = std::lower_bound(whole.rows + work.begin, whole.rows + count, end_row) - whole.rows;
    }
    work.first_row = first_row, work.end_row = end_row;
    std::memset(static_cast<char*>(whole.result) + first_row * row_bytes, 0,
                (end_row - first_row) * row_bytes);
    require(TT_ACTIVE(add_weighted_rows)(work), ErrorKind::Index,
            "the sparse tensor's indices have been overwritten");
  };
  if (!rows_in_order) return run(0, height);
  // A block of rows is still in the cache when it is added to.
  const int64 block = grain_for(std::max(width / 4, (count / height + 1) * (width / 16 + 1)));
  parallel_for(height, block, [&](int64 begin, int64 end) {
    for (; begin < end; begin += block) run(begin, std::min(begin + block, end));
  });
}

}  // namespace tt::cpu
