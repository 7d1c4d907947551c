#include "rules/axes.h"

tt::Shape tt::operator+(Shape front, const Shape& back) {
  front.append(back.begin(), back.end());
  return front;
}

namespace tt::rules {
namespace {

int fixed_dims(const Shape& shape) {
  int count = 0;
  for (const Dim& dim : shape) count += !dim.variadic;
  return count;
}

// Whether the `count` entries at one end are all single dims.
bool fixed_at(const Shape& shape, bool from_end, int64 count) {
  if (count > shape.size()) return false;
  for (int i = 0; i < count; ++i) {
    if (shape[from_end ? shape.size() - 1 - i : i].variadic) return false;
  }
  return true;
}

}  // namespace

bool has_variadic(const Shape& shape) { return fixed_dims(shape) != shape.size(); }

int rank_of(const Shape& shape) {
  if (has_variadic(shape)) throw Undecidable();
  return shape.size();
}

void require_rank(const Shape& shape, int rank, const char* what) {
  require(has_variadic(shape) ? fixed_dims(shape) <= rank : shape.size() == rank, ErrorKind::Shape,
          "'", what, "' must have ", rank, rank == 1 ? " dim" : " dims", ", but has shape ", shape);
}

void require_least_rank(const Shape& shape, int rank, const char* what) {
  require(shape.size() >= rank || has_variadic(shape), ErrorKind::Shape, "'", what,
          "' must have at least ", rank, rank == 1 ? " dim" : " dims", ", but has shape ", shape);
}

Shape with_rank(const Shape& shape, int rank, const char* what) {
  require_rank(shape, rank, what);
  if (!has_variadic(shape)) return shape;
  Shape dims(rank, Dim(Size::unknown()));
  for (int i = 0; !shape[i].variadic; ++i) dims[i] = shape[i];
  for (int i = 1; !shape[shape.size() - i].variadic; ++i) dims[rank - i] = shape[shape.size() - i];
  return dims;
}

int position(const Shape& shape, int64 dim) {
  if (fixed_at(shape, dim < 0, dim < 0 ? -dim : dim + 1)) return dim < 0 ? shape.size() + dim : dim;
  if (has_variadic(shape)) throw Undecidable();
  fail(ErrorKind::Axis, "shape ", shape, " has no dim ", dim);
}

Dim dim_at(const Shape& shape, int64 dim) {
  return shape.empty() && (dim == 0 || dim == -1) ? Dim(1) : shape[position(shape, dim)];
}

int insertion_position(const Shape& shape, int64 dim) {
  if (dim == 0) return 0;
  if (dim == -1) return shape.size();
  return dim > 0 ? position(shape, dim - 1) + 1 : position(shape, dim + 1);
}

int64 normalised_dim(const Shape& shape, int64 dim, int extra) {
  if (has_variadic(shape)) return dim;
  const int places = shape.empty() ? 1 : shape.size() + extra;
  require(dim >= -places && dim < places, ErrorKind::Axis, "dim ", dim,
          " is out of range for shape ", shape, ": it must be from ", -places, " to ", places - 1);
  return dim < 0 ? dim + places : dim;
}

bool has_name(const Shape& shape, Name name) { return names_of(shape).contains(name); }

int64 dim_named(const Shape& shape, Name name) {
  int found = -1;
  bool all_named = true;
  for (int i = 0; i < shape.size(); ++i) {
    all_named &= bool(shape[i].name);
    if (shape[i].name != name) continue;
    require(found < 0, ErrorKind::Shape, "shape ", shape, " has more than one dim named '", name,
            "'; give an index instead");
    found = i;
  }
  // In the static checker, a dim with no known name may have any name.
  if (found < 0 && Algebra::current && !all_named) throw Undecidable();
  require(found >= 0, ErrorKind::Axis, "shape ", shape, " has no dim named '", name, "'");
  if (fixed_at(shape, false, found)) return found;
  if (fixed_at(shape, true, shape.size() - found)) return found - shape.size();
  throw Undecidable();
}

Shape drop_last(const Shape& shape, int count) {
  if (count == 0) return shape;
  return Shape(shape.begin(), shape.begin() + position(shape, -count));
}

Shape take_last(const Shape& shape, int count) {
  if (count == 0) return {};
  return Shape(shape.begin() + position(shape, -count), shape.end());
}

Shape resized(Shape shape, int64 dim, Size size) {
  Dim& entry = shape[position(shape, dim)];
  entry = Dim(size, entry.name);
  return shape;
}

Size numel_of(const Shape& shape) {
  Size count = 1;
  for (const Dim& dim : shape) count = count * (dim.may_be_1 ? Size::unknown() : dim.size);
  return count;
}

}  // namespace tt::rules
