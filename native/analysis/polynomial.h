// Sizes as polynomials over variables and floor quotients, kept in a normal form. Equal ones are
// one `Size`. A result past the limits, or from an unknown operand, is unknown.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <unordered_map>

#include "core/size.h"

namespace tt {
// By form alone, so two unknown sizes are alike.
inline bool operator==(Size a, Size b) { return a.word() == b.word(); }
}  // namespace tt

namespace tt::analysis {

enum class Origin {
  Opaque,     // computed in a way that the checker cannot follow
  Declared,   // a variable of a shape string
  Parameter,  // an int that a function or an object was given
  Quotient,
};

// The variables of one owner are siblings.
enum class Owner : int64 { Nobody };

// A variable, or a floor quotient.
struct Atom {
  std::string name;
  Origin origin;
  Owner owner = Owner::Nobody;
  Size dividend, divisor;
  int nesting = 0;
  Size size;  // the atom by itself

  bool is_quotient() const { return origin == Origin::Quotient; }
};

// In the order in which they were made.
using Atoms = SmallVector<const Atom*, 4>;

struct Term {
  Atoms atoms;
  int64 count = 0;
  bool operator==(const Term&) const = default;
};
// The leading term is the last.
using Terms = SmallVector<Term, 2>;

// The sizes of one check. A symbolic `Size` is an index into it.
class Polynomials {
 public:
  // While it lives, this thread computes with the table's sizes.
  class InUse {
   public:
    explicit InUse(Polynomials& table) : outer_(std::exchange(current_, &table)) {}
    InUse(const InUse&) = delete;
    ~InUse() { current_ = outer_; }

   private:
    Polynomials* outer_;
  };
  static Polynomials& current() { return *current_; }

  struct Polynomial {
    Terms terms;
    Atoms variables;
    bool opaque = false;
  };
  const Polynomial& operator[](Size symbol) const { return polynomials_[symbol.symbol_index()]; }
  Size intern(Terms terms);
  Size add_atom(Atom atom);

  // Atoms and owners by what they are made of.
  std::unordered_map<std::string, Size> variables;
  std::map<std::pair<int64, int64>, Size> quotients;
  std::map<std::pair<Owner, std::string>, Owner> parts;

 private:
  Size append(Terms terms);

  static constinit inline thread_local Polynomials* current_ = nullptr;
  std::deque<Atom> atoms_;
  std::deque<Polynomial> polynomials_;
  std::unordered_multimap<std::size_t, Size> by_hash_;
};

Owner new_owner();
// The same for the same two.
Owner part_of(Owner owner, const std::string& path);

Size variable(const std::string& name, Origin origin, Owner owner);
Size opaque();
Size quotient_atom(Size dividend, Size divisor);
Size sum_of(Terms terms);
Size constant_size(__int128 number);

Terms terms_of(Size size);
// Of the term that is this atom alone, or for null of the constant term.
int64 coefficient(Size size, const Atom* atom);
// The atom that a size consists of, if it is nothing more.
const Atom* sole_atom(Size size);
// Its variables and quotients, without looking inside the quotients.
Atoms atoms_in(Size size);
const Atoms& variables_in(Size size);
bool is_opaque(Size size);
// Unknown or opaque, and so written "_".
inline bool is_vague(Size size) { return size.is_unknown() || is_opaque(size); }
bool is_subset(const Atoms& some, const Atoms& all);
// An order that does not depend on which was made first, unless they print alike.
bool reads_before(const Atom* a, const Atom* b);

std::string size_text(Size size);

}  // namespace tt::analysis
