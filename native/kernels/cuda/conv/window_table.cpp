#include "kernels/cuda/conv/window_table.h"

#include "kernels/cuda/addressing.h"
#include "kernels/cuda/conv/device/window_table.h"
#include "kernels/cuda/copy.h"
#include "kernels/cuda/runtime/bounds.h"
#include "kernels/cuda/runtime/launch.h"
#include "kernels/cuda/table.h"

namespace tt::cuda {
namespace {

constexpr DTypes kBanded = (kFloating - kHalf) | DType::Int64;
static_assert(sizeof(PoolingWindow) == sizeof(WindowTable::Window));

template <class Item>
Ref<Storage> upload_all(Device device, const std::vector<Item>& items) {
  return upload(device, items.data(), items.size() * sizeof(Item));
}

// For each input, the run of outputs from the first that reads it to the last.
void append_readers(std::vector<WindowTable::Window>& all, const WindowTable& window_table,
                    int64 inputs) {
  const size_t start = all.size();
  all.resize(start + inputs);
  for (int64 output = 0; output < std::ssize(window_table.windows); ++output) {
    const WindowTable::Window& window = window_table.windows[output];
    for (int64 k = 0; k < window.count; ++k) {
      WindowTable::Window& readers = all[start + window.first + k * window_table.step];
      if (readers.count == 0) readers.first = output;
      readers.count = output + 1 - readers.first;
    }
  }
}

}  // namespace

void sum_of_windows(const Tensor& result, const Tensor& input, int64 dim,
                    const WindowTable& window_table) {
  if (result.numel() == 0) return;
  const Ref<Storage> windows = upload_all(input.device(), window_table.windows);
  const Ref<Storage> weights = upload_all(input.device(), window_table.weights);
  for_each<kBanded>(
      result.numel(), input,
      WindowSum{result.data(), rows_of(input, dim), reinterpret_cast<PoolingWindow*>(windows->data),
                window_table.weights.empty() ? nullptr : reinterpret_cast<double*>(weights->data),
                divisor_of(result.size(dim)), divisor_of(result.stride(dim))});
}

void max_of_windows(const Tensor& values, const Tensor& indices, const Tensor& input,
                    std::vector<WindowTable> window_tables) {
  if (values.numel() == 0) return;
  const int rank = window_tables.size();
  window_tables.insert(window_tables.begin(), 3 - rank, WindowTable{{{0, 1}}});
  std::vector<WindowTable::Window> all;
  for (const WindowTable& window_table : window_tables)
    all.insert(all.end(), window_table.windows.begin(), window_table.windows.end());
  const Ref<Storage> windows = upload_all(input.device(), all);
  const Tensor elements = packed(input);
  WindowMax job{values.data(), indices ? indices.data<int64>() : nullptr, elements.data()};
  const auto* next = reinterpret_cast<const PoolingWindow*>(windows->data);
  for (int k = 0; WindowMax::Axis* axis : {&job.z, &job.y, &job.x}) {
    const int64 outputs = window_tables[k].windows.size();
    *axis = {next, divisor_of(outputs), 3 - k <= rank ? input.size(k - 3) : 1,
             window_tables[k].step};
    next += outputs;
    ++k;
  }
  for_each<kBanded>(values.numel(), input, job);
  if (indices) remember_positions(indices, job.x.inputs * job.y.inputs * job.z.inputs);
}

void sum_at_maxima(const Tensor& result, const Tensor& grad, const Tensor& indices, int rank,
                   const Ints& geometry) {
  if (grad.numel() == 0) return fill(result, 0);
  std::vector<WindowTable> window_tables = pooling_tables(result, grad, rank, geometry);
  window_tables.insert(window_tables.begin(), 3 - rank, WindowTable{{{0, 1}}});
  const auto inputs = [&](int k) { return 3 - k <= rank ? result.size(k - 3) : 1; };
  std::vector<WindowTable::Window> all;
  for (int k = 0; k < 3; ++k) append_readers(all, window_tables[k], inputs(k));
  const Ref<Storage> windows = upload_all(result.device(), all);
  WindowMaxGradient job{result.data(), elements_of(grad), elements_of(indices)};
  const auto* next = reinterpret_cast<const PoolingWindow*>(windows->data);
  for (int k = 0; WindowMaxGradient::Axis* axis : {&job.z, &job.y, &job.x}) {
    *axis = {next, divisor_of(inputs(k)), std::ssize(window_tables[k].windows)};
    next += inputs(k++);
  }
  for_each<kFloating - kHalf>(result.numel(), result, job);
}

}  // namespace tt::cuda
