// Switches that hold for one thread and one scope.
#pragma once

namespace tt {

struct Modes {
  bool grad_enabled = true;
  // Inside composites and gradients, where the outer rule has judged the names already.
  bool names_ignored = false;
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
