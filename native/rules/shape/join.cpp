#include "rules/shape/join.h"

#include <algorithm>

#include "rules/index/subscript.h"

namespace tt::rules {
namespace {

Size size_to_cut(const Shape& input, int64 dim) {
  require_least_rank(input, 1, "input");
  const Dim& cut = input[position(input, dim)];
  return cut.may_be_1 ? Size::unknown() : cut.size;
}

std::vector<Shape> copies(const Shape& shape, int64 count) {
  require(count <= kMostPieces, ErrorKind::Shape, "this would give ", count,
          " tensors, and the limit is ", kMostPieces);
  return std::vector<Shape>(count, shape);
}

Shape same_as_earlier(const Shape& earlier, const Shape& shape, const std::vector<Shape>& shapes,
                      std::size_t i, const char* exception) {
  try {
    return same(earlier, shape);
  } catch (const Error& error) {
    const std::size_t reason = error.message.find('\n');
    fail(ErrorKind::Shape, "tensor ", i, " has shape ", shapes[i], ", which must match ",
         i == 1 ? "tensor 0's " : "those before it, such as ", shapes[i - 1], exception,
         reason == std::string::npos ? "\n  their ranks differ" : error.message.substr(reason));
  }
}

// A quick test for the usual case, in which a shape says nothing that the one before did not.
bool repeats(const Shape& shape, const Shape& before) {
  return std::equal(shape.begin(), shape.end(), before.begin(), before.end(),
                    [](const Dim& a, const Dim& b) {
                      return a.size.known() && a.size.is(b.size.word()) && a.name == b.name &&
                             !a.variadic && !b.variadic && !a.may_be_1 && !b.may_be_1;
                    });
}

// Such a vector may be joined to a tensor of any rank.
bool may_be_empty_vector(const Shape& shape) {
  return is_empty_vector(shape) ||
         (shape.size() == 1 && !shape[0].variadic && shape[0].size.is_unknown());
}

// Gives a shape of unknown rank the dims of another, since the two must agree.
Shape like_fixed(const Shape& shape, const Shape& fixed) {
  return has_variadic(shape) && !has_variadic(fixed) ? Shape(fixed.size(), Dim(Size::unknown()))
                                                     : shape;
}

}  // namespace

Shape concatenated(const std::vector<Shape>& shapes, int64 dim) {
  require(!shapes.empty(), ErrorKind::Value, "needs at least one tensor");
  const Shape* model = &shapes[0];
  for (const Shape& shape : shapes) {
    require(!shape.empty(), ErrorKind::Shape, "0-d tensors have no dim to join; use stack");
    if (may_be_empty_vector(*model) ||
        (has_variadic(*model) && !has_variadic(shape) && !may_be_empty_vector(shape))) {
      model = &shape;
    }
  }
  std::optional<Shape> result;
  Size total = 0;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    if (may_be_empty_vector(shapes[i]) && (model->size() != 1 || has_variadic(*model))) {
      if (has_variadic(*model)) total = total + shapes[i][0].size;
      continue;
    }
    Shape shape = like_fixed(shapes[i], *model);
    if (has_variadic(shape) || dim < shape.size()) {
      Dim& joined = shape[position(shape, dim)];
      total = total + (joined.may_be_1 ? Size::unknown() : joined.size);
      joined = Dim(0, joined.name);
    }
    result =
        result ? same_as_earlier(*result, shape, shapes, i, " but for the joined size") : shape;
  }
  return resized(*result, dim, total);
}

Shape stacked(const std::vector<Shape>& shapes, int64 dim) {
  require(!shapes.empty(), ErrorKind::Value, "needs at least one tensor");
  Shape result = shapes[0];
  for (std::size_t i = 1; i < shapes.size(); ++i) {
    if (repeats(shapes[i], shapes[i - 1])) continue;
    result = same_as_earlier(result, shapes[i], shapes, i, "");
  }
  result.insert(insertion_position(result, dim), Dim(int64(shapes.size())));
  return result;
}

Shape raised_to(const Shape& input, int rank) {
  int fixed = 0;
  for (const Dim& dim : input) fixed += !dim.variadic;
  if (fixed >= rank) return input;
  if (rank_of(input) == 0) return Shape(rank, Dim(1));
  return Shape(input.size() == 1, Dim(1)) + input + Shape(rank == 3, Dim(1));
}

std::vector<Shape> raised_to(const std::vector<Shape>& shapes, int rank) {
  std::vector<Shape> raised;
  for (const Shape& shape : shapes) raised.push_back(raised_to(shape, rank));
  return raised;
}

Shape as_columns(const Shape& input) {
  return input.size() == 1 && !input[0].variadic ? Shape{input[0], Dim(1)} : raised_to(input, 2);
}

int64 horizontal_dim(const Shape& input) {
  if (has_variadic(input) && input.size() < 3) throw Undecidable();
  return input.size() > 1;
}

Shape side_by_side(const std::vector<Shape>& shapes) {
  return concatenated(raised_to(shapes, 1), shapes.empty() ? 0 : horizontal_dim(shapes[0]));
}

Shape column_stacked(const std::vector<Shape>& shapes) {
  std::vector<Shape> columns;
  for (const Shape& shape : shapes) columns.push_back(as_columns(shape));
  return concatenated(columns, 1);
}

std::vector<Shape> split_evenly(const Shape& input, int64 dim, Size split_size) {
  const Size size = size_to_cut(input, dim);
  require(!below(split_size, 0), ErrorKind::Shape, "the size of a piece must not be negative, ",
          "but is ", split_size);
  if (size.is(0)) return {input};
  require(!split_size.is(0), ErrorKind::Shape, "cannot cut ", input, " into pieces of size 0");
  const int64 whole = (size / split_size).value();
  const Size rest = size - split_size * whole;
  std::vector<Shape> pieces = copies(resized(input, dim, split_size), whole);
  if (rest.value() > 0) pieces.push_back(resized(input, dim, rest));
  return pieces;
}

std::vector<Shape> split_into(const Shape& input, int64 dim, const Sizes& sizes) {
  require_least_rank(input, 1, "input");
  std::vector<Shape> pieces;
  Size total = 0;
  for (Size size : sizes) {
    require(!below(size, 0), ErrorKind::Shape, "the sizes ", sizes, " hold a negative one");
    total = total + size;
    pieces.push_back(resized(input, dim, size));
  }
  require(!differ(total, size_to_cut(input, dim)), ErrorKind::Shape, "the sizes ", sizes,
          " add up to ", total, ", which is not the size of axis ", dim, " of shape ", input);
  return pieces;
}

std::vector<Shape> chunked(const Shape& input, int64 dim, Size chunks) {
  require(!below(chunks, 1), ErrorKind::Shape, "chunks must be positive, but is ", chunks);
  const Size size = size_to_cut(input, dim);
  if (size.is(0)) return sectioned(input, dim, chunks);
  const Size each = (size - 1) / chunks + 1;
  if (size.known()) return split_evenly(input, dim, each);
  std::vector<Shape> pieces = copies(resized(input, dim, each), chunks.value());
  pieces.back() = resized(input, dim, size - each * (chunks - 1));
  return pieces;
}

std::vector<Shape> sectioned(const Shape& input, int64 dim, Size sections) {
  require(!below(sections, 1), ErrorKind::Shape, "sections must be positive, but is ", sections);
  const Size size = size_to_cut(input, dim), least = size / sections;
  std::vector<Shape> pieces = copies(resized(input, dim, least), sections.value());
  const int64 longer = size.known() ? size.word() % sections.word() : sections.word();
  for (int64 i = 0; i < longer; ++i) {
    pieces[i] =
        resized(input, dim, size.known() ? least + 1 : (size + sections - 1 - i) / sections);
  }
  return pieces;
}

std::vector<Shape> cut_at(const Shape& input, int64 dim, const Sizes& indices) {
  const Size size = size_to_cut(input, dim);
  std::vector<Shape> pieces;
  Selector slice{Selector::Kind::Slice};
  for (int i = 0; i <= indices.size(); ++i) {
    slice.start = slice.stop;
    slice.stop = i < indices.size() ? std::optional(indices[i]) : std::nullopt;
    pieces.push_back(resized(input, dim, slice_span(slice, size).length));
  }
  return pieces;
}

std::vector<Shape> cut_by_data(const Shape& input, int64 dim, const Shape& indices) {
  require_least_rank(input, 1, "input");
  // A 0-d tensor is a number of sections, which only the run time can read.
  if (rank_of(indices) == 0) throw Undecidable();
  require_rank(indices, 1, "tensor_indices_or_sections");
  return copies(resized(input, dim, Size::unknown()), (numel_of(indices) + 1).value());
}

std::vector<Shape> equal_sections(const Shape& input, int64 dim, Size sections) {
  std::vector<Shape> pieces = sectioned(input, dim, sections);
  require(!differ(dim_at(pieces[0], dim).size, dim_at(pieces.back(), dim).size), ErrorKind::Shape,
          "axis ", dim, " of shape ", input, " does not divide into ", sections, " equal sections");
  return pieces;
}

std::vector<Shape> unbound(const Shape& input, int64 dim) {
  require(!input.empty(), ErrorKind::Axis, "a 0-d tensor has no dim to unbind");
  Shape piece = input;
  piece.erase(position(input, dim));
  return copies(piece, size_to_cut(input, dim).value());
}

}  // namespace tt::rules
