#include "kernels/cuda/map.h"

#include <algorithm>
#include <unordered_map>

#include "kernels/cuda/addressing.h"
#include "kernels/cuda/device/map.h"
#include "kernels/cuda/runtime/launch.h"

namespace tt::cuda {
namespace {

// The parameters of a kernel may take 32 KiB.
constexpr int kMaxOperands = 200;
constexpr int kPackBytes = 16;
// Below this many elements a launch costs more than the work, and a second program is not worth it.
constexpr int64 kWorthPacking = 1 << 14;

// The layout of `MapParameters`, for any number of operands.
class Parameters {
 public:
  explicit Parameters(int operands) : slots_(operands + 1) {}
  MapOperand& operator[](int k) { return slots_[k + 1]; }
  const void* over(int64 begin, int64 end) {
    static_assert(offsetof(MapOperand, number) + sizeof(MapOperand::number) == sizeof(MapOperand));
    const int64 range[] = {begin, end};
    __builtin_memcpy(slots_[0].number, range, sizeof range);
    return slots_[0].number;
  }

 private:
  SmallVector<MapOperand, 6> slots_;
};

bool is_aligned(const Elements& elements, int width) {
  const int64 bytes = int64(elements.item_size) * width;
  if (!elements || elements.inner_stride() != elements.item_size || elements.far_axes) return false;
  int64 bits = reinterpret_cast<std::uintptr_t>(elements.data);
  for (int k = 1; k < elements.inner_axes; ++k) bits |= elements.near_axes[k].stride;
  if (elements.inner_axes > 0) bits |= elements.outer_stride;
  return bits % bytes == 0;
}

template <class Program>
Handle function_for(Device device, const void* subject, DType dtype, const MapSlots& slots,
                    int width, const Program& program) {
  static auto& functions = *new std::unordered_map<std::string, Handle>;
  static auto& key = *new std::string;
  key.assign(reinterpret_cast<const char*>(&subject), sizeof subject);
  key += {char(device), char(dtype), char(width)};
  for (const MapSlot& slot : slots) key += char(int(slot.stored) * 16 + int(slot.seen));
  if (const auto found = functions.find(key); found != functions.end()) return found->second;
  // Another thread may change the shared key while this one compiles.
  std::string own = key;
  return functions.emplace(std::move(own), load_function(device, program())).first->second;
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

void Map::run(const void* subject, MapCode (*code_of)(const void*, DType), DType dtype) {
  const Tensor& result = *sources_[0].tensor;
  const int64 numel = result.numel();
  const int operands = sources_.size();
  if (numel == 0) return;
  require(operands <= kMaxOperands, ErrorKind::Value, "a GPU kernel takes at most ", kMaxOperands,
          " operands, not ", operands);

  // Neighbouring threads should write neighbouring elements, whatever the result's order of dims.
  Ints order;
  for (int dim = 0; !result.is_contiguous() && dim < result.rank(); ++dim) order.push_back(dim);
  std::stable_sort(order.begin(), order.end(), [&](int64 a, int64 b) {
    return std::abs(result.stride(a)) > std::abs(result.stride(b));
  });
  const auto in_order = [&](const Ints& values) {
    Ints ordered;
    for (const int64 dim : order) ordered.push_back(values[dim]);
    return ordered;
  };

  Parameters parameters(operands);
  for (int k = 0; k < operands; ++k) {
    const Tensor* tensor = sources_[k].tensor;
    if (!tensor) {
      sources_[k].number.store(slots_[k].seen, parameters[k].number);
    } else if (!order.empty()) {
      parameters[k].elements = elements_as(*tensor, in_order(result.sizes()),
                                           in_order(broadcast_strides(*tensor, result.rank())));
    } else if (tensor->numel() == numel) {
      parameters[k].elements = elements_of(*tensor);
    } else {
      parameters[k].elements = broadcast_to(*tensor, result.shape());
    }
  }

  int width = numel >= kWorthPacking ? map_width(slots_) : 1;
  for (int k = 0; k < operands && width > 1; ++k) {
    const Elements& elements = parameters[k].elements;
    parameters[k].aligned = is_aligned(elements, width);
    const bool splits_rows = elements.inner_axes > 0 && elements.near_axes[0].size.value % width;
    if (splits_rows || (k < results_ && !parameters[k].aligned)) width = 1;
  }

  const Device device = result.device();
  const auto launch_over = [&](int64 begin, int64 end, int each) {
    if (begin == end) return;
    const Handle function = function_for(device, subject, dtype, slots_, each, [&] {
      return map_program(code_of(subject, dtype), slots_, results_, each);
    });
    launch_function(device, function, ceil_div(end - begin, kBlockSize * each),
                    parameters.over(begin, end));
  };
  const int64 in_packs = numel - numel % width;
  launch_over(0, in_packs, width);
  launch_over(in_packs, numel, 1);
}

}  // namespace tt::cuda
