// Decides whether two symbolic sizes are equal, differ, or cannot be told apart.
#pragma once

#include <memory>
#include <set>

#include "analysis/arithmetic.h"
#include "analysis/values.h"

namespace tt::analysis {

class Equations {
 public:
  // Whether neither has been added to since one was copied from the other.
  bool is(const Equations& other) const { return facts_ == other.facts_; }

  Size tidy(Size size) const;
  Size reduce(Size size) const;
  bool imply(Size a, Size b) const;
  Equations including(Size a, Size b) const;
  Equations shared_with(const Equations& other) const;

 private:
  struct Facts {
    Substitution values;
    Atoms exact;  // quotients that leave no remainder
    Sizes zeros;  // equations that fix no single variable
  };
  static Equations of(Facts facts);

  std::shared_ptr<const Facts> facts_;
};

// What one function shows about its sizes, on whichever path.
//
// People name a size that a layer or a constant fixes ("batch features" into `Linear(784, 10)`), so
// a variable may stand for such a size: the first meeting is taken on trust and remembered.
class Evidence {
 public:
  explicit Evidence(bool rigid = false) : rigid_(rigid) {}

  void note_shape(const Value& array) { unread_.push_back(array); }
  // `-(n-k)` is negative, which its value, `k-n`, no longer shows.
  void note_arithmetic(std::string_view sign, Size left, Size right, Size result);
  bool is_negated(Size size) const { return negated_.contains(size.word()); }
  void trust(Size a, Size b);
  // `guarded`: an unread condition may relate them. `promised`: `b` is a declared result.
  Maybe compare(Size a, Size b, const Equations& known, bool guarded, bool promised);

  Equations trusted;

 private:
  bool differ(Size a, Size b, bool guarded, bool promised);
  bool side_by_side(Size a, Size b);

  bool rigid_;
  std::vector<Value> unread_;
  std::set<std::pair<int64, int64>> neighbours_;
  std::set<int64> negated_;
};

// Rules compare sizes with 0 and 1 without demanding either.
inline bool is_informative(Size size) { return size.known() ? size.word() > 1 : !is_vague(size); }

}  // namespace tt::analysis
