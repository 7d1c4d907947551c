// The one place at which calls and the graph can be intercepted: each thread's stack of modes.
// Autocast, the profiler, anomaly detection and the hooks on saved tensors are modes.
#pragma once

#include <functional>

#include "core/value.h"

namespace tt {
namespace autograd {
class Node;
}
struct Operation;

// One call of the dispatcher.
struct Invocation {
  const Operation& operation;
  Arguments& arguments;
  const Results* destinations = nullptr;  // of an in-place or `out=` form
  bool in_place = false;
  Results results;  // of any other form, once it has run
};

// What a graph node keeps instead of a tensor that it would save.
struct PackedTensor : Counted {
  virtual Tensor unpack() const = 0;
};

class DispatchMode : public Counted {
 public:
  // Runs the modes further out, and then the work itself.
  using Next = std::function<void()>;

  // Wraps every call, including those inside composites and gradients, for which
  // `modes.is_internal` is set. It may change the arguments before `next`, and the results after.
  virtual void around_call(Invocation&, const Next& next) { next(); }
  // Wraps a node's turn in a backward pass. `next` fills `of_inputs`.
  virtual void around_backward(autograd::Node&, const Results& /*of_inputs*/, const Next& next) {
    next();
  }
  // Told of each new node of an operation or a custom function.
  virtual void recorded(autograd::Node&) {}
  // Null leaves the tensor to the modes further out, and last to the node.
  virtual Ref<PackedTensor> pack(const Tensor&) { return nullptr; }
};

// A frame never changes, so a walk through the stack survives code that pushes or removes a mode.
struct ModeFrame final : Counted {
  ModeFrame(Ref<DispatchMode> mode, Ref<ModeFrame> outer)
      : mode(std::move(mode)), outer(std::move(outer)) {}

  const Ref<DispatchMode> mode;
  const Ref<ModeFrame> outer;
};

// The GIL guards this count, which is quicker to read than a thread-local variable.
extern int threads_with_modes;
inline bool any_thread_has_modes() { return threads_with_modes != 0; }

// This thread's innermost mode, or null.
Ref<ModeFrame> innermost_mode();
void push_mode(Ref<DispatchMode> mode);
// Takes out its innermost frame, wherever that is: generators may leave their blocks in any order.
void remove_mode(const DispatchMode& mode);

// Calls `around(mode, next)` for each mode from `frame` outwards, with `work` as the last `next`.
template <class Around, class Work>
void through_modes(const Ref<ModeFrame>& frame, const Around& around, const Work& work) {
  if (!frame) return work();
  const auto next = [&] { through_modes(frame->outer, around, work); };
  around(*frame->mode, std::cref(next));
}

}  // namespace tt
