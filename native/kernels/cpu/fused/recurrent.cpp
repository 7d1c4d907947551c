#include "kernels/cpu/fused/recurrent.h"

#include "core/allocator.h"
#include "core/interruption.h"
#include "core/threads.h"
#include "kernels/cpu/copy.h"
#include "kernels/cpu/fused/recurrent_cells.h"
#include "kernels/cpu/gemm/microkernel.h"

namespace tt::cpu {
namespace {

// Units that are multiplied together: a whole number of panels on every instruction set.
constexpr int64 kBlock = 64;
// Multiply-adds in a step that repay the threads' meeting after it.
constexpr int64 kWorthSharingAStep = 1 << 18;

// Some sequences of the batch, and some of their hidden units.
struct SweepPart {
  int64 row, rows, unit, units;
};

// Calls `body(step, part)` on parts that cover each step, after all those of the step before that
// have the same rows. `weights` is the size of the matrix that a step multiplies by.
template <class Body>
void for_each_step(int64 steps, int64 batch, int64 size, int64 weights, const Body& body) {
  const int64 blocks = blocks_in(size, kBlock), threads = thread_count();
  const auto run = [&](int64 step, int64 row, int64 rows, int64 begin, int64 end) {
    for (int64 i = begin; i < end; ++i) {
      // Going back and forth starts each step on the weights that are still in the cache.
      const int64 unit = (step % 2 ? begin + end - 1 - i : i) * kBlock;
      body(step, SweepPart{row, rows, unit, least(kBlock, size - unit)});
    }
  };
  // With few rows the time goes into reading the weights.
  const int64 work = (batch + 2) * weights;
  if (batch < 2 * kTileRows * threads && work >= kWorthSharingAStep && blocks > 1 && threads > 1) {
    const int64 parts = least(threads, blocks);
    for (int64 step = 0; step < steps; ++step) {
      if (step % most(16 * kWorthSharingAStep / work, 1) == 0) stop_if_interrupted();
      // Watching the clock within a step would take a good part of it.
      const Uninterrupted whole;
      parallel_for(parts, 1, [&](int64 begin, int64 end) {
        run(step, 0, batch, blocks * begin / parts, blocks * end / parts);
      });
    }
    return;
  }
  // Sequences do not depend on each other, so a thread takes its own through all the steps.
  const auto sweep = [&](int64 begin, int64 end) {
    for (int64 step = 0; step < steps; ++step) {
      if (step % most(kWorthSharingAStep / work, 1) == 0) stop_if_interrupted();
      run(step, begin, end - begin, 0, blocks);
    }
  };
  if (steps < kWorthSharingAStep / work) return sweep(0, batch);
  const int64 share = most(blocks_in(batch, threads), kTileRows);
  share < batch ? parallel_for(batch, share, sweep) : run_alone([&] { sweep(0, batch); });
}

// The matrices `b(0)`, `b(1)`, ... of `depth` x `size`, each packed a block of columns at a time.
template <class T>
class PackedBlocks {
 public:
  template <class Matrices>
  PackedBlocks(int64 count, int64 depth, int64 size, const Matrices& b)
      : count_(count),
        block_items_(depth * kBlock),
        panels_(most(count * blocks_in(size, kBlock) * block_items_, 1)) {
    parallel_for(count * blocks_in(size, kBlock), grain_for(block_items_),
                 [&](int64 begin, int64 end) {
                   for (int64 i = begin; i < end; ++i) {
                     const int64 unit = i / count * kBlock;
                     active_microkernels<T>().pack(of(i % count, unit), b(i % count).from(0, unit),
                                                   depth, least(kBlock, size - unit));
                   }
                 });
  }

  T* of(int64 matrix, int64 unit) const {
    return &panels_[(unit / kBlock * count_ + matrix) * block_items_];
  }

 private:
  int64 count_, block_items_;
  Scratch<T> panels_;
};

}  // namespace

void recurrent_sweep(const Tensor& outputs, const Tensor& last, const Tensor& kept,
                     const Tensor& incoming, const Tensor& hidden, const Tensor& cell,
                     const Tensor& weight, const Tensor& bias, bool reverse) {
  copy(last, cell ? cell : hidden);
  if (outputs.numel() == 0) return;
  const int64 steps = outputs.size(0), batch = outputs.size(1), size = outputs.size(2);
  const int64 gates = cell ? 4 : 3, width = gates * size, kept_width = kept.size(2);
  const Tensor shares = packed(incoming), first = packed(hidden), matrix = packed(weight);
  const Tensor shifts = bias ? packed(bias) : bias;
  visit<kFloating - kHalf>(outputs.dtype(), [&]<class T>() {
    const Microkernels<T>& microkernels = active_microkernels<T>();
    const auto cell_step =
        cell ? TT_ACTIVE(RecurrentCells<T>::lstm) : TT_ACTIVE(RecurrentCells<T>::gru);
    const auto of_gate = [&](int64 gate) {
      return Matrix<const T>{matrix.data<T>() + gate * size * size, 1, size};
    };
    // For very few rows, dot products with the weight as it lies are quicker than panels. But they
    // add up a lone element in another order, which would let the threads' parts show.
    const bool packs = (batch > 2 && steps * batch >= 16) || size % kBlock == 1;
    const PackedBlocks<T> panels(packs ? gates : 0, size, size, of_gate);
    const Scratch<T> recurrent(batch * width), unkept(batch * kept_width);
    for_each_step(steps, batch, size, width * size, [&](int64 step, SweepPart part) {
      const int64 time = reverse ? steps - 1 - step : step;
      T* const output = outputs.data<T>() + time * batch * size;
      const T* previous = step ? output + (reverse ? 1 : -1) * batch * size : first.data<T>();
      for (int64 gate = 0; gate < gates; ++gate) {
        const Product<T> whole{batch,
                               size,
                               size,
                               {previous, size},
                               of_gate(gate),
                               {&recurrent[gate * size], width},
                               {shifts ? shifts.data<T>() + gate * size : nullptr, 0}};
        const Product<T> product = whole.part(part.row, part.rows, part.unit, part.units);
        packs ? microkernels.multiply_packed(product, panels.of(gate, part.unit))
              : microkernels.dots(product);
      }
      T* const saved = kept.numel() ? kept.data<T>() + time * batch * kept_width : unkept.data();
      for (int64 row = part.row; row < part.row + part.rows; ++row) {
        const int64 at = row * size + part.unit, gate_at = row * width + part.unit;
        cell_step({part.units, size, shares.data<T>() + time * batch * width + gate_at,
                   &recurrent[gate_at], previous + at, last.data<T>() + at, output + at,
                   saved + row * kept_width + part.unit});
      }
    });
  });
}

void recurrent_sweep_backward(const Tensor& of_gates, const Tensor& through_weight,
                              const Tensor& of_state, const Tensor& of_outputs,
                              const Tensor& of_last, const Tensor& kept, const Tensor& weight,
                              bool reverse) {
  copy(of_state, of_last);
  fill(through_weight, 0);
  if (of_outputs.numel() == 0) return;
  const int64 steps = of_outputs.size(0), batch = of_outputs.size(1), size = of_outputs.size(2);
  const int64 depth = weight.size(0), width = 4 * size, kept_width = kept.size(2);
  const Tensor upstream = packed(of_outputs), saved = packed(kept);
  visit<kFloating - kHalf>(of_gates.dtype(), [&]<class T>() {
    const auto cell_step = depth == width ? TT_ACTIVE(RecurrentCells<T>::lstm_backward)
                                          : TT_ACTIVE(RecurrentCells<T>::gru_backward);
    const PackedBlocks<T> panels(1, depth, size, [&](int64) {
      return Matrix<const T>{weight.data<T>(), weight.stride(0), weight.stride(1)};
    });
    // The first row of the batch at the time that is `step` from the end of the sweep.
    const auto first_row = [&](int64 step) { return (reverse ? step : steps - 1 - step) * batch; };
    T* const carried = through_weight.data<T>();
    for_each_step(steps + 1, batch, size, depth * size, [&](int64 step, SweepPart part) {
      if (step > 0) {
        const T* later = of_gates.data<T>() + first_row(step - 1) * width;
        const Product<T> whole{batch, size, depth, {later, width}, {}, {carried, size}};
        active_microkernels<T>().multiply_packed(
            whole.part(part.row, part.rows, part.unit, part.units), panels.of(0, part.unit));
      }
      for (int64 row = part.row; step < steps && row < part.row + part.rows; ++row) {
        const int64 line = first_row(step) + row, at = row * size + part.unit;
        cell_step({part.units, size, saved.data<T>() + line * kept_width + part.unit,
                   upstream.data<T>() + line * size + part.unit, carried + at,
                   of_state.data<T>() + at, of_gates.data<T>() + line * width + part.unit});
      }
    });
  });
}

}  // namespace tt::cpu
