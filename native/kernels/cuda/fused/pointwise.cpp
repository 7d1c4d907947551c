#include "kernels/cuda/fused/pointwise.h"

#include <unordered_map>

#include "kernels/cuda/runtime/launch.h"
#include "kernels/cuda/runtime/memory.h"
#include "kernels/recorder/recorder.h"

namespace tt::cuda {
namespace {

using recorder::Chain;

// Beyond so many values, a program is slow to compile and short of registers.
constexpr size_t kMostValues = 96;

struct FusedValue {
  Tensor tensor;  // absent for a number, and for a result that stays in a register
  Scalar number;
  DType dtype;
  bool is_computed = false, is_stored = false;
};

struct FusedStep {
  MapRecipe recipe;
  MapSlots slots;
  Ints values;  // for each slot
};

// It refers to no node, since another thread may run the graph while it compiles.
struct Program {
  std::vector<FusedValue> values;
  std::vector<FusedStep> steps;

  int add(FusedValue value) {
    values.push_back(std::move(value));
    return values.size() - 1;
  }
  int read(const Tensor& tensor) {
    for (size_t i = 0; i < values.size(); ++i) {
      if (values[i].tensor && recorder::is_same_view(values[i].tensor, tensor)) return i;
    }
    return add({tensor, {}, tensor.dtype()});
  }
};

// Every step rounds its result to its dtype, so the values are those of the plain function.
MapCode code_of(const Program& program) {
  MapCode code;
  std::string results;
  for (size_t i = 0, inputs = 0, outputs = 0; i < program.values.size(); ++i) {
    const FusedValue& value = program.values[i];
    code.statements += join("    ", type_text(value.dtype), " v", i,
                            value.is_computed ? "" : join(" = x", inputs++), ";\n");
    if (value.is_stored) results += join("    const auto y", outputs++, " = v", i, ";\n");
  }
  for (const FusedStep& step : program.steps) {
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

MapRecipe recipe_of(const Program& program) {
  static auto& known = *new std::unordered_map<std::string, MapCode>;
  std::string key{char(program.values.size())};
  for (const FusedValue& value : program.values)
    key += char(int(value.dtype) * 2 + value.is_stored);
  for (const FusedStep& step : program.steps) {
    key.append(reinterpret_cast<const char*>(&step.recipe.subject), sizeof step.recipe.subject);
    key += char(step.recipe.dtype);
    for (const int64 value : step.values) key += char(value);
  }
  auto found = known.find(key);
  if (found == known.end()) found = known.emplace(key, code_of(program)).first;
  return {&found->second,
          [](const void* code, DType) { return *static_cast<const MapCode*>(code); }};
}

Map::Launch prepare(const Program& program) {
  Map map;
  for (const FusedValue& value : program.values) {
    if (value.is_stored) map.add_result(value.tensor);
  }
  for (const FusedValue& value : program.values) {
    if (value.is_computed) continue;
    value.tensor ? map.add_input(value.tensor, value.dtype)
                 : map.add_uniform(value.number, value.dtype);
  }
  return map.prepare(recipe_of(program));
}

class MapNode final : public recorder::Node {
 public:
  MapNode(const Map& map, const MapRecipe& recipe) : recipe_(recipe), slots_(map.slots()) {
    for (int k = 1; k < slots_.size(); ++k) {
      const auto& [tensor, number] = map.sources()[k];
      numbers_.push_back(tensor ? std::nullopt : std::optional(number));
    }
  }

  void run(Later later) override {
    size_t values = slots_.size();
    const Chain chain(*this, later, [&](const Node& next, const Chain&) {
      const auto* map = dynamic_cast<const MapNode*>(&next);
      return map && (values += map->slots_.size()) <= kMostValues;
    });
    Program program;
    for (const Node* node : chain.nodes) static_cast<const MapNode*>(node)->add_to(program, chain);
    // Allocating and compiling may each let another thread run.
    const uint64 before = recorder::changes();
    for (int i = 0; i < chain.nodes.size(); ++i) {
      if (!chain.escapes(i, chain.nodes.size())) continue;
      const Ref<Node> node = chain.nodes[i];
      FusedValue& value = program.values[program.steps[i].values[0]];
      value.tensor = node->allocate();
      value.is_stored = true;
      if (recorder::changes() != before) return;
    }
    Map::Launch launch = prepare(program);
    if (recorder::changes() != before) return;
    launch();
    chain.finish();
  }

 private:
  void give_up(Storage& storage) const override { give_up_gpu_memory(storage); }
  void regain(Storage& storage) const override { regain_gpu_memory(storage); }

  void add_to(Program& program, const Chain& chain) const {
    FusedStep step{recipe_, slots_, Ints(1)};
    for (int k = 1, input = 0; k < slots_.size(); ++k) {
      if (const std::optional<Scalar>& number = numbers_[k - 1]) {
        step.values.push_back(program.add({{}, *number, slots_[k].seen}));
        continue;
      }
      const int position = chain.position_of(inputs()[input].producer);
      step.values.push_back(position < 0 ? program.read(read(input))
                                         : program.steps[position].values[0]);
      ++input;
    }
    step.values[0] = program.add({{}, {}, result().dtype(), true});
    program.steps.push_back(std::move(step));
  }

  MapRecipe recipe_;
  MapSlots slots_;
  SmallVector<std::optional<Scalar>, 4> numbers_;  // for each operand that is not a tensor
};

}  // namespace

void run_or_defer(const Map& map, const MapRecipe& recipe) {
  const Tensor& result = *map.sources()[0].tensor;
  if (!recorder::may_defer(result) || !is_private(*result->storage)) return map.prepare(recipe)();
  SmallVector<const Tensor*, 4> inputs;
  bool shared = false;
  for (int k = 1; k < map.sources().size(); ++k) {
    const Tensor* tensor = map.sources()[k].tensor;
    if (!tensor) continue;
    inputs.push_back(tensor);
    shared |= !is_private(*(*tensor)->storage);
  }
  // The host only launches it.
  recorder::record(make<MapNode>(map, recipe), result, inputs, 0, recorder::now_if(shared));
}

}  // namespace tt::cuda
