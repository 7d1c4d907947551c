// The size of a dim. At run time it is an integer; in the static checker it may be a symbol or
// unknown. All three fit in one machine word, so the same compiled rule serves the run time and the
// checker.
#pragma once

#include <vector>

#include "core/error.h"
#include "core/numbers.h"
#include "core/small_vector.h"

namespace tt {

enum class Answer { No, Yes, Unknown };

// Thrown when a rule needs a fact that the static checker lacks. The result's shape is then
// unchecked.
struct Undecidable {};

class Size {
 public:
  // Words below this stand for symbols, and the argument parser refuses such integers.
  static constexpr int64 kLowest = -(int64(1) << 62);

  constexpr Size(int64 word = 0) : word_(word) {}
  static constexpr Size unknown() { return Size(kLowest - 1); }
  static constexpr Size symbol(int64 index) { return Size(kLowest - 2 - index); }

  constexpr bool known() const { return word_ >= kLowest; }
  constexpr bool is_unknown() const { return word_ == kLowest - 1; }
  constexpr bool is_symbol() const { return word_ < kLowest - 1; }
  constexpr int64 symbol_index() const { return kLowest - 2 - word_; }
  constexpr int64 word() const { return word_; }
  // Whether it is known to be this integer.
  constexpr bool is(int64 number) const { return word_ == number; }
  int64 value() const {
    if (!known()) throw Undecidable();
    return word_;
  }

 private:
  int64 word_;
};

using Sizes = SmallVector<Size, 6>;
using Ints = SmallVector<int64, 6>;

// Arithmetic on symbols, which the static checker supplies while it runs a rule.
class Algebra {
 public:
  enum class Operator { Add, Subtract, Multiply, FloorDivide };
  virtual Size apply(Operator op, Size a, Size b) = 0;
  virtual Answer equal(Size a, Size b) = 0;
  // The size variables that a product is made of; none for any other expression.
  virtual std::vector<Size> factors(Size size) = 0;
  virtual std::string describe(Size size) = 0;

  // Null at run time.
  static thread_local Algebra* current;

 protected:
  ~Algebra() = default;
};

// These raise a ShapeError on overflow. Division rounds down.
Size operator+(Size a, Size b);
Size operator-(Size a, Size b);
Size operator*(Size a, Size b);
Size operator/(Size a, Size b);

Answer equal_symbols(Size a, Size b);
inline Answer equal(Size a, Size b) {
  if (a.known() && b.known()) return a.word() == b.word() ? Answer::Yes : Answer::No;
  return equal_symbols(a, b);
}

// A rule reports a mistake only when one of these proves it.
inline bool differ(Size a, Size b) { return equal(a, b) == Answer::No; }
inline bool below(Size a, Size b) { return a.known() && b.known() && a.word() < b.word(); }

// Unknown unless the two are comparable.
Size smaller(Size a, Size b);
Size larger(Size a, Size b);

std::string text(Size size);
std::string text(const Sizes& sizes);
std::string text(const Ints& numbers);

// "(a, b)", and "(a,)" for one item, as Python prints a tuple.
template <class Items>
std::string tuple_text(const Items& items) {
  std::string words = "(";
  for (const auto& item : items) words += join(words.size() > 1 ? ", " : "", item);
  return words + (items.size() == 1 ? ",)" : ")");
}

}  // namespace tt
