#include "kernels/cpu/fused/pending.h"

#include <cstring>

#include "core/deferral.h"
#include "kernels/cpu/fused/pass.h"

namespace tt::cpu {
namespace {

using Kind = FusedPass::Value::Kind;

// Smaller tensors stay in the cache anyway.
constexpr int64 kLeastElements = 16384;

thread_local int depth = 0;

// All threads share these, under the GIL. So a waiting result is right for whichever
// thread reads it.
FusedPass& waiting = *new FusedPass;
Shape& waiting_shape = *new Shape;
bool running = false;

void count_as_awaited(const Tensor& tensor, int change) {
  __atomic_fetch_add(&tensor->storage->awaited, change, __ATOMIC_RELAXED);
}

// A handle of the pass's own, by which the storage's count tells whether anything else wants it.
Tensor awaited(const Tensor& tensor) {
  Tensor alias = tensor.without_history();
  count_as_awaited(alias, 1);
  return alias;
}

// If memory runs out here the pass goes on waiting, and whatever reads its results raises again.
void run_waiting() {
  if (in_parallel_body() || running || waiting.values.empty()) return;
  for (FusedPass::Value& value : waiting.values) {
    if (value.kind != Kind::Computed || !value.tensor) continue;
    if (value.tensor->storage->unique()) {
      value.tensor = Tensor();
    } else {
      regain_memory(*value.tensor->storage);
    }
  }
  {
    const KeepGil no_reader_sees_half;
    running = true;
    struct Stop {
      ~Stop() { running = false; }
    } stop;
    waiting.run();
  }
  const FusedPass finished = std::exchange(waiting, FusedPass());
  for (const FusedPass::Value& value : finished.values) {
    if (value.tensor) count_as_awaited(value.tensor, -1);
  }
}

[[maybe_unused]] const auto connected = run_deferred_kernels = run_waiting;

bool is_same_view(const Tensor& a, const Tensor& b) {
  return a->offset == b->offset && a.dtype() == b.dtype() && a.strides() == b.strides() &&
         same_sizes(a.shape(), b.shape());
}

constexpr int kAbsent = -1, kInAnotherOrder = -2;

int waiting_value_of(const Tensor& tensor) {
  for (int i = 0; i < waiting.values.size(); ++i) {
    const FusedPass::Value& value = waiting.values[i];
    if (!value.tensor || value.tensor->storage.get() != tensor->storage.get()) continue;
    if (is_same_view(value.tensor, tensor)) return i;
    if (value.kind == Kind::Computed) return kInAnotherOrder;
  }
  return kAbsent;
}

bool can_join(const Tensor& result, const Source* sources, int source_count) {
  for (int i = 0; i < source_count; ++i) {
    if (sources[i].tensor && waiting_value_of(*sources[i].tensor) == kInAnotherOrder) return false;
  }
  return same_sizes(waiting_shape, result.shape()) && waiting.has_room_for(source_count);
}

int value_of(const Source& source) {
  if (!source.tensor) {
    FusedPass::Value number{source.is_uniform ? Kind::Uniform : Kind::Repeated, source.dtype};
    std::memcpy(&number.number, source.data,
                source.is_uniform ? sizeof number.number : size_of(source.dtype));
    return waiting.add(std::move(number));
  }
  const Tensor& tensor = *source.tensor;
  int value = waiting_value_of(tensor);
  if (value == kAbsent) value = waiting.add({Kind::Read, tensor.dtype(), awaited(tensor)});
  return waiting.cast(value, source.dtype);
}

// Only a result that was allocated for this very kernel.
bool may_wait(const Tensor& result) {
  return result.numel() >= kLeastElements && depth > 0 && !in_parallel_body() && result->unique() &&
         result->storage->unique() && !result->storage->exposed && result.is_contiguous() &&
         result.numel() * result.item_size() == result->storage->bytes;
}

}  // namespace

void begin_fusing() { ++depth; }

void end_fusing() {
  if (depth > 0 && --depth == 0) run_deferred_kernels();
}

bool is_fusing() { return depth > 0; }

void iterate_or_defer(Loop loop, const Tensor& result, DType loop_dtype, const Source* sources,
                      int source_count, int64 work, Arithmetic arithmetic) {
  if (!loop || !may_wait(result)) {
    return iterate(loop, result, loop_dtype, sources, source_count, work);
  }
  if (!can_join(result, sources, source_count)) run_waiting();
  waiting_shape = result.shape();
  int inputs[Formula::kMaxInputs];
  bool reads_exposed_memory = false;
  for (int i = 0; i < source_count; ++i) {
    inputs[i] = value_of(sources[i]);
    reads_exposed_memory |= sources[i].tensor && (*sources[i].tensor)->storage->exposed;
  }
  const int computed = waiting.add_step(loop, loop_dtype, inputs, source_count, work, arithmetic);
  const int stored = waiting.cast(computed, result.dtype());
  waiting.values[stored].tensor = awaited(result);
  // NumPy could change such an input with no warning, so it must be read now.
  if (reads_exposed_memory) return run_waiting();
  give_up_memory(*result->storage);
}

}  // namespace tt::cpu
