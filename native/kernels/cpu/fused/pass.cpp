#include "kernels/cpu/fused/pass.h"

#include <algorithm>

#include "core/allocator.h"
#include "kernels/cpu/blocks.h"
#include "kernels/cpu/fused/stages.h"
#include "kernels/cpu/iterator.h"
#include "kernels/cpu/streaming.h"

namespace tt::cpu {
namespace {

using Kind = FusedPass::Value::Kind;

constexpr int kMaxValues = 128, kMaxOperands = 256;
constexpr int64 kTemporaryBytes = 32768;
constexpr int64 kLongestBlock = 512, kShortestBlock = 64;
// Short enough for the processor to fetch from memory for several steps at once.
constexpr int64 kStreamingBlockBytes = 512;
constexpr int64 kLookAhead = 3072;  // bytes
constexpr int64 kWidest = sizeof(Complex<double>);

// A value's elements are `step` bytes apart from a base, and the first is that of the whole tensor,
// of the iterator's run, or of the block.
struct Location {
  enum Base : uint8 { Whole, Run, Temporary, Constant } base;
  int64 step;
  const char* data;  // for Whole and Constant
  int64 offset;      // for Temporary; for Run, which of the iterator's inputs
};

}  // namespace

struct FusedPass::Layout {
  const FusedPass& pass;
  const Stages& stages;
  const Tensor& result;  // the one that the iterator walks, which tells each run's position
  char* start;
  int64 block;
  int streamed;  // the value that goes from its temporary into `result`, or -1
  Location places[kMaxValues];
  SmallVector<Location, kMaxSources> prefetched;
};

bool FusedPass::has_room_for(int inputs) const {
  int64 temporary = (inputs + 2) * kWidest, strided = inputs;
  for (const Value& value : values) {
    temporary += value.kind == Kind::Computed ? size_of(value.dtype) : 0;
    strided += value.kind == Kind::Read;
  }
  return temporary * kShortestBlock <= kTemporaryBytes && strided < kMaxSources &&
         values.size() + 2 * inputs + 2 <= kMaxValues &&
         operands.size() + 3 * inputs + 3 <= kMaxOperands;
}

int FusedPass::add(Value value) {
  values.push_back(std::move(value));
  return values.size() - 1;
}

int FusedPass::add_step(Loop loop, DType dtype, const int* inputs, int count, int64 work,
                        Arithmetic arithmetic) {
  const int result = add({Kind::Computed, dtype});
  steps.push_back({loop, arithmetic, operands.size()});
  operands.push_back(result);
  operands.append(inputs, inputs + count);
  work_ += work;
  return result;
}

int FusedPass::cast(int value, DType dtype) {
  const DType from = values[value].dtype;
  return from == dtype ? value : add_step(cast_loop(dtype, from), dtype, &value, 1, 1);
}

void FusedPass::run_blocks(void* result, const void* const* inputs, int64 count) {
  const Layout& layout = *static_cast<const Layout*>(inputs[0]);
  const int64 item_size = layout.result.item_size();
  const int64 position = (static_cast<char*>(result) - layout.start) / item_size;
  alignas(64) char temporaries[kTemporaryBytes];
  const auto address_of = [&](int value) {
    const auto [base, step, data, offset] = layout.places[value];
    return base == Location::Temporary ? temporaries + offset
           : base == Location::Run     ? static_cast<const char*>(inputs[offset])
                                       : data + position * step;
  };
  const void* pointers[kMaxOperands];
  SmallVector<std::pair<int, int64>, 32> moving;  // which pointers move on, and their steps
  const auto& operands = layout.pass.operands;
  for (int i = 0; i < operands.size(); ++i) {
    pointers[i] = address_of(operands[i]);
    if (const int64 step = layout.places[operands[i]].step) moving.push_back({i, step});
  }

  const Stages& stages = layout.stages;
  for (int64 done = 0, length; done < count; done += length) {
    length = std::min(count - done, layout.block);
    if (length > kMachineTile && !stages.instructions.empty()) length -= length % kMachineTile;
    for (const Location& input : layout.prefetched) {
      const char* ahead = input.data + (position + done) * input.step + kLookAhead;
      for (int64 at = 0; at < length * input.step; at += 64) __builtin_prefetch(ahead + at);
    }
    for (const FusedStage& stage : stages.list) {
      if (stage.machine && length % kMachineTile == 0) {
        const Instruction* const instructions = stages.instructions.data();
        stage.machine(instructions + stage.first_instruction, instructions + stage.end_instruction,
                      pointers, 0, length);
        continue;
      }
      for (int i = stage.first_step; i < stage.end_step; ++i) {
        const Step& step = layout.pass.steps[i];
        step.loop(const_cast<void*>(pointers[step.first]), pointers + step.first + 1, length);
      }
    }
    if (layout.streamed >= 0) {
      stream_bytes(static_cast<char*>(result) + done * item_size, address_of(layout.streamed),
                   length * item_size);
    }
    for (const auto& [i, step] : moving) {
      pointers[i] = static_cast<const char*>(pointers[i]) + step * length;
    }
  }
  if (layout.streamed >= 0) finish_streaming();
}

// For one stage that needs no memory but that of whole tensors, and so no blocks.
void FusedPass::run_in_registers(const Layout& layout) {
  const void* pointers[kMaxOperands];
  for (int i = 0; i < layout.pass.operands.size(); ++i) {
    pointers[i] = layout.places[layout.pass.operands[i]].data;
  }
  // Other threads read as little as possible of what this one has just written.
  const RegisterMachine machine = layout.stages.list[0].machine;
  const Instruction *first = layout.stages.instructions.begin(),
                    *last = layout.stages.instructions.end();
  const int64 count = layout.result.numel(), tiled = count - count % kMachineTile;
  const void* const inputs = &layout;
  if (tiled < count)
    run_blocks(layout.start + tiled * layout.result.item_size(), &inputs, count - tiled);
  share_out(tiled, grain_for(1),
            [=, &pointers](int64 begin, int64 end) { machine(first, last, pointers, begin, end); });
}

void FusedPass::run() const {
  int last_output = -1;
  for (int i = 0; i < values.size(); ++i) {
    if (values[i].kind == Kind::Computed && values[i].tensor) last_output = i;
  }
  if (last_output < 0) return;
  const Tensor* result = &values[last_output].tensor;
  const auto is_whole = [&](const Tensor& tensor) {
    return tensor.is_contiguous() && tensor.numel() == result->numel();
  };

  int64 temporary = 0, repeated = 0;
  bool all_whole = true;
  for (const Value& value : values) {
    if (value.kind == Kind::Computed) temporary += size_of(value.dtype);
    if (value.kind == Kind::Repeated) repeated += size_of(value.dtype);
    if (value.kind == Kind::Read && !is_whole(value.tensor)) all_whole = false;
  }
  const Stages stages(*this);
  const bool streams = all_whole && is_worth_streaming(result->numel() * result->item_size());
  const bool in_registers = all_whole && !streams && stages.list.size() == 1 &&
                            stages.list[0].machine && !stages.list[0].needs_temporaries;
  int64 block = streams ? std::max(kStreamingBlockBytes / result->item_size(), kShortestBlock)
                : in_registers ? kMachineTile
                               : kLongestBlock;
  while (block * temporary > kTemporaryBytes) block /= 2;

  const int streamed = streams ? last_output : -1;
  Layout layout{*this, stages, *result, result->data(), block, streamed};
  const Scratch<char> numbers(repeated * block);
  Source sources[kMaxSources] = {Source::uniform(&layout)};
  int source_count = 1;
  temporary = repeated = 0;
  for (int i = 0; i < values.size(); ++i) {
    const auto& [kind, dtype, tensor, number] = values[i];
    const int64 size = size_of(dtype);
    char* const bytes = reinterpret_cast<char*>(const_cast<Complex<double>*>(&number));
    if (kind == Kind::Uniform) {
      layout.places[i] = {Location::Constant, 0, bytes};
    } else if (kind == Kind::Repeated) {
      block_mover(size)({&numbers[repeated], size}, {bytes, 0}, block, 1);
      layout.places[i] = {Location::Constant, 0, &numbers[repeated]};
      repeated += size * block;
    } else if (!tensor || i == streamed) {
      layout.places[i] = {Location::Temporary, 0, nullptr, temporary};
      temporary += size * block;
    } else if (is_whole(tensor)) {
      layout.places[i] = {Location::Whole, size, tensor.data()};
      if (streams && kind == Kind::Read) layout.prefetched.push_back(layout.places[i]);
    } else {
      layout.places[i] = {Location::Run, size, nullptr, source_count};
      sources[source_count++] = Source::of(tensor, dtype);
    }
  }
  if (in_registers) return run_in_registers(layout);
  iterate(run_blocks, *result, result->dtype(), sources, source_count, work_, /*into_result=*/true);
}

}  // namespace tt::cpu
