#include "rules/index/index.h"

namespace tt::rules {
namespace {

Shape at_least_vector(const Shape& shape) { return shape.empty() ? Shape{Dim(1)} : shape; }

bool variadics_line_up(const Shape& a, const Shape& b) {
  if (a.size() != b.size()) return false;
  for (int i = 0; i < a.size(); ++i) {
    if (a[i].variadic != b[i].variadic) return false;
  }
  return true;
}

// `index` with the names that it shares with `whole`, inside which it must fit. On `dim` the names
// may differ, and the sizes too unless `bounded`.
Shape fitted_inside(const Shape& index, const Shape& whole, const char* what, int64 dim,
                    bool bounded) {
  Shape inner = at_least_vector(index);
  const Shape outer = at_least_vector(whole);
  if (numel_of(index).is(0) && inner.size() != outer.size()) return index;
  require(has_variadic(inner) || has_variadic(outer) || inner.size() == outer.size(),
          ErrorKind::Shape, "'index' of shape ", index, " must have as many dims as '", what,
          "' of shape ", whole);
  if (!variadics_line_up(inner, outer)) return index;
  const int along = position(outer, dim);
  for (int i = 0; i < inner.size(); ++i) {
    if (inner[i].variadic) continue;
    require(
        (i == along && !bounded) || !below(outer[i].size, inner[i].size) || numel_of(index).is(0),
        ErrorKind::Shape, "'index' of shape ", index, " is larger than '", what, "' of shape ",
        whole, " at axis ", i);
    const Dim a(1, inner[i].name), b(1, outer[i].name);
    if (i != along && !unified(a, b)) {
      fail(ErrorKind::Shape, "'index' of shape ", index, " does not match '", what, "' of shape ",
           whole, "\n  at axis ", i, ", ", conflict(a, b));
    }
    if (!inner[i].name) inner[i].name = outer[i].name;
  }
  return index.empty() ? index : inner;
}

}  // namespace

Shape gathered(const Shape& input, int64 dim, const Shape& index) {
  try {
    return fitted_inside(index, input, "input", dim, false);
  } catch (const Undecidable&) {
    return index;
  }
}

void require_scatterable(const Shape& input, int64 dim, const Shape& index, const Shape& src) {
  fitted_inside(fitted_inside(index, input, "input", dim, false), src, "src", dim, true);
}

Shape index_selected(const Shape& input, int64 dim, const Shape& index) {
  require(index.size() <= 1 || has_variadic(index), ErrorKind::Shape,
          "'index' must be a vector, but has shape ", index);
  const Size count = has_variadic(index) ? Size::unknown() : numel_of(index);
  if (input.empty()) {
    require(!differ(count, 1), ErrorKind::Shape, "a 0-d tensor takes one index, not ", count);
    return input;
  }
  Shape result = resized(input, dim, count);
  if (index.size() == 1 && index[0].name) result[position(result, dim)].name = index[0].name;
  return result;
}

void require_slices(const Shape& input, int64 dim, const Shape& index, const Shape& source) {
  Shape wanted = index_selected(at_least_vector(input), dim, index);
  wanted[position(wanted, dim)].name = index.size() == 1 ? index[0].name : Name();
  try {
    same(wanted, at_least_vector(source));
  } catch (const Error&) {
    fail(ErrorKind::Shape, "'source' must have shape ", wanted, ", a slice of ", input,
         " for each index, but has shape ", source);
  }
}

Shape taken_along(const Shape& input, const Shape& indices, std::optional<int64> dim) {
  if (!dim) return {Dim(numel_of(indices))};
  require(has_variadic(input) || has_variadic(indices) || input.size() == indices.size(),
          ErrorKind::Shape, "'indices' of shape ", indices,
          " must have as many dims as 'input' of shape ", input);
  if (input.empty()) return input;
  if (!variadics_line_up(input, indices)) throw Undecidable();
  const int along = position(input, *dim);
  Shape stretched = input;
  stretched[along] = indices[along];
  if (!stretched[along].name) stretched[along].name = input[along].name;
  return broadcast(stretched, indices);
}

void require_replaces(const Shape& part, const Shape& src) {
  try {
    same(part, src);
  } catch (const Error&) {
    fail(ErrorKind::Shape, "'src' has shape ", src, ", but what it replaces has shape ", part);
  }
}

Shape filtered(const Shape& input) {
  return {Dim(Size::unknown(), input.size() == 1 ? input[0].name : Name())};
}

Shape nonzero_shape(const Shape& input) {
  return {Dim(Size::unknown()), Dim(has_variadic(input) ? Size::unknown() : Size(input.size()))};
}

std::vector<Shape> nonzero_shapes(const Shape& input) {
  return std::vector<Shape>(rank_of(at_least_vector(input)), Shape{Dim(Size::unknown())});
}

Shape embedded_shape(const Shape& input, const Shape& weight, std::optional<Size> padding_idx) {
  require_rank(weight, 2, "weight");
  if (has_variadic(weight)) return input + Shape{Dim(Size::unknown())};
  const Size rows = weight[0].size;
  require(!padding_idx || !padding_idx->known() || !rows.known() ||
              (padding_idx->word() >= -rows.word() && padding_idx->word() < rows.word()),
          ErrorKind::Axis, "padding_idx ", padding_idx.value_or(0),
          " is out of range for a weight of shape ", weight);
  return input + Shape{weight[1]};
}

Shape one_hot_shape(const Shape& input, Size num_classes) {
  require(num_classes.is(-1) || !below(num_classes, 1), ErrorKind::Shape,
          "num_classes must be positive, or -1 to follow the data, but is ", num_classes);
  require(!num_classes.is(-1) || !numel_of(input).is(0), ErrorKind::Shape,
          "an empty tensor does not tell the number of classes; give num_classes");
  return input + Shape{Dim(num_classes.is(-1) ? Size::unknown() : num_classes)};
}

}  // namespace tt::rules
