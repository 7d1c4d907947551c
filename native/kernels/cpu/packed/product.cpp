#include "kernels/cpu/packed/product.h"

#include <cstring>
#include <numeric>

#include "core/threads.h"
#include "kernels/cpu/copy.h"
#include "kernels/cpu/gemm/gemm.h"

namespace tt::cpu {
namespace {

// With these, a block of the left operand and one of the result stay in the L2 cache.
constexpr int64 kDepthBlock = 512, kRowBlock = 96, kColumnBlock = 256;
// Packed weights come from main memory, so each task gives them a few blocks of rows.
constexpr int64 kRowsPerTask = 204;
// Weights that are packed on the way must stay there too, and serve more rows.
constexpr int64 kRowsPerPacking = 1536, kColumnsPerPacking = 128;
// Multiply-adds that are worth handing to another thread.
constexpr int64 kWorthAThread = 1 << 18;

// A block of the result for each task.
class Tasks {
 public:
  Tasks(const Layer& layer, int64 width)
      : rows_(layer.left.count()), columns_(layer.columns), width_(width) {
    const int64 panels = blocks_in(columns_, width);
    const double work = double(rows_) * double(columns_ + 8) * double(layer.depth.depth() + 16);
    const int64 threads = thread_count();
    // Long work is cut finer, so that a delayed thread holds up less of it.
    const double shares = work * layer.groups / kWorthAThread;
    const double enough = (shares >= 128 * threads ? 8 : 4) * threads;
    const int64 wanted =
        blocks_in(threads == 1 ? 1 : int64(std::min(shares + 1, enough)), layer.groups);
    down_ = blocks_in(rows_, layer.panels ? kRowsPerTask : kRowsPerPacking);
    across_ = blocks_in(columns_, layer.panels ? kColumnBlock : kColumnsPerPacking);
    // Each thread should read its own share of the larger operand.
    by_columns_ = columns_ > rows_ || !layer.panels;
    if (by_columns_) across_ = most(across_, blocks_in(wanted, down_));
    across_ = least(across_, panels);
    down_ = least(most(down_, blocks_in(wanted, across_)), blocks_in(rows_, kPanelRows));
    // An odd task would leave the other threads idle.
    if (layer.panels && wanted > 1 && rows_ >= kRowBlock) {
      const int64 multiple = threads / std::gcd(threads, layer.groups * across_);
      down_ = least(blocks_in(down_, multiple) * multiple, blocks_in(rows_, kPanelRows));
    }
    count = layer.groups * down_ * across_;
    grain = int64(kWorthAThread / (work / double(down_ * across_))) + 1;
  }

  struct Task {
    int64 group, row, rows, column, columns;
  };
  Task operator[](int64 index) const {
    const int64 own = index % (down_ * across_);
    const int64 i = by_columns_ ? own % down_ : own / across_;
    const int64 j = by_columns_ ? own / down_ : own % across_;
    const int64 row = start(i, down_, rows_, kPanelRows);
    const int64 column = start(j, across_, columns_, width_);
    return {index / (down_ * across_), row, start(i + 1, down_, rows_, kPanelRows) - row, column,
            start(j + 1, across_, columns_, width_) - column};
  }

  int64 count, grain;

 private:
  static int64 start(int64 part, int64 parts, int64 size, int64 unit) {
    return least(int64(__int128(blocks_in(size, unit)) * part / parts) * unit, size);
  }

  int64 rows_, columns_, width_, down_, across_;
  bool by_columns_;
};

void list_row_offsets(int64* offsets, const LeftRows& left, int64 first, int64 count) {
  int64 x = first % left.width, y = first / left.width % left.height;
  int64 image = first / left.width / left.height;
  for (int64 i = 0; i < count; ++i) {
    offsets[i] = image * left.image_step + y * left.y_step + x * left.x_step;
    if (++x < left.width) continue;
    x = 0;
    if (++y == left.height) y = 0, ++image;
  }
}

const float* panels_of(const Layer& layer, const Tasks::Task& task) {
  if (!layer.panels) return nullptr;
  const int64 width = TT_ACTIVE(packed_microkernels()).width;
  const int64 group_columns = blocks_in(layer.columns, width) * width;
  return layer.panels + (task.group * group_columns + task.column) * layer.depth.depth();
}

// `left` stands for `layer.left.data`. The weights of the `next` task are prefetched.
void run_task(const Layer& layer, const Epilogue* epilogue, const float* left, float* result,
              const Tasks::Task& task, const Tasks::Task& next, Buffer<float>& own_panels) {
  const PackedMicrokernels& microkernels = TT_ACTIVE(packed_microkernels());
  const int64 width = microkernels.width;
  int64 offsets[kRowsPerPacking + kPanelRows];
  list_row_offsets(offsets, layer.left, task.row, task.rows);
  const PanelProduct whole{.result = {result, layer.groups * layer.columns, task.row, task.rows,
                                      task.group * layer.columns + task.column, task.columns},
                           .left = left + task.group * layer.group_step,
                           .row_offsets = offsets,
                           .panels = panels_of(layer, task),
                           .panel_stride = layer.depth.depth() * width,
                           .upcoming = panels_of(layer, next),
                           .finish = epilogue ? &epilogue->in_registers() : nullptr};
  layer.depth.for_each(whole, width, [&](PanelProduct& part, int64 start) {
    if (!layer.panels) {
      float* panels = own_panels.at_least(blocks_in(task.columns, width) * width * part.depth);
      for (int64 done = 0; done < task.columns; done += width) {
        pack_panel(panels + done * part.depth, layer.weights.from(start, task.column + done),
                   part.depth, least(width, task.columns - done));
      }
      part.panels = part.upcoming = panels;
      part.panel_stride = part.depth * width;
    }
    const int64 band = even_block(task.rows, kRowBlock + kPanelRows, kPanelRows);
    for (int64 done = 0; done < task.rows; done += band) {
      part.result.row = task.row + done;
      part.result.rows = least(band, task.rows - done);
      part.row_offsets = offsets + done;
      microkernels.multiply(part);
      if (part.finish) epilogue->apply_rest(part.result);
    }
  });
}

class ProductNode final : public recorder::Node {
 public:
  enum { kInput, kWeight, kBias };

  void run(Later later) override {
    const Tensor weight = read(kWeight);
    const int64 depth = weight.size(0), columns = weight.size(1);
    Tensor input = read_any_layout(kInput);
    if (input.rank() > 4 || (input.stride(-1) != 1 && depth > 1)) input = packed(input);
    const auto size = [&](int dim) { return -dim > input.rank() ? 1 : input.size(dim); };
    const auto step = [&](int dim) { return -dim > input.rank() ? 0 : input.stride(dim); };
    Layer layer{{input.data<float>(), input.numel() / depth / size(-3) / size(-2), size(-3),
                 size(-2), step(-4), step(-3), step(-2)},
                DepthBlocks({{0, depth}}),
                columns};
    layer.weights = {weight.data<float>(), weight.stride(0), weight.stride(1)};
    if (Ref<PackedWeight>* slot = cache_slot(*this, kWeight, Packing::Matrix, 1)) {
      layer.panels = cached(slot, [&] {
                       return packed_matrix(layer.weights, depth, columns);
                     })->elements.data();
    }
    Epilogue epilogue(*this, later, false, inputs().size() > kBias ? read(kBias) : Tensor());
    epilogue.allocate();
    multiply_layer(layer, &epilogue);
    epilogue.finish_nodes();
  }
};

}  // namespace

DepthBlocks::DepthBlocks(const DepthRuns& runs) {
  int64 depth = 0;
  for (const DepthRun& run : runs) depth += run.length;
  const int64 limit = even_block(depth, kDepthBlock, 16);
  blocks_.push_back({0, 0, 0, 0});
  for (DepthRun run : runs) {
    while (run.length > 0) {
      if (const Block full = blocks_.back(); full.depth == limit) {
        blocks_.push_back({full.start + limit, 0, runs_.size(), 0});
      }
      const int64 length = least(run.length, limit - blocks_.back().depth);
      runs_.push_back({run.offset, length});
      blocks_.back().depth += length;
      ++blocks_.back().run_count;
      run = {run.offset + length, run.length - length};
    }
  }
}

void pack_panel(float* panel, Matrix<const float> weights, int64 depth, int64 columns) {
  const int64 width = TT_ACTIVE(packed_microkernels()).width;
  if (columns < width) std::memset(panel, 0, depth * width * sizeof(float));
  active_microkernels<float>().copy({panel, width}, weights, depth, columns);
}

Ref<PackedWeight> packed_matrix(Matrix<const float> weights, int64 depth, int64 columns) {
  const int64 width = TT_ACTIVE(packed_microkernels()).width, panels = blocks_in(columns, width);
  const Ref<PackedWeight> copy = make<PackedWeight>(panels * depth * width);
  float* const elements = copy->elements.data();
  parallel_for(panels, grain_for(depth * width / 2), [&](int64 begin, int64 end) {
    for (int64 column = begin * width; column < end * width; column += width) {
      pack_panel(elements + column * depth, weights.from(0, column), depth,
                 least(width, columns - column));
    }
  });
  return copy;
}

void multiply_layer(const Layer& layer, const Epilogue* epilogue, float* sums) {
  const Tasks tasks(layer, TT_ACTIVE(packed_microkernels()).width);
  parallel_for(tasks.count, tasks.grain, [&](int64 begin, int64 end) {
    Buffer<float> own_panels;
    for (int64 index = begin; index < end; ++index) {
      run_task(layer, epilogue, layer.left.data, epilogue ? epilogue->data() : sums, tasks[index],
               tasks[(index + 1) % tasks.count], own_panels);
    }
  });
}

void multiply_rows(const Layer& layer, const Epilogue& epilogue, const float* left, float* result,
                   int64 begin, int64 end) {
  Buffer<float> own_panels;
  const int64 step = even_block(end - begin, kRowBlock, kPanelRows);
  for (int64 row = begin; row < end; row += step) {
    for (int64 group = 0; group < layer.groups; ++group) {
      const Tasks::Task task{group, row, least(step, end - row), 0, layer.columns};
      run_task(layer, &epilogue, left, result, task, task, own_panels);
    }
  }
}

bool defer_product(const Tensor& result, const Tensor& input, const Tensor& weight,
                   const Tensor& bias) {
  if (result.dtype() != DType::Float32 || weight.rank() != 2 || weight.numel() == 0) return false;
  if (weight->storage->exposed) {
    weight->storage->packed = nullptr;
    return false;
  }
  const int64 depth = weight.size(0), columns = weight.size(1), rows = result.numel() / columns;
  const double work = double(result.numel()) * double(depth);
  // With fewer rows the time goes into reading the weight, which needs no packing for that.
  if (rows < 4 || columns < 8 || work < 16384 || work > recorder::kMostWork) return false;
  if (input.stride(-1) != 1 && depth > 1) return false;
  if (bias && (bias.numel() != columns || bias.size(-1) != columns)) return false;
  const Tensor* const inputs[] = {&input, &weight, &bias};
  recorder::record(make<ProductNode>(), result, std::span(inputs, bias ? 3 : 2), work,
                   recorder::now_if(input->storage->exposed || (bias && bias->storage->exposed)));
  return true;
}

}  // namespace tt::cpu
