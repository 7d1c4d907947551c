#include "core/dispatch_mode.h"

namespace tt {
namespace {

// It owns a reference, but is no Ref, since a thread's variables are destroyed without the GIL.
constinit thread_local ModeFrame* innermost = nullptr;

void set_innermost(const Ref<ModeFrame>& frame) {
  if (frame) frame->retain();
  ModeFrame* const before = std::exchange(innermost, frame.get());
  threads_with_modes += bool(frame) - bool(before);
  if (before) before->release();
}

Ref<ModeFrame> without(const Ref<ModeFrame>& frame, const DispatchMode& mode) {
  if (!frame) return nullptr;
  if (frame->mode.get() == &mode) return frame->outer;
  return make<ModeFrame>(frame->mode, without(frame->outer, mode));
}

}  // namespace

int threads_with_modes = 0;

Ref<ModeFrame> innermost_mode() { return innermost; }

void push_mode(Ref<DispatchMode> mode) {
  set_innermost(make<ModeFrame>(std::move(mode), innermost));
}

void remove_mode(const DispatchMode& mode) { set_innermost(without(innermost, mode)); }

}  // namespace tt
