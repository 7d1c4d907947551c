// One call of a rule: its arguments in the terms that rules know, and its result back again.
#pragma once

#include "analysis/frame.h"

namespace tt::analysis {

// A list of unknown length is passed as `copies` of its item, and `*batch` as one size.
class Translation {
 public:
  Translation(Frame& frame, int copies) : frame_(frame), copies_(copies) {}

  Value infer(Rule rule, const Call& call);
  Value finished(const Value& result) const;
  // A run passed as one size misstates a rank, unless it is matched against itself.
  bool is_faithful(const Call& call) const;

  Values tensors;
  std::optional<Size> repeats;  // how many items the copies stand for, if there are any

 private:
  Value translated(const Value& value);
  std::optional<Values> translated(const Values& items);
  bool hides_sign(Size bound) const;

  Frame& frame_;
  int copies_;
  std::vector<std::pair<Size, Dim>> runs_;
  bool placed_ = false;
};

// Whether it is a mistake in the types, as opposed to a call that fits no signature.
std::optional<Code> code_of(ErrorKind kind);

// Lets the rules that run while it lives compute with symbols.
class SymbolicAlgebra final : public Algebra {
 public:
  using Compare = std::function<Maybe(Size, Size)>;
  explicit SymbolicAlgebra(Compare compare)
      : compare_(std::move(compare)), outer_(std::exchange(current, this)) {}
  ~SymbolicAlgebra() { current = outer_; }

 private:
  Size apply(Operator op, Size a, Size b) override;
  Answer equal(Size a, Size b) override;
  std::vector<Size> factors(Size size) override;
  std::string describe(Size size) override { return size_text(size); }

  Compare compare_;
  Algebra* outer_;
};

}  // namespace tt::analysis
