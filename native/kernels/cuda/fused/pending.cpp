#include "kernels/cuda/fused/pending.h"

#include <unordered_map>

#include "core/deferral.h"
#include "kernels/cpu/fused/pending.h"
#include "kernels/cuda/runtime/launch.h"
#include "kernels/cuda/runtime/memory.h"

namespace tt::cuda {
namespace {

// Beyond so many values, a program is slow to compile and short of registers.
constexpr size_t kMostValues = 96;

struct FusedValue {
  Tensor tensor;  // a handle of the chain's own; none for a number
  Scalar number;
  DType dtype;
  bool is_computed;
};

struct FusedStep {
  MapRecipe recipe;
  MapSlots slots;
  Ints values;  // for each slot
};

struct Chain {
  std::vector<FusedValue> values;
  std::vector<FusedStep> steps;
};

// All threads share these, under the GIL.
Chain& waiting = *new Chain;
uint64 changes = 0;
thread_local bool running = false;
void (*run_host_kernels)();

void count_as_awaited(const FusedValue& value, int change) {
  if (value.tensor) __atomic_fetch_add(&value.tensor->storage->awaited, change, __ATOMIC_RELAXED);
}

bool is_wanted(const FusedValue& value) {
  return value.is_computed && !value.tensor->storage->unique();
}

// Every step rounds its result to its dtype, so the values are those of the plain function.
MapCode code_of(const Chain& chain) {
  MapCode code;
  std::string results;
  for (size_t i = 0, inputs = 0, outputs = 0; i < chain.values.size(); ++i) {
    const FusedValue& value = chain.values[i];
    code.statements += join("    ", type_text(value.dtype), " v", i,
                            value.is_computed ? "" : join(" = x", inputs++), ";\n");
    if (is_wanted(value)) results += join("    const auto y", outputs++, " = v", i, ";\n");
  }
  for (const FusedStep& step : chain.steps) {
    const MapCode own = step.recipe.code();
    code.definitions += own.definitions;
    code.statements += "    {\n";
    for (int k = 1; k < step.slots.size(); ++k) {
      code.statements += join("    const auto x", k - 1, " = convert<",
                              type_text(step.slots[k].seen), ">(v", step.values[k], ");\n");
    }
    code.statements += join(own.statements, "    v", step.values[0], " = convert<",
                            type_text(step.slots[0].stored), ">(y0);\n    }\n");
  }
  code.statements += results;
  return code;
}

MapRecipe recipe_of(const Chain& chain) {
  static auto& known = *new std::unordered_map<std::string, MapCode>;
  std::string key{char(chain.values.size())};
  for (const FusedValue& value : chain.values) key += char(int(value.dtype) * 2 + is_wanted(value));
  for (const FusedStep& step : chain.steps) {
    key.append(reinterpret_cast<const char*>(&step.recipe.subject), sizeof step.recipe.subject);
    key += char(step.recipe.dtype);
    for (const int64 value : step.values) key += char(value);
  }
  auto found = known.find(key);
  if (found == known.end()) found = known.emplace(key, code_of(chain)).first;
  return {&found->second,
          [](const void* code, DType) { return *static_cast<const MapCode*>(code); }};
}

Map::Launch prepare(const Chain& chain) {
  Map map;
  Tensors results;
  for (const FusedValue& value : chain.values) {
    if (!is_wanted(value)) continue;
    map.add_result(value.tensor);
    results.push_back(value.tensor);
  }
  if (results.empty()) return {};
  const MapRecipe recipe = recipe_of(chain);
  for (const Tensor& result : results) regain_gpu_memory(*result->storage);
  for (const FusedValue& value : chain.values) {
    if (value.is_computed) continue;
    value.tensor ? map.add_input(value.tensor, value.dtype)
                 : map.add_uniform(value.number, value.dtype);
  }
  return map.prepare(recipe);
}

// If it fails the chain goes on waiting, and whatever reads its results raises again.
void run_waiting() {
  if (in_parallel_body() || running) return;
  struct Running {
    Running() { running = true; }
    ~Running() { running = false; }
  } scope;
  while (!waiting.steps.empty()) {
    // Other threads run while a program compiles, and may extend the chain or run it.
    const uint64 before = changes;
    const Chain chain = waiting;
    Map::Launch launch = prepare(chain);
    if (changes != before) continue;
    launch();
    for (const FusedValue& value : chain.values) count_as_awaited(value, -1);
    waiting = {};
    ++changes;
  }
}

constexpr int kAbsent = -1, kInAnotherOrder = -2;

int waiting_value_of(const Tensor& tensor) {
  for (size_t i = 0; i < waiting.values.size(); ++i) {
    const Tensor& known = waiting.values[i].tensor;
    if (!known || known->storage.get() != tensor->storage.get()) continue;
    if (known->offset == tensor->offset && known.dtype() == tensor.dtype() &&
        known.strides() == tensor.strides() && same_sizes(known.shape(), tensor.shape())) {
      return i;
    }
    if (waiting.values[i].is_computed) return kInAnotherOrder;
  }
  return kAbsent;
}

bool can_join(const Map& map) {
  if (waiting.steps.empty()) return true;
  for (const Map::Source& source : map.sources()) {
    if (source.tensor && waiting_value_of(*source.tensor) == kInAnotherOrder) return false;
  }
  const Tensor &last = waiting.values.back().tensor, &result = *map.sources()[0].tensor;
  return last.device() == result.device() && same_sizes(last.shape(), result.shape()) &&
         waiting.values.size() + map.sources().size() <= kMostValues;
}

int add(FusedValue value) {
  if (value.tensor) value.tensor = value.tensor.without_history();
  count_as_awaited(value, 1);
  waiting.values.push_back(std::move(value));
  return waiting.values.size() - 1;
}

// Only a result that was allocated for this very kernel.
bool may_wait(const Tensor& result) {
  return cpu::is_fusing() && !running && result.numel() > 0 && result->unique() &&
         result->storage->unique() && is_private(*result->storage) && result.is_contiguous() &&
         result.numel() * result.item_size() == result->storage->bytes;
}

}  // namespace

void connect_fusing() {
  run_host_kernels = std::exchange(run_deferred_kernels, [] {
    run_waiting();
    run_host_kernels();
  });
}

void run_or_defer(const Map& map, const MapRecipe& recipe) {
  const Tensor& result = *map.sources()[0].tensor;
  if (!may_wait(result)) return map.prepare(recipe)();
  if (!can_join(map)) run_waiting();
  FusedStep step{recipe, map.slots(), Ints(1)};
  bool reads_shared_memory = false;
  for (int k = 1; k < step.slots.size(); ++k) {
    const auto& [tensor, number] = map.sources()[k];
    const int known = tensor ? waiting_value_of(*tensor) : kAbsent;
    step.values.push_back(known != kAbsent ? known
                          : tensor         ? add({*tensor, {}, tensor->dtype()})
                                           : add({{}, number, step.slots[k].seen}));
    reads_shared_memory |= tensor && !is_private(*(*tensor)->storage);
  }
  step.values[0] = add({result, {}, result.dtype(), true});
  waiting.steps.push_back(std::move(step));
  ++changes;
  // Another library could change such an input with no warning, so it must be read now.
  if (reads_shared_memory) return run_waiting();
  give_up_gpu_memory(*result->storage);
}

}  // namespace tt::cuda
