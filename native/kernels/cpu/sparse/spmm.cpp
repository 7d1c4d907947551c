#include "kernels/cpu/sparse/spmm.h"

#include <algorithm>
#include <cstring>

#include "core/tensor.h"
#include "core/threads.h"

namespace tt::cpu {
namespace {

// Another library may ignore that the memory it was lent is read-only.
constexpr const char* kOverwritten = "the sparse tensor's indices have been overwritten";

}  // namespace

Tensor compressed_rows(const Tensor& indices, int64 height, int64 depth) {
  const int64 count = indices.size(1);
  if (height > count / 4 || std::max(count, depth) > INT32_MAX) return {};
  const Tensor compressed = Tensor::empty(Ints{height + 1 + count}, DType::Int32, Device::Cpu);
  const int64 *rows = indices.data<int64>(), *columns = rows + count;
  int32 *starts = compressed.data<int32>(), *short_columns = starts + height + 1;
  int64 next = 0;
  for (int64 i = 0; i < count; ++i) {
    const int64 row = rows[i], column = columns[i];
    require(uint64(row) < uint64(height) && uint64(column) < uint64(depth), ErrorKind::Index,
            kOverwritten);
    while (next <= row) starts[next++] = i;
    short_columns[i] = column;
  }
  while (next <= height) starts[next++] = count;
  return compressed;
}

void sum_weighted_rows(const Tensor& result, const Tensor& rows, const Tensor& columns,
                       const Tensor& values, const Tensor& dense, bool rows_in_order,
                       const Tensor& compressed) {
  if (result.numel() == 0) return;
  const int64 height = result.size(0), width = result.size(1), count = values.numel();
  const int64 row_bytes = width * result.item_size();
  const bool fits = compressed && compressed.numel() == height + 1 + count;
  const int32* starts = fits ? compressed.data<int32>() : nullptr;
  const WeightedRows whole{.result = result.data(),
                           .rows = rows.data<int64>(),
                           .columns = columns.data<int64>(),
                           .starts = starts,
                           .short_columns = starts ? starts + height + 1 : nullptr,
                           .values = values.data(),
                           .dense = dense.data(),
                           .end = count,
                           .depth = dense.size(0),
                           .width = width,
                           .is_double = result.dtype() == DType::Float64};
  const auto run = [&](int64 first_row, int64 end_row) {
    WeightedRows work = whole;
    work.first_row = first_row, work.end_row = end_row;
    if (rows_in_order && !starts) {
      const int64* first = std::lower_bound(whole.rows, whole.rows + count, first_row);
      work.begin = first - whole.rows;
      work.end = std::lower_bound(first, whole.rows + count, end_row) - whole.rows;
    }
    if (!starts) {
      std::memset(static_cast<char*>(whole.result) + first_row * row_bytes, 0,
                  (end_row - first_row) * row_bytes);
    }
    require(TT_ACTIVE(sum_rows)(work), ErrorKind::Index, kOverwritten);
  };
  if (!rows_in_order) return run(0, height);
  // A block of rows is still in the cache when it is added to.
  const int64 block = grain_for(std::max(width / 4, (count / height + 1) * (width / 16 + 1)));
  parallel_for(height, block, [&](int64 begin, int64 end) {
    for (; begin < end; begin += block) run(begin, std::min(begin + block, end));
  });
}

}  // namespace tt::cpu
