// Dim names, interned so that rules compare integers.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/small_vector.h"

namespace tt {

struct Name {
  std::uint32_t id = 0;  // 0 is unnamed

  static Name intern(std::string_view spelling);
  explicit operator bool() const { return id != 0; }
  bool operator==(const Name&) const = default;
};

// Stands for "..." in a list of names.
inline constexpr Name kEllipsisName{1};

using Names = SmallVector<Name, 6>;

// "None" for the unnamed.
std::string_view spelling(Name name);
std::string text(Name name);
std::string text(const Names& names);

}  // namespace tt
