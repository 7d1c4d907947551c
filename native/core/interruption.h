// Ctrl-C during long work.
#pragma once

namespace tt {

// Set by the Python layer. Runs the signal handlers, and throws what they raise.
extern void (*handle_signals)();
// Whether this is the thread on which they run.
extern bool (*gets_signals)();

// For a parallel loop whose single items may take seconds: call it every millisecond or so.
void stop_if_interrupted();

// While one lives, this thread's kernels run to their end, so that no write is left half done.
class Uninterrupted {
 public:
  Uninterrupted() { ++depth_; }
  Uninterrupted(const Uninterrupted&) = delete;
  ~Uninterrupted() { --depth_; }
  static bool active() { return depth_ > 0; }

 private:
  static constinit inline thread_local int depth_ = 0;
};

}  // namespace tt
