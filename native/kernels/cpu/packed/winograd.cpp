#include "kernels/cpu/packed/winograd.h"

#include <atomic>
#include <numeric>

#include "core/allocator.h"
#include "core/threads.h"
#include "kernels/cpu/conv/winograd_transforms.h"
#include "kernels/cpu/packed/product.h"

namespace tt::cpu {
namespace {

// The tiles in a box, and the output channels whose sums are transformed together.
constexpr int64 kFewTiles = 24, kMostTiles = 54, kChannelsTogether = 128;

// An odd number of cache lines keeps rows, or cells, in different sets of the cache.
int64 in_odd_lines(int64 count) { return (blocks_in(count, 16) | 1) * 16; }

// Tiles of 2 x 2 outputs, numbered along rows and then images.
class Tiles {
 public:
  explicit Tiles(const ImageWindows& windows)
      : down_(blocks_in(windows.y.outputs, 2)),
        across_(blocks_in(windows.x.outputs, 2)),
        count(windows.images * down_ * across_) {}

  // Calls `body(position among them, image, top, left, tiles)` for the tiles in each row.
  template <class Body>
  void for_each_row(int64 first, int64 tiles, const Body& body) const {
    for (int64 done = 0, some; done < tiles; done += some) {
      const int64 row = (first + done) / across_, column = (first + done) % across_;
      some = least(tiles - done, across_ - column);
      body(done, row / down_, row % down_ * 2, column * 2, some);
    }
  }

 private:
  int64 down_, across_;

 public:
  int64 count;
};

// A matrix for each cell, with a row for each tile.
struct CellMatrices {
  CellMatrices(int64 tiles, int64 columns)
      : stride(in_odd_lines(columns)),
        cell_stride(in_odd_lines(tiles * stride)),
        elements(kWinogradCells * cell_stride) {}
  float* row(int cell, int64 tile) const { return &elements[cell * cell_stride + tile * stride]; }

  int64 stride, cell_stride;
  Scratch<float> elements;
};

// `zeros` is as long as a row of the input.
void transform_inputs(const CellMatrices& cells, int64 tile, const ImageWindows& windows,
                      const float* image, const float* zeros, int64 top, int64 left, int64 tiles) {
  const int64 channels = windows.input_channels, width = windows.x.inputs;
  for (int64 done = 0, some; done < tiles; done += some, left += 2 * some) {
    // A tile that reaches past either side goes alone.
    some = left >= 0 && left + 4 <= width ? least((width - 4 - left) / 2 + 1, tiles - done) : 1;
    Squares squares{{}, {}, channels, some, cells.stride, 2 * channels};
    for (int cell = 0; cell < kWinogradCells; ++cell) {
      const int64 y = top + cell / 4, x = left + cell % 4;
      const bool inside = y >= 0 && y < windows.y.inputs && x >= 0 && x < width;
      squares.from[cell] = inside ? image + (y * width + x) * channels : zeros;
      squares.to[cell] = cells.row(cell, tile + done);
    }
    TT_ACTIVE(winograd_transforms()).from_inputs(squares);
  }
}

// `spare` is as long as a row of tiles, and takes the outputs that lie outside the image.
bool transform_sums(const ResultBlock& first_row, bool has_second_row, int64 width,
                    const CellMatrices& cells, int64 tile, float* spare) {
  const int64 channels = first_row.stride;
  bool finite = true;
  for (int64 done = 0, some; 2 * done < first_row.rows; done += some) {
    const bool has_right = first_row.rows - 2 * done > 1;
    some = has_right ? first_row.rows / 2 : 1;
    float* corner = first_row.data + (first_row.row + 2 * done) * channels + first_row.column;
    float* below = has_second_row ? corner + width * channels : spare;
    Squares squares{{corner, has_right ? corner + channels : spare, below,
                     has_right ? below + channels : spare},
                    {},
                    first_row.columns,
                    some,
                    2 * channels,
                    cells.stride};
    for (int cell = 0; cell < kWinogradCells; ++cell) {
      squares.from[cell] = cells.row(cell, tile + done);
    }
    finite &= TT_ACTIVE(winograd_transforms()).to_outputs(squares);
  }
  return finite;
}

}  // namespace

bool suits_winograd(const ImageWindows& windows) {
  for (const WindowAxis& axis : {windows.y, windows.x}) {
    if (axis.kernel != 3 || axis.stride != 1 || axis.dilation != 1 || axis.outputs < 2)
      return false;
  }
  // With fewer tiles, reading the larger weights costs more than it saves.
  return windows.groups == 1 && windows.input_channels >= 16 && windows.output_channels >= 16 &&
         Tiles(windows).count >= 16;
}

bool transform_filters(float* first_cell, int64 cell_stride, const float* filters, int64 inputs) {
  const int64 width = TT_ACTIVE(packed_microkernels()).width;
  Squares squares{{}, {}, width, inputs, width, width};
  for (int cell = 0; cell < kWinogradCells; ++cell) {
    squares.to[cell] = first_cell + cell * cell_stride;
  }
  for (int tap = 0; tap < 9; ++tap) squares.from[tap] = filters + tap * inputs * width;
  return TT_ACTIVE(winograd_transforms()).from_weights(squares);
}

bool convolve_by_winograd(const ImageWindows& windows, const float* input, const float* cells,
                          const Epilogue& epilogue) {
  const PackedMicrokernels& microkernels = TT_ACTIVE(packed_microkernels());
  const WindowAxis &y = windows.y, &x = windows.x;
  const int64 inputs = windows.input_channels, outputs = windows.output_channels;
  const int64 width = microkernels.width, cell_size = blocks_in(outputs, width) * width * inputs;
  const DepthBlocks depth({{0, inputs}});
  const Tiles tiles(windows);
  // Weights that do not fit in the cache are slow to load, so each load must serve more tiles.
  const int64 box =
      even_block(tiles.count, inputs * outputs <= 64 * 64 ? kFewTiles : kMostTiles, kPanelRows);
  const int64 boxes = blocks_in(tiles.count, box), threads = thread_count();
  // Blocks of columns are handed out in bunches, each of which transforms the box anew.
  const int64 step =
                  even_block(outputs,
                             boxes < threads ? least(blocks_in(outputs, threads), kChannelsTogether)
                                             : kChannelsTogether,
                             width),
              blocks = blocks_in(outputs, step);
  const int64 bunches =
      least(boxes >= 4 * threads ? 1 : threads / std::gcd(threads, boxes), blocks);
  const std::vector<float> zeros(x.inputs * inputs);
  std::vector<int64> offsets(box);
  for (int64 i = 0; i < box; ++i) offsets[i] = i * in_odd_lines(inputs);
  std::atomic<bool> finite = true;
  parallel_for(
      boxes * bunches, grain_for(box * inputs * outputs / bunches), [&](int64 begin, int64 end) {
        const CellMatrices squares(box, inputs), sums(box, step);
        const Scratch<float> spare(2 * box * outputs);
        for (int64 task = begin; task < end && finite; ++task) {
          const int64 first = task / bunches * box, count = least(box, tiles.count - first);
          tiles.for_each_row(
              first, count, [&](int64 tile, int64 image, int64 top, int64 left, int64 some) {
                transform_inputs(squares, tile, windows,
                                 input + image * y.inputs * x.inputs * inputs, zeros.data(),
                                 top - y.padding, left - x.padding, some);
              });
          const int64 bunch = task % bunches;
          for (int64 block = blocks * bunch / bunches; block < blocks * (bunch + 1) / bunches;
               ++block) {
            const int64 column = block * step, columns = least(step, outputs - column);
            for (int cell = 0; cell < kWinogradCells; ++cell) {
              const float* panels = cells + cell * cell_size + column * inputs;
              const PanelProduct product{
                  .result = {sums.row(cell, 0), sums.stride, 0, count, 0, columns},
                  .left = squares.row(cell, 0),
                  .row_offsets = offsets.data(),
                  .panels = panels,
                  .panel_stride = inputs * width,
                  .upcoming = cell + 1 < kWinogradCells
                                  ? panels + cell_size
                                  : cells + (block + 1) % blocks * step * inputs};
              depth.for_each(product, width,
                             [&](const PanelProduct& part, int64) { microkernels.multiply(part); });
            }
            tiles.for_each_row(
                first, count, [&](int64 tile, int64 image, int64 top, int64 left, int64 some) {
                  ResultBlock row =
                      epilogue.block((image * y.outputs + top) * x.outputs + left,
                                     least(2 * some, x.outputs - left), column, columns);
                  const int64 rows = least(2, y.outputs - top);
                  if (!transform_sums(row, rows == 2, x.outputs, sums, tile, spare.data()))
                    finite = false;
                  for (int64 i = 0; i < rows; ++i, row.row += x.outputs) {
                    microkernels.finish(row, epilogue.in_registers());
                    epilogue.apply_rest(row);
                  }
                });
          }
        }
      });
  return finite;
}

}  // namespace tt::cpu
