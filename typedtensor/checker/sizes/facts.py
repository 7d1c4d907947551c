"""Decides whether two symbolic sizes are equal, differ, or cannot be told apart."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from typedtensor._static import Shape
from typedtensor.checker.sizes import symbolic
from typedtensor.checker.sizes.symbolic import Atom, Origin, Polynomial, Size, add, variables_in

_STATED = frozenset((Origin.DECLARED, Origin.PARAMETER))
_DIVISIBLE = 2**10 * 3**3 * 5**2 * 7


class Equations(NamedTuple):
    """What holds of the sizes on one path."""

    values: Mapping[Atom, Size] = {}
    exact: frozenset[Atom] = frozenset()  # quotients that leave no remainder
    zeros: frozenset[Size] = frozenset()  # equations that fix no single variable

    def tidy(self, size: Size) -> Size:
        return symbolic.undivided(size, self.exact) if self.exact else size

    def reduce(self, size: Size) -> Size:
        size = self.tidy(size)
        return self.tidy(symbolic.substitute(size, self.values)) if self.values else size

    def imply(self, a: Size, b: Size) -> bool:
        if a == b or self is NO_EQUATIONS:
            return a == b
        a, b = self.reduce(a), self.reduce(b)
        if a == b or not self.zeros:
            return a == b
        difference = add(*symbolic.cancel(a, b), -1)
        return not self.zeros.isdisjoint((difference, add(0, difference, -1)))

    def including(self, a: Size, b: Size) -> Equations:
        difference = add(*symbolic.cancel(self.reduce(a), self.reduce(b)), -1)
        if isinstance(difference, int):
            return self
        if quotient := _remainder_of(difference):
            return Equations(self.values, self.exact | {quotient}, self.zeros)
        for atom in sorted(variables_in(difference), key=lambda atom: (atom.origin, atom)):
            sign = difference.terms.get((atom,), 0)
            value = add(symbolic.polynomial_of(atom), difference, -sign)
            if abs(sign) == 1 and atom not in variables_in(value):
                return self._fixing({atom: value})
        return Equations(self.values, self.exact, self.zeros | {difference})

    def shared_with(self, other: Equations) -> Equations:
        if self is other:
            return self
        values = {
            atom: size for atom, size in self.values.items() if other.values.get(atom) == size
        }
        return Equations(values, self.exact & other.exact, self.zeros & other.zeros)

    def _fixing(self, new: dict[Atom, Size]) -> Equations:
        values = {atom: symbolic.substitute(size, new) for atom, size in self.values.items()}
        rewritten = (symbolic.substitute(symbolic.polynomial_of(q), new) for q in self.exact)
        exact = {atom for size in rewritten if (atom := symbolic.sole_atom(size)) and atom.parts}
        return Equations(values | new, self.exact | exact, self.zeros)


NO_EQUATIONS = Equations()


class Evidence:
    """What one function shows about its sizes, on whichever path.

    People name a size that a layer or a constant fixes (`"batch features"` into `Linear(784, 10)`),
    so a variable may stand for such a size: the first meeting is taken on trust and remembered.
    """

    def __init__(self, strict: bool = True, rigid: bool = False) -> None:
        # Code that has hints says which sizes it means to be equal, so others differ. Code without
        # them often relies on two parameters being equal, and that is not a proved mistake.
        self.strict = strict
        self.rigid = rigid
        self.trusted = NO_EQUATIONS
        self.shapes: set[Shape] = set()
        self.negated: set[Size] = set()

    def note_arithmetic(self, sign: str, left: object, right: object, result: Size) -> None:
        """`-(n-k)` is negative, which its value, `k-n`, no longer shows."""
        if isinstance(result, int) or not min(result.terms.values()) < 0 < max(
            result.terms.values()
        ):
            return
        operands = [side for side in (left, right) if isinstance(side, (int, Polynomial))]
        if sign == "-":
            negates = isinstance(left, int) and left <= 0
        else:
            negates = sign in ("*", "//") and any(isinstance(n, int) and n < 0 for n in operands)
        if negates or not self.negated.isdisjoint(operands):
            self.negated.add(result)

    def is_ordered(self, size: Size) -> bool:
        """Whether a size says which axis it is, so that moving it in a reshape is a mistake."""
        return symbolic.origins_of(size) <= _STATED if self.strict else not symbolic.is_opaque(size)

    def trust(self, a: Size, b: Size) -> None:
        if is_informative(a) and is_informative(b):
            self.trusted = self.trusted.including(a, b)

    def compare(
        self, a: Size, b: Size, known: Equations, guarded: bool, promised: bool = False
    ) -> bool | None:
        """`guarded`: an unread condition may relate them. `promised`: `b` is a declared result."""
        if a is b:
            return True
        if isinstance(difference := add(a, b, -1), int):
            return difference == 0
        if known.imply(a, b):
            return True
        reduced = known.reduce(a), known.reduce(b)
        if isinstance(add(*reduced, -1), int):
            return False
        if self.trusted.imply(a, b) or self.trusted.imply(*reduced):
            return True
        if reduced != (a, b):
            if self._differ(*reduced, guarded, promised):
                return False
            if _can_round_to_zero(add(*symbolic.cancel(*reduced), -1)):
                return None
        return False if self._differ(a, b, guarded, promised) else None

    def _differ(self, a: Size, b: Size, guarded: bool, promised: bool) -> bool:
        difference = add(*symbolic.cancel(a, b), -1)
        if isinstance(difference, int):
            return difference != 0
        atoms, origins = variables_in(difference), symbolic.origins_of(difference)
        if not self.strict or not origins <= _STATED or _can_round_to_zero(difference):
            return False
        if Origin.DECLARED in origins and self._side_by_side(a, b):
            return True
        declared = origins == {Origin.DECLARED}
        if guarded and not declared:
            return False
        if self.rigid:
            return True
        # `view(-1, 784)` of "b f" gives `b*f//784`, which is `b` if `f` may be 784.
        for quotient, other in ((a, b), (b, a)):
            atom = symbolic.sole_atom(quotient)
            if atom and atom.parts and set() < variables_in(other) < variables_in(atom.parts[0]):
                dividend, divisor = atom.parts
                whole = symbolic.cancel(dividend, symbolic.multiply(other, divisor))
                return self._differ(*whole, guarded, promised=False)
        more = symbolic.size_of({term: n for term, n in difference.terms.items() if n > 0})
        less = add(more, difference, -1)
        if more == 0 or less == 0:
            return True
        promised = promised and declared and not guarded
        if isinstance(a, int) or isinstance(b, int):
            return promised and (_is_variable(a) or _is_variable(b))
        if 1 in symbolic.cancel(a, b):
            return True  # one is a multiple of the other
        # `n` is neither `n//2` nor its sibling `m`, but `total` may well be `past+n`.
        nested = variables_in(a) <= variables_in(b) or variables_in(b) <= variables_in(a)
        if nested and not any(_is_solvable(difference, atom) for atom in atoms):
            return True
        siblings = len({(atom.origin, atom.owner) for atom in atoms}) == 1
        return siblings and (promised or (_is_variable(more) and _is_variable(less)))

    def _side_by_side(self, a: Size, b: Size) -> bool:
        """Whether one tensor has had the two sizes on different axes."""
        return 1 not in (a, b) and any({a, b} <= {d.size for d in shape} for shape in self.shapes)


def is_informative(size: Size) -> bool:
    """Rules compare sizes with 0 and 1 without demanding either."""
    return size > 1 if isinstance(size, int) else symbolic.origins_of(size) <= _STATED


def _is_variable(size: Size) -> bool:
    atom = symbolic.sole_atom(size)
    return atom is not None and not atom.parts


def _is_solvable(difference: Polynomial, atom: Atom) -> bool:
    """Whether a variable occurs only as a term of its own, and so could make up any difference."""
    rest = add(difference, symbolic.polynomial_of(atom), -difference.terms.get((atom,), 0))
    return atom not in variables_in(rest)


def _quotients(size: Size) -> Iterable[tuple[Atom, Size, Size]]:
    for term in symbolic.terms_of(size):
        for atom in term:
            if atom.parts:
                yield atom, *atom.parts
                yield from _quotients(atom.parts[0])


def _remainder_of(size: Polynomial) -> Atom | None:
    """The quotient of which `size` is the remainder."""
    for atom, dividend, divisor in _quotients(size):
        remainder = add(dividend, symbolic.multiply(symbolic.polynomial_of(atom), divisor), -1)
        if size in (remainder, add(0, remainder, -1)):
            return atom
    return None


def _can_round_to_zero(difference: Size) -> bool:
    """Whether rounding alone, as in `2*(n//2)-n`, keeps a difference from being zero."""
    quotients = list(_quotients(difference))
    divisors = {atom for _, _, divisor in quotients for atom in variables_in(divisor)}
    atoms = sorted(variables_in(difference), key=lambda atom: (atom not in divisors, atom))
    for offset in (0, 1, -1, 2, -2) if quotients else ():
        sample = {
            atom: 2 + i if atom in divisors else _DIVISIBLE * (11 + i * i) + offset
            for i, atom in enumerate(atoms)
        }
        if symbolic.substitute(difference, sample) == 0:
            return True
    return False
