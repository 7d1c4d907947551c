#include "kernels/cpu/attention/attention.h"

#include "core/threads.h"
#include "kernels/cpu/attention/flash_attention.h"
#include "kernels/cpu/batch_item.h"
#include "kernels/cpu/partial_sums.h"
#include "kernels/cpu/working_copy.h"

namespace tt::cpu {
namespace {

constexpr DTypes kLanes = DTypes(DType::Float32) | DType::Float64;

// The operands in the computed dtype.
struct Operands {
  Tensor output, statistics, query, key, value, mask;

  int64 heads() const { return output.numel() / (output.size(-1) * output.size(-2)); }

  // For a tensor that has all batch dims and is contiguous.
  template <class T>
  static Matrix<T> own_matrix(const Tensor& tensor, int64 head) {
    return {tensor.data<T>() + head * tensor.size(-2) * tensor.size(-1), tensor.size(-1)};
  }

  template <class T>
  Head<T> head(int64 index) const {
    const bool is_bool = mask && mask.dtype() == DType::Bool;
    return {index,
            batch_item<const T>(query, output, index),
            batch_item<const T>(key, output, index),
            batch_item<const T>(value, output, index),
            is_bool ? Matrix<const T>{} : batch_item<const T>(mask, output, index),
            is_bool ? batch_item<const uint8>(mask, output, index) : Matrix<const uint8>{},
            own_matrix<T>(output, index),
            own_matrix<T>(statistics, index)};
  }
};

Operands operands_of(const Tensor& output, const Tensor& statistics, const Tensor& query,
                     const Tensor& key, const Tensor& value, const Tensor& mask) {
  const DType dtype = statistics.dtype();
  return {
      packed(output, dtype),  packed(statistics),
      in_dtype(query, dtype), in_dtype(key, dtype),
      in_dtype(value, dtype), mask && mask.dtype() == DType::Bool ? mask : in_dtype(mask, dtype)};
}

AttentionSettings settings_of(const Operands& it, int64 seed, double dropout_p, bool is_causal,
                              double scale) {
  return {it.query.size(-2), it.key.size(-2), it.key.size(-1), it.value.size(-1), scale,
          is_causal,         dropout_p,       uint64(seed)};
}

Grain grain_for_queries(const AttentionSettings& settings, int64 queries) {
  return grain_for(least(queries + 4, 1 << 16) * least(settings.keys, 1 << 16) *
                   least(settings.features + settings.value_features + 16, 1 << 16) / 24);
}

}  // namespace

void attention(const Tensor& output, const Tensor& statistics, const Tensor& query,
               const Tensor& key, const Tensor& value, const Tensor& mask, int64 seed,
               double dropout_p, bool is_causal, double scale) {
  if (output.numel() == 0 || key.size(-2) == 0) {
    fill(output, 0);
    return fill(statistics, 0);
  }
  const WorkingResult working(output, statistics.dtype());
  const Operands it = operands_of(working.tensor, statistics, query, key, value, mask);
  const AttentionSettings settings = settings_of(it, seed, dropout_p, is_causal, scale);
  visit<kLanes>(statistics.dtype(), [&]<class T>() {
    const Microkernels<T>& microkernels = active_microkernels<T>();
    const bool singly = dropout_p == 0 && settings.queries <= most(microkernels.lanes / 4, 1);
    const int64 blocks = singly ? 1 : blocks_in(settings.queries, microkernels.width);
    const Grain grain = grain_for_queries(settings, least(settings.queries, microkernels.width));
    parallel_for(it.heads() * blocks, grain, [&](int64 begin, int64 end) {
      FlashAttention<T> worker(settings);
      for (int64 task = begin; task < end; ++task) {
        const Head<T> head = it.head<T>(task / blocks);
        if (!singly) worker.attend(head, task % blocks * microkernels.width);
        for (int64 q = 0; singly && q < settings.queries; ++q) worker.attend_one(head, q);
      }
    });
  });
  working.finish();
}

void attention_backward(const Tensor& grad_query, const Tensor& grad_key, const Tensor& grad_value,
                        const Tensor& grad, const Tensor& output, const Tensor& statistics,
                        const Tensor& query, const Tensor& key, const Tensor& value,
                        const Tensor& mask, int64 seed, double dropout_p, bool is_causal,
                        double scale) {
  if (output.numel() == 0 || key.size(-2) == 0) {
    for (const Tensor& result : {grad_query, grad_key, grad_value}) fill(result, 0);
    return;
  }
  const DType dtype = statistics.dtype();
  const Operands it = operands_of(output, statistics, query, key, value, mask);
  const AttentionSettings settings = settings_of(it, seed, dropout_p, is_causal, scale);
  const Tensor grads = in_dtype(grad, dtype);
  const WorkingResult queries(grad_query, dtype), keys(grad_key, dtype), values(grad_value, dtype);
  visit<kLanes>(dtype, [&]<class T>() {
    const int64 width = active_microkernels<T>().width, heads = it.heads();
    const int64 blocks = blocks_in(settings.queries, width);
    const int64 slices = slices_for(blocks, 2 * heads);
    const PartialSums key_sums(keys.tensor, slices), value_sums(values.tensor, slices);
    const Grain grain = grain_for_queries(settings, 2 * settings.queries / slices);
    parallel_for(slices * heads, grain, [&](int64 begin, int64 end) {
      FlashAttention<T> worker(settings);
      for (int64 task = begin; task < end; ++task) {
        const Head<T> head = it.head<T>(task % heads);
        const HeadGradients<T> gradients{
            batch_item<const T>(grads, output, head.index),
            it.own_matrix<T>(queries.tensor, head.index),
            {key_sums.slice<T>(task / heads) + head.index * settings.keys * settings.features,
             settings.features},
            {value_sums.slice<T>(task / heads) +
                 head.index * settings.keys * settings.value_features,
             settings.value_features}};
        for (const Matrix<T>& sums : {gradients.key, gradients.value}) {
          if (sums.row_stride)
            __builtin_memset(sums.data, 0, settings.keys * sums.row_stride * sizeof(T));
        }
        for (int64 block = task / heads; block < blocks; block += slices) {
          worker.differentiate(head, gradients, block * width);
        }
      }
    });
    key_sums.add_up();
    value_sums.add_up();
  });
  for (const WorkingResult* result : {&queries, &keys, &values}) result->finish();
}

void attention_kept(const Tensor& result, int64 seed, double dropout_p) {
  if (result.numel() == 0) return;
  const int64 keys = result.size(-1);
  const uint32 threshold = math::attention_threshold(dropout_p);
  parallel_for(result.numel() / keys, grain_for(8 * keys), [&](int64 begin, int64 end) {
    for (int64 row = begin; row < end; ++row) {
      const uint64 bits = math::attention_row_seed(seed, row);
      bool* kept = result.data<bool>() + row * keys;
      for (int64 key = 0; key < keys; ++key) {
        kept[key] = math::attention_keeps(uint32(bits), uint32(bits >> 32), uint32(key), threshold);
      }
    }
  });
}

}  // namespace tt::cpu
