// What is known of an array's type. Unlike a `TensorType`, it may be another library's.
#pragma once

#include <algorithm>
#include <array>

#include "analysis/polynomial.h"
#include "core/type.h"

namespace tt {
inline bool operator==(const Dim& a, const Dim& b) {
  return a.size == b.size && a.name == b.name && a.run == b.run && a.may_be_1 == b.may_be_1;
}
}  // namespace tt

namespace tt::analysis {

enum class Role { Gradient, Layout, Device, DType };
inline constexpr std::array kRoles{Role::Gradient, Role::Layout, Role::Device, Role::DType};
inline constexpr const char* kRoleNames[] = {"gradient", "layout", "device", "dtype"};

// A `Property` of any role. Dtypes that only other libraries have follow ours.
struct Bits {
  uint32 possible = ~0u;
  uint32 variable = 0;

  bool known() const { return possible && !(possible & (possible - 1)); }
  bool may_be(Bits other) const { return possible & other.possible; }
  bool must_be(Bits other) const { return !(possible & ~other.possible); }
  bool operator==(const Bits&) const = default;
};

template <class Enum>
constexpr Bits bits_of(Property<Enum> property) {
  return {property.possible, property.variable};
}
template <class Enum>
constexpr Bits only(Enum value) {
  return {1u << int(value)};
}

inline constexpr Bits kWithGradient = only(Gradient::With), kNoGradient = only(Gradient::Without);
inline constexpr Bits kOurDTypes{(1u << kDTypeCount) - 1};
inline constexpr std::string_view kNumpyArray = "numpy.ndarray";

// As typedtensor/mypy/notation.py numbers them.
struct DTypeGroups {
  Bits boolean, integer, floating, complex, inexact;
};

struct Array {
  Bits gradient, layout, device, dtype;
  Shape shape = Shape::unchecked();
  Name library;  // the class of another library's array, whose operations are not known

  Bits& operator[](Role role) { return this->*kMembers[int(role)]; }
  const Bits& operator[](Role role) const { return this->*kMembers[int(role)]; }
  bool operator==(const Array&) const = default;

  Array with(Role role, Bits bits) const {
    Array changed = *this;
    changed[role] = bits;
    return changed;
  }
  Array with(Shape other) const {
    return {gradient, layout, device, dtype, std::move(other), library};
  }

  static constexpr Bits Array::* kMembers[] = {&Array::gradient, &Array::layout, &Array::device,
                                               &Array::dtype};
};

inline int count_runs(const Shape& shape) { return std::ranges::count(shape, true, &Dim::run); }
inline bool runs_line_up(const Shape& a, const Shape& b) {
  return std::ranges::equal(a, b, {}, &Dim::run, &Dim::run);
}

}  // namespace tt::analysis
