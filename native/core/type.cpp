#include "core/type.h"

namespace tt {

Shape shape_of(const Ints& sizes) {
  Shape shape;
  for (int64 size : sizes) shape.emplace_back(size);
  return shape;
}

Ints sizes_of(const Shape& shape) {
  Ints sizes;
  for (const Dim& dim : shape) sizes.push_back(dim.size.value());
  return sizes;
}

Names names_of(const Shape& shape) {
  Names names;
  for (const Dim& dim : shape) names.push_back(dim.name);
  return names;
}

bool same_sizes(const Shape& a, const Shape& b) {
  if (a.size() != b.size()) return false;
  for (int i = 0; i < a.size(); ++i) {
    if (a[i].size.word() != b[i].size.word()) return false;
  }
  return true;
}

std::string text(const Dim& dim) {
  if (dim.variadic && dim.size.is_unknown()) return "...";
  return join(dim.name ? join(dim.name, ":") : "", dim.variadic ? "*" : "", dim.may_be_1 ? "#" : "",
              dim.size);
}

std::string text(const Shape& shape) { return tuple_text(shape); }

}  // namespace tt
