// The samplers, which give the very numbers that the CPU's do.
#pragma once

#include "kernels/cuda/device/elements.h"
#include "kernels/cuda/sort/device/sort.h"
#include "kernels/formulas/random/rejection.h"

namespace tt::cuda {

// A thread turns one block of the stream into elements.
struct Draw {
  char* result;
  int64 count;
  math::Distribution distribution;
  math::RandomStream stream;

  template <class T>
  TT_INLINE math::DrawnPair<T> pair(math::Bits<T> x, math::Bits<T> y) const {
    using math::Law;
    switch (distribution.law) {
      case Law::Uniform:
        return math::draw_pair<Law::Uniform, T>(distribution, x, y);
      case Law::Normal:
        return math::draw_pair<Law::Normal, T>(distribution, x, y);
      case Law::LogNormal:
        return math::draw_pair<Law::LogNormal, T>(distribution, x, y);
      case Law::Exponential:
        return math::draw_pair<Law::Exponential, T>(distribution, x, y);
      case Law::Cauchy:
        return math::draw_pair<Law::Cauchy, T>(distribution, x, y);
      case Law::Geometric:
        return math::draw_pair<Law::Geometric, T>(distribution, x, y);
      default:
        return math::draw_pair<Law::Bernoulli, T>(distribution, x, y);
    }
  }

  template <class T>
  TT_INLINE void each(int64 i) const {
    T* const values = reinterpret_cast<T*>(result);
    const math::RandomBlock block = math::philox(stream, i);
    const auto put = [&](int64 at, math::DrawnPair<T> drawn) {
      if (at < count) values[at] = drawn.first;
      if (at + 1 < count) values[at + 1] = drawn.second;
    };
    if constexpr (is_integer<T>) {
      values[i] = math::draw_integer(distribution, block.first_half(), block.second_half());
    } else if constexpr (math::is_single<T>) {
      put(4 * i, pair<T>(block.words[0], block.words[1]));
      put(4 * i + 2, pair<T>(block.words[2], block.words[3]));
    } else {
      put(2 * i, pair<T>(block.first_half(), block.second_half()));
    }
  }
};

struct CheckParameters {
  Elements first, second;
  math::ElementLaw law;
  BadIndex* bad;

  template <class T>
  TT_INLINE void each(int64 i) const {
    if (!math::are_valid_parameters(law, read<T>(first[i]), read<T>(second[i]))) *bad = {i, true};
  }
};

struct DrawEach {
  double* result;
  Elements first, second;
  math::ElementLaw law;
  math::RandomStream stream;
  double smallest;

  template <class T>
  TT_INLINE void each(int64 i) const {
    result[i] = math::draw_element(law, {stream, uint64(i)}, read<T>(first[i]), read<T>(second[i]),
                                   smallest);
  }
};

// The CPU's Fisher-Yates shuffle swaps place i with a random partner in [0, i] at step i. This
// draws the same partners, in parallel.
struct ChoosePartners {
  uint64* partners;
  math::RandomStream stream;

  template <class>
  TT_INLINE void each(int64 i) const {
    const math::RandomBlock block = math::philox(stream, i);
    partners[i] = math::integer_below(i + 1, block.first_half(), block.second_half());
  }
};

// Finds what the shuffle leaves in each place, without doing the swaps. That is the number of the
// last step that chose the place as its partner or, if none did, whatever the place's own step
// moved there.
struct FollowPartners {
  int64* result;
  const uint64* partners;
  SortedRow steps;  // by partner

  template <class>
  TT_INLINE void each(int64 i) const {
    for (int64 place = i, before = steps.length;; before = place, place = partners[place]) {
      const int64 last = steps.count_below(place, before) - 1;
      if (last >= 0 && steps.entries[last].key == uint64(place)) {
        result[i] = steps.entries[last].position;
        return;
      }
    }
  }
};

}  // namespace tt::cuda
