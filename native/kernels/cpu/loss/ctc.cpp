#include "kernels/cpu/loss/ctc.h"

#include <algorithm>
#include <cmath>

#include "core/allocator.h"
#include "core/interruption.h"
#include "core/threads.h"
#include "kernels/cpu/copy.h"
#include "kernels/cpu/loss/ctc_microkernel.h"
#include "kernels/formulas/pointwise/logarithm.h"

namespace tt::cpu {
namespace {

constexpr double kNever = -HUGE_VAL;

// A path goes through the states in order: a blank, the first label, a blank, and so on.
struct Sequence {
  int64 steps;
  std::vector<int64> states;  // the class of each
};

std::vector<Sequence> sequences_of(const Tensor& log_probs, const CtcTargets& targets) {
  const Tensor labels = packed(targets.labels), steps = packed(targets.input_lengths),
               lengths = packed(targets.target_lengths);
  const bool padded = labels.rank() == 2;
  std::vector<Sequence> sequences(log_probs.size(1));
  int64 start = 0;
  for (int64 item = 0; item < log_probs.size(1); ++item) {
    Sequence& sequence = sequences[item];
    sequence.steps = steps.data<int64>()[item];
    require(sequence.steps >= 0 && sequence.steps <= log_probs.size(0), ErrorKind::Value,
            "'input_lengths' holds ", sequence.steps, ", but 'log_probs' has ", log_probs.size(0),
            " time steps");
    const int64 length = lengths.data<int64>()[item];
    const int64 room = padded ? labels.size(1) : labels.numel() - start;
    require(length >= 0 && length <= room, ErrorKind::Value, "'target_lengths' holds ", length,
            " for sequence ", item, ", but 'targets' has ", room, " labels for it");
    sequence.states.assign(2 * length + 1, targets.blank);
    for (int64 i = 0; i < length; ++i) {
      const int64 label = labels.data<int64>()[start + i];
      require(label >= 0 && label < log_probs.size(2), ErrorKind::Index, "target ", label,
              " is out of range for ", log_probs.size(2), " classes");
      sequence.states[2 * i + 1] = label;
    }
    start += padded ? room : length;
  }
  require(start == labels.numel(), ErrorKind::Value, "'target_lengths' sums to ", start,
          ", but 'targets' holds ", labels.numel(), " labels");
  return sequences;
}

// The log-probability of being in each state, one time step after another. It is in double
// precision, since the gradient is the exponential of a difference of such long sums.
class Paths {
 public:
  explicit Paths(std::vector<int64> states)
      : states_(std::move(states)),
        count_(states_.size()),
        padded_((count_ + kRun - 1) / kRun * kRun),
        skips_(padded_, kNever),
        arrived_(padded_),
        emitted_(padded_ + 2, kNever) {
    // The blank between two labels may be skipped if they differ.
    for (int64 i = 3; i < count_; i += 2) skips_[i] = states_[i] == states_[i - 2] ? kNever : 0;
    emitted_[2] = 0;
  }

  template <class T>
  void advance(const T* log_probs) {
    TT_ACTIVE(sum_paths)(arrived_.data(), emitted(), skips_.data(), padded_);
    for (int64 i = 0; i < count_; ++i) emitted_[i + 2] = arrived_[i] + log_probs[states_[i]];
  }

  // Without the last step's class, and with it.
  const double* arrived() const { return arrived_.data(); }
  const double* emitted() const { return emitted_.data() + 2; }
  double complete() const { return math::logaddexp(emitted()[count_ - 1], emitted()[count_ - 2]); }

 private:
  static constexpr int64 kRun = 8;  // whole vectors, so that no loop has a scalar tail
  std::vector<int64> states_;
  int64 count_, padded_;
  std::vector<double> skips_, arrived_, emitted_;
};

// Calls `body(item, sequence, log_probs)`, where the last is that of the item's first time step.
template <class T, class Body>
void for_each_sequence(const Tensor& log_probs, const CtcTargets& targets, const Body& body) {
  const std::vector<Sequence> sequences = sequences_of(log_probs, targets);
  if (sequences.empty()) return;
  const T* data = log_probs.data<T>();
  const int64 work = log_probs.size(0) * int64(sequences[0].states.size() + 8) * 16;
  parallel_for(log_probs.size(1), grain_for(work), [&](int64 begin, int64 end) {
    for (int64 item = begin; item < end; ++item) {
      body(item, sequences[item], data + item * log_probs.stride(1));
    }
  });
}

void poll(int64 step) {
  if (step % 256 == 255) stop_if_interrupted();
}

// A class's gradient is its probability, less the share of the paths that emit it at that step.
// Returns the log-likelihood.
template <class T>
double write_gradient(T* result, int64 result_stride, const T* log_probs, int64 stride,
                      int64 classes, const Sequence& sequence, T grad) {
  const int64 count = sequence.states.size();
  const Scratch<double> earlier(sequence.steps * count + 1), shares(count);
  Paths forward(sequence.states), backward({sequence.states.rbegin(), sequence.states.rend()});
  for (int64 step = 0; step < sequence.steps; ++step) {
    poll(step);
    forward.advance(log_probs + step * stride);
    std::copy_n(forward.emitted(), count, &earlier[step * count]);
  }
  const double log_likelihood = forward.complete();
  for (int64 step = sequence.steps - 1; step >= 0; --step) {
    poll(step);
    backward.advance(log_probs + step * stride);
    for (int64 i = 0; i < count; ++i) {
      const double share = earlier[step * count + i] + backward.arrived()[count - 1 - i];
      // Subnormal numbers are slow, so a negligible share becomes zero at once.
      shares[i] = share - log_likelihood < -600 ? kNever : share - log_likelihood;
    }
    TT_ACTIVE(scaled_exp<double>)(shares.data(), shares.data(), grad, count);
    T* row = result + step * result_stride;
    TT_ACTIVE(scaled_exp<T>)(row, log_probs + step * stride, grad, classes);
    double of_blanks = 0;
    for (int64 i = 0; i < count; i += 2) of_blanks += shares[i];
    row[sequence.states[0]] -= of_blanks;
    for (int64 i = 1; i < count; i += 2) row[sequence.states[i]] -= shares[i];
  }
  return log_likelihood;
}

Tensor with_contiguous_classes(const Tensor& log_probs) {
  return log_probs.stride(2) == 1 ? log_probs : packed(log_probs);
}

}  // namespace

void ctc_losses(const Tensor& result, const Tensor& log_probs, const CtcTargets& targets) {
  const Tensor input = with_contiguous_classes(log_probs);
  visit<kFloating - kHalf>(result.dtype(), [&]<class T>() {
    T* losses = result.data<T>();
    for_each_sequence<T>(input, targets, [&](int64 item, const Sequence& sequence, const T* first) {
      Paths paths(sequence.states);
      for (int64 step = 0; step < sequence.steps; ++step) {
        poll(step);
        paths.advance(first + step * input.stride(0));
      }
      const bool zeroed = targets.zero_infinity && paths.complete() == kNever;
      losses[item] = zeroed ? 0 : T(0 - paths.complete());
    });
  });
}

void ctc_gradient(const Tensor& result, const Tensor& grad, const Tensor& log_probs,
                  const CtcTargets& targets) {
  const Tensor input = with_contiguous_classes(log_probs), weights = packed(grad);
  const int64 classes = result.size(2), stride = result.size(1) * classes;
  visit<kFloating - kHalf>(result.dtype(), [&]<class T>() {
    T *const gradient = result.data<T>(), *const grads = weights.data<T>();
    for_each_sequence<T>(input, targets, [&](int64 item, const Sequence& sequence, const T* first) {
      T* rows = gradient + item * classes;
      const bool impossible = write_gradient(rows, stride, first, input.stride(0), classes,
                                             sequence, grads[item]) == kNever;
      for (int64 step = impossible ? 0 : sequence.steps; step < result.size(0); ++step) {
        const bool undefined = step < sequence.steps && !targets.zero_infinity;
        std::fill_n(rows + step * stride, classes, undefined ? T(NAN) : T(0));
      }
    });
  });
}

}  // namespace tt::cpu
