#include "rules/shape/reshape.h"

namespace tt::rules {
namespace {

// Gives the one -1 in `target` the size that makes `count` elements.
Shape filled_to(Size count, const Shape& asked, const Shape& shown) {
  Shape target = asked;
  Dim* gap = nullptr;
  Size rest = 1;
  for (Dim& dim : target) {
    if (dim.size.is(-1)) {
      require(!gap, ErrorKind::Shape, "only one size may be -1, but the target is ", asked);
      gap = &dim;
    } else {
      require(!below(dim.size, 0), ErrorKind::Shape, "the target ", asked, " has a negative size");
      rest = rest * dim.size;
    }
  }
  if (gap) {
    require(!rest.is(0), ErrorKind::Shape, "the -1 in ", asked,
            " could be any size, since another size is 0");
    gap->size = count / rest;
    // Whether a symbol divides is for the run time to say.
    if (!count.known() || !rest.known()) return target;
    rest = rest * gap->size;
  }
  if (differ(count, rest)) {
    fail(ErrorKind::Shape, "cannot reshape ", shown, " to ", asked, "\n  ", count,
         " elements do not ", gap ? "divide into it" : join("equal ", rest));
  }
  return target;
}

// The entry of `shape` that has the variable as a factor, if exactly one does.
std::optional<int> sole_holder(const Shape& shape, Size variable) {
  std::optional<int> holder;
  for (int i = 0; i < shape.size(); ++i) {
    if (!shape[i].size.is_symbol()) continue;
    for (Size factor : Algebra::current->factors(shape[i].size)) {
      if (factor.word() != variable.word()) continue;
      if (holder) return std::nullopt;
      holder = i;
    }
  }
  return holder;
}

// Reshaping keeps the order of the elements, so it cannot swap two size variables.
[[gnu::noinline]] void refuse_reordering(const Shape& input, const Shape& target) {
  struct Move {
    Size variable;
    int from, to;
  };
  std::vector<Move> moves;
  for (const Dim& dim : input) {
    if (!dim.size.is_symbol()) continue;
    for (Size variable : Algebra::current->factors(dim.size)) {
      const auto from = sole_holder(input, variable), to = sole_holder(target, variable);
      if (!from || !to) continue;
      for (const Move& earlier : moves) {
        require(earlier.from == *from || earlier.to <= *to, ErrorKind::Shape, "reshaping ", input,
                " to ", target, " moves ", variable, " before ", earlier.variable,
                "\n  a transpose is missing");
      }
      moves.push_back({variable, *from, *to});
    }
  }
}

// Nor can it carry a factor, such as the number of heads, past a dim that stays whole.
[[gnu::noinline]] void refuse_crossing(const Shape& input, const Shape& target) {
  for (int from = 0; from < input.size(); ++from) {
    const Size size = input[from].size;
    if (!size.is_symbol() || sole_holder(input, size) != from) continue;
    const std::optional<int> to = sole_holder(target, size);
    if (!to || target[*to].size.word() != size.word()) continue;
    const Size before = numel_of(Shape(input.begin(), input.begin() + from));
    const Size after = numel_of(Shape(target.begin(), target.begin() + *to));
    if (before.is(0) || after.is(0) || equal(before, after) == Answer::Yes) continue;
    for (const auto& [more, less] : {std::pair(before, after), std::pair(after, before)}) {
      const Size factor = more / less;
      // Crossing with a sum, as in (t, t+1) to (t+1, t), is a known way to skew a matrix.
      if (factor.is_symbol() && Algebra::current->factors(factor).empty()) continue;
      require(factor.is_unknown() || (factor * less).word() != more.word(), ErrorKind::Shape,
              "reshaping ", input, " to ", target, " moves ", factor, " past ", size,
              "\n  a transpose is missing");
    }
  }
}

Shape unchecked_sizes(const Sizes& sizes) {
  Shape shape;
  for (Size size : sizes) shape.emplace_back(size);
  return shape;
}

Shape spliced(const Shape& shape, int first, int last, const Shape& middle) {
  return Shape(shape.begin(), shape.begin() + first) + middle +
         Shape(shape.begin() + last + 1, shape.end());
}

}  // namespace

Shape sized(const Sizes& sizes) {
  for (Size size : sizes) {
    require(!below(size, 0), ErrorKind::Shape, "shape ", sizes, " has a negative size");
  }
  return unchecked_sizes(sizes);
}

[[gnu::flatten]] Shape reshaped(const Shape& input, const Sizes& target) {
  return viewed_as(input, unchecked_sizes(target));
}

Shape viewed_as(const Shape& input, const Shape& other) {
  Shape result = filled_to(numel_of(input), other, input);
  if (Algebra::current) {
    refuse_reordering(input, result);
    refuse_crossing(input, result);
  }
  return result;
}

Shape reinterpreted(const TensorType& input, DType dtype) {
  if (!input.dtype.known()) throw Undecidable();
  const int64 from = size_of(input.dtype.value()), to = size_of(dtype);
  if (from == to) return input.shape;
  require_least_rank(input.shape, 1, "input");
  const Size bytes = dim_at(input.shape, -1).size * from;
  require(!bytes.known() || bytes.word() % to == 0, ErrorKind::Shape, "the last dim of ",
          input.shape, " holds ", bytes, " bytes, which is no whole number of ", dtype);
  return resized(input.shape, -1, bytes / to);
}

Shape expanded(const Shape& input, const Sizes& target) {
  const int lead = target.size() - rank_of(input);
  require(lead >= 0, ErrorKind::Shape, "cannot expand ", input, " to the lower rank of ", target);
  Shape result = unchecked_sizes(target);
  for (int i = 0; i < target.size(); ++i) {
    if (i >= lead) {
      const Dim& dim = input[i - lead];
      result[i] = target[i].is(-1) ? dim : Dim(target[i], dim.name);
      require(dim.size.is(1) || dim.may_be_1 || !differ(dim.size, result[i].size), ErrorKind::Shape,
              "cannot expand ", input, " to ", target, "\n  axis ", i - lead, " is ", dim.size,
              ", and only a size of 1 can grow");
    }
    require(!below(result[i].size, 0), ErrorKind::Shape, "cannot expand ", input, " to ", target,
            ", which has a negative size");
  }
  return result;
}

Shape flattened(const Shape& input, int64 start_dim, int64 end_dim, Name name) {
  if (input.empty()) return {Dim(1, name)};
  const int first = start_dim == 0 ? 0 : position(input, start_dim);
  const int last = end_dim == -1 ? input.size() - 1 : position(input, end_dim);
  require(first <= last, ErrorKind::Shape, "start_dim ", start_dim, " comes after end_dim ",
          end_dim);
  const Shape merged(input.begin() + first, input.begin() + last + 1);
  if (first == last && !name) name = input[first].name;
  return spliced(input, first, last, {Dim(numel_of(merged), name)});
}

Shape flattened_by_name(const Shape& input, const Ints& dims, Name name) {
  require(!dims.empty(), ErrorKind::Shape, "needs at least one dim to merge");
  for (int i = 1; i < dims.size(); ++i) {
    require(position(input, dims[i]) == position(input, dims[i - 1]) + 1, ErrorKind::Shape, "dims ",
            dims, " of ", input, " are not adjacent and in order; permute them first");
  }
  return flattened(input, dims[0], dims.back(), name);
}

Shape unflattened(const Shape& input, int64 dim, const Shape& parts) {
  require(!parts.empty(), ErrorKind::Shape, "needs at least one size");
  const int at = position(input, dim);
  const Shape split{input[at]};
  return spliced(input, at, at, filled_to(numel_of(split), parts, split));
}

}  // namespace tt::rules
