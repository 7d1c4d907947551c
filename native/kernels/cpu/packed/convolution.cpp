#include "kernels/cpu/packed/convolution.h"

#include <atomic>
#include <cstring>
#include <deque>

#include "core/threads.h"
#include "kernels/cpu/copy.h"
#include "kernels/cpu/packed/bands.h"
#include "kernels/cpu/packed/cache.h"
#include "kernels/cpu/packed/channelwise.h"
#include "kernels/cpu/packed/product.h"
#include "kernels/cpu/packed/winograd.h"
#include "kernels/recorder/channels_last.h"

namespace tt::cpu {
namespace {

void copy_pixels(float* to, Matrix<const float> from, int64 pixels, int64 channels) {
  if (channels > 4)
    return active_microkernels<float>().copy({to, channels}, from, pixels, channels);
  // So few channels, as a photograph has, would leave most lanes of a transpose empty.
  if (channels == 3) {
    for (int64 i = 0; i < pixels; ++i, to += 3) {
      to[0] = from(i, 0), to[1] = from(i, 1), to[2] = from(i, 2);
    }
    return;
  }
  for (int64 channel = 0; channel < channels; ++channel) {
    for (int64 i = 0; i < pixels; ++i) to[i * channels + channel] = from(i, channel);
  }
}

// `input` with its channels last, in memory that has the padding too if `padded`.
Tensor staged(const Tensor& input, const ImageWindows& windows, bool padded) {
  const WindowAxis &y = windows.y, &x = windows.x;
  if (!padded) return packed(recorder::channels_at_end(input));
  const int64 channels = windows.input_channels, row_size = x.span() * channels;
  const Tensor whole = Tensor::empty(Ints{windows.images, y.span(), x.span(), channels},
                                     DType::Float32, Device::Cpu);
  const int64 height = least(y.inputs, y.span() - y.padding);
  const int64 width = least(x.inputs, x.span() - x.padding);
  float* const to = whole.data<float>();
  const float* const from = input.data<float>();
  const int64 y_stride = input.rank() == 4 ? input.stride(2) : 0;
  parallel_for(windows.images * y.span(), grain_for(row_size / 2), [&](int64 begin, int64 end) {
    for (int64 line = begin; line < end; ++line) {
      float* const row = to + line * row_size;
      const int64 top = line % y.span() - y.padding;
      if (top < 0 || top >= height || width <= 0) {
        std::fill_n(row, row_size, 0.0f);
        continue;
      }
      std::fill_n(row, x.padding * channels, 0.0f);
      copy_pixels(row + x.padding * channels,
                  {from + line / y.span() * input.stride(0) + top * y_stride, input.stride(-1),
                   input.stride(1)},
                  width, channels);
      std::fill(row + (x.padding + width) * channels, row + row_size, 0.0f);
    }
  });
  return whole;
}

// With `transform`, null if the filters do not suit Winograd convolution.
Ref<PackedWeight> packed_filters(const Tensor& weight, const ImageWindows& windows,
                                 bool transform) {
  const Tensor contiguous = packed(weight);
  const float* const filters = contiguous.data<float>();
  const int64 width = TT_ACTIVE(packed_microkernels()).width, taps = windows.taps();
  const int64 inputs = weight.size(1), outputs = windows.output_channels / windows.groups;
  const int64 depth = inputs * taps, across = blocks_in(outputs, width);
  const int64 panels = windows.groups * across, cell_size = panels * inputs * width;
  const Ref<PackedWeight> copy =
      make<PackedWeight>((transform ? kWinogradCells : taps) * cell_size);
  copy->is_transformed = transform;
  float* const elements = copy->elements.data();
  std::atomic<bool> suited = true;
  parallel_for(panels, grain_for(depth * width), [&](int64 begin, int64 end) {
    const Scratch<float> by_input(depth * width), own(transform ? depth * width : 0);
    for (int64 panel = begin; panel < end && suited; ++panel) {
      const int64 column = panel % across * width;
      float* const by_tap = transform ? own.data() : elements + panel * depth * width;
      pack_panel(taps == 1 ? by_tap : by_input.data(),
                 {filters + (panel / across * outputs + column) * depth, 1, depth}, depth,
                 least(width, outputs - column));
      for (int64 tap = 0; taps > 1 && tap < taps; ++tap) {
        pack_panel(by_tap + tap * inputs * width, {&by_input[tap * width], taps * width}, inputs,
                   width);
      }
      if (transform &&
          !transform_filters(elements + panel * inputs * width, cell_size, by_tap, inputs)) {
        suited = false;
      }
    }
  });
  return suited ? copy : nullptr;
}

// A row for each input channel, and a column for each tap of each output channel.
Ref<PackedWeight> packed_transposed_filters(const Tensor& weight) {
  const Tensor by_tap = packed(recorder::channels_at_end(weight));
  const int64 columns = weight.numel() / weight.size(0);
  return packed_matrix({by_tap.data<float>(), columns}, weight.size(0), columns);
}

Ref<PackedWeight> packed_depthwise_filters(const Tensor& weight) {
  const int64 channels = weight.size(0), taps = weight.numel() / channels;
  const Tensor contiguous = packed(weight);
  const Ref<PackedWeight> copy = make<PackedWeight>(weight.numel());
  active_microkernels<float>().copy({copy->elements.data(), channels},
                                    {contiguous.data<float>(), 1, taps}, taps, channels);
  return copy;
}

bool is_depthwise(const ImageWindows& windows) {
  return windows.groups == windows.input_channels && windows.groups == windows.output_channels;
}

class ConvolutionNode final : public recorder::Node {
 public:
  ConvolutionNode(const ImageWindows& windows, bool transposed)
      : windows_(windows), transposed_(transposed) {}

  void run(Later later) override {
    if (!transposed_ && !suits_winograd(windows_)) return run_with_followers(later);
    Epilogue epilogue(*this, later, true, bias());
    epilogue.allocate();
    const Tensor input = read_any_layout(kInput);
    transposed_ ? run_transposed(input, read(kWeight), epilogue) : run_winograd(input, epilogue);
    epilogue.finish_nodes();
  }

 private:
  enum { kInput, kWeight, kBias };

  Tensor bias() const { return inputs().size() > kBias ? read(kBias) : Tensor(); }
  // Whether its kernel needs the padding in memory.
  bool needs_padding() const {
    return !is_depthwise(windows_) && (windows_.y.reads_padding() || windows_.x.reads_padding());
  }

  Ref<PackedWeight>* slot(Packing packing) const {
    return cache_slot(*this, kWeight, packing, windows_.groups);
  }

  Ref<PackedWeight> filters() const {
    const bool depthwise = is_depthwise(windows_);
    return cached(slot(depthwise ? Packing::DepthwiseFilters : Packing::Filters), [&] {
      const Tensor weight = read(kWeight);
      return depthwise ? packed_depthwise_filters(weight) : packed_filters(weight, windows_, false);
    });
  }

  // `images` is as `staged` gives it.
  Layer as_product(const float* images, const PackedWeight& filters) const {
    const WindowAxis &y = windows_.y, &x = windows_.x;
    const bool padded = needs_padding();
    const int64 pixel = windows_.input_channels, channels = pixel / windows_.groups;
    const int64 row = (padded ? x.span() : x.inputs) * pixel;
    DepthRuns runs;
    for (int64 tap = 0; tap < windows_.taps(); ++tap) {
      const int64 offset = tap / x.kernel * y.dilation * row + tap % x.kernel * x.dilation * pixel;
      if (tap == 0 || runs.back().offset + runs.back().length != offset)
        runs.push_back({offset, 0});
      runs.back().length += channels;
    }
    return {{images, windows_.images, y.outputs, x.outputs, (padded ? y.span() : y.inputs) * row,
             y.stride * row, x.stride * pixel},
            DepthBlocks(runs),
            windows_.output_channels / windows_.groups,
            windows_.groups,
            channels,
            filters.elements.data()};
  }

  ComputeLines by_lines(const Epilogue& epilogue) const {
    const Ref<PackedWeight> weights = filters();
    if (is_depthwise(windows_)) {
      return [=, this, &epilogue](const float* from, LineRing ring, float* to, int64 begin,
                                  int64 end) {
        convolve_depthwise_lines(windows_, weights->elements.data(), epilogue, from, ring, to,
                                 begin, end);
      };
    }
    return [weights, &epilogue, layer = as_product(nullptr, *weights)](
               const float* from, LineRing, float* to, int64 begin, int64 end) {
      multiply_rows(layer, epilogue, from, to, begin * layer.left.width, end * layer.left.width);
    };
  }

  // The convolution that alone reads the result of `node`, if it can do so a band at a time.
  static ConvolutionNode* follower_of(const Node& node, Later later) {
    constexpr std::size_t kMostAhead = 64;
    if (node.is_wanted() || node.readers() != 1) return nullptr;
    for (const Ref<Node>& next : later.first(std::min(later.size(), kMostAhead))) {
      if (next->is_done() || next->inputs().empty() || next->inputs()[0].producer != &node)
        continue;
      auto* const follower = dynamic_cast<ConvolutionNode*>(next.get());
      if (!follower || follower->inputs()[kInput].view || follower->transposed_ ||
          follower->needs_padding() ||
          (follower->windows_.y.kernel > 1 && !is_depthwise(follower->windows_))) {
        return nullptr;
      }
      const bool has_weights = std::all_of(
          next->inputs().begin() + kWeight, next->inputs().end(),
          [](const Input& input) { return !input.producer || input.producer->is_done(); });
      return has_weights ? follower : nullptr;
    }
    return nullptr;
  }

  void run_with_followers(Later later) {
    // A deque, since the layers keep references to its items.
    std::deque<Epilogue> epilogues;
    epilogues.emplace_back(*this, later, true, bias());
    const Tensor images = staged(read_any_layout(kInput), windows_, needs_padding());
    std::vector<ImageWindows> windows{windows_};
    SmallVector<const ConvolutionNode*, 8> nodes{this};
    while (ConvolutionNode* next = follower_of(epilogues.back().last(), later)) {
      windows.push_back(next->windows_);
      if (!suit_bands(windows)) break;
      while (later.front().get() != next) later = later.subspan(1);
      later = later.subspan(1);
      epilogues.emplace_back(*next, later, true, next->bias());
      nodes.push_back(next);
    }
    Epilogue& last = epilogues.back();
    last.allocate();
    if (nodes.size() > 1) {
      std::vector<ComputeLines> computes;
      for (int i = 0; i < nodes.size(); ++i) computes.push_back(nodes[i]->by_lines(epilogues[i]));
      run_in_bands(std::span(windows).first(nodes.size()), computes, images.data<float>(),
                   last.data());
    } else if (const Ref<PackedWeight> weights = filters(); is_depthwise(windows_)) {
      convolve_depthwise(windows_, images.data<float>(), weights->elements.data(), last);
    } else {
      multiply_layer(as_product(images.data<float>(), *weights), &last);
    }
    // Only the last can fail, and the others must then be left to run again.
    for (auto each = epilogues.rbegin(); each != epilogues.rend(); ++each) each->finish_nodes();
  }

  void run_winograd(const Tensor& input, const Epilogue& epilogue) const {
    const Tensor weight = read(kWeight);
    Ref<PackedWeight> weights = cached(slot(Packing::WinogradFilters), [&] {
      const auto transformed = packed_filters(weight, windows_, true);
      return transformed ? transformed : packed_filters(weight, windows_, false);
    });
    if (weights->is_transformed) {
      if (convolve_by_winograd(windows_, staged(input, windows_, false).data<float>(),
                               weights->elements.data(), epilogue)) {
        return;
      }
      weights = packed_filters(weight, windows_, false);
    }
    const Tensor images = staged(input, windows_, needs_padding());
    multiply_layer(as_product(images.data<float>(), *weights), &epilogue);
  }

  void run_transposed(const Tensor& input, const Tensor& weight, const Epilogue& epilogue) const {
    const auto filters =
        cached(slot(Packing::TransposedFilters), [&] { return packed_transposed_filters(weight); });
    const Tensor images = staged(input, windows_, false);
    const int64 channels = windows_.input_channels, pixels = images.numel() / channels;
    const int64 columns = windows_.taps() * windows_.output_channels;
    const Scratch<float> terms(pixels * columns);
    multiply_layer({{images.data<float>(), 1, 1, pixels, 0, 0, channels},
                    DepthBlocks({{0, channels}}),
                    columns,
                    1,
                    0,
                    filters->elements.data()},
                   nullptr, terms.data());
    add_up_taps(windows_, terms.data(), epilogue);
  }

  ImageWindows windows_;
  bool transposed_;
};

// Whether the kernels would fill their vectors, and need little memory beside the tensors'.
bool suits(const ImageWindows& windows, bool transposed) {
  const WindowAxis &y = windows.y, &x = windows.x;
  const double inputs = double(y.inputs) * double(x.inputs);
  const double outputs = double(y.outputs) * double(x.outputs);
  if (transposed) {
    return y.is_small() && x.is_small() && windows.groups == 1 && windows.output_channels >= 8 &&
           inputs * double(windows.taps()) <= 5 * outputs;
  }
  return windows.is_modest() &&
         windows.output_channels / (is_depthwise(windows) ? 1 : windows.groups) >= 8;
}

}  // namespace

bool defer_convolution(const Tensor& result, const Tensor& input, const Tensor& weight,
                       const Tensor& bias, const Ints& stride, const Ints& padding,
                       const Ints& dilation, int64 groups, bool transposed) {
  const int rank = weight.rank();
  if (result.dtype() != DType::Float32 || rank > 4 || input.rank() != rank || input.numel() == 0 ||
      weight.numel() == 0) {
    return false;
  }
  if (weight->storage->exposed) {
    weight->storage->packed = nullptr;
    return false;
  }
  const auto axis = [&](int dim) {
    if (dim < 2) return WindowAxis{};
    return WindowAxis{input.size(dim), result.size(dim), weight.size(dim),
                      stride[dim - 2], padding[dim - 2], dilation[dim - 2]};
  };
  const ImageWindows windows{input.size(0), input.size(1),  result.size(1),
                             groups,        axis(rank - 2), axis(rank - 1)};
  const double work =
      double((transposed ? input : result).numel()) * (weight.numel() / weight.size(0));
  if (!suits(windows, transposed) || work > recorder::kMostWork) return false;
  // An image that NumPy could change is copied, so that the layer can wait for its epilogue.
  Tensor image = input;
  if (input->storage->exposed) {
    image = recorder::empty_channels_last(input.sizes(), DType::Float32);
    copy(image, input);
  }
  const Tensor* const inputs[] = {&image, &weight, &bias};
  recorder::record(make<ConvolutionNode>(windows, transposed), result,
                   std::span(inputs, bias ? 3 : 2), work,
                   recorder::now_if(bias && bias->storage->exposed));
  return true;
}

}  // namespace tt::cpu
