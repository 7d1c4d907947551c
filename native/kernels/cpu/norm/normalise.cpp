#include "kernels/cpu/norm/normalise.h"

#include <algorithm>

#include "core/threads.h"
#include "kernels/cpu/copy.h"
#include "kernels/cpu/norm/row_loops.h"
#include "kernels/cpu/reduce/sum.h"
#include "kernels/cpu/rows.h"

namespace tt::cpu {
namespace {

Tensor packed_if_given(const Tensor& tensor, DType dtype) {
  return tensor ? packed(tensor, dtype) : Tensor();
}

template <class T>
const T* data_if_given(const Tensor& tensor) {
  return tensor ? tensor.data<T>() : nullptr;
}

}  // namespace

void normalise_rows(const Tensor& result, const Tensor& input, const Tensor& weight,
                    const Tensor& bias, double eps, bool centered) {
  const DType dtype = computed_dtype(input.dtype());
  const Tensor scales = packed_if_given(weight, dtype), shifts = packed_if_given(bias, dtype);
  const int64 length = input.size(-1);
  visit<kFloating - kHalf>(dtype, [&]<class T>() {
    const RowNormalisation<T> how{data_if_given<T>(scales), T(eps), centered};
    for_each_batch({{input, dtype}}, {{result, dtype}}, input.rank() - 1, grain_for(length),
                   [&](const RowBatch& batch) {
                     TT_ACTIVE(NormaliseLoops<T>::rows)(batch.rows<T>(1), batch.rows<T>(0),
                                                        {batch.count, length}, how,
                                                        data_if_given<T>(shifts));
                   });
  });
}

void normalise_rows_backward(const Tensor& of_input, const Tensor& of_weight, const Tensor& of_bias,
                             const Tensor& grad, const Tensor& input, const Tensor& weight,
                             double eps, bool centered) {
  const DType dtype = computed_dtype(input.dtype());
  const Tensor scales = packed_if_given(weight, dtype);
  const int64 length = input.size(-1);
  if (length == 0) return;
  // Each task has sums of its own, which must stay small beside the input.
  const int64 rows = input.numel() / length;
  const int64 rows_per_task =
      std::max<int64>(grain_for(2 * length), std::clamp<int64>(rows / 8, 8, 64));
  const int64 tasks = (rows + rows_per_task - 1) / rows_per_task;
  const Tensor sums = Tensor::empty(Ints{tasks, 2 * length}, dtype, Device::Cpu);
  fill(sums, 0);
  visit<kFloating - kHalf>(dtype, [&]<class T>() {
    const RowNormalisation<T> how{data_if_given<T>(scales), T(eps), centered};
    for_each_batch({{input, dtype}, {grad, dtype}}, {{of_input, dtype}}, input.rank() - 1,
                   rows_per_task, [&](const RowBatch& batch) {
                     TT_ACTIVE(NormaliseLoops<T>::rows_backward)(
                         batch.rows<T>(2), sums.data<T>() + batch.task * 2 * length,
                         batch.rows<T>(1), batch.rows<T>(0), {batch.count, length}, how);
                   });
  });
  sum(of_weight, sums.restrided({tasks, length}, sums.strides()), {0});
  sum(of_bias, sums.restrided({tasks, length}, sums.strides(), length), {0});
}

void sum_planes(const Tensor& of_weight, const Tensor& of_bias, const Tensor& input,
                const Tensor& mean, const Tensor& scale, const Tensor& grad) {
  if (mean.numel() == 0) return;
  const Tensor x = packed(input), g = packed(grad), means = packed(mean), scales = packed(scale);
  const int64 length = x.numel() / means.numel();
  visit<kFloating - kHalf>(x.dtype(), [&]<class T>() {
    parallel_for(means.numel(), grain_for(length), [&](int64 begin, int64 end) {
      TT_ACTIVE(NormaliseLoops<T>::row_sums)(of_weight.data<T>() + begin, of_bias.data<T>() + begin,
                                             g.data<T>() + begin * length,
                                             x.data<T>() + begin * length, {end - begin, length},
                                             means.data<T>() + begin, scales.data<T>() + begin);
    });
  });
}

}  // namespace tt::cpu
