#include "kernels/cpu/fused_pass.h"

#include <algorithm>

#include "core/allocator.h"
#include "kernels/cpu/blocks.h"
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
struct Place {
  enum Base : uint8 { Whole, Run, Temporary, Constant } base;
  int64 step;
  const char* data;  // for Whole and Constant
  int64 offset;      // for Temporary; for Run, which of the iterator's inputs
};

}  // namespace

struct FusedPass::Layout {
  const FusedPass& pass;
  const Tensor& result;  // the one that the iterator walks, which tells each run's position
  const char* start;
  int64 block;
  int streamed;  // the value that goes from its temporary into `result`, or -1
  Place places[kMaxValues];
  SmallVector<Place, kMaxSources> prefetched;
};

bool FusedPass::has_room_for(int inputs) const {
  int64 temporary = (inputs + 2) * kWidest, strided = inputs;
  for (const Value& value : values) {
    temporary += value.kind == Kind::Computed ? size_of(value.dtype) : 0;
    strided += value.kind == Kind::Read;
  }
  return temporary * kShortestBlock <= kTemporaryBytes && strided < kMaxSources &&
         values.size() + 2 * inputs + 2 <= kMaxValues &&
         operands_.size() + 3 * inputs + 3 <= kMaxOperands;
}

int FusedPass::add(Value value) {
  values.push_back(std::move(value));
  return values.size() - 1;
}

int FusedPass::add_step(Loop loop, DType dtype, const int* inputs, int count, int64 work) {
  const int result = add({Kind::Computed, dtype});
  steps_.push_back({loop, int(operands_.size())});
  operands_.push_back(result);
  operands_.insert(operands_.end(), inputs, inputs + count);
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
    return base == Place::Temporary ? temporaries + offset
           : base == Place::Run     ? static_cast<const char*>(inputs[offset])
                                    : data + position * step;
  };
  const void* pointers[kMaxOperands];
  SmallVector<std::pair<int, int64>, 32> moving;  // which pointers move on after a block, how far
  const std::vector<int>& operands = layout.pass.operands_;
  for (int i = 0; i < int(operands.size()); ++i) {
    pointers[i] = address_of(operands[i]);
    const int64 step = layout.places[operands[i]].step;
    if (step != 0 && count > layout.block) moving.push_back({i, step * layout.block});
  }

  for (int64 done = 0; done < count; done += layout.block) {
    const int64 length = std::min(layout.block, count - done);
    for (const Place& input : layout.prefetched) {
      const char* ahead = input.data + (position + done) * input.step + kLookAhead;
      for (int64 at = 0; at < length * input.step; at += 64) __builtin_prefetch(ahead + at);
    }
    for (const auto [loop, first] : layout.pass.steps_) {
      loop(const_cast<void*>(pointers[first]), pointers + first + 1, length);
    }
    if (layout.streamed >= 0) {
      stream_bytes(static_cast<char*>(result) + done * item_size, address_of(layout.streamed),
                   length * item_size);
    }
    for (const auto& [i, bytes] : moving)
      pointers[i] = static_cast<const char*>(pointers[i]) + bytes;
  }
  if (layout.streamed >= 0) finish_streaming();
}

void FusedPass::run() const {
  const auto is_output = [](const Value& value) {
    return value.kind == Kind::Computed && value.tensor;
  };
  const auto last_output = std::find_if(values.rbegin(), values.rend(), is_output);
  if (last_output == values.rend()) return;
  const Tensor* result = &last_output->tensor;
  const auto is_whole = [&](const Tensor& tensor) {
    return tensor.is_contiguous() && tensor.numel() == result->numel();
  };

  int64 temporary = 0, repeated = 0;
  bool streams = is_worth_streaming(result->numel() * result->item_size());
  for (const Value& value : values) {
    if (value.kind == Kind::Computed) temporary += size_of(value.dtype);
    if (value.kind == Kind::Repeated) repeated += size_of(value.dtype);
    if (value.kind == Kind::Read && !is_whole(value.tensor)) streams = false;
  }
  int64 block = streams ? std::max(kStreamingBlockBytes / result->item_size(), kShortestBlock)
                        : kLongestBlock;
  while (block * temporary > kTemporaryBytes) block /= 2;

  const int streamed = streams ? values.rend() - last_output - 1 : -1;
  Layout layout{*this, *result, result->data(), block, streamed};
  const Scratch<char> numbers(repeated * block);
  Source sources[kMaxSources] = {Source::uniform(&layout)};
  int source_count = 1;
  temporary = repeated = 0;
  for (int i = 0; i < int(values.size()); ++i) {
    const auto& [kind, dtype, tensor, number] = values[i];
    const int64 size = size_of(dtype);
    char* const bytes = reinterpret_cast<char*>(const_cast<Complex<double>*>(&number));
    if (kind == Kind::Uniform) {
      layout.places[i] = {Place::Constant, 0, bytes};
    } else if (kind == Kind::Repeated) {
      block_mover(size)({&numbers[repeated], size}, {bytes, 0}, block, 1);
      layout.places[i] = {Place::Constant, 0, &numbers[repeated]};
      repeated += size * block;
    } else if (!tensor || i == streamed) {
      layout.places[i] = {Place::Temporary, 0, nullptr, temporary};
      temporary += size * block;
    } else if (is_whole(tensor)) {
      layout.places[i] = {Place::Whole, size, tensor.data()};
      if (streams && kind == Kind::Read) layout.prefetched.push_back(layout.places[i]);
    } else {
      layout.places[i] = {Place::Run, size, nullptr, source_count};
      sources[source_count++] = Source::of(tensor, dtype);
    }
  }
  iterate(run_blocks, *result, result->dtype(), sources, source_count, work_, /*into_result=*/true);
}

}  // namespace tt::cpu
