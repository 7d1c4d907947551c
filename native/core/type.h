// A tensor's type: the five properties that rules read and write.
#pragma once

#include "core/dtype.h"
#include "core/name.h"
#include "core/size.h"

namespace tt {

inline constexpr int kMaxRank = 64;

struct Dim {
  Dim(Size size = 0, Name name = {}) : size(size), name(name) {}
  Dim(int64 size) : size(size) {}
  static Dim any_variadic() {
    Dim dim(Size::unknown());
    dim.variadic = true;
    return dim;
  }

  Size size;
  Name name;
  // Only the static checker sets these two.
  bool variadic = false;  // `*batch` or `...`: any number of dims, whose product is `size`
  bool may_be_1 = false;  // `#n`
};

// In the static checker an entry may be variadic, so `size()` counts entries and is not the rank.
// Rules reach dims through rules/axes.h, which allows for that.
struct Shape : SmallVector<Dim, 5> {
  using SmallVector::SmallVector;
  static Shape unchecked() { return {Dim::any_variadic()}; }
};

struct TensorType {
  Property<Gradient> gradient = Gradient::Without;
  Property<Layout> layout = Layout::Dense;
  Property<Device> device = Device::Cpu;
  DTypes dtype = DType::Float32;
  Shape shape;
};

Shape shape_of(const Ints& sizes);
Ints sizes_of(const Shape& shape);
Names names_of(const Shape& shape);
bool same_sizes(const Shape& a, const Shape& b);

// "batch:8", and "(batch:8, 64)".
std::string text(const Dim& dim);
std::string text(const Shape& shape);

}  // namespace tt
