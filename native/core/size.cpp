#include "core/size.h"

namespace tt {

thread_local Algebra* Algebra::current = nullptr;

namespace {

using Operator = Algebra::Operator;

Size symbolic(Operator op, Size a, Size b) {
  if (a.is_unknown() || b.is_unknown() || !Algebra::current) return Size::unknown();
  return Algebra::current->apply(op, a, b);
}

Size checked(bool overflowed, int64 result, Size a, const char* sign, Size b) {
  if (overflowed || result < Size::kLowest) {
    fail(ErrorKind::Shape, "size ", a, sign, b, " overflows 64 bits");
  }
  return result;
}

}  // namespace

Size operator+(Size a, Size b) {
  if (!a.known() || !b.known()) return symbolic(Operator::Add, a, b);
  int64 sum;
  const bool overflowed = __builtin_add_overflow(a.word(), b.word(), &sum);
  return checked(overflowed, sum, a, " + ", b);
}

Size operator-(Size a, Size b) {
  if (!a.known() || !b.known()) return symbolic(Operator::Subtract, a, b);
  int64 difference;
  const bool overflowed = __builtin_sub_overflow(a.word(), b.word(), &difference);
  return checked(overflowed, difference, a, " - ", b);
}

Size operator*(Size a, Size b) {
  if (!a.known() || !b.known()) return symbolic(Operator::Multiply, a, b);
  int64 product;
  const bool overflowed = __builtin_mul_overflow(a.word(), b.word(), &product);
  return checked(overflowed, product, a, " * ", b);
}

Size operator/(Size a, Size b) {
  require(!b.is(0), ErrorKind::Shape, "cannot divide size ", a, " by 0");
  if (!a.known() || !b.known()) return symbolic(Operator::FloorDivide, a, b);
  const int64 x = a.word(), y = b.word();
  require(y != -1 || -x >= Size::kLowest, ErrorKind::Shape, "size ", a, " / -1 overflows");
  return x / y - (x % y != 0 && (x < 0) != (y < 0));
}

Answer equal_symbols(Size a, Size b) {
  if (a.is_unknown() || b.is_unknown() || !Algebra::current) return Answer::Unknown;
  return a.word() == b.word() ? Answer::Yes : Algebra::current->equal(a, b);
}

Size smaller(Size a, Size b) {
  if (below(b, a)) return b;
  return below(a, b) || equal(a, b) == Answer::Yes ? a : Size::unknown();
}

Size larger(Size a, Size b) {
  if (below(a, b)) return b;
  return below(b, a) || equal(a, b) == Answer::Yes ? a : Size::unknown();
}

std::string text(Size size) {
  if (size.known()) return std::to_string(size.word());
  return size.is_symbol() && Algebra::current ? Algebra::current->describe(size) : "_";
}

std::string text(const Sizes& sizes) { return tuple_text(sizes); }
std::string text(const Ints& numbers) { return tuple_text(numbers); }

}  // namespace tt
