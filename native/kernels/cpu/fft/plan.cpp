#include "kernels/cpu/fft/plan.h"

#include <algorithm>
#include <map>

#include "core/allocator.h"
#include "kernels/cpu/fft/twiddles.h"
#include "kernels/formulas/complex.h"

namespace tt::cpu {
namespace {

constexpr std::size_t kKeptTables = 32;

// Empty if `length` has a larger factor.
std::vector<int> radices_of(int64 length, int largest = kLargestRadix) {
  std::vector<int> radices;
  const auto take = [&](int radix) {
    for (; length % radix == 0; length /= radix) radices.push_back(radix);
  };
  for (int radix = 3; radix <= largest; radix += 2) take(radix);
  std::ranges::reverse(radices);
  take(4), take(2);
  return length == 1 ? radices : std::vector<int>();
}

int64 convolution_length(int64 length) {
  int64 padded = 2 * length - 1;
  while (radices_of(padded, 5).empty()) ++padded;
  return padded;
}

}  // namespace

void FourierTables::Numbers::push_back(Complex<double> number) {
  twice.push_back(number);
  single.push_back(cast<Complex<float>>(number));
}

const void* FourierTables::Numbers::data(bool is_double) const {
  return is_double ? static_cast<const void*>(twice.data()) : single.data();
}

std::shared_ptr<const FourierTables> FourierTables::of(int length, bool halved, bool inverse) {
  static auto& kept =
      *new std::map<std::tuple<int, bool, bool>, std::shared_ptr<const FourierTables>>;
  const std::tuple key(length, halved, inverse);
  if (const auto found = kept.find(key); found != kept.end()) return found->second;
  const auto tables = std::make_shared<const FourierTables>(length, halved, inverse);
  if (kept.size() >= kKeptTables) kept.clear();
  return kept[key] = tables;
}

int64 FourierTables::room_for(int64 length) {
  return radices_of(length).empty() ? 2 * convolution_length(length) : length + 1;
}

FourierTables::FourierTables(int length, bool halved, bool inverse)
    : room_(room_for(length)), radices_(radices_of(length)) {
  for (int k = 0; k < length; ++k) {
    int place = 0, part = length, digits = k;
    for (int radix : radices_) place += digits % radix * (part /= radix), digits /= radix;
    places_.push_back(radices_.empty() ? k : place);
  }
  const int order = halved ? 2 * length : length;
  for (int k = 0; k < order; ++k) roots_.push_back(root_of_unity(k, order, inverse));
  if (radices_.empty()) prepare_convolution(length, inverse);
  for (bool is_double : {false, true}) {
    plans_[is_double] = {length,
                         halved,
                         radices_.data(),
                         places_.data(),
                         roots_.data(is_double),
                         convolution_ ? &convolution_->plan(is_double) : nullptr,
                         chirp_.data(is_double),
                         filter_.data(is_double)};
  }
}

void FourierTables::prepare_convolution(int length, bool inverse) {
  const int padded = convolution_length(length);
  convolution_ = of(padded, false, false);
  std::vector<Complex<double>> wrapped(padded, {0, 0});
  for (int k = 0; k < length; ++k) {
    chirp_.push_back(root_of_unity(int64(k) * k % (2 * length), 2 * length, inverse));
    wrapped[k] = wrapped[(padded - k) % padded] = math::conj(chirp_.twice.back());
  }
  const Butterflies kernel = TT_ACTIVE(fourier_lanes)(true);
  const Scratch<Complex<double>> room(convolution_->room() * kernel.lanes);
  kernel.transform_group(
      convolution_->plan(true),
      {Transform::Complex, 1.0 / padded, wrapped.data(), wrapped.data(), true, true, 1}, 0,
      room.data());
  for (Complex<double> number : wrapped) filter_.push_back(number);
}

}  // namespace tt::cpu
