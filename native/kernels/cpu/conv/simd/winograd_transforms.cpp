#include "kernels/cpu/conv/winograd_transforms.h"

#include "kernels/cpu/simd/registers.h"

namespace tt::cpu::TT_ISA {
namespace {

using namespace registers;
using V = Vector<float>;

template <int kSize>
struct TileRow {
  V at[kSize];
};

TT_INLINE TileRow<4> of_inputs(const V (&d)[4]) {
  return {{d[0] - d[2], d[1] + d[2], d[2] - d[1], d[1] - d[3]}};
}
TT_INLINE TileRow<4> of_weights(const V (&g)[3]) {
  return {{g[0], (g[0] + g[2] + g[1]) * 0.5f, (g[0] + g[2] - g[1]) * 0.5f, g[2]}};
}
TT_INLINE TileRow<2> as_outputs(const V (&m)[4]) {
  return {{m[0] + m[1] + m[2], m[1] - m[2] - m[3]}};
}
// The adjoints of the last two.
TT_INLINE TileRow<3> as_weights(const V (&u)[4]) {
  const V mean = (u[1] + u[2]) * 0.5f;
  return {{u[0] + mean, (u[1] - u[2]) * 0.5f, mean + u[3]}};
}
TT_INLINE TileRow<4> of_outputs(const V (&y)[2]) {
  return {{y[0], y[0] + y[1], y[0] - y[1], -y[1]}};
}

enum class Check { Nothing, Finite, NoPartlyZeroSquare };

// Applies `kMap` to the columns of each square and then to its rows.
template <class Result, Check kCheck, int kFrom, int kTo, TileRow<kTo> (*kMap)(const V (&)[kFrom])>
Result transform(const Squares& squares) {
  constexpr int lanes = kLanes<float>;
  const int64 channels = squares.channels, whole = channels - channels % lanes;
  const FirstLanes<float> tail(channels - whole);
  V zeros = {};  // until the check fails
  const auto one = [&](int64 to, int64 from, bool masked) __attribute__((always_inline)) {
    V rows[kTo][kFrom], nonzeros = {};
    TT_UNROLL for (int j = 0; j < kFrom; ++j) {
      V column[kFrom];
      TT_UNROLL for (int i = 0; i < kFrom; ++i) {
        const float* cell = squares.from[i * kFrom + j] + from;
        column[i] = masked ? tail.load(cell) : load(cell);
        nonzeros += column[i] != 0 ? V{} + 1 : V{};
      }
      const TileRow<kTo> mapped = kMap(column);
      TT_UNROLL for (int i = 0; i < kTo; ++i) rows[i][j] = mapped.at[i];
    }
    V flags = {};
    TT_UNROLL for (int i = 0; i < kTo; ++i) {
      const TileRow<kTo> mapped = kMap(rows[i]);
      TT_UNROLL for (int j = 0; j < kTo; ++j) {
        float* cell = squares.to[i * kTo + j] + to;
        masked ? tail.store(cell, mapped.at[j]) : store(cell, mapped.at[j]);
        flags = multiply_add(mapped.at[j], V{}, flags);
      }
    }
    zeros += kCheck == Check::Finite ? flags : nonzeros * (float(kFrom * kFrom) - nonzeros);
  };
  for (int64 i = 0; i < squares.count; ++i) {
    const int64 to = i * squares.to_step, from = i * squares.from_step;
    for (int64 c = 0; c < whole; c += lanes) one(to + c, from + c, false);
    if (whole < channels) one(to + whole, from + whole, true);
  }
  return Result(sum_of_lanes<float>(zeros) == 0);
}

}  // namespace

const WinogradTransforms& winograd_transforms() {
  static constexpr WinogradTransforms routines{
      transform<void, Check::Nothing, 4, 4, of_inputs>,
      transform<bool, Check::NoPartlyZeroSquare, 3, 4, of_weights>,
      transform<void, Check::Nothing, 2, 4, of_outputs>,
      transform<bool, Check::Finite, 4, 2, as_outputs>,
      transform<bool, Check::Finite, 4, 3, as_weights>};
  return routines;
}

}  // namespace tt::cpu::TT_ISA
