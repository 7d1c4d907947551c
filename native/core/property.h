// What is known of a tensor's gradient, layout, device or dtype: the set of values it may have.
// A real tensor has exactly one; the static checker may know only that it is one of several, or a
// type variable.
#pragma once

#include <cstdint>

#include "core/error.h"
#include "generated/enums/properties.h"

namespace tt {

template <class Enum>
struct Property {
  std::uint32_t possible = ~0u;
  std::uint32_t variable = 0;

  constexpr Property() = default;
  constexpr Property(Enum value) : possible(1u << static_cast<int>(value)) {}
  static constexpr Property of_mask(std::uint32_t mask) {
    Property property;
    property.possible = mask;
    return property;
  }

  constexpr bool none() const { return possible == 0; }
  constexpr bool known() const { return (possible & (possible - 1)) == 0; }
  constexpr Enum value() const { return static_cast<Enum>(__builtin_ctz(possible)); }
  constexpr bool may_be(Property other) const { return (possible & other.possible) != 0; }
  constexpr bool must_be(Property other) const { return (possible & ~other.possible) == 0; }

  friend constexpr Property operator|(Property a, Property b) {
    return of_mask(a.possible | b.possible);
  }
  friend constexpr Property operator-(Property a, Property b) {
    return of_mask(a.possible & ~b.possible);
  }
  friend constexpr Property operator&(Property a, Property b) {
    Property both = of_mask(a.possible & b.possible);
    both.variable = a.variable ? a.variable : b.variable;
    return both;
  }
};

// The device "cuda:i" is `Device::Cuda` + i.
inline constexpr auto kAnyCuda = Property<Device>::of_mask(~3u);
constexpr bool is_cuda(Device device) { return device >= Device::Cuda; }
constexpr int cuda_index(Device device) { return int(device) - int(Device::Cuda); }
constexpr Device cuda_device(int index) { return Device(int(Device::Cuda) + index); }

std::string text(Property<Layout> layout);
std::string text(Property<Device> device);

}  // namespace tt
