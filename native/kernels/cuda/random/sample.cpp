#include "kernels/cuda/random/sample.h"

#include "kernels/cuda/addressing.h"
#include "kernels/cuda/copy.h"
#include "kernels/cuda/random/device/sample.h"
#include "kernels/cuda/runtime/launch.h"
#include "kernels/cuda/runtime/memory.h"
#include "kernels/cuda/sort/sort.h"

namespace tt::cuda {

void sample(const Tensor& result, const Distribution& distribution, Generator* generator) {
  const DType drawn = drawn_dtype(distribution, result.dtype());
  const WorkingResult working(as_parts(result), drawn);
  const int64 count = working.tensor.numel();
  const int64 per_block = drawn == DType::Int64 ? 1 : 16 / size_of(drawn);
  for_each<(kFloating - kHalf) | DType::Int64>(
      ceil_div(count, per_block), working.tensor,
      Draw{working.tensor.data(), count, distribution, next_stream(*generator)});
  working.finish();
}

void sample_each(const Tensor& result, ElementLaw law, const Tensor& first, const Tensor& second,
                 Generator* generator) {
  constexpr DTypes kDouble = DType::Float64;
  const auto doubles = [&](const Tensor& parameter) {
    Tensor copied = Tensor::empty(result.shape(), DType::Float64, result.device());
    copy(copied, parameter);
    return copied;
  };
  // The draws are written over the copy of the first parameter.
  const Tensor a = doubles(first), b = second ? doubles(second) : a;
  const Mailbox<BadIndex> bad(result.device());
  for_each<kDouble>(a.numel(), a,
                    CheckParameters{elements_of(a), elements_of(b), law, bad.address()});
  if (const BadIndex place = bad.wait(); place.found) {
    const auto refused = [&](const Tensor& parameter) {
      double value;
      copy_to_host(a.device(), &value, parameter.data<double>() + place.value, sizeof value);
      return value;
    };
    refuse_parameters(law, refused(a), refused(b));
  }
  for_each<kDouble>(a.numel(), a,
                    DrawEach{a.data<double>(), elements_of(a), elements_of(b), law,
                             next_stream(*generator), smallest_normal(result.dtype())});
  copy(result, a);
}

void shuffle_indices(const Tensor& result, Generator* generator) {
  const int64 count = result.numel();
  const Tensor partners = Tensor::empty(result.shape(), DType::Int64, result.device());
  for_each<kUntyped>(count, partners,
                     ChoosePartners{partners.data<uint64>(), next_stream(*generator)});
  const Tensor steps = sorted_entries(partners, 1, count, count);
  for_each<kUntyped>(
      count, partners,
      FollowPartners{
          result.data<int64>(), partners.data<uint64>(), {steps.data<SortEntry>(), count}});
}

}  // namespace tt::cuda
