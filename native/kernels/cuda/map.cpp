#include "kernels/cuda/map.h"

#include <algorithm>
#include <unordered_map>

#include "kernels/cuda/addressing.h"
#include "kernels/cuda/runtime/launch.h"

namespace tt::cuda {
namespace {

constexpr int kPackBytes = 16;
// Below this many elements the launch costs more than the work, so compiling a second program with
// vector loads would not pay.
constexpr int64 kWorthPacking = 1 << 14;

bool is_aligned(const Elements& elements, int width) {
  const int64 bytes = int64(elements.item_size) * width;
  if (!elements || elements.inner_stride() != elements.item_size || elements.far_axes) return false;
  int64 bits = reinterpret_cast<std::uintptr_t>(elements.data);
  for (int k = 1; k < elements.inner_axes; ++k) bits |= elements.near_axes[k].stride;
  if (elements.inner_axes > 0) bits |= elements.outer_stride;
  return bits % bytes == 0;
}

Handle function_for(Device device, const MapRecipe& recipe, const MapSlots& slots, int results,
                    int width) {
  static auto& functions = *new std::unordered_map<std::string, Handle>;
  static auto& key = *new std::string;
  key.assign(reinterpret_cast<const char*>(&recipe.subject), sizeof recipe.subject);
  key += {char(device), char(recipe.dtype), char(width)};
  for (const MapSlot& slot : slots)
    key += {char(slot.stored), char(int(slot.seen) * 2 + slot.uniform)};
  if (const auto found = functions.find(key); found != functions.end()) return found->second;
  // Another thread may change the shared key while this one compiles.
  std::string own = key;
  const Handle function = load_function(device, map_program(recipe.code(), slots, results, width));
  return functions.emplace(std::move(own), function).first->second;
}

}  // namespace

int map_width(const MapSlots& slots) {
  int64 largest = 2;
  for (const MapSlot& slot : slots) {
    if (!slot.uniform) largest = std::max(largest, size_of(slot.stored));
  }
  return kPackBytes / largest;
}

std::string map_program(const MapCode& code, const MapSlots& slots, int results, int width) {
  std::string before, inputs, outputs, after;
  for (int k = 0; k < slots.size(); ++k) {
    const char *stored = type_text(slots[k].stored), *seen = type_text(slots[k].seen);
    const std::string operand = join("parameters.operands[", k, "]");
    if (k < results) {
      before += join("  Pack<", stored, ", ", width, "> pack", k, ";\n");
      outputs += join("    pack", k, ".items[k] = convert<", stored, ">(y", k, ");\n");
      after += join("  ", operand, ".put(first, pack", k, ");\n");
    } else if (slots[k].uniform) {
      before += join("  const auto x", k - results, " = ", operand, ".uniform<", seen, ">();\n");
    } else {
      before += join("  const auto pack", k, " = ", operand, ".fetch<", stored, ", ", seen, ", ",
                     width, ">(first);\n");
      inputs += join("    const auto x", k - results, " = pack", k, ".items[k];\n");
    }
  }
  return join("#include \"kernels/cuda/device/map.h\"\n", code.definitions,
              "namespace tt::cuda {\nTT_KERNEL(MapParameters<", slots.size(), ">) {\n",
              "  const int64 first = parameters.begin + thread_in_grid() * ", width, ";\n",
              "  if (first >= parameters.end) return;\n", before, "  TT_UNROLL\n",
              "  for (int k = 0; k < ", width, "; ++k) {\n", inputs, code.statements, outputs,
              "  }\n", after, "}\n}\n");
}

void Map::add_result(const Tensor& result) {
  add_input(result, result.dtype());
  ++results_;
}

void Map::add_input(const Tensor& input, DType seen) {
  sources_.push_back({&input});
  slots_.push_back({input.dtype(), seen, false});
}

void Map::add_number(const Scalar& number, DType stored, DType seen) {
  sources_.push_back({nullptr, number});
  slots_.push_back({stored, seen, false});
}

void Map::add_uniform(const Scalar& number, DType seen) {
  sources_.push_back({nullptr, number});
  slots_.push_back({seen, seen, true});
}

void Map::describe(MapOperand* operands) const {
  const Tensor& result = *sources_[0].tensor;
  // Neighbouring threads should write neighbouring elements, whatever the result's order of dims.
  Ints order;
  if (!result.is_contiguous()) order = dims_by_stride(result);
  const auto in_order = [&](const Ints& values) {
    Ints ordered;
    for (const int64 dim : order) ordered.push_back(values[dim]);
    return ordered;
  };
  for (int k = 0; k < sources_.size(); ++k) {
    const Tensor* tensor = sources_[k].tensor;
    if (!tensor) {
      sources_[k].number.store(slots_[k].seen, operands[k].number);
    } else if (!order.empty()) {
      operands[k].elements = elements_as(*tensor, in_order(result.sizes()),
                                         in_order(broadcast_strides(*tensor, result.rank())));
    } else if (tensor->numel() == result.numel()) {
      operands[k].elements = elements_of(*tensor);
    } else {
      operands[k].elements = broadcast_to(*tensor, result.shape());
    }
  }
}

int Map::choose_width(MapOperand* operands) const {
  const int width = map_width(slots_);
  for (int k = 0; k < slots_.size(); ++k) {
    const Elements& elements = operands[k].elements;
    operands[k].aligned = is_aligned(elements, width);
    const bool splits_rows = elements.inner_axes > 0 && elements.near_axes[0].size.value % width;
    if (splits_rows || (k < results_ && !operands[k].aligned)) return 1;
  }
  return width;
}

Map::Launch Map::prepare(const MapRecipe& recipe) const {
  const Tensor& result = *sources_[0].tensor;
  Launch launch{.device = result.device(), .numel = result.numel()};
  if (launch.numel == 0) return launch;
  launch.parameters.resize(1 + sources_.size());
  describe(&launch.parameters[1]);
  if (launch.numel >= kWorthPacking) launch.width = choose_width(&launch.parameters[1]);
  launch.for_packs = function_for(launch.device, recipe, slots_, results_, launch.width);
  if (launch.numel % launch.width) {
    launch.for_rest = function_for(launch.device, recipe, slots_, results_, 1);
  }
  return launch;
}

void Map::Launch::operator()() {
  const auto over = [&](Handle function, int64 begin, int64 end, int each) {
    if (begin == end) return;
    char* const head = reinterpret_cast<char*>(&parameters[1]) - 2 * sizeof(int64);
    const int64 range[] = {begin, end};
    __builtin_memcpy(head, range, sizeof range);
    launch_function(device, function, ceil_div(end - begin, kBlockSize * each), head);
  };
  const int64 in_packs = numel - numel % width;
  over(for_packs, 0, in_packs, width);
  over(for_rest, in_packs, numel, 1);
}

}  // namespace tt::cuda
