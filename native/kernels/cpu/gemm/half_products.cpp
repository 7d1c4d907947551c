#include "kernels/cpu/gemm/half_products.h"

#include "core/threads.h"
#include "kernels/cpu/gemm/half_microkernel.h"

namespace tt::cpu {
namespace {

// With more rows, converting and packing a block of b once costs less than widening it for each.
constexpr int64 kMostDotRows = 16, kMostStreamedRows = 4;
// A longer sum would need too much room, and lose accuracy without blocks.
constexpr int64 kMostDepth = 1 << 16;
// The sums of a streamed part stay in the first-level cache.
constexpr int64 kMostStreamedSums = 4096;
// Multiply-adds that are worth handing to another thread.
constexpr int64 kHalfWorthAThread = 1 << 17;

}  // namespace

template <class E>
bool try_thin_half_product(const Product<E>& first, const Batch& batch) {
  const bool transposed = first.columns < first.rows;
  const auto item = [&](int64 index) {
    const Product<E> product = batch.item(first, index);
    return transposed ? product.transposed() : product;
  };
  const auto [rows, columns, depth, a, b, c, addend] = item(0);
  const bool dots = b.row_stride == 1 && rows <= kMostDotRows && depth >= kHalfRun && columns > 2;
  const bool streams = b.column_stride == 1 && rows <= kMostStreamedRows && columns >= kHalfRun;
  if (!(dots || streams) || depth > kMostDepth) return false;

  // Streaming wants long rows, so it has as few parts as keep the threads busy.
  const int64 worthwhile = blocks_in(kHalfWorthAThread, rows * depth);
  const int64 widest =
      dots ? most(worthwhile, 64)
           : least(most(worthwhile, blocks_in(columns, thread_count())), kMostStreamedSums / rows);
  const int64 width = even_block(columns, widest, kHalfRun), parts = blocks_in(columns, width);
  const int64 room = rows * (dots ? blocks_in(depth, kHalfRun) * kHalfRun : width);
  const auto kernel =
      dots ? TT_ACTIVE(HalfMicrokernels<E>::dots) : TT_ACTIVE(HalfMicrokernels<E>::stream);
  parallel_for(batch.count() * parts, most(worthwhile / width, 1), [&](int64 begin, int64 end) {
    Buffer<float> buffer;
    for (int64 task = begin; task < end; ++task) {
      const Product<E> whole = item(task / parts);
      const int64 column = task % parts * width;
      kernel(whole.part(0, whole.rows, column, least(width, whole.columns - column)),
             buffer.at_least(room));
    }
  });
  return true;
}

template bool try_thin_half_product(const Product<Half>&, const Batch&);
template bool try_thin_half_product(const Product<BFloat16>&, const Batch&);

}  // namespace tt::cpu
