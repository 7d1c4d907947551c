#include "kernels/cpu/conv/winograd.h"

#include <algorithm>
#include <atomic>
#include <numeric>

#include "core/interruption.h"
#include "core/threads.h"
#include "kernels/cpu/conv/winograd_transforms.h"
#include "kernels/cpu/partial_sums.h"

namespace tt::cpu {
namespace {

constexpr int kCells = 16;

// A tile is 2 x 2 outputs. A box is a block of them, along planes, rows and columns. A plane
// is one depth of one image.
class Tiling {
 public:
  Tiling(const Correlation& job, int64 most_tiles)
      : sizes_{job.axes[0].outputs * job.axes[1].outputs, blocks_in(job.axes[2].outputs, 2),
               blocks_in(job.axes[3].outputs, 2)} {
    for (int axis = 2; axis >= 0; --axis) {
      extents_[axis] = even_block(sizes_[axis], most(most_tiles, 1));
      most_tiles /= extents_[axis];
    }
  }

  struct ConvBox {
    int64 first[3], count[3];
    int64 tiles() const { return count[0] * count[1] * count[2]; }
  };
  ConvBox box(int64 index) const {
    ConvBox box;
    for (int axis = 2; axis >= 0; index /= boxes_along(axis--)) {
      box.first[axis] = index % boxes_along(axis) * extents_[axis];
      box.count[axis] = least(extents_[axis], sizes_[axis] - box.first[axis]);
    }
    return box;
  }
  int64 boxes() const { return boxes_along(0) * boxes_along(1) * boxes_along(2); }
  int64 most_tiles() const { return extents_[0] * extents_[1] * extents_[2]; }
  int64 all_tiles() const { return sizes_[0] * sizes_[1] * sizes_[2]; }

 private:
  int64 boxes_along(int axis) const { return blocks_in(sizes_[axis], extents_[axis]); }
  int64 sizes_[3], extents_[3];
};

// A matrix for each of the 16 cells of a transformed square.
class Cells {
 public:
  // The odd number of cache lines between them keeps them in different sets.
  explicit Cells(int64 size) : stride_((blocks_in(size, 16) | 1) * 16), data_(kCells * stride_) {}
  float* operator[](int cell) const { return &data_[cell * stride_]; }

 private:
  int64 stride_;
  Scratch<float> data_;
};

// Plane i of a tiling lies in image i / count, at depth first + i % count * step.
struct Depths {
  int64 count, first, step;
};
Depths input_depths(const Correlation& job, int64 tap) {
  return {job.axes[1].outputs, job.axes[1].taps[tap].shift, job.axes[1].step};
}
Depths output_depths(const Correlation& job) {
  return {job.axes[1].outputs, job.axes[1].first_output, job.axes[1].output_step};
}

// Moves between the squares of a box in a tensor and their transforms, through a copy of one
// plane's part that has its channels side by side. The square of tile (y, x) starts at pixel (2y,
// 2x) + `corner`.
class SquareMover {
 public:
  SquareMover(const Images& images, int side, int64 top, int64 left)
      : images_(images), side_(side), corner_{top, left} {}

  // `cells` get a row for each tile, `stride` apart, which is written from `column` on.
  void read(const Cells& cells, int64 stride, int64 column, const Tiling::ConvBox& box,
            const Depths& depths, const float* data, int64 channels) {
    const auto transform = side_ == 4 ? steps_.from_inputs : steps_.from_outputs;
    prepare(box, channels);
    __builtin_memset(outside_, 0, channels * sizeof(float));
    for (int64 n = 0; n < box.count[0]; ++n) {
      const bool real =
          for_each_stretch(box.first[0] + n, depths, [&](float* copy, int64 offset, int64 count) {
            microkernels_.copy({copy, pixel_},
                               {data + offset, images_.strides[3], images_.channel_stride}, count,
                               channels);
          });
      if (!real) __builtin_memset(copy_, 0, size_[0] * size_[1] * pixel_ * sizeof(float));
      for_each_run(box, n, [&](int64 tile, int64 count, float* const* square) {
        Squares squares{{}, {}, channels, count, stride, 2 * pixel_};
        for (int i = 0; i < kCells; ++i) squares.to[i] = cells[i] + tile * stride + column;
        for (int i = 0; i < side_ * side_; ++i) squares.from[i] = square[i];
        transform(squares);
      });
    }
  }

  bool write(const Cells& cells, int64 stride, const Tiling::ConvBox& box, const Depths& depths,
             float* data, int64 channels) {
    bool finite = true;
    prepare(box, channels);
    for (int64 n = 0; n < box.count[0]; ++n) {
      for_each_run(box, n, [&](int64 tile, int64 count, float* const* square) {
        Squares squares{
            {square[0], square[1], square[2], square[3]}, {}, channels, count, 2 * pixel_, stride};
        for (int i = 0; i < kCells; ++i) squares.from[i] = cells[i] + tile * stride;
        finite &= steps_.to_outputs(squares);
      });
      for_each_stretch(box.first[0] + n, depths, [&](float* copy, int64 offset, int64 count) {
        microkernels_.copy({data + offset, images_.channel_stride}, {copy, 1, pixel_}, channels,
                           count);
      });
    }
    return finite;
  }

 private:
  void prepare(const Tiling::ConvBox& box, int64 channels) {
    for (int i = 0; i < 2; ++i) {
      const int64 start = 2 * box.first[i + 1] + corner_[i];
      begin_[i] = most(start, 0);
      size_[i] = most(
          least(start + 2 * box.count[i + 1] + side_ - 2, images_.sizes[i + 2]) - begin_[i], 0);
    }
    pixel_ = (blocks_in(channels, 16) | 1) * 16;
    outside_ = buffer_.at_least((size_[0] * size_[1] + 1) * pixel_);
    copy_ = outside_ + pixel_;
  }

  // False, with nothing done, for a plane that lies in the padding.
  template <class Body>
  bool for_each_stretch(int64 plane, const Depths& depths, const Body& body) const {
    const int64 image = plane / depths.count, z = depths.first + plane % depths.count * depths.step;
    if (z < 0 || z >= images_.sizes[1]) return false;
    const PerAxis& strides = images_.strides;
    const int64 offset =
        image * strides[0] + z * strides[1] + begin_[0] * strides[2] + begin_[1] * strides[3];
    const int64 rows = size_[1] * strides[3] == strides[2] ? size_[0] : 1;
    for (int64 y = 0; y < size_[0]; y += rows)
      body(copy_ + y * size_[1] * pixel_, offset + y * strides[2], rows * size_[1]);
    return true;
  }

  // Calls `body(tile, count, first square)` for runs of neighbouring tiles. One that reaches
  // outside the image is a run of its own.
  template <class Body>
  void for_each_run(const Tiling::ConvBox& box, int64 n, const Body& body) const {
    for (int64 y = 0; y < box.count[1]; ++y) {
      const int64 top = 2 * (box.first[1] + y) + corner_[0] - begin_[0];
      for (int64 x = 0, count; x < box.count[2]; x += count) {
        const int64 left = 2 * (box.first[2] + x) + corner_[1] - begin_[1];
        const bool inside =
            top >= 0 && top + side_ <= size_[0] && left >= 0 && left + side_ <= size_[1];
        count = inside ? least((size_[1] - side_ - left) / 2 + 1, box.count[2] - x) : 1;
        float* square[kCells];
        for (int64 i = top, cell = 0; i < top + side_; ++i) {
          for (int64 j = left; j < left + side_; ++j) {
            const bool real = i >= 0 && i < size_[0] && j >= 0 && j < size_[1];
            square[cell++] = real ? copy_ + (i * size_[1] + j) * pixel_ : outside_;
          }
        }
        body((n * box.count[1] + y) * box.count[2] + x, count, square);
      }
    }
  }

  const Microkernels<float>& microkernels_ = active_microkernels<float>();
  const WinogradTransforms& steps_ = TT_ACTIVE(winograd_transforms());
  const Images& images_;
  int side_;
  int64 corner_[2], begin_[2], size_[2], pixel_;
  float *outside_, *copy_;
  Buffer<float> buffer_;
};

// In three dims, each tap along the depth counts as another set of input channels.
int64 layers_of(const Correlation& job) { return int64(job.axes[1].taps.size()); }

bool suits(const Correlation& job) {
  if (job.groups != 1 || job.input.channels < 16 || job.output.channels < 16) return false;
  for (const Axis& axis : {job.axes[2], job.axes[3]}) {
    if (axis.step != 1 || !axis.has_three_adjacent_taps() || axis.outputs < 2) return false;
  }
  // With fewer tiles, transforming the weights costs more than it saves.
  return Tiling(job, 1).all_tiles() >= 16;
}

// Transforms the weights from some input channels to one panel of output channels, as rows
// `row` onward of `cells`. Each further layer starts `layer_rows` later. False if a filter is
// partly zero.
bool transform_weights(const Cells& cells, int64 row, int64 layer_rows, const Correlation& job,
                       const Weights<float>& weights, int64 output, int64 input, int64 inputs,
                       Buffer<float>& buffer) {
  const int64 width = active_microkernels<float>().width,
              columns = least(width, job.output.channels - output);
  constexpr int64 kBand = 16;
  const int64 taps = weights.all_taps;
  const bool flipped = job.axes[3].is_flipped();
  for (int64 done = 0; done < inputs; done += kBand) {
    const int64 count = least(kBand, inputs - done);
    float* panel = buffer.at_least(kBand * taps * width);
    weights.pack(panel, 0, output, columns, input + done, count);
    for (int64 layer = 0; layer < layers_of(job); ++layer, panel += 9 * width) {
      Squares squares{{}, {}, columns, count, width, taps * width};
      for (int i = 0; i < kCells; ++i)
        squares.to[i] = cells[i] + (layer * layer_rows + row + done) * width;
      for (int i = 0; i < 9; ++i) squares.from[i] = panel + (flipped ? 8 - i : i) * width;
      if (!TT_ACTIVE(winograd_transforms()).from_weights(squares)) return false;
    }
  }
  return true;
}

bool holds_zero(const float* data, int64 count) {
  constexpr int64 kRun = 64;  // a loop of fixed length becomes vector code
  std::atomic<bool> found = std::count(data + count / kRun * kRun, data + count, 0.0f) > 0;
  parallel_for(count / kRun, grain_for(kRun / 4), [&](int64 run, int64 end) {
    for (; run < end && !found.load(std::memory_order_relaxed); ++run) {
      int zeros = 0;
      for (int i = 0; i < kRun; ++i) zeros |= data[run * kRun + i] == 0;
      if (zeros) found = true;
    }
  });
  return found;
}

}  // namespace

Winograd winograd(const Correlation& job, float* result, const float* input,
                  const Weights<float>& weights, const float* bias) {
  const int64 layers = layers_of(job);
  if (!suits(job) || weights.all_taps != 9 * layers) return Winograd::Unsuited;
  const Microkernels<float>& microkernels = active_microkernels<float>();
  const int64 inputs = job.input.channels, outputs = job.output.channels,
              width = microkernels.width;
  const int64 depth = layers * inputs;
  const int64 panels = blocks_in(outputs, width), stride = (blocks_in(depth, 16) | 1) * 16;
  // Weights that do not fit in the cache are slow to load, so each load must serve more tiles.
  const Tiling tiling(job, depth * outputs <= 64 * 64 ? 56 : 112);
  const int64 boxes = tiling.boxes();

  const bool shares_weights = boxes > 2;
  const int64 input_block = even_block(inputs, shares_weights ? 256 : 64, 16);
  const Cells shared(shares_weights ? panels * depth * width : 0);
  const int64 bands = blocks_in(inputs, 32);
  std::atomic<bool> suited = true;
  parallel_for(shares_weights ? panels * bands : 0, 2, [&](int64 begin, int64 end) {
    Buffer<float> buffer;
    for (int64 task = begin; task < end && suited; ++task) {
      const int64 panel = task / bands, from = task % bands * 32;
      if (!transform_weights(shared, panel * depth + from, inputs, job, weights, panel * width,
                             from, least(32, inputs - from), buffer))
        suited = false;
    }
  });
  if (!suited) return Winograd::Unsuited;

  // Panels are handed out in bunches, each of which transforms the box anew.
  const int64 threads = thread_count();
  const int64 bunches =
      least(boxes >= 4 * threads ? 1 : threads / std::gcd(threads, boxes), panels);
  const Grain grain = grain_for(tiling.most_tiles() * depth * outputs / bunches);
  std::atomic<bool> finite = true;
  parallel_for(boxes * bunches, grain, [&](int64 begin, int64 end) {
    SquareMover reader(job.input, 4, job.axes[2].corner(), job.axes[3].corner()),
        writer(job.output, 2, 0, 0);
    const Cells squares(tiling.most_tiles() * stride), sums(tiling.most_tiles() * width);
    const Cells own(shares_weights ? 0 : layers * input_block * width);
    Buffer<float> buffer;
    for (int64 task = begin; task < end && suited; ++task) {
      const Tiling::ConvBox box = tiling.box(task / bunches);
      const int64 bunch = task % bunches;
      for (int64 layer = 0; layer < layers && (task == begin || bunch == 0); ++layer) {
        reader.read(squares, stride, layer * inputs, box, input_depths(job, layer), input, inputs);
      }
      for (int64 panel = panels * bunch / bunches; panel < panels * (bunch + 1) / bunches;
           ++panel) {
        const int64 channel = panel * width, columns = least(width, outputs - channel);
        for (int64 k = 0; k < inputs; k += input_block) {
          const int64 deep = least(input_block, inputs - k);
          if (!shares_weights &&
              !transform_weights(own, 0, deep, job, weights, channel, k, deep, buffer)) {
            suited = false;
            return;
          }
          for (int i = 0; i < kCells; ++i) {
            // Cell (1, 1) goes once into each output.
            const Matrix<const float> start{bias && i == 5 ? bias + channel : nullptr, 0};
            const Matrix<float> c{sums[i], width};
            for (int64 layer = 0, at = k; layer < layers; ++layer, at += inputs) {
              microkernels.multiply_packed(
                  {box.tiles(), columns, deep, {squares[i] + at, stride}, {}, c, at ? c : start},
                  shares_weights ? shared[i] + (panel * depth + at) * width
                                 : own[i] + layer * deep * width);
            }
          }
        }
        if (!writer.write(sums, width, box, output_depths(job),
                          result + channel * job.output.channel_stride, columns))
          finite = false;
      }
    }
  });
  return !suited ? Winograd::Unsuited : finite ? Winograd::Done : Winograd::PartlyFinite;
}

bool winograd_with_grad(const Correlation& job, const Tensor& result, const float* input,
                        const float* grad) {
  if (!suits(job) || holds_zero(grad, job.output.numel())) return false;
  const Microkernels<float>& microkernels = active_microkernels<float>();
  const int64 inputs = job.input.channels, outputs = job.output.channels,
              width = microkernels.width;
  const int64 layers = layers_of(job), all_taps = 9 * layers;
  const int64 input_block = even_block(inputs, layers == 1 ? 64 : 32, 16),
              depth_block = layers * input_block;
  const int64 stride = (depth_block / 16 | 1) * 16;
  const int64 output_block = even_block(outputs, 64, width), panels = output_block / width;
  const int64 input_blocks = blocks_in(inputs, input_block);
  const int64 blocks = input_blocks * blocks_in(outputs, output_block);
  const Tiling tiling(job, 56);
  const int64 boxes = tiling.boxes(), slices = slices_for(boxes, blocks);
  const PartialSums partial(result, slices);
  std::atomic<bool> finite = true;
  parallel_for(slices * blocks, 1, [&](int64 begin, int64 end) {
    SquareMover reader(job.input, 4, job.axes[2].corner(), job.axes[3].corner()),
        grads(job.output, 2, 0, 0);
    const Cells squares(tiling.most_tiles() * stride), factors(tiling.most_tiles() * width);
    const Cells sums(panels * depth_block * width);
    const Scratch<float> taps(input_block * all_taps * width);
    for (int64 task = begin; task < end && finite; ++task) {
      const int64 slice = task / blocks, from = task % input_blocks * input_block;
      const int64 to = task % blocks / input_blocks * output_block;
      const int64 rows = least(input_block, inputs - from),
                  channels = least(output_block, outputs - to);
      const int64 first = boxes * slice / slices;
      for (int64 index = first; index < boxes * (slice + 1) / slices; ++index) {
        stop_if_interrupted();
        const Tiling::ConvBox box = tiling.box(index);
        for (int64 layer = 0; layer < layers; ++layer) {
          reader.read(squares, stride, layer * rows, box, input_depths(job, layer),
                      input + from * job.input.channel_stride, rows);
        }
        for (int64 done = 0; done < channels; done += width) {
          const int64 columns = least(width, channels - done);
          grads.read(factors, width, 0, box, output_depths(job),
                     grad + (to + done) * job.output.channel_stride, columns);
          for (int i = 0; i < kCells; ++i) {
            const Matrix<float> c{sums[i] + done * depth_block, width};
            microkernels.multiply_packed({layers * rows,
                                          columns,
                                          box.tiles(),
                                          {squares[i], 1, stride},
                                          {},
                                          c,
                                          index == first ? Matrix<float>{} : c},
                                         factors[i]);
          }
        }
      }
      for (int64 done = 0; done < channels; done += width) {
        Squares all{{}, {}, least(width, channels - done), rows, all_taps * width, width};
        for (int64 layer = 0; layer < layers; ++layer) {
          for (int i = 0; i < 9; ++i) all.to[i] = &taps[(9 * layer + i) * width];
          for (int i = 0; i < kCells; ++i)
            all.from[i] = sums[i] + done * depth_block + layer * rows * width;
          if (!TT_ACTIVE(winograd_transforms()).to_weights(all)) finite = false;
        }
        microkernels.copy({partial.slice<float>(slice) + ((to + done) * inputs + from) * all_taps,
                           inputs * all_taps},
                          {taps.data(), 1, width}, all.channels, rows * all_taps);
      }
    }
  });
  if (finite) partial.add_up();
  return finite;
}

}  // namespace tt::cpu
