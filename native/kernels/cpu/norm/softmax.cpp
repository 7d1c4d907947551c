#include "kernels/cpu/norm/softmax.h"

#include <algorithm>

#include "core/allocator.h"
#include "core/threads.h"
#include "kernels/cpu/copy.h"
#include "kernels/cpu/gemm/microkernel.h"
#include "kernels/cpu/norm/row_loops.h"
#include "kernels/cpu/rows.h"

namespace tt::cpu {
namespace {

constexpr DTypes kComputed = kFloating - kHalf;
constexpr int64 kWork = 4;  // per element

// Whether enough rows lie side by side in a contiguous result to fill vectors.
bool suits_columns(const Tensor& result, int64 dim) {
  return result.numel() > 0 && result.stride(dim) >= 8;
}

// Fills `result` by calling `body(results, offset, columns)` on each strip of it.
template <class T, class Body>
void for_each_strip(const Tensor& result, int64 dim, const Body& body) {
  const bool direct = result.dtype() == dtype_of<T>;
  const Tensor wide = direct ? result : Tensor::empty(result.shape(), dtype_of<T>, Device::Cpu);
  const int64 length = result.size(dim), inner = result.stride(dim);
  const int64 planes = result.numel() / (length * inner);
  // A single plane is shared evenly, in strips of whole cache lines.
  const int64 parts = planes == 1 ? thread_count() : 1;
  const int64 fewest = blocks_in(blocks_in(inner, Columns::kMost), parts) * parts;
  const int64 width = least(inner, blocks_in(blocks_in(inner, fewest), 16) * 16);
  const int64 strips = blocks_in(inner, width);
  parallel_for(planes * strips, grain_for(kWork * length * width), [&](int64 begin, int64 end) {
    for (int64 i = begin; i < end; ++i) {
      const int64 column = i % strips * width, offset = i / strips * length * inner + column;
      body(wide.data<T>() + offset, offset,
           Columns{std::min(width, inner - column), length, inner});
    }
  });
  if (!direct) copy(result, wide);
}

// The targets, checked, with the weight of each.
template <class T>
class Picks {
 public:
  Picks(const ClassTargets& targets, int64 class_count)
      : classes_(packed(targets.classes, DType::Int64)),
        weight_(targets.weight ? packed(targets.weight, dtype_of<T>) : Tensor()),
        ignore_index_(targets.ignore_index),
        class_count_(class_count) {}

  int64 count() const { return classes_.numel(); }

  // -1 if it is ignored.
  int64 class_of(int64 row) const {
    const int64 target = targets_[row];
    if (target == ignore_index_) return -1;
    require(target >= 0 && target < class_count_, ErrorKind::Index, "target ", target,
            " is out of range for ", class_count_, " classes");
    return target;
  }

  T weight_of(int64 target) const { return target < 0 ? 0 : weights_ ? weights_[target] : 1; }

 private:
  Tensor classes_, weight_;
  const int64* targets_ = classes_.data<int64>();
  const T* weights_ = weight_ ? weight_.data<T>() : nullptr;
  int64 ignore_index_, class_count_;
};

// Where element 0 of a row along `dim` lies.
TT_INLINE int64 start_of_row(const Tensor& tensor, int64 dim, int64 row) {
  int64 offset = 0;
  for (int other = tensor.rank() - 1; other >= 0; --other) {
    if (other == dim) continue;
    if (row < tensor.size(other)) return offset + row * tensor.stride(other);
    offset += row % tensor.size(other) * tensor.stride(other);
    row /= tensor.size(other);
  }
  return offset;
}

}  // namespace

void softmax(const Tensor& result, const Tensor& input, int64 dim, bool log) {
  const DType dtype = computed_dtype(input.dtype());
  const int64 length = input.size(dim);
  visit<kComputed>(dtype, [&]<class T>() {
    if (suits_columns(result, dim)) {
      const Tensor x = packed(input, dtype);
      return for_each_strip<T>(result, dim, [&](T* to, int64 offset, Columns columns) {
        TT_ACTIVE(SoftmaxLoops<T>::columns)(to, x.data<T>() + offset, columns, log);
      });
    }
    for_each_batch({{input, dtype}}, {{result, dtype}}, dim, grain_for(kWork * length),
                   [&](const RowBatch& batch) {
                     TT_ACTIVE(SoftmaxLoops<T>::rows)(batch.rows<T>(1), batch.rows<T>(0),
                                                      {batch.count, length}, log, nullptr);
                   });
  });
}

void softmax_backward(const Tensor& result, const Tensor& grad, const Tensor& output, int64 dim,
                      bool log) {
  const DType dtype = computed_dtype(grad.dtype());
  const int64 length = grad.size(dim);
  visit<kComputed>(dtype, [&]<class T>() {
    if (suits_columns(result, dim)) {
      const Tensor g = packed(grad, dtype), y = packed(output, dtype);
      return for_each_strip<T>(result, dim, [&](T* to, int64 offset, Columns columns) {
        TT_ACTIVE(SoftmaxLoops<T>::columns_backward)(to, g.data<T>() + offset, y.data<T>() + offset,
                                                     columns, log);
      });
    }
    for_each_batch({{output, dtype}, {grad, dtype}}, {{result, dtype}}, dim,
                   grain_for(kWork * length), [&](const RowBatch& batch) {
                     TT_ACTIVE(SoftmaxLoops<T>::rows_backward)(batch.rows<T>(2), batch.rows<T>(1),
                                                               batch.rows<T>(0),
                                                               {batch.count, length}, log);
                   });
  });
}

void class_losses(const Tensor& losses, const Tensor& weights, const Tensor& input,
                  const ClassTargets& targets) {
  const int64 dim = targets.dim, length = input.size(dim);
  visit<kComputed>(losses.dtype(), [&]<class T>() {
    const Picks<T> picks(targets, length);
    T *const of_rows = losses.data<T>(), *const weights_of_rows = weights.data<T>();
    const auto score = [&](int64 row, const auto& log_probability) {
      const int64 target = picks.class_of(row);
      const T weight = weights_of_rows[row] = picks.weight_of(target);
      of_rows[row] = target < 0 ? 0 : -weight * log_probability(target);
    };
    if (!targets.from_logits || length == 0) {
      return visit<kFloating>(input.dtype(), [&]<class Stored>() {
        const Stored* const data = input.data<Stored>();
        const int64 step = input.stride(dim), count = picks.count();
        for (int64 row = 0; row < count; ++row) {
          const Stored* x = data + start_of_row(input, dim, row);
          score(row, [&](int64 target) { return cast<T>(x[target * step]); });
        }
      });
    }
    for_each_batch(
        {{input, dtype_of<T>}}, {}, dim, grain_for(kWork * length), [&](const RowBatch& batch) {
          const Scratch<T> logs(batch.count * length);
          TT_ACTIVE(SoftmaxLoops<T>::rows)(logs.data(), batch.rows<T>(0), {batch.count, length},
                                           true, nullptr);
          for (int64 row = 0; row < batch.count; ++row) {
            score(batch.first + row, [&](int64 target) { return logs[row * length + target]; });
          }
        });
  });
}

void class_losses_backward(const Tensor& result, const Tensor& grad, const Tensor& input,
                           const ClassTargets& targets) {
  const int64 dim = targets.dim, length = result.size(dim);
  visit<kComputed>(grad.dtype(), [&]<class T>() {
    const Picks<T> picks(targets, length);
    const Tensor g = packed(grad);
    // An ignored target gets zero even if its gradient is not finite, as when all are ignored.
    const auto scale_of = [&](int64 row, int64 target) {
      return target < 0 ? 0 : g.data<T>()[row] * picks.weight_of(target);
    };
    if (!targets.from_logits) {
      fill(result, 0);
      return visit<kFloating>(result.dtype(), [&]<class Stored>() {
        for (int64 row = 0; row < picks.count(); ++row) {
          const int64 target = picks.class_of(row);
          if (target < 0) continue;
          const int64 offset = start_of_row(result, dim, row) + target * result.stride(dim);
          result.data<Stored>()[offset] = cast<Stored>(-scale_of(row, target));
        }
      });
    }
    for_each_batch({{input, dtype_of<T>}}, {{result, dtype_of<T>}}, dim, grain_for(kWork * length),
                   [&](const RowBatch& batch) {
                     const Scratch<T> scales(batch.count);
                     T* to = batch.rows<T>(1);
                     for (int64 row = 0; row < batch.count; ++row) {
                       scales[row] = scale_of(batch.first + row, picks.class_of(batch.first + row));
                     }
                     TT_ACTIVE(SoftmaxLoops<T>::rows)(to, batch.rows<T>(0), {batch.count, length},
                                                      false, scales.data());
                     for (int64 row = 0; row < batch.count; ++row) {
                       const int64 target = picks.class_of(batch.first + row);
                       if (target >= 0) to[row * length + target] -= scales[row];
                     }
                   });
  });
}

}  // namespace tt::cpu
