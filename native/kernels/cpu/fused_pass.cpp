#include "kernels/cpu/fused_pass.h"

#include <algorithm>

#include "core/allocator.h"
#include "kernels/cpu/blocks.h"
#include "kernels/cpu/iterator.h"

namespace tt::cpu {
namespace {

using Kind = FusedPass::Value::Kind;

constexpr int kMaxValues = 128;
constexpr int64 kTemporaryBytes = 32768;
constexpr int64 kLongestBlock = 512, kShortestBlock = 64;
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
  Place places[kMaxValues];
};

bool FusedPass::has_room_for(int inputs) const {
  int64 temporary = (inputs + 2) * kWidest, strided = inputs;
  for (const Value& value : values) {
    temporary += value.kind == Kind::Computed ? size_of(value.dtype) : 0;
    strided += value.kind == Kind::Read;
  }
  return temporary * kShortestBlock <= kTemporaryBytes && strided < kMaxSources &&
         values.size() + 2 * inputs + 2 <= kMaxValues;
}

int FusedPass::add(Value value) {
  values.push_back(std::move(value));
  return values.size() - 1;
}

int FusedPass::add_step(Loop loop, DType dtype, const int* inputs, int count, int64 work) {
  Step step{loop, add({Kind::Computed, dtype}), count};
  std::copy_n(inputs, count, step.inputs);
  steps_.push_back(step);
  work_ += work;
  return step.result;
}

int FusedPass::cast(int value, DType dtype) {
  const DType from = values[value].dtype;
  return from == dtype ? value : add_step(cast_loop(dtype, from), dtype, &value, 1, 1);
}

void FusedPass::run_blocks(void* result, const void* const* inputs, int64 count) {
  const Layout& layout = *static_cast<const Layout*>(inputs[0]);
  const int64 position = (static_cast<char*>(result) - layout.start) / layout.result.item_size();
  alignas(64) char temporaries[kTemporaryBytes];
  const char* addresses[kMaxValues];
  const int value_count = layout.pass.values.size();
  for (int i = 0; i < value_count; ++i) {
    const auto [base, step, data, offset] = layout.places[i];
    addresses[i] = base == Place::Temporary ? temporaries + offset
                   : base == Place::Run     ? static_cast<const char*>(inputs[offset])
                                            : data + position * step;
  }
  for (int64 done = 0; done < count; done += layout.block) {
    const auto address = [&](int i) { return addresses[i] + done * layout.places[i].step; };
    for (const Step& step : layout.pass.steps_) {
      const void* operands[Formula::kMaxInputs];
      for (int i = 0; i < step.count; ++i) operands[i] = address(step.inputs[i]);
      step.loop(const_cast<char*>(address(step.result)), operands,
                std::min(layout.block, count - done));
    }
  }
}

void FusedPass::run() const {
  const Tensor* result = nullptr;
  int64 temporary = 0, repeated = 0;
  for (const Value& value : values) {
    if (value.kind == Kind::Computed && value.tensor) result = &value.tensor;
    if (value.kind == Kind::Computed && !value.tensor) temporary += size_of(value.dtype);
    if (value.kind == Kind::Repeated) repeated += size_of(value.dtype);
  }
  if (!result) return;
  int64 block = kLongestBlock;
  while (block * temporary > kTemporaryBytes) block /= 2;

  Layout layout{*this, *result, result->data(), block};
  const Scratch<char> numbers(repeated * block);
  Source sources[kMaxSources] = {Source::uniform(&layout)};
  int source_count = 1;
  temporary = repeated = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto& [kind, dtype, tensor, number] = values[i];
    const int64 size = size_of(dtype);
    char* const bytes = reinterpret_cast<char*>(const_cast<Complex<double>*>(&number));
    if (kind == Kind::Uniform) {
      layout.places[i] = {Place::Constant, 0, bytes};
    } else if (kind == Kind::Repeated) {
      block_mover(size)({&numbers[repeated], size}, {bytes, 0}, block, 1);
      layout.places[i] = {Place::Constant, 0, &numbers[repeated]};
      repeated += size * block;
    } else if (!tensor) {
      layout.places[i] = {Place::Temporary, 0, nullptr, temporary};
      temporary += size * block;
    } else if (tensor.is_contiguous() && tensor.numel() == result->numel()) {
      layout.places[i] = {Place::Whole, size, tensor.data()};
    } else {
      layout.places[i] = {Place::Run, size, nullptr, source_count};
      sources[source_count++] = Source::of(tensor, dtype);
    }
  }
  iterate(run_blocks, *result, result->dtype(), sources, source_count, work_);
}

}  // namespace tt::cpu
