// Keeps code that nests very deeply from overflowing the stack, and lets Ctrl-C through.
#pragma once

#include <cstdint>
#include <utility>

#include "core/error.h"
#include "core/interruption.h"

namespace tt::analysis {

class Watchdog {
 public:
  Watchdog() : outer_(std::exchange(floor_, position() - kStackBytes)) {}
  Watchdog(const Watchdog&) = delete;
  ~Watchdog() { floor_ = outer_; }

  // For every function that may recur.
  static void check() {
    require(position() > floor_, ErrorKind::Runtime, "it is nested too deeply");
    if (++calls_ % kCallsBetweenSignals == 0) handle_signals();
  }

 private:
  static constexpr std::uintptr_t kStackBytes = 2 << 20;
  static constexpr unsigned kCallsBetweenSignals = 1 << 16;
  static std::uintptr_t position() { return std::uintptr_t(__builtin_frame_address(0)); }

  static constinit inline thread_local std::uintptr_t floor_ = 0;
  static constinit inline thread_local unsigned calls_ = 0;
  std::uintptr_t outer_;
};

}  // namespace tt::analysis
