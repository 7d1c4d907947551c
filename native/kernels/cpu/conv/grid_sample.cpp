#include "kernels/cpu/conv/grid_sample.h"

#include "core/allocator.h"
#include "core/interruption.h"
#include "core/threads.h"
#include "kernels/cpu/conv/grid_microkernel.h"
#include "kernels/cpu/copy.h"
#include "kernels/cpu/gemm/microkernel.h"

namespace tt::cpu {
namespace {

template <class T>
GridPiece<T> whole_image(const Tensor& image, const Tensor& values, const GridOptions& options) {
  GridPiece<T> piece{};
  piece.dims = image.rank() - 2;
  piece.taps = options.mode == "nearest" ? 1 : options.mode == "bilinear" ? 2 : 4;
  piece.padding = options.padding_mode == "zeros"    ? GridPadding::Zeros
                  : options.padding_mode == "border" ? GridPadding::Border
                                                     : GridPadding::Reflection;
  piece.align_corners = options.align_corners;
  piece.channels = image.size(1);
  piece.pixels = image.numel() / (image.size(0) * piece.channels);
  piece.points = piece.values_stride = values.numel() / (image.size(0) * piece.channels);
  require(piece.pixels <= 1 << 30, ErrorKind::Shape,
          "a channel may have at most 2^30 pixels, but the shape is ", image.shape());
  for (int axis = 0; axis < piece.dims; ++axis) {
    piece.sizes[axis] = int32(image.size(-1 - axis));
    piece.orders[axis] = options.orders[axis];
  }
  return piece;
}

// All are contiguous. Each element of the result is summed by one task, so the order of its terms
// does not depend on the threads.
template <class T>
void run_pass(GridPass pass, const Tensor& image, const Tensor& grid, const Tensor& values,
              const Tensor& slopes, const GridOptions& options) {
  const GridPiece<T> whole = whole_image<T>(image, values, options);
  const int64 channels = whole.channels, pixels = whole.pixels, points = whole.points;
  const int64 lanes = TT_ACTIVE(grid_vector_bytes)() / sizeof(T);
  const int64 taps = whole.taps * whole.taps * (whole.dims == 3 ? whole.taps : 1);
  // The copy pays if it fills a third of each vector, and each pixel is read twice or more.
  const bool interleaves = 3 * channels >= lanes && points * taps >= 2 * pixels;
  const int64 band = pass == GridPass::Slopes ? channels : least(channels, 32);
  const int64 slice = pass == GridPass::Spread ? points : interleaves ? 4 * pixels + 4096 : 4096;
  const int64 bands = blocks_in(channels, band), slices = blocks_in(points, slice);
  T *const image_data = image.data<T>(), *const values_data = values.data<T>();
  T *const grid_data = grid.data<T>(), *const slopes_data = slopes ? slopes.data<T>() : nullptr;
  const Grain grain = grain_for(least(slice, points) * band * taps);
  parallel_for(image.size(0) * bands * slices, grain, [&](int64 begin, int64 end) {
    const Scratch<T> room(interleaves ? (pixels + 1) * blocks_in(band, lanes) * lanes : 1);
    for (int64 task = begin; task < end; ++task) {
      stop_if_interrupted();
      const int64 item = task / (bands * slices), channel = task / slices % bands * band;
      const int64 point = task % slices * slice, row = item * channels + channel;
      const int64 coordinate = (item * points + point) * whole.dims;
      GridPiece<T> piece = whole;
      piece.channels = least(band, channels - channel);
      piece.points = least(slice, points - point);
      piece.image = image_data + row * pixels;
      piece.grid = grid_data + coordinate;
      piece.values = values_data + row * points + point;
      piece.slopes = slopes_data ? slopes_data + coordinate : nullptr;
      piece.interleaved = interleaves ? room.data() : nullptr;
      TT_ACTIVE(run_grid_piece<T>)(pass, piece);
    }
  });
}

void run(GridPass pass, const Tensor& image, const Tensor& grid, const Tensor& values,
         const Tensor& slopes, const GridOptions& options) {
  visit<kFloating - kHalf>(image.dtype(), [&]<class T>() {
    run_pass<T>(pass, packed(image), packed(grid), packed(values), slopes, options);
  });
}

}  // namespace

void sample_at_grid(const Tensor& result, const Tensor& input, const Tensor& grid,
                    const GridOptions& options) {
  if (result.numel() > 0) run(GridPass::Sample, input, grid, result, Tensor(), options);
}

void spread_from_grid(const Tensor& result, const Tensor& values, const Tensor& grid,
                      const GridOptions& options) {
  if (values.numel() == 0) return fill(result, 0);
  run(GridPass::Spread, result, grid, values, Tensor(), options);
}

void slopes_at_grid(const Tensor& result, const Tensor& grad, const Tensor& input,
                    const Tensor& grid, const GridOptions& options) {
  if (grad.numel() == 0 || options.mode == "nearest") return fill(result, 0);
  run(GridPass::Slopes, input, grid, grad, result, options);
}

}  // namespace tt::cpu
