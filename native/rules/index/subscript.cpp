#include "rules/index/subscript.h"

#include "rules/dtypes.h"

namespace tt::rules {
namespace {

using Kind = Selector::Kind;

// Whether all its terms are negative, as in `-k`.
[[gnu::cold]] bool is_negative(Size symbol) {
  const std::string terms = text(symbol);
  int depth = 0;
  for (char letter : terms) {
    depth += (letter == '(') - (letter == ')');
    if (letter == '+' && depth == 0) return false;
  }
  return terms[0] == '-';
}

bool counts_from_end(Size bound) {
  return bound.is_symbol() ? is_negative(bound) : below(bound, 0);
}

inline bool surely_below(Size a, Size b) {
  return a.known() && b.known() ? below(a, b) : counts_from_end(a - b);
}

// `Number` is int64 where all is known, which spares the checks of `Size`.
template <class Number>
Span span_in(const Selector& slice, Number size) {
  const bool backwards = slice.step.word() < 0;
  const int64 step = backwards ? -slice.step.word() : slice.step.word();
  const Number lowest = backwards ? -1 : 0, highest = backwards ? size - 1 : size;
  const auto clamped = [&](const std::optional<Size>& bound, Number otherwise) {
    if (!bound) return otherwise;
    const Number at = counts_from_end(*bound) ? size + bound->word() : Number(bound->word());
    return surely_below(at, lowest) ? lowest : surely_below(highest, at) ? highest : at;
  };
  const Number first = clamped(slice.start, backwards ? highest : lowest);
  const Number end = clamped(slice.stop, backwards ? lowest : highest);
  if (backwards ? below(first, end) : below(end, first)) return {first, 0};
  const Number distance = backwards ? first - end : end - first;
  if (below(distance, 1)) return {first, 0};
  return {first, step == 1 ? distance : (distance - 1) / step + 1};
}

Dim sliced_dim(const Dim& dim, const Selector& slice) {
  if (!slice.start && !slice.stop && (slice.step.is(1) || slice.step.is(-1))) return dim;
  return Dim(slice_span(slice, dim.may_be_1 ? Size::unknown() : dim.size).length, dim.name);
}

// Indices such as `rows[:, None], columns` form an outer product on purpose.
Shape broadcast_indices(Shape a, Shape b) {
  if (!has_variadic(a) && !has_variadic(b)) {
    while (a.size() < b.size()) a.insert(0, Dim(1));
    while (b.size() < a.size()) b.insert(0, Dim(1));
  }
  return broadcast(a, b);
}

Shape inserted(const Shape& shape, int at, const Shape& middle) {
  return Shape(shape.begin(), shape.begin() + at) + middle + Shape(shape.begin() + at, shape.end());
}

void require_usable(const TensorType& index, const TensorType& input) {
  accepted_dtype(index.dtype, kBool | DType::Int32 | DType::Int64, "index");
  require(index.layout.may_be(Layout::Dense), ErrorKind::Layout, "an index must be dense");
  require(index.device.may_be(input.device | Device::Cpu), ErrorKind::Device, "the index is on ",
          index.device, ", but the tensor is on ", input.device);
}

// Walks the dims of a shape as the selectors take them.
class Selection {
 public:
  explicit Selection(const Shape& input) : input_(input) {}

  void keep_all_but(int last) {
    if (next_ > input_.size() - last) throw Undecidable();
    while (next_ < input_.size() - last) kept_.push_back(input_[next_++]);
  }
  void add_new_dim() { kept_.emplace_back(1); }
  void slice(const Selector& slice) { kept_.push_back(sliced_dim(take(), slice)); }

  void drop(Size index) {
    const Size size = take().size;
    if (size.known() && index.known() &&
        (index.word() < -size.word() || index.word() >= size.word())) {
      fail(ErrorKind::Axis, "index ", index, " is out of range for axis ", next_ - 1, " of shape ",
           input_);
    }
  }

  void pick(const Shape& index) { add_index(index, take().name); }

  void mask(const Shape& mask) {
    Name name;
    for (const Dim& dim : mask) {
      const Dim& masked = take();
      const std::optional<Dim> both = unified(masked, dim);
      if (!both) {
        fail(ErrorKind::Shape, "a mask of shape ", mask, " does not match axis ", next_ - 1,
             " of shape ", input_, "\n  ", conflict(masked, dim));
      }
      if (mask.size() == 1) name = both->name;
    }
    add_index({Dim(Size::unknown())}, name);
  }

  Shape finish() {
    if (indices_ == 0) return std::move(kept_);
    if (!adjacent_ && has_variadic(input_)) throw Undecidable();
    if (indices_ == 1 && picked_.size() == 1 && !picked_[0].name && !picked_[0].variadic) {
      picked_[0].name = indexed_name_;
    }
    return inserted(kept_, adjacent_ ? place_ : 0, picked_);
  }

 private:
  const Dim& take() {
    if (next_ >= input_.size() || input_[next_].variadic) throw Undecidable();
    return input_[next_++];
  }

  void add_index(const Shape& index, Name name) {
    if (indices_++ == 0) place_ = kept_.size();
    adjacent_ &= place_ == kept_.size();
    picked_ = broadcast_indices(picked_, index);
    indexed_name_ = name;
  }

  const Shape& input_;
  Shape kept_, picked_;
  Name indexed_name_;
  int next_ = 0, indices_ = 0, place_ = 0;
  bool adjacent_ = true;
};

}  // namespace

Span slice_span(const Selector& slice, Size size) {
  if (!slice.step.known()) return {Size::unknown(), Size::unknown()};
  const bool known =
      size.known() && slice.start.value_or(0).known() && slice.stop.value_or(0).known();
  return known ? span_in<int64>(slice, size.word()) : span_in<Size>(slice, size);
}

bool is_mask(const Tensor& index) {
  const DTypes dtype = index.type().dtype;
  if (dtype.may_be(kBool) && dtype.may_be(kInteger)) throw Undecidable();
  return dtype.may_be(kBool);
}

int dims_taken(const Selector& selector) {
  if (selector.kind != Kind::Tensor) return selector.kind <= Kind::Slice;
  return is_mask(selector.tensor) ? rank_of(selector.tensor.shape()) : 1;
}

Shape subscripted(const TensorType& input, const Subscript& key) {
  int taken = 0, before_ellipsis = -1;
  for (const Selector& selector : key) {
    if (selector.kind == Kind::Tensor) require_usable(selector.tensor.type(), input);
    if (selector.kind == Kind::Ellipsis) {
      require(before_ellipsis < 0, ErrorKind::Axis, "a subscript may hold only one '...'");
      before_ellipsis = taken;
    }
    taken += dims_taken(selector);
  }
  require(taken <= input.shape.size() || has_variadic(input.shape), ErrorKind::Axis,
          "too many indices: ", taken, " for shape ", input.shape);

  Selection selection(input.shape);
  for (const Selector& selector : key) {
    switch (selector.kind) {
      case Kind::Integer:
        selection.drop(*selector.start);
        break;
      case Kind::Slice:
        selection.slice(selector);
        break;
      case Kind::NewDim:
        selection.add_new_dim();
        break;
      case Kind::Ellipsis:
        selection.keep_all_but(taken - before_ellipsis);
        break;
      case Kind::Tensor:
        if (is_mask(selector.tensor)) {
          selection.mask(selector.tensor.shape());
        } else if (selector.tensor.rank() == 0) {
          selection.drop(Size::unknown());
        } else {
          selection.pick(selector.tensor.shape());
        }
    }
  }
  selection.keep_all_but(0);
  return selection.finish();
}

Shape assigned(const TensorType& input, const Subscript& key, const Shape& value) {
  try {
    const Shape target = subscripted(input, key);
    broadcast_into(target, trimmed_to(target, value));
  } catch (const Undecidable&) {
  }
  return input.shape;
}

Shape picked(const Shape& input, const std::vector<Shape>& indices, const Sizes& dims) {
  Shape rest = input;
  for (int i = dims.size() - 1; i >= 0; --i) rest.erase(dims[i].value());
  const bool adjacent = dims.back().value() - dims[0].value() == dims.size() - 1;
  return inserted(rest, adjacent ? dims[0].value() : 0, broadcast(indices));
}

Shape trimmed_to(const Shape& target, Shape value) {
  while (!has_variadic(target) && value.size() > target.size() && value[0].size.is(1))
    value.erase(0);
  return value;
}

Subscript as_subscript(const Tensors& indices) {
  require(!indices.empty(), ErrorKind::Value, "needs at least one index");
  Subscript key;
  for (const Tensor& index : indices) key.push_back({.kind = Kind::Tensor, .tensor = index});
  return key;
}

Subscript slice_at(int64 dim, std::optional<Size> start, std::optional<Size> stop, Size step) {
  require(!step.is(0), ErrorKind::Value, "a slice's step cannot be zero");
  if (dim < 0 || dim > kMaxRank) throw Undecidable();
  Subscript key(dim, {Kind::Slice});
  key.push_back({Kind::Slice, start, stop, step});
  return key;
}

}  // namespace tt::rules
