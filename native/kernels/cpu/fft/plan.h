// The tables behind a `FourierPlan`.
#pragma once

#include <memory>
#include <vector>

#include "kernels/cpu/fft/butterflies.h"

namespace tt::cpu {

class FourierTables {
 public:
  // Recently used tables are cached. The GIL guards the cache.
  static std::shared_ptr<const FourierTables> of(int length, bool halved, bool inverse);
  FourierTables(int length, bool halved, bool inverse);

  // How many points of each sequence a transform works on at once.
  static int64 room_for(int64 length);
  int64 room() const { return room_; }
  const FourierPlan& plan(bool is_double) const { return plans_[is_double]; }

 private:
  struct Numbers {
    void push_back(Complex<double> number);
    const void* data(bool is_double) const;

    std::vector<Complex<double>> twice;
    std::vector<Complex<float>> single;
  };
  void prepare_convolution(int length, bool inverse);

  int64 room_;
  std::vector<int> radices_, places_;
  Numbers roots_, chirp_, filter_;
  std::shared_ptr<const FourierTables> convolution_;
  FourierPlan plans_[2];
};

}  // namespace tt::cpu
