#include "kernels/cuda/bands.h"

#include "kernels/cuda/addressing.h"
#include "kernels/cuda/copy.h"
#include "kernels/cuda/device/bands.h"
#include "kernels/cuda/runtime/bounds.h"
#include "kernels/cuda/runtime/launch.h"
#include "kernels/cuda/table.h"

namespace tt::cuda {
namespace {

constexpr DTypes kBanded = (kFloating - kHalf) | DType::Int64;
static_assert(sizeof(BandWindow) == sizeof(Band::Window));

template <class Item>
Ref<Storage> upload_all(Device device, const std::vector<Item>& items) {
  return upload(device, items.data(), items.size() * sizeof(Item));
}

// For each input, the run of outputs from the first that reads it to the last.
void append_readers(std::vector<Band::Window>& all, const Band& band, int64 inputs) {
  const size_t start = all.size();
  all.resize(start + inputs);
  for (int64 output = 0; output < std::ssize(band.windows); ++output) {
    const Band::Window& window = band.windows[output];
    for (int64 k = 0; k < window.count; ++k) {
      Band::Window& readers = all[start + window.first + k * band.step];
      if (readers.count == 0) readers.first = output;
      readers.count = output + 1 - readers.first;
    }
  }
}

}  // namespace

void band_sum(const Tensor& result, const Tensor& input, int64 dim, const Band& band) {
  if (result.numel() == 0) return;
  const Ref<Storage> windows = upload_all(input.device(), band.windows);
  const Ref<Storage> weights = upload_all(input.device(), band.weights);
  for_each<kBanded>(
      result.numel(), input,
      BandSum{result.data(), lines_of(input, dim), reinterpret_cast<BandWindow*>(windows->data),
              band.weights.empty() ? nullptr : reinterpret_cast<double*>(weights->data),
              divisor_of(result.size(dim)), divisor_of(result.stride(dim))});
}

void band_max(const Tensor& values, const Tensor& indices, const Tensor& input,
              std::vector<Band> bands) {
  if (values.numel() == 0) return;
  const int rank = bands.size();
  bands.insert(bands.begin(), 3 - rank, Band{{{0, 1}}});
  std::vector<Band::Window> all;
  for (const Band& band : bands) all.insert(all.end(), band.windows.begin(), band.windows.end());
  const Ref<Storage> windows = upload_all(input.device(), all);
  const Tensor elements = packed(input);
  BandMax job{values.data(), indices ? indices.data<int64>() : nullptr, elements.data()};
  const auto* next = reinterpret_cast<const BandWindow*>(windows->data);
  for (int k = 0; BandMax::Axis* axis : {&job.z, &job.y, &job.x}) {
    const int64 outputs = bands[k].windows.size();
    *axis = {next, divisor_of(outputs), 3 - k <= rank ? input.size(k - 3) : 1, bands[k].step};
    next += outputs;
    ++k;
  }
  for_each<kBanded>(values.numel(), input, job);
  if (indices) remember_positions(indices, job.x.inputs * job.y.inputs * job.z.inputs);
}

void sum_at_maxima(const Tensor& result, const Tensor& grad, const Tensor& indices, int rank,
                   const Ints& geometry) {
  if (grad.numel() == 0) return fill(result, 0);
  std::vector<Band> bands = pooling_bands(result, grad, rank, geometry);
  bands.insert(bands.begin(), 3 - rank, Band{{{0, 1}}});
  const auto inputs = [&](int k) { return 3 - k <= rank ? result.size(k - 3) : 1; };
  std::vector<Band::Window> all;
  for (int k = 0; k < 3; ++k) append_readers(all, bands[k], inputs(k));
  const Ref<Storage> windows = upload_all(result.device(), all);
  BandMaxGradient job{result.data(), elements_of(grad), elements_of(indices)};
  const auto* next = reinterpret_cast<const BandWindow*>(windows->data);
  for (int k = 0; BandMaxGradient::Axis* axis : {&job.z, &job.y, &job.x}) {
    *axis = {next, divisor_of(inputs(k)), std::ssize(bands[k].windows)};
    next += inputs(k++);
  }
  for_each<kFloating - kHalf>(result.numel(), result, job);
}

}  // namespace tt::cuda
