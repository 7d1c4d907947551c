#include "kernels/cpu/reduce/reduce.h"

#include "kernels/cpu/copy.h"
#include "kernels/cpu/reduce/reducer.h"
#include "kernels/cpu/reduce/rescaled_sums.h"

namespace tt::cpu {
namespace {

double count_of(const Tensor& input, const Ints& dims) {
  double count = 1;
  for (int64 dim : dims) count *= input.size(dim);
  return count;
}

Tensor centers_for(const Tensor& result, const Tensor& input) {
  return Tensor::empty(result.shape(), working_dtype(input.dtype()), Device::Cpu);
}

void copy_first_elements(const Tensor& firsts, const Tensor& input, const Ints& dims) {
  Ints sizes = input.sizes();
  for (int64 dim : dims) sizes[dim] = 1;
  copy(firsts.restrided(sizes, contiguous_strides(shape_of(sizes))),
       input.restrided(sizes, input.strides()));
}

}  // namespace

void sum_without_nan(const Tensor& result, const Tensor& input, const Ints& dims) {
  const Term term = kInexact.may_be(input.dtype()) ? Term::NanAsZero : Term::Itself;
  reduce(result, input, dims, {.combine = Combine::Add, .term = term});
}

void mean(const Tensor& result, const Tensor& input, const Ints& dims) {
  const double count = count_of(input, dims);
  const Reduction how{.combine = Combine::Add, .divisor = count, .must_be_finite = true};
  if (!reduce(result, input, dims, how)) redo_means(result, input, dims, count);
}

void product(const Tensor& result, const Tensor& input, const Ints& dims) {
  reduce(result, input, dims, {.combine = Combine::Multiply});
}

void extreme(const Tensor& result, const Tensor& input, const Ints& dims, bool largest) {
  reduce(result, input, dims, {.combine = largest ? Combine::Max : Combine::Min});
}

void extreme_position(const Tensor& result, const Tensor& input, int64 dim, bool largest) {
  const Tensor best = centers_for(result, input);
  extreme(best, input, {dim}, largest);
  reduce(result, input, {dim},
         {.combine = Combine::Min, .term = Term::MatchPosition, .center = &best});
}

void truth(const Tensor& result, const Tensor& input, const Ints& dims, bool every) {
  reduce(result, input, dims,
         {.combine = every ? Combine::Min : Combine::Max, .term = Term::IsNonZero});
}

void nonzero_count(const Tensor& result, const Tensor& input, const Ints& dims) {
  const Term term = input.dtype() == DType::Bool ? Term::Itself : Term::IsNonZero;
  reduce(result, input, dims, {.combine = Combine::Add, .term = term});
}

void log_sum_exp(const Tensor& result, const Tensor& input, const Ints& dims) {
  const Tensor largest = centers_for(result, input);
  extreme(largest, input, dims, true);
  reduce(result, input, dims,
         {.combine = Combine::Add,
          .term = Term::ShiftedExp,
          .center = &largest,
          .finish = Finish::LogPlusCenter});
}

void vector_norm(const Tensor& result, const Tensor& input, const Ints& dims, double order) {
  if (order == 0) {
    const Tensor counts = Tensor::empty(result.shape(), DType::Int64, Device::Cpu);
    nonzero_count(counts, input, dims);
    return copy(result, counts);
  }
  Reduction how{.combine = Combine::Add, .term = Term::Magnitude, .exponent = order};
  if (__builtin_isinf(order)) {
    how.combine = order > 0 ? Combine::Max : Combine::Min;
  } else if (order != 1) {
    how.term = order == 2 ? Term::SquaredDistance : Term::Power;
    how.finish = Finish::Root;
  }
  if (!reduce(result, input, dims, how)) redo_norms(result, input, dims, order);
}

// The first element is subtracted before averaging. Then a large offset costs no accuracy, and a
// constant input has a variance of exactly zero.
void moments(const Tensor& variance, const Tensor& mean, const Tensor& input, const Ints& dims,
             double correction, bool root) {
  const double count = count_of(input, dims);
  if (input.numel() == 0) {
    fill(mean, 0);
  } else {
    copy_first_elements(mean, input, dims);
  }
  reduce(mean, input, dims,
         {.combine = Combine::Add,
          .term = Term::Difference,
          .center = &mean,
          .divisor = count,
          .finish = Finish::PlusCenter});
  const Reduction squares{.combine = Combine::Add,
                          .term = Term::SquaredDistance,
                          .center = &mean,
                          .divisor = count > correction && count > 0 ? count - correction : 0,
                          .finish = root ? Finish::Root : Finish::Nothing};
  if (!reduce(variance, input, dims, squares)) {
    redo_moments(variance, mean, input, dims, squares.divisor, root);
  }
}

void variance(const Tensor& result, const Tensor& input, const Ints& dims, double correction,
              bool root) {
  moments(result, centers_for(result, input), input, dims, correction, root);
}

}  // namespace tt::cpu
