// The thread pool.
#pragma once

#include "core/numbers.h"

namespace tt {

int thread_count();
void set_thread_count(int count);

// Set by the Python layer, so that other Python threads run while a large kernel does.
struct GilHooks {
  void* (*release)() = nullptr;
  void (*acquire)(void* state) = nullptr;
};
extern GilHooks gil;

// While one lives, kernels on this thread keep the GIL, which makes them atomic.
class KeepGil {
 public:
  KeepGil();
  KeepGil(const KeepGil&) = delete;
  ~KeepGil();
};

// Ranges start at multiples of `unit`.
void run_chunks(int64 count, int64 grain, int64 unit, void (*body)(const void*, int64, int64),
                const void* context);

// How many items are worth a thread, where the ranges may start anywhere.
struct Grain {
  constexpr operator int64() const { return items; }
  int64 items;
};

// Calls `body(begin, end)` on ranges that cover [0, count). They start at multiples of `grain`,
// unless that is a `Grain`, which lets them be of equal length.
// With more than one grain of work it runs on the pool, without the GIL: the body
// may read tensors but must not create or copy them. An error in any range is raised here.
// Results must not depend on where the ranges begin and end.
template <class Items, class Body>
void parallel_for(int64 count, Items items, const Body& body) {
  const int64 grain = items;
  if (count <= grain) {
    if (count > 0) body(int64(0), count);
    return;
  }
  // Long ranges still start on a cache line.
  const int64 unit = !is_same<Items, Grain> ? grain : grain >= 1024 ? 64 : 1;
  run_chunks(
      count, grain, unit,
      [](const void* context, int64 begin, int64 end) {
        (*static_cast<const Body*>(context))(begin, end);
      },
      &body);
}

// Runs work that cannot be split on this thread, under the same rules as a body of `parallel_for`.
template <class Body>
void run_alone(const Body& body) {
  run_chunks(
      1, 1, 1, [](const void* context, int64, int64) { (*static_cast<const Body*>(context))(); },
      &body);
}

// The grain for items that each cost about `work` simple operations.
constexpr Grain grain_for(int64 work) {
  constexpr int64 kWorthAThread = 32768;
  return {work >= kWorthAThread ? 1 : kWorthAThread / (work > 0 ? work : 1)};
}

}  // namespace tt
