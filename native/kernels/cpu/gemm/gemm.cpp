#include "kernels/cpu/gemm/gemm.h"

#include <numeric>

#include "core/interruption.h"
#include "core/threads.h"

namespace tt::cpu {
namespace {

// Multiply-adds that take long enough to be worth handing to another thread.
constexpr int64 kWorthAThread = 1 << 20;

// What is decided once for a whole product, since it fixes the order of additions.
struct Plan {
  enum class Method { Dots, Stream, InPlace, Packed };
  Method method;
  bool transposed;
  int64 depth_block;
};

template <class T>
Plan plan_for(const Product<T>& product, const Microkernels<T>& microkernels) {
  const auto [rows, columns, depth, a, b, c, addend] = product;
  constexpr int64 kDotBlock = 16384 / sizeof(T);
  // A matrix by a vector would otherwise use one lane, or be transposed first.
  const bool by_vector =
      least(rows, columns) == 1 && most(rows, columns) >= microkernels.lanes && depth > 8;
  if (depth >= 2 * microkernels.lanes || by_vector) {
    const int64 block = even_block(depth, kDotBlock, microkernels.width);
    if (rows * columns == 1) return {Plan::Method::Dots, false, 1024 * microkernels.lanes};
    // Adding up each vector's lanes must cost less than transposing b would.
    if (rows <= least(3 + depth / (4 * microkernels.lanes), 12) && b.row_stride == 1 &&
        columns >= rows) {
      return {Plan::Method::Dots, false, block};
    }
    if (columns <= most(microkernels.lanes / 4, 1) && a.column_stride == 1) {
      return {Plan::Method::Dots, true, block};
    }
  }
  const bool transposed = columns == 1 && rows > 1 && a.row_stride == 1 && c.row_stride == 1 &&
                          (!addend.data || addend.row_stride == 1);
  const Product<T> turned = transposed ? product.transposed() : product;
  // Shallower blocks of b are wider, so that an `a` which needs transposing is read less often.
  const int64 block =
      even_block(depth, (turned.a.column_stride == 1 ? 2048 : 1024) / sizeof(T), 16);
  if (turned.b.column_stride == 1 || turned.columns == 1) {
    const int64 span = most(turned.b.row_stride, -turned.b.row_stride) * least(block, depth);
    if (span * int64(sizeof(T)) <= 32768) return {Plan::Method::InPlace, transposed, block};
    // Packing does not pay for few rows. A few rows of b at a time stream well from memory.
    if (turned.rows == 1) return {Plan::Method::Stream, transposed, kStreamDepth};
    if (turned.rows <= 2 * kTileRows) return {Plan::Method::InPlace, transposed, 16};
  }
  return {Plan::Method::Packed, transposed, block};
}

// Calls `step` on each block of the depth in turn, with c as the addend after the first.
template <class T, class Step>
void for_each_depth_block(const Product<T>& product, int64 depth_block, const Step& step) {
  for (int64 k = 0; k < product.depth; k += depth_block) {
    step(Product<T>{product.rows, product.columns, least(depth_block, product.depth - k),
                    product.a.from(0, k), product.b.from(k, 0), product.c,
                    k ? product.c : product.addend});
  }
}

template <class T>
Matrix<const T> with_contiguous_rows(Matrix<const T> matrix, int64 rows, int64 columns,
                                     const Microkernels<T>& microkernels, Buffer<T>& buffer) {
  if (matrix.column_stride == 1) return matrix;
  // An odd number of vectors to a row spreads the rows over the cache's sets.
  const int64 stride = (blocks_in(columns, microkernels.lanes) | 1) * microkernels.lanes;
  const Matrix<T> copy{buffer.at_least(rows * stride), stride};
  microkernels.copy(copy, matrix, rows, columns);
  return copy;
}

template <class T>
int64 column_block(const Plan& plan, int64 depth, const Microkernels<T>& microkernels) {
  const int64 limit = plan.method == Plan::Method::Packed
                          ? least(microkernels.cache_items / least(plan.depth_block, depth), 2048)
                          : 1 << 15;
  return most(limit / microkernels.width, 1) * microkernels.width;
}

template <class T>
void multiply_by_panels(const Product<T>& block, const Microkernels<T>& microkernels,
                        Workspace<T>& workspace) {
  T* panels = workspace.b.at_least(microkernels.packed_size(block.depth, block.columns));
  if (block.rows >= 256) stop_if_interrupted();
  microkernels.pack(panels, block.b, block.depth, block.columns);
  const int64 a_span = most(block.a.column_stride, -block.a.column_stride) * block.depth;
  if (a_span * int64(sizeof(T)) <= 32768) return microkernels.multiply_packed(block, panels);
  constexpr int64 kBand = 8 * kTileRows;
  for (int64 row = 0; row < block.rows; row += kBand) {
    Product<T> band = block.part(row, least(kBand, block.rows - row), 0, block.columns);
    band.a = with_contiguous_rows(band.a, band.rows, band.depth, microkernels, workspace.a);
    microkernels.multiply_packed(band, panels);
  }
}

template <class T>
void run(const Plan& plan, const Product<T>& product, const Microkernels<T>& microkernels,
         Workspace<T>& workspace) {
  if (plan.method == Plan::Method::Dots) {
    return for_each_depth_block(product, plan.depth_block, [&](Product<T> block) {
      block.a = with_contiguous_rows(block.a, block.rows, block.depth, microkernels, workspace.a);
      block.b = with_contiguous_rows(block.b.transposed(), block.columns, block.depth, microkernels,
                                     workspace.b)
                    .transposed();
      microkernels.dots(block);
    });
  }
  const int64 step =
      product.columns <= microkernels.width
          ? microkernels.width
          : even_block(product.columns, column_block(plan, product.depth, microkernels),
                       microkernels.width);
  for (int64 column = 0; column < product.columns; column += step) {
    const Product<T> part =
        product.part(0, product.rows, column, least(step, product.columns - column));
    for_each_depth_block(part, plan.depth_block, [&](const Product<T>& block) {
      if (plan.method == Plan::Method::Stream) return microkernels.stream(block);
      if (plan.method == Plan::Method::InPlace)
        return microkernels.multiply(block, microkernels.width, {});
      multiply_by_panels(block, microkernels, workspace);
    });
  }
}

// Small products, for which even finding the operands and the method takes time.
template <class T>
void run_items(const Plan& plan, const Product<T>& first, const Batch& batch, int64 begin,
               int64 end, const Microkernels<T>& microkernels) {
  const bool whole = !plan.transposed && first.depth <= plan.depth_block;
  const bool as_tiles = whole && plan.method == Plan::Method::InPlace;
  const bool as_dots = whole && plan.method == Plan::Method::Dots && first.a.column_stride == 1 &&
                       first.b.row_stride == 1;
  Workspace<T> workspace;
  while (begin < end) {
    Product<T> product = batch.item(first, begin);
    const int64 along = batch.sizes.empty() ? 1 : batch.sizes.back();
    for (const int64 stop = least(end, begin - begin % along + along);; batch.step(product)) {
      if (as_tiles) {
        microkernels.multiply(product, microkernels.width, {});
      } else if (as_dots) {
        microkernels.dots(product);
      } else {
        run(plan, plan.transposed ? product.transposed() : product, microkernels, workspace);
      }
      if (++begin == stop) break;
    }
  }
}

// With few rows or columns, the time goes into reading the other operand.
template <class T>
double cost_of(const Product<T>& product) {
  const int64 narrow = least(product.rows, product.columns);
  const int64 wide = most(product.rows, product.columns);
  return (double(narrow + 8) * double(wide) * double(product.depth + 8) + 1024) * sizeof(T) / 4;
}

// How a product is cut into parts for threads. The last part each way takes what is left over.
struct Grid {
  int64 row_units, column_units;
  int64 row_parts = 1, column_parts = 1;
};

template <class T>
Grid grid_for(const Plan& plan, const Product<T>& product, int64 parts,
              const Microkernels<T>& microkernels) {
  // No part is left with one column: `dots` adds up a lone element in another order.
  Grid grid{blocks_in(product.rows, kTileRows),
            blocks_in(most(product.columns - 1, 1), microkernels.width)};
  double best = 0;
  for (int64 across = 1; across <= parts; ++across) {
    if (parts % across) continue;
    const int64 down =
        plan.method == Plan::Method::Dots ? 1 : least(parts / across, grid.row_units);
    // Each part fetches its own share of both operands, which costs like some more rows or columns.
    const double cost = double(blocks_in(grid.row_units, down) * kTileRows + 16) *
                        double(blocks_in(grid.column_units, across) * microkernels.width + 12);
    if (across > 1 && cost >= best) continue;
    best = cost;
    grid.row_parts = down;
    grid.column_parts = least(across, grid.column_units);
  }
  // Smaller parts let other threads take over from a delayed one, and these repeat almost no work.
  const int64 block = column_block(plan, product.depth, microkernels);
  grid.column_parts *= blocks_in(product.columns / grid.column_parts, block);
  grid.column_parts = least(grid.column_parts, grid.column_units);
  grid.row_parts *= blocks_in(most(product.rows / grid.row_parts, 1), 2048);
  return grid;
}

// A small result with long sums: slices of the depth are multiplied apart and then added in order.
template <class T>
void gemm_in_slices(const Product<T>& product, int64 slices) {
  const int64 size = product.rows * product.columns;
  const int64 slice = even_block(product.depth, blocks_in(product.depth, slices), 64);
  slices = blocks_in(product.depth, slice);
  const Scratch<T> partial(slices * size);
  parallel_for(slices, 1, [&](int64 begin, int64 end) {
    Workspace<T> workspace;
    for (int64 i = begin; i < end; ++i) {
      const int64 k = i * slice;
      gemm_on_this_thread<T>({product.rows,
                              product.columns,
                              least(slice, product.depth - k),
                              product.a.from(0, k),
                              product.b.from(k, 0),
                              {&partial[i * size], product.columns}},
                             workspace);
    }
  });
  for (int64 row = 0; row < product.rows; ++row) {
    for (int64 column = 0; column < product.columns; ++column) {
      T sum = product.addend.data ? product.addend(row, column) : 0;
      for (int64 i = 0; i < slices; ++i) sum += partial[i * size + row * product.columns + column];
      product.c(row, column) = sum;
    }
  }
}

}  // namespace

template <class T>
void gemm_on_this_thread(const Product<T>& product, Workspace<T>& workspace) {
  const Microkernels<T>& microkernels = active_microkernels<T>();
  const Plan plan = plan_for(product, microkernels);
  run(plan, plan.transposed ? product.transposed() : product, microkernels, workspace);
}

template <class T>
void gemm(const Product<T>& first, const Batch& batch) {
  const int64 count = batch.count();
  const double shares = cost_of(first) / kWorthAThread;
  if (count == 1 && first.rows * first.columns <= 128 * 128 && first.depth >= 4096 && shares >= 2) {
    return gemm_in_slices(first, least(first.depth / 2048, shares < 32 ? int64(shares) : 32));
  }
  const Microkernels<T>& microkernels = active_microkernels<T>();
  const Plan plan = plan_for(first, microkernels);
  const auto item = [&](int64 index) {
    const Product<T> product = batch.item(first, index);
    return plan.transposed ? product.transposed() : product;
  };
  if (shares < 2) {
    return parallel_for(count, int64(1 / shares) + 1, [&](int64 begin, int64 end) {
      run_items(plan, first, batch, begin, end, microkernels);
    });
  }
  // Even one thread gets two parts of a long job, so that it gives up the GIL.
  const int64 threads = most(thread_count(), shares > 256 ? 2 : 1);
  const int64 wanted = count >= 4 * threads ? 1 : threads / std::gcd(count, threads);
  const Grid grid = grid_for(plan, item(0), shares < wanted ? int64(shares) : wanted, microkernels);
  const int64 parts = grid.row_parts * grid.column_parts;
  parallel_for(count * parts, 1, [&](int64 begin, int64 end) {
    Workspace<T> workspace;
    for (int64 task = begin; task < end; ++task) {
      const Product<T> product = item(task / parts);
      const auto row = [&](int64 i) {
        return i == grid.row_parts ? product.rows : grid.row_units * i / grid.row_parts * kTileRows;
      };
      const auto column = [&](int64 j) {
        return j == grid.column_parts
                   ? product.columns
                   : grid.column_units * j / grid.column_parts * microkernels.width;
      };
      const int64 i = task % parts / grid.column_parts, j = task % grid.column_parts;
      run(plan, product.part(row(i), row(i + 1) - row(i), column(j), column(j + 1) - column(j)),
          microkernels, workspace);
    }
  });
}

#define TT_INSTANTIATE(T)                                              \
  template void gemm_on_this_thread(const Product<T>&, Workspace<T>&); \
  template void gemm(const Product<T>&, const Batch&);
TT_INSTANTIATE(float)
TT_INSTANTIATE(double)
TT_INSTANTIATE(int64)

}  // namespace tt::cpu
