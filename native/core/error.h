// Errors. The Python boundary puts the name of the function that the user called before the
// message, so a message starts in lower case and does not name its operation.
#pragma once

#include <concepts>
#include <exception>
#include <initializer_list>
#include <string>
#include <string_view>

#include "generated/enums/error_kind.h"

namespace tt {

struct Error : std::exception {
  Error(ErrorKind kind, std::string message) : kind(kind), message(std::move(message)) {}
  const char* what() const noexcept override { return message.c_str(); }

  ErrorKind kind;
  std::string message;
};

inline std::string text(std::string_view words) { return std::string(words); }
template <std::integral Integer>
std::string text(Integer number) {
  return std::to_string(number);
}
std::string text(double number);

// One part of a message: anything with a `text` overload, such as a number, a shape or a dtype.
// Erasing its type keeps the thousands of messages from each compiling string code of their own.
class MessagePart {
 public:
  MessagePart(const char* words) : part_(words), text_(text_of_words) {}
  template <class Part>
    requires(!std::is_array_v<Part>)
  MessagePart(const Part& part) : part_(&part), text_(text_of<Part>) {}
  std::string operator()() const { return text_(part_); }

 private:
  static std::string text_of_words(const void* words);
  template <class Part>
  static std::string text_of(const void* part) {
    return text(*static_cast<const Part*>(part));
  }

  const void* part_;
  std::string (*text_)(const void*);
};
std::string join_parts(std::initializer_list<MessagePart> parts);
[[noreturn, gnu::cold]] void fail_with(ErrorKind kind, std::initializer_list<MessagePart> parts);

template <class... Parts>
[[gnu::always_inline]] inline std::string join(const Parts&... parts) {
  return join_parts({parts...});
}

template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(ErrorKind kind, const Parts&... parts) {
  fail_with(kind, {parts...});
}

template <class... Parts>
void require(bool condition, ErrorKind kind, const Parts&... parts) {
  if (!condition) [[unlikely]] {
    fail(kind, parts...);
  }
}

}  // namespace tt
