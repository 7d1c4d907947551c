// Prints the machine's memory bandwidth in bytes per second, for reading and writing and for
// reading alone, and its float32 peak in FLOP per second.
#include <sys/mman.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

// The chains must stay in registers, so a vector is no wider than the processor's.
#if defined(__AVX512F__)
constexpr int kLanes = 16;
#elif defined(__AVX__)
constexpr int kLanes = 8;
#else
constexpr int kLanes = 4;
#endif
using Vector = float __attribute__((vector_size(kLanes * sizeof(float))));

template <class Work>
double best_seconds(int threads, const Work& work) {
  double best = 1e9;
  for (int round = 0; round < 10; ++round) {
    const auto start = std::chrono::steady_clock::now();
    {
      std::vector<std::jthread> running;
      for (int i = 0; i < threads; ++i) running.emplace_back(work, i);
    }
    best = std::min(
        best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return best;
}

int main(int, char** arguments) {
  const int threads = std::atoi(arguments[1]);
  constexpr long kFloats = 1 << 27, kSteps = 10'000'000, kChains = 12;
  // With huge pages, as large tensors have.
  float* const memory = static_cast<float*>(std::aligned_alloc(2 << 20, kFloats * sizeof(float)));
  madvise(memory, kFloats * sizeof(float), MADV_HUGEPAGE);
  std::fill_n(memory, kFloats, 1);
  // In place, so that each line is read once and written once.
  const double pass = best_seconds(threads, [&](int i) {
    for (long at = kFloats * i / threads; at < kFloats * (i + 1) / threads; ++at) memory[at] += 1;
  });
  const double reading = best_seconds(threads, [&](int i) {
    float sums[4 * kLanes] = {};
    const long first = kFloats * i / threads, end = kFloats * (i + 1) / threads;
    for (long at = first; at + 4 * kLanes <= end; at += 4 * kLanes) {
      for (int lane = 0; lane < 4 * kLanes; ++lane) sums[lane] += memory[at + lane];
    }
    for (float sum : sums) memory[first] += sum;
  });
  const double chains = best_seconds(threads, [&](int i) {
    Vector sums[kChains];
    for (int k = 0; k < kChains; ++k) sums[k] = Vector{} + memory[k + threads] * k;
    for (long step = 0; step < kSteps; ++step) {
#pragma GCC unroll 12
      for (Vector& sum : sums) sum = sum * 0.5f + 1;
    }
    Vector total{};
    for (const Vector& sum : sums) total += sum;
    for (int lane = 0; lane < kLanes; ++lane) memory[kFloats - 1 - i] += total[lane];
  });
  std::printf("%g %g %g\n", 8 * kFloats / pass, 4 * kFloats / reading,
              2. * kLanes * kChains * kSteps * threads / chains);
}
