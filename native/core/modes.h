// Switches that hold for one thread and one scope.
#pragma once

namespace tt {

struct Modes {
  // The modes of the library's own calls: those inside kernels, composites and gradients.
  static constexpr Modes internal(bool grad_enabled) {
    return {.grad_enabled = grad_enabled,
            .is_internal = true,
            .names_ignored = true,
            .default_device_ignored = true,
            .temporary_views_unlinked = true};
  }

  bool grad_enabled = true;
  // Operands are neither promoted nor autocast, and the profiler does not list the call.
  bool is_internal = false;
  // Dim names are not compared, because the outer operation's rule has checked them already.
  bool names_ignored = false;
  // A constructor that is given no device uses the CPU, whatever default the user has set.
  bool default_device_ignored = false;
  // With gradients off, a view of a tensor that Python cannot reach does not point to its base.
  bool temporary_views_unlinked = false;
};
extern constinit thread_local Modes modes;

class ModeScope {
 public:
  explicit ModeScope(Modes inner) : outer_(modes) { modes = inner; }
  ModeScope(const ModeScope&) = delete;
  ~ModeScope() { modes = outer_; }

 private:
  Modes outer_;
};

}  // namespace tt
