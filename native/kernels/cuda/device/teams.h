// The two ways to share out work: a thread for each index, or a team of threads for each.
#pragma once

#include "kernels/cuda/device/threads.h"
#include "kernels/formulas/basic.h"

namespace tt::cuda {

template <class Body>
struct Each {
  int64 count;
  Body body;

  template <class T>
  TT_INLINE void run() const {
    const int64 i = thread_in_grid();
    if (i < count) body.template each<T>(i);
  }
};

struct Teams {
  int64 count;
  int lane_bits;     // a team has 2^lane_bits threads
  bool interleaved;  // whether neighbouring threads belong to neighbouring teams
};

struct Team {
  int64 index;  // 0 for the spare teams of the last block
  bool active;
  int lane, lanes;
  int spacing;  // between its threads

  // This thread's share of [0, length).
  template <class Step>
  TT_INLINE void share(int64 length, const Step& step) const {
    if (!active) return;
    TT_NO_UNROLL
    for (int64 i = lane; i < length; i += lanes) step(i);
  }
  // As `share`, for a step that only reads. It is unrolled, so that several loads are in flight at
  // once.
  template <class Step>
  TT_INLINE void sweep(int64 length, const Step& step) const {
    if (!active) return;
    int64 i = lane;
    TT_NO_UNROLL
    for (; i + 3 * lanes < length; i += 4 * lanes) {
      TT_UNROLL
      for (int k = 0; k < 4; ++k) step(i + k * lanes);
    }
    TT_NO_UNROLL
    for (; i < length; i += lanes) step(i);
  }
  TT_INLINE bool leads() const { return active && lane == 0; }

  // Gives every thread the same total, if `combine` is commutative. The whole block must call it.
  template <class State, class Combine>
  TT_INLINE State total(State state, const Combine& combine) const {
    const int span = spacing * lanes;
    int mask = spacing;
    TT_NO_UNROLL
    for (; mask < span && mask < kWarpSize; mask *= 2)
      state = combine(state, exchanged(state, mask));
    if (mask >= span) return state;
    TT_SHARED State states[kBlockSize];
    const int thread = thread_in_block(), first = thread & ~(span - mask);
    states[thread] = state;
    sync_block();
    state = states[first];
    TT_NO_UNROLL
    for (int next = mask; next < span; next += mask) state = combine(state, states[first + next]);
    sync_block();
    return state;
  }

  // The sum of `term(i)` for i in [0, length).
  template <class Number, class Term>
  TT_INLINE Number sum(int64 length, const Term& term) const {
    Number own{};
    sweep(length, [&](int64 i) { own += term(i); });
    return total(own, [](Number a, Number b) { return a + b; });
  }
  template <class Number, class Term>
  TT_INLINE Number largest(int64 length, const Term& term) const {
    Number own = -math::infinity<Number>();
    sweep(length, [&](int64 i) { own = math::maximum(own, term(i)); });
    return total(own, [](Number a, Number b) { return math::maximum(a, b); });
  }

 private:
  template <class State>
  TT_INLINE static State exchanged(State state, int mask) {
    constexpr int kWords = sizeof(State) / 4;
    struct Words {
      uint32 all[kWords];
    };
    static_assert(sizeof(Words) == sizeof(State));
    Words words = bit_cast<Words>(state);
    TT_UNROLL
    for (int k = 0; k < kWords; ++k) words.all[k] = exchange_in_warp(words.all[k], mask);
    return bit_cast<State>(words);
  }
};

template <class Body>
struct EachTeam {
  Teams teams;
  Body body;

  template <class T>
  TT_INLINE void run() const {
    const int thread = thread_in_block(), team_bits = kBlockBits - teams.lane_bits;
    const int lanes = 1 << teams.lane_bits, per_block = 1 << team_bits;
    const int64 index = block_index() * per_block +
                        (teams.interleaved ? thread & (per_block - 1) : thread >> teams.lane_bits);
    const bool active = index < teams.count;
    body.template together<T>(Team{active ? index : 0, active,
                                   teams.interleaved ? thread >> team_bits : thread & (lanes - 1),
                                   lanes, teams.interleaved ? per_block : 1});
  }
};

}  // namespace tt::cuda
