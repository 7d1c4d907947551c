#include "composites/loss/ctc.h"

#include <algorithm>

#include "composites/creation/convert.h"
#include "composites/norm/softmax.h"
#include "composites/operators.h"
#include "composites/reduce/reduce.h"
#include "generated/creation/convert.h"
#include "generated/loss/ctc.h"
#include "generated/pointwise/choose.h"
#include "generated/shape/reshape.h"
#include "generated/shape/view.h"

namespace tt::ops {

Tensor length_vector(const Tensor& lengths, const Tensor& like) {
  return converted(flatten(lengths), {.device = like.device(), .dtype = DType::Int64});
}

Tensor length_vector(const Ints& lengths, const Tensor& like) {
  const Tensor listed = Tensor::empty(Ints{lengths.size()}, DType::Int64, Device::Cpu);
  std::copy(lengths.begin(), lengths.end(), listed.data<int64>());
  return length_vector(listed, like);
}

Tensor ctc_loss_of(const Tensor& log_probs, const Tensor& targets, const Tensor& input_lengths,
                   const Tensor& target_lengths, int64 blank, const std::string& reduction,
                   bool zero_infinity) {
  const bool batched = log_probs.rank() == 3;
  Tensor losses =
      ctc_losses(widened(batched ? log_probs : unsqueeze(log_probs, 1)), to(targets, DType::Int64),
                 input_lengths, target_lengths, blank, zero_infinity);
  if (reduction == "mean") losses = losses / to(clamp_min(target_lengths, 1), losses.dtype());
  return to(reduced_loss(batched ? losses : select(losses, 0, 0), reduction), log_probs.dtype());
}

}  // namespace tt::ops
