#include "kernels/window_table.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace tt {
namespace {

double triangle(double x) { return std::max(0.0, 1 - std::abs(x)); }

// Keys' cubic, whose slope at 1 is `slope`.
double cubic(double x, double slope) {
  x = std::abs(x);
  if (x <= 1) return ((slope + 2) * x - (slope + 3)) * x * x + 1;
  return x < 2 ? (((x - 5) * x + 8) * x - 4) * slope : 0;
}

double sinc(double x) {
  return x == 0 ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x);
}

// In single precision, as PyTorch chooses: a rounding decides which input is nearest.
WindowTable nearest_windows(int64 inputs, int64 outputs, double scale_factor, bool centred) {
  const float scale = scale_factor > 0 ? float(1 / scale_factor) : float(inputs) / float(outputs);
  WindowTable window_table;
  for (int64 i = 0; i < outputs; ++i) {
    const float source = float(scale * (double(i) + (centred ? 0.5 : 0)));
    const bool unchanged = inputs == outputs && scale == 1;
    window_table.windows.push_back({unchanged ? i : std::min(int64(source), inputs - 1), 1});
  }
  return window_table;
}

// Taps that fall outside read the nearest input.
void add_interpolation(WindowTable& window_table, int64 inputs, double source, bool is_cubic) {
  if (!is_cubic) source = std::max(source, 0.0);
  const int64 reach = is_cubic ? 2 : 1, below = std::min(int64(std::floor(source)), inputs - 1);
  const double fraction = std::min(source - double(below), 1.0);
  const auto inside = [&](int64 tap) { return std::clamp<int64>(below + tap, 0, inputs - 1); };
  const int64 first = inside(1 - reach), start = window_table.weights.size();
  window_table.windows.push_back({first, inside(reach) - first + 1, start});
  window_table.weights.resize(start + window_table.windows.back().count);
  for (int64 tap = 1 - reach; tap <= reach; ++tap) {
    const double distance = double(tap) - fraction;
    window_table.weights[start + inside(tap) - first] +=
        is_cubic ? cubic(distance, -0.75) : triangle(distance);
  }
}

// The filter widens as the image shrinks; taps that fall outside are dropped.
void add_filtered(WindowTable& window_table, int64 inputs, double centre, double scale,
                  int radius) {
  const double width = std::max(scale, 1.0), support = radius * width;
  const int64 first = std::clamp<int64>(int64(centre - support + 0.5), 0, inputs - 1);
  const int64 end = std::clamp<int64>(int64(centre + support + 0.5), first + 1, inputs);
  const int64 start = window_table.weights.size();
  window_table.windows.push_back({first, end - first, start});
  double total = 0;
  for (int64 tap = first; tap < end; ++tap) {
    const double x = (double(tap) - centre + 0.5) / width;
    const double lanczos = radius == 3 && std::abs(x) < 3 ? sinc(x) * sinc(x / 3) : 0;
    window_table.weights.push_back(radius == 1   ? triangle(x)
                                   : radius == 2 ? cubic(x, -0.5)
                                                 : lanczos);
    total += window_table.weights.back();
  }
  for (int64 i = 0; total != 0 && i < end - first; ++i) window_table.weights[start + i] /= total;
}

}  // namespace

WindowTable pooling_table(int64 inputs, int64 outputs, const Ints& geometry, int number) {
  WindowTable window_table;
  window_table.windows.reserve(outputs);
  if (geometry.empty()) {
    for (__int128 i = 0; i < outputs; ++i) {
      const int64 first = i * inputs / outputs, end = ((i + 1) * inputs + outputs - 1) / outputs;
      window_table.windows.push_back({first, end - first});
    }
    return window_table;
  }
  const int64* own = &geometry[4 * number];
  const int64 kernel = own[0], stride = own[1], padding = own[2], step = window_table.step = own[3];
  for (int64 i = 0; i < outputs; ++i) {
    const int64 start = i * stride - padding,
                end = std::min(start + (kernel - 1) * step + 1, inputs);
    const int64 first = start < 0 ? start + (step - 1 - start) / step * step : start;
    if (first >= end) fail(ErrorKind::Value, "window ", i, " covers only padding");
    window_table.windows.push_back({first, step == 1 ? end - first : (end - first - 1) / step + 1});
  }
  return window_table;
}

std::vector<WindowTable> pooling_tables(const Tensor& input, const Tensor& result, int rank,
                                        const Ints& geometry) {
  std::vector<WindowTable> window_tables;
  for (int i = 0; i < rank && result.numel() > 0; ++i) {
    window_tables.push_back(
        pooling_table(input.size(i - rank), result.size(i - rank), geometry, i));
  }
  return window_tables;
}

WindowTable resizing_table(int64 inputs, int64 outputs, const std::string& mode,
                           double scale_factor, bool align_corners, bool antialias) {
  if (mode.starts_with("nearest")) {
    return nearest_windows(inputs, outputs, scale_factor, mode == "nearest-exact");
  }
  double scale = scale_factor > 0 ? 1 / scale_factor : double(inputs) / double(outputs);
  if (align_corners) scale = outputs > 1 ? double(inputs - 1) / double(outputs - 1) : 0;
  const int radius = mode == "lanczos" ? 3 : mode == "bicubic" ? 2 : 1;
  WindowTable window_table;
  for (int64 i = 0; i < outputs; ++i) {
    const double centre = scale * (double(i) + 0.5);
    if (antialias) {
      add_filtered(window_table, inputs, centre, scale, radius);
    } else {
      add_interpolation(window_table, inputs, align_corners ? scale * double(i) : centre - 0.5,
                        radius == 2);
    }
  }
  return window_table;
}

WindowTable transposed_table(const WindowTable& window_table, int64 inputs) {
  const auto& windows = window_table.windows;
  const int64 outputs = windows.size();
  WindowTable back;
  back.windows.reserve(inputs);
  for (int64 j = 0, first = 0, end = 0; j < inputs; ++j) {
    while (first < outputs && windows[first].first + windows[first].count <= j) ++first;
    while (end < outputs && windows[end].first <= j) ++end;
    back.windows.push_back({first, end - first, int64(back.weights.size())});
    for (int64 i = first; i < end && !window_table.weights.empty(); ++i) {
      back.weights.push_back(window_table.weights[windows[i].weights + j - windows[i].first]);
    }
  }
  return back;
}

}  // namespace tt
