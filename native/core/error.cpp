#include "core/error.h"

#include <charconv>

namespace tt {

std::string text(double number) {
  char digits[32];
  std::string written(digits, std::to_chars(digits, digits + sizeof digits, number).ptr);
  if (written.find_first_not_of("-0123456789") == std::string::npos) written += ".0";
  return written;
}

std::string MessagePart::text_of_words(const void* words) {
  return static_cast<const char*>(words);
}

std::string join_parts(std::initializer_list<MessagePart> parts) {
  std::string joined;
  for (const MessagePart& part : parts) joined += part();
  return joined;
}

void fail_with(ErrorKind kind, std::initializer_list<MessagePart> parts) {
  throw Error(kind, join_parts(parts));
}

}  // namespace tt
