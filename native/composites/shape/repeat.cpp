#include "composites/shape/repeat.h"

#include <algorithm>

#include "composites/creation/convert.h"
#include "composites/operators.h"
#include "composites/shape/view.h"
#include "generated/creation/convert.h"
#include "generated/creation/creation.h"
#include "generated/index/index.h"
#include "generated/shape/join.h"
#include "generated/shape/reorder.h"
#include "generated/shape/reshape.h"
#include "generated/shape/view.h"
#include "rules/axes.h"

namespace tt::ops {
namespace {

// `input`, seen as `sizes`, with dim i repeated `counts[i]` times as a whole.
Tensor tiles_as(const Tensor& input, const Ints& sizes, const Ints& counts, const Shape& result) {
  if (rules::numel_of(result).is(0)) {
    return reshape_like(clone(narrow(input.rank() ? input : flatten(input), -1, 0, 0)), result);
  }
  // Dims of size 1 are left out, which keeps the rank within its limit.
  Ints seen, expanded;
  for (int i = 0; i < sizes.size(); ++i) {
    if (counts[i] != 1) seen.push_back(1), expanded.push_back(counts[i]);
    if (sizes[i] != 1) seen.push_back(sizes[i]), expanded.push_back(sizes[i]);
  }
  return view(clone(expand(view(input, seen), expanded)), sizes_of(result));
}

}  // namespace

Tensor whole_repeated(const Tensor& input, const Ints& counts, const Shape& result) {
  Ints sizes = input.sizes(), all_counts = counts;
  while (sizes.size() < result.size()) sizes.insert(0, 1);
  while (all_counts.size() < result.size()) all_counts.insert(0, 1);
  return tiles_as(input, sizes, all_counts, result);
}

Tensor each_repeated(const Tensor& input, int64 repeats, std::optional<int64> dim,
                     const Shape& result) {
  const int place = dim ? *dim + 1 : input.rank();
  Ints sizes = input.sizes(), counts(input.rank() + 1, 1);
  sizes.insert(place, 1);
  counts[place] = repeats;
  return tiles_as(input, sizes, counts, result);
}

Tensor repeated_positions(const Tensor& repeats, std::optional<int64> output_size) {
  if (repeats.device() == Device::Meta && output_size) {
    return Tensor::empty(Ints{*output_size}, repeats.dtype(), Device::Meta);
  }
  const Tensor on_host = converted(repeats, {.dtype = DType::Int64}, true);
  const int64* counts = on_host.data<int64>();
  int64 total = 0;
  for (int64 i = 0; i < on_host.numel(); ++i) {
    require(counts[i] >= 0, ErrorKind::Value, "repeats must not be negative, but one is ",
            counts[i]);
    require(!__builtin_add_overflow(total, counts[i], &total), ErrorKind::Shape,
            "the repeats add up to more than 64 bits hold");
  }
  require(total == output_size.value_or(total), ErrorKind::Shape, "output_size is ",
          output_size.value_or(0), ", but the repeats add up to ", total);
  const Tensor positions = Tensor::empty(Ints{total}, DType::Int64, Device::Cpu);
  int64* next = positions.data<int64>();
  for (int64 i = 0; i < on_host.numel(); ++i) next = std::fill_n(next, counts[i], i);
  return converted(positions, repeats.type());
}

Tensor each_repeated_by(const Tensor& input, const Tensor& repeats, std::optional<int64> dim,
                        std::optional<int64> output_size) {
  const Tensor whole = dim ? input : flatten(input);
  const Tensor counts = expand(to(repeats, DType::Int64), {whole.size(dim.value_or(0))});
  return index_select(whole, dim.value_or(0), repeated_positions(counts, output_size));
}

Tensor rolled(const Tensor& input, const Ints& shifts, const std::optional<Ints>& dims,
              int direction) {
  if (input.numel() <= 1) return clone(input);
  if (!dims || dims->empty()) {
    return view(rolled(flatten(input), shifts, Ints{0}, direction), input.sizes());
  }
  Tensor result = input;
  for (int i = 0; i < shifts.size(); ++i) {
    const int64 dim = (*dims)[i], size = input.size(dim);
    const int64 rest = direction * shifts[i] % size, last = rest < 0 ? rest + size : rest;
    result =
        cat({narrow(result, dim, size - last, last), narrow(result, dim, 0, size - last)}, dim);
  }
  return result;
}

Tensor turned(const Tensor& input, int64 turns, const Ints& dims) {
  const int64 quarters = turns & 3;
  if (quarters % 2 == 0) return quarters ? flip(input, dims) : clone(input);
  // Whichever side is flipped, it is on `dims[0]`, so that an image's rows are read forwards.
  if (quarters == 3) return clone(transpose(flipped(input, {dims[0]}), dims[0], dims[1]));
  const Tensor swapped = transpose(input, dims[0], dims[1]);
  const Tensor result = Tensor::empty(swapped.shape(), input.dtype(), input.device());
  copy_(flipped(result, {dims[0]}), swapped);
  return result;
}

Tensors grids(const Tensors& vectors, bool xy, const Shape& grid) {
  Tensors all;
  for (int i = 0; i < grid.size(); ++i) {
    Ints sizes(grid.size(), 1);
    sizes[xy && i < 2 && grid.size() > 1 ? 1 - i : i] = vectors[i].numel();
    all.push_back(expand(view(vectors[i], sizes), sizes_of(grid)));
  }
  return all;
}

Tensor all_combinations(const Tensor& input, bool with_replacement, const Shape& result) {
  const bool has_data = input.device() != Device::Meta;
  const Tensor chosen = Tensor::empty(result, DType::Int64, has_data ? Device::Cpu : Device::Meta);
  const int64 length = chosen.size(-1), gap = !with_replacement;
  const int64 count = has_data ? chosen.numel() : 0, last = input.numel() - 1;
  int64* row = chosen.data<int64>();
  for (int64 done = 0; done < count; done += length, row += length) {
    // The last place that can still rise does, and those after it start again.
    int64 place = 0;
    if (done == 0) {
      row[0] = 0;
    } else {
      place = length - 1;
      const int64* before = row - length;
      while (before[place] == last - gap * (length - 1 - place)) --place;
      for (int64 i = 0; i <= place; ++i) row[i] = before[i] + (i == place);
    }
    for (++place; place < length; ++place) row[place] = row[place - 1] + gap;
  }
  return take(input, converted(chosen, {.device = input.device(), .dtype = DType::Int64}));
}

}  // namespace tt::ops
