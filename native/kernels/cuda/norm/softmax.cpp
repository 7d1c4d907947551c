#include "kernels/cuda/norm/softmax.h"

#include "kernels/cuda/addressing.h"
#include "kernels/cuda/copy.h"
#include "kernels/cuda/norm/device/softmax.h"
#include "kernels/cuda/runtime/launch.h"
#include "kernels/cuda/runtime/memory.h"

namespace tt::cuda {
namespace {

// Keeps alive what `picks` points to.
struct HeldPicks {
  HeldPicks(const cpu::ClassTargets& targets, int64 class_count, DType computed)
      : classes(packed(targets.classes, DType::Int64)),
        weight(packed(targets.weight, computed)),
        picks{elements_of(classes), elements_of(weight), class_count, targets.ignore_index,
              targets.from_logits} {}

  Tensor classes, weight;
  Picks picks;
};

}  // namespace

void softmax(const Tensor& result, const Tensor& input, int64 dim, bool log) {
  for_teams<kFloating>(teams_along(input, dim), input,
                       Softmax{rows_of(result, dim), rows_of(input, dim), input.size(dim), log});
}

void softmax_backward(const Tensor& result, const Tensor& grad, const Tensor& output, int64 dim,
                      bool log) {
  for_teams<kFloating>(teams_along(result, dim), result,
                       SoftmaxBackward{rows_of(result, dim), rows_of(grad, dim),
                                       rows_of(output, dim), result.size(dim), log});
}

void class_losses(const Tensor& losses, const Tensor& weights, const Tensor& input,
                  const cpu::ClassTargets& targets) {
  const int64 class_count = input.size(targets.dim);
  const Rows rows = rows_of(input, targets.dim);
  const Mailbox<BadIndex> bad(input.device());
  HeldPicks held(targets, class_count, losses.dtype());
  held.picks.bad = bad.address();
  for_teams<kFloating>(teams_for(input.device(), losses.numel(),
                                 targets.from_logits ? class_count : 1, steps_adjoin(rows)),
                       input,
                       ClassLosses{elements_of(losses), elements_of(weights), rows, held.picks});
  const BadIndex target = bad.wait();
  require(!target.found, ErrorKind::Index, "target ", target.value, " is out of range for ",
          class_count, " classes");
}

void class_losses_backward(const Tensor& result, const Tensor& grad, const Tensor& input,
                           const cpu::ClassTargets& targets) {
  const int64 dim = targets.dim;
  const HeldPicks held(targets, result.size(dim), grad.dtype());
  for_teams<kFloating>(
      teams_along(result, dim), result,
      ClassLossesBackward{rows_of(result, dim), targets.from_logits ? rows_of(input, dim) : Rows{},
                          elements_of(grad), held.picks});
}

}  // namespace tt::cuda
