#include "analysis/polynomial.h"

#include <algorithm>

namespace tt::analysis {
namespace {

// These bound the cost of all arithmetic.
constexpr int kMostTerms = 64;
constexpr int kHighestDegree = 16;
constexpr int kDeepestNesting = 4;
constexpr std::size_t kLongestText = 400;

bool made_before(const Atom* a, const Atom* b) {
  return a->size.symbol_index() < b->size.symbol_index();
}

// By degree, then by the latest atom that differs. Long division needs such an order.
bool is_lower(const Term& a, const Term& b) {
  if (a.atoms.size() != b.atoms.size()) return a.atoms.size() < b.atoms.size();
  for (int i = a.atoms.size(); i-- > 0;) {
    if (a.atoms[i] != b.atoms[i]) return made_before(a.atoms[i], b.atoms[i]);
  }
  return false;
}

void include(Atoms& atoms, const Atom* atom) {
  if (!atoms.contains(atom)) atoms.push_back(atom);
}

std::string bracketed(Size size, const char* signs) {
  const std::string words = size_text(size);
  return words.find_first_of(signs) == std::string::npos ? words : join("(", words, ")");
}

std::string term_text(const Term& term) {
  const bool alone = term.atoms.size() == 1 && term.count == 1;
  std::string words = std::abs(term.count) != 1 || term.atoms.empty()  //
                          ? text(std::abs(term.count))
                          : "";
  for (const Atom* atom : term.atoms) {
    if (!words.empty()) words += "*";
    words += alone || !atom->is_quotient() ? atom->name : join("(", atom->name, ")");
  }
  return words;
}

}  // namespace

Size Polynomials::append(Terms terms) {
  Polynomial& made = polynomials_.emplace_back(Polynomial{std::move(terms)});
  for (const Term& term : made.terms) {
    for (const Atom* atom : term.atoms) {
      if (!atom->is_quotient()) include(made.variables, atom);
      for (const Size part : {atom->dividend, atom->divisor}) {
        for (const Atom* inner : variables_in(part)) include(made.variables, inner);
      }
    }
  }
  for (const Atom* atom : made.variables) made.opaque |= atom->origin == Origin::Opaque;
  return Size::symbol(polynomials_.size() - 1);
}

Size Polynomials::add_atom(Atom atom) {
  Atom& kept = atoms_.emplace_back(std::move(atom));
  return kept.size = append({Term{{&kept}, 1}});
}

Size Polynomials::intern(Terms terms) {
  std::size_t hash = 0;
  for (const Term& term : terms) {
    hash = hash * 1000003 + term.count;
    for (const Atom* atom : term.atoms) hash = hash * 1000003 + atom->size.symbol_index();
  }
  for (auto [at, end] = by_hash_.equal_range(hash); at != end; ++at) {
    if ((*this)[at->second].terms == terms) return at->second;
  }
  return by_hash_.emplace(hash, append(std::move(terms)))->second;
}

Owner new_owner() {
  static int64 count = 0;
  return Owner(++count);
}

Owner part_of(Owner owner, const std::string& path) {
  return Polynomials::current().parts.try_emplace({owner, path}, new_owner()).first->second;
}

Size variable(const std::string& name, Origin origin, Owner owner) {
  Polynomials& table = Polynomials::current();
  const auto [at, is_new] = table.variables.try_emplace(join(int64(owner), " ", int(origin), name));
  if (is_new) at->second = table.add_atom({name, origin, owner});
  return at->second;
}

Size opaque() { return Polynomials::current().add_atom({"_", Origin::Opaque, new_owner()}); }

Size quotient_atom(Size dividend, Size divisor) {
  Polynomials& table = Polynomials::current();
  const auto [at, is_new] =
      table.quotients.try_emplace({dividend.word(), divisor.word()}, Size::unknown());
  if (!is_new || dividend.is_unknown() || divisor.is_unknown()) return at->second;
  Atom atom{join(bracketed(dividend, "+-"), "//", bracketed(divisor, "+-*/")), Origin::Quotient,
            Owner::Nobody, dividend, divisor};
  for (const Size part : {dividend, divisor}) {
    for (const Atom* inner : atoms_in(part)) {
      atom.nesting = std::max(atom.nesting, inner->nesting + 1);
    }
  }
  if (atom.nesting > kDeepestNesting || atom.name.size() > kLongestText) return Size::unknown();
  return at->second = table.add_atom(std::move(atom));
}

Size constant_size(__int128 number) {
  return number > Size::kLowest && number < -Size::kLowest ? Size(number) : Size::unknown();
}

Size sum_of(Terms terms) {
  for (Term& term : terms) std::ranges::sort(term.atoms, made_before);
  std::ranges::sort(terms, is_lower);
  Terms kept;
  for (int i = 0; i < terms.size();) {
    Term& term = terms[i];
    __int128 count = term.count;
    while (++i < terms.size() && terms[i].atoms == term.atoms) count += terms[i].count;
    if (count == 0) continue;
    if (!constant_size(count).known() || term.atoms.size() > kHighestDegree) return Size::unknown();
    kept.push_back({std::move(term.atoms), int64(count)});
  }
  if (kept.size() > kMostTerms) return Size::unknown();
  if (kept.empty()) return 0;
  const auto& [atoms, count] = kept.back();
  if (atoms.empty()) return count;
  if (kept.size() == 1 && atoms.size() == 1 && count == 1) return atoms[0]->size;
  return Polynomials::current().intern(std::move(kept));
}

Terms terms_of(Size size) {
  if (size.is_symbol()) return Polynomials::current()[size].terms;
  return size.known() && size != 0 ? Terms{Term{{}, size.word()}} : Terms();
}

int64 coefficient(Size size, const Atom* atom) {
  for (const Term& term : terms_of(size)) {
    if (atom ? term.atoms == Atoms{atom} : term.atoms.empty()) return term.count;
  }
  return 0;
}

const Atom* sole_atom(Size size) {
  if (!size.is_symbol()) return nullptr;
  const Atom* atom = Polynomials::current()[size].terms.back().atoms[0];
  return atom->size == size ? atom : nullptr;
}

Atoms atoms_in(Size size) {
  Atoms atoms;
  if (!size.is_symbol()) return atoms;
  for (const Term& term : Polynomials::current()[size].terms) {
    for (const Atom* atom : term.atoms) include(atoms, atom);
  }
  return atoms;
}

const Atoms& variables_in(Size size) {
  static const Atoms none;
  return size.is_symbol() ? Polynomials::current()[size].variables : none;
}

bool is_opaque(Size size) { return size.is_symbol() && Polynomials::current()[size].opaque; }

bool is_subset(const Atoms& some, const Atoms& all) {
  return std::ranges::all_of(some, [&](const Atom* atom) { return all.contains(atom); });
}

bool reads_before(const Atom* a, const Atom* b) {
  if (a->name != b->name) return a->name < b->name;
  return a->origin != b->origin ? a->origin < b->origin : made_before(a, b);
}

std::string size_text(Size size) {
  if (size.known()) return text(size.word());
  if (is_vague(size)) return "_";
  Terms terms = terms_of(size);
  for (Term& term : terms) std::ranges::sort(term.atoms, reads_before);
  std::ranges::sort(terms, [](const Term& a, const Term& b) {
    const auto rank = [](const Term& term) { return 2 * (term.count < 0) + term.atoms.empty(); };
    if (rank(a) != rank(b)) return rank(a) < rank(b);
    return std::ranges::lexicographical_compare(a.atoms, b.atoms, reads_before);
  });
  std::string words;
  for (const Term& term : terms) {
    words += join(term.count < 0 ? "-" : words.empty() ? "" : "+", term_text(term));
  }
  return words;
}

}  // namespace tt::analysis
