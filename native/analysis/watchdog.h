// Bounds the stack, and the work that one statement may cause, and lets Ctrl-C through.
#pragma once

#include <cstdint>
#include <utility>

#include "core/error.h"
#include "core/interruption.h"

namespace tt::analysis {

class Watchdog {
 public:
  Watchdog() : outer_(std::exchange(current_, this)), floor_(position() - kStackBytes) {}
  Watchdog(const Watchdog&) = delete;
  ~Watchdog() { current_ = outer_; }

  // For every function that may recur.
  static void check() {
    Watchdog* const dog = current_;
    if (!dog) return;
    require(position() > dog->floor_, ErrorKind::Runtime, "it is nested too deeply");
    // Values that share their parts can double in size with every line.
    require(++dog->steps_ < dog->last_step_, ErrorKind::Runtime, "it takes too many steps");
    if (dog->steps_ % kStepsBetweenSignals == 0) handle_signals();
  }
  static void start_statement() { current_->last_step_ = current_->steps_ + kMostSteps; }

 private:
  static constexpr std::uintptr_t kStackBytes = 2 << 20;
  static constexpr int kMostSteps = 2'000'000;
  static constexpr int kStepsBetweenSignals = 1 << 16;
  static std::uintptr_t position() { return std::uintptr_t(__builtin_frame_address(0)); }

  static constinit inline thread_local Watchdog* current_ = nullptr;
  Watchdog* outer_;
  std::uintptr_t floor_;
  std::int64_t steps_ = 0, last_step_ = kMostSteps;
};

}  // namespace tt::analysis
