#include "core/error.h"

#include <charconv>

namespace tt {

std::string text(double number) {
  char digits[32];
  std::string written(digits, std::to_chars(digits, digits + sizeof digits, number).ptr);
  if (written.find_first_not_of("-0123456789") == std::string::npos) written += ".0";
  return written;
}

}  // namespace tt
