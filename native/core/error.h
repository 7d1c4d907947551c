// Errors. The Python boundary puts the name of the function that the user called before the
// message, so a message starts in lower case and does not name its operation.
#pragma once

#include <concepts>
#include <exception>
#include <string>
#include <string_view>

namespace tt {

// In the order of `ERRORS` in typedtensor/_errors.py.
enum class ErrorKind {
  Shape,
  Axis,  // a ShapeError that is also an IndexError
  DType,
  Device,
  Layout,
  Gradient,
  Type,
  Value,
  Index,
  ZeroDivision,
  Overflow,
  Memory,
  Runtime,
  NotImplemented,
};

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

template <class... Parts>
std::string join(const Parts&... parts) {
  std::string joined;
  (joined.append(text(parts)), ...);
  return joined;
}

// Each part is anything with a `text` overload: numbers, shapes, dtypes, devices.
template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(ErrorKind kind, const Parts&... parts) {
  throw Error(kind, join(parts...));
}

template <class... Parts>
void require(bool condition, ErrorKind kind, const Parts&... parts) {
  if (!condition) [[unlikely]] {
    fail(kind, parts...);
  }
}

}  // namespace tt
