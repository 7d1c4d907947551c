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

void run_chunks(int64 count, int64 grain, void (*body)(const void*, int64, int64),
                const void* context);

// Calls `body(begin, end)` on ranges that cover [0, count) and start at multiples of `grain`.
// With more than one grain of work it runs on the pool, without the GIL: the body
// may read tensors but must not create or copy them. An error in any range is raised here.
// Results must not depend on where the ranges begin and end.
template <class Body>
void parallel_for(int64 count, int64 grain, const Body& body) {
  if (count <= grain) {
    if (count > 0) body(int64(0), count);
    return;
  }
  run_chunks(
      count, grain,
      [](const void* context, int64 begin, int64 end) {
        (*static_cast<const Body*>(context))(begin, end);
      },
      &body);
}

// Runs work that cannot be split on this thread, under the same rules as a body of `parallel_for`.
template <class Body>
void run_alone(const Body& body) {
  run_chunks(
      1, 1, [](const void* context, int64, int64) { (*static_cast<const Body*>(context))(); },
      &body);
}

// The grain for items that each cost about `work` simple operations.
constexpr int64 grain_for(int64 work) {
  constexpr int64 kWorthAThread = 32768;
  return work >= kWorthAThread ? 1 : kWorthAThread / (work > 0 ? work : 1);
}

}  // namespace tt
