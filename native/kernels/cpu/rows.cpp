#include "kernels/cpu/rows.h"

#include <algorithm>
#include <optional>

#include "core/allocator.h"
#include "core/threads.h"
#include "kernels/cpu/blocks.h"
#include "kernels/strided.h"

namespace tt::cpu {
namespace {

constexpr int64 kBatchElements = 4096;
// Rows that lie across memory are fetched this many at a time, to use whole cache lines.
constexpr int64 kNeighbours = 16;

// One operand, as one thread sees it.
class RowBuffer {
 public:
  RowBuffer(const RowsOf& operand, int64 dim, int64 most_rows)
      : tensor_(operand.tensor), dtype_(operand.dtype), length_(tensor_.size(dim)), dim_(dim) {
    const int64 elements = most_rows * length_;
    if (dtype_ != tensor_.dtype()) converted_.emplace(elements * size_of(dtype_));
    if (is_packed(tensor_, dim)) return;
    packed_.emplace(elements * tensor_.item_size());
    Ints sizes = tensor_.sizes();
    sizes[dim] = 1;
    starts_.emplace(sizes);
    starts_->add(tensor_.strides(), tensor_.item_size());
    starts_->coalesce();
  }

  static bool is_packed(const Tensor& tensor, int64 dim) {
    return tensor.is_contiguous() && (tensor.size(dim) <= 1 || tensor.stride(dim) == 1);
  }

  void* place(int64 first) const { return converted_ ? converted_->data() : raw(first); }

  void read(int64 first, int64 count) const {
    if (packed_) move(first, count, true);
    if (converted_) convert(converted_->data(), dtype_, raw(first), tensor_.dtype(), count);
  }

  void write(int64 first, int64 count) const {
    if (converted_) convert(raw(first), tensor_.dtype(), converted_->data(), dtype_, count);
    if (packed_) move(first, count, false);
  }

 private:
  // Contiguous rows of the tensor's own dtype.
  char* raw(int64 first) const {
    return packed_ ? packed_->data() : tensor_.data() + first * length_ * tensor_.item_size();
  }

  void convert(void* to, DType to_dtype, const void* from, DType from_dtype, int64 count) const {
    cast_loop(to_dtype, from_dtype)(to, &from, count * length_);
  }

  void move(int64 first, int64 count, bool reading) const {
    const int64 item = tensor_.item_size();
    const MoveBlock mover = block_mover(item);
    Block buffer{packed_->data(), item, item * length_};
    starts_->walk(first, first + count, [&](const int64* offsets, int64 rows) {
      const Block memory{tensor_.data() + offsets[0], tensor_.stride(dim_) * item,
                         starts_->strides[0][0]};
      mover(reading ? buffer : memory, reading ? memory : buffer, length_, rows);
      buffer.data += rows * buffer.row_stride;
    });
  }

  const Tensor& tensor_;
  DType dtype_;
  int64 length_, dim_;
  std::optional<Scratch<char>> packed_, converted_;
  std::optional<Strided> starts_;
};

}  // namespace

void run_row_batches(std::initializer_list<RowsOf> inputs, std::initializer_list<RowsOf> outputs,
                     int64 dim, int64 rows_in_task, void (*body)(const void*, const RowBatch&),
                     const void* context) {
  const Tensor& lead = inputs.begin()->tensor;
  if (lead.numel() == 0) return;
  const int64 length = lead.size(dim), rows = lead.numel() / length;
  const bool lies_across = std::abs(lead.stride(dim)) > 1;
  if (lies_across) rows_in_task = (rows_in_task + kNeighbours - 1) / kNeighbours * kNeighbours;
  const int64 per_batch = std::min(
      {std::max(kBatchElements / length, lies_across ? kNeighbours : 1), rows_in_task, rows});
  parallel_for(rows, rows_in_task, [&](int64 begin, int64 end) {
    std::optional<RowBuffer> buffers[RowBatch::kMaxOperands];
    int operands = 0;
    for (const RowsOf& input : inputs) buffers[operands++].emplace(input, dim, per_batch);
    const int first_output = operands;
    for (const RowsOf& output : outputs) buffers[operands++].emplace(output, dim, per_batch);
    RowBatch batch{};
    for (batch.first = begin; batch.first < end; batch.first += batch.count) {
      batch.task = batch.first / rows_in_task;
      batch.count =
          std::min(per_batch, std::min(end, (batch.task + 1) * rows_in_task) - batch.first);
      for (int k = 0; k < operands; ++k) batch.data[k] = buffers[k]->place(batch.first);
      for (int k = 0; k < first_output; ++k) buffers[k]->read(batch.first, batch.count);
      body(context, batch);
      for (int k = first_output; k < operands; ++k) buffers[k]->write(batch.first, batch.count);
    }
  });
}

}  // namespace tt::cpu
