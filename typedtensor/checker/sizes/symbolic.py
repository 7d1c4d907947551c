"""Sizes as polynomials over variables and floor quotients, kept in a normal form.

A constant is a plain int, and None is a size about which nothing is known.
"""

from __future__ import annotations

import enum
import functools
import itertools
import math
import weakref
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, TypeAlias, TypeVar, cast

from typedtensor._static import Symbol

# Past these a size counts as unknown, which bounds the cost of all arithmetic.
MAX_TERMS = 64
MAX_DEGREE = 16
MAX_NESTING = 4
MAX_TEXT = 400
MAX_COEFFICIENT = 2**62


class Origin(enum.IntEnum):
    """Where a variable comes from, which decides how readily it is held to differ from another."""

    OPAQUE = enum.auto()  # computed in a way that the checker cannot follow
    DATA = enum.auto()  # set by a tensor's elements, as the count of a mask is
    OBSERVED = enum.auto()  # read from the shape of an argument that has no hint
    UNTYPED = enum.auto()  # an argument with no annotation, or an attribute of one
    DECLARED = enum.auto()  # a variable of a shape string
    PARAMETER = enum.auto()  # an int that a function or an object was given
    REAL = enum.auto()  # a float that it was given, which is never a size until it is rounded
    QUOTIENT = enum.auto()


class Atom(NamedTuple):
    """A variable, or with `parts` a floor quotient. Variables of one `owner` are siblings."""

    name: str
    origin: Origin
    owner: str = ""
    nesting: int = 0
    parts: tuple[Size, Size] | None = None


Monomial: TypeAlias = tuple[Atom, ...]
Terms: TypeAlias = Mapping[Monomial, int]


class Polynomial(Symbol):
    """Equal polynomials are one object, so comparing and hashing them costs next to nothing."""

    __slots__ = ("__weakref__", "terms")
    terms: Terms

    def __new__(cls, terms: Terms) -> Polynomial:
        key = frozenset(terms.items())
        polynomial = _polynomials.get(key)
        if polynomial is None:
            polynomial = _polynomials[key] = object.__new__(cls)
            polynomial.terms = terms
        return polynomial

    def __repr__(self) -> str:
        return "_" if is_opaque(self) else text(self)


Size: TypeAlias = int | Polynomial

_serial_numbers = itertools.count()
_polynomials: weakref.WeakValueDictionary[object, Polynomial] = weakref.WeakValueDictionary()
_Function = TypeVar("_Function", bound=Callable[..., object])


def _remembered(function: _Function) -> _Function:
    """A program works with the same few sizes again and again."""
    return cast(_Function, functools.lru_cache(maxsize=1024, typed=True)(function))


@_remembered
def polynomial_of(atom: Atom) -> Polynomial:
    return Polynomial({(atom,): 1})


def variable(name: str, origin: Origin, owner: str = "") -> Polynomial:
    return polynomial_of(Atom(name, origin, owner))


def new_owner() -> str:
    """An owner that nothing else has. A later one sorts after an earlier one."""
    return f"#{next(_serial_numbers):012}"


def fresh(name: str = "unknown", origin: Origin = Origin.OPAQUE) -> Polynomial:
    """A new variable. It equals itself, and nothing more is known of it."""
    return Polynomial({(Atom(name, origin, new_owner()),): 1})


def is_newer(size: Size, owner: str) -> bool:
    """Whether it has a fresh variable that was made after `new_owner` gave `owner`."""
    return any(atom.owner[:1] == "#" and atom.owner > owner for atom in variables_in(size))


def terms_of(size: Size) -> Terms:
    if isinstance(size, Polynomial):
        return size.terms
    return {(): size} if size else {}


def size_of(terms: Terms) -> Size:
    kept = {term: count for term, count in terms.items() if count}
    return Polynomial(kept) if any(kept) else kept.get((), 0)


@_remembered
def sole_atom(size: Size) -> Atom | None:
    """The atom that a size consists of, if it is nothing more."""
    if isinstance(size, Polynomial) and len(size.terms) == 1:
        [(term, count)] = size.terms.items()
        if count == 1 and len(term) == 1:
            return term[0]
    return None


@_remembered
def atoms_in(size: Size) -> frozenset[Atom]:
    """Its variables and quotients, without looking inside the quotients."""
    return frozenset(itertools.chain.from_iterable(terms_of(size)))


@_remembered
def variables_in(size: Size) -> frozenset[Atom]:
    found: set[Atom] = set()
    for atom in atoms_in(size):
        found |= variables_in(atom.parts[0]) | variables_in(atom.parts[1]) if atom.parts else {atom}
    return frozenset(found)


@_remembered
def origins_of(size: Size) -> frozenset[Origin]:
    return frozenset(atom.origin for atom in variables_in(size))


def is_opaque(size: Size) -> bool:
    """Whether it has a variable that no name in the code stands for."""
    return not origins_of(size).isdisjoint((Origin.OPAQUE, Origin.DATA))


def function_of(name: str, *arguments: Size, origin: Origin | None = None) -> Polynomial:
    """A call such as `min(n,512)` as a variable, which is the same for the same arguments."""
    atoms = [atom for argument in arguments for atom in variables_in(argument)]
    owners = sorted({atom.owner for atom in atoms} - {""}, reverse=True)
    if origin is None:
        given = {Origin.PARAMETER if a.origin is Origin.REAL else a.origin for a in atoms}
        origin = given.pop() if len(given) == 1 else Origin.OPAQUE
    label = f"{name}({','.join(map(text, arguments))})"
    return variable(label, origin, " ".join(owners)) if len(label) <= MAX_TEXT else fresh()


@_remembered
def calculate(operator: str, left: Size | None, right: Size | None) -> Size | None:
    """`left operator right`, for the operators of the shape grammar."""
    if left is None or right is None:
        return None
    result: Size | None = None
    if operator == "+":
        result = add(left, right)
    elif operator == "-":
        result = add(left, right, -1)
    elif operator == "*":
        result = multiply(left, right)
    elif operator in ("//", "%") and right != 0:
        result = floor_divide(left, right)
        result = add(left, multiply(result, right), -1) if operator == "%" else result
    elif operator == "/" and right != 0:
        result = exact_quotient(left, right)
    elif operator == "**" and isinstance(right, int) and 0 <= right < 64:
        result = 1
        for _ in range(right):
            result = calculate("*", result, left)
    elif operator in ("min", "max") and isinstance(excess := add(left, right, -1), int):
        result = left if (excess < 0) == (operator == "min") else right
    return result if result is not None and _is_small(result) else None


@_remembered
def add(left: Size, right: Size, times: int = 1) -> Size:
    if isinstance(left, int) and isinstance(right, int):
        return left + times * right
    terms = dict(terms_of(left))
    for term, count in terms_of(right).items():
        terms[term] = terms.get(term, 0) + times * count
    return size_of(terms)


@_remembered
def multiply(left: Size, right: Size) -> Size:
    if isinstance(left, int) and isinstance(right, int):
        return left * right
    if left == 1 or right == 1:
        return right if left == 1 else left
    terms: dict[Monomial, int] = {}
    for (a, m), (b, n) in itertools.product(terms_of(left).items(), terms_of(right).items()):
        term = tuple(sorted(a + b))
        terms[term] = terms.get(term, 0) + m * n
    return size_of(terms)


@_remembered
def exact_quotient(dividend: Size, divisor: Size) -> Size | None:
    """Long division, if it leaves nothing over."""
    quotient: Size = 0
    leading, leading_count = _leading_term(divisor)
    for _ in range(MAX_TERMS):
        if dividend == 0:
            return quotient
        term, count = _leading_term(dividend)
        rest = without(term, leading)
        if rest is None or count % leading_count:
            break
        step = size_of({rest: count // leading_count})
        quotient, dividend = add(quotient, step), add(dividend, multiply(step, divisor), -1)
    return None


@_remembered
def floor_divide(dividend: Size, divisor: Size) -> Size:
    if isinstance(dividend, int) and isinstance(divisor, int):
        return dividend // divisor
    if (exact := exact_quotient(dividend, divisor)) is not None:
        return exact
    dividend, divisor = cancel(dividend, divisor)
    if isinstance(dividend, int) and isinstance(divisor, int):
        return dividend // divisor
    if isinstance(divisor, Polynomial) or divisor < 0:
        return _quotient(dividend, divisor)
    # Whole multiples come out, so that `(n-1)//2+1` and `(n+1)//2` are one size.
    terms = terms_of(dividend)
    whole = size_of({t: n // divisor for t, n in terms.items() if not t or n % divisor == 0})
    rest = add(dividend, whole, -divisor)
    if isinstance(rest, int):
        return whole
    offset = rest.terms.get((), 0)
    inner = sole_atom(add(rest, -offset))
    if inner and inner.parts and isinstance(step := inner.parts[1], int) and step > 0:
        return add(whole, floor_divide(add(inner.parts[0], offset * step), step * divisor))
    return add(whole, _quotient(rest, divisor))


@_remembered
def cancel(left: Size, right: Size) -> tuple[Size, Size]:
    """Both sizes, divided by the product that all their terms share."""
    terms = [*terms_of(left).items(), *terms_of(right).items()]
    if left == 0 or right == 0:
        return left, right
    common: Monomial = ()
    for atom in terms[0][0]:
        if all(without(term, (*common, atom)) is not None for term, _ in terms):
            common += (atom,)
    factor = math.gcd(*(count for _, count in terms))
    if factor == 1 and not common:
        return left, right

    def divided(size: Size) -> Size:
        return size_of({without(t, common) or (): n // factor for t, n in terms_of(size).items()})

    return divided(left), divided(right)


@_remembered
def undivided(size: Size, exact: frozenset[Atom]) -> Size:
    """Turns `heads*(d//heads)` back into `d`, for the quotients that leave no remainder."""
    for quotient in exact:
        if quotient not in atoms_in(size):
            continue
        assert quotient.parts
        dividend, divisor = quotient.parts
        whole = multiply(polynomial_of(quotient), divisor)
        for term, count in terms_of(size).items():
            product = Polynomial({term: count}) if quotient in term else None
            if product and (rest := exact_quotient(product, whole)) is not None:
                size = add(add(size, product, -1), multiply(rest, dividend))
    return size


def without(term: Monomial, atoms: Iterable[Atom]) -> Monomial | None:
    rest = list(term)
    for atom in atoms:
        if atom not in rest:
            return None
        rest.remove(atom)
    return tuple(rest)


def substitute(size: Size, values: Mapping[Atom, Size]) -> Size:
    if isinstance(size, int) or not values or variables_in(size).isdisjoint(values):
        return size
    total: Size = 0
    for term, count in size.terms.items():
        product: Size = count
        for atom in term:
            value = values.get(atom, polynomial_of(atom))
            if atom.parts and (divisor := substitute(atom.parts[1], values)) != 0:
                value = floor_divide(substitute(atom.parts[0], values), divisor)
            product = multiply(product, value)
        total = add(total, product)
    return total


@_remembered
def factors(size: Polynomial) -> list[Symbol]:
    if len(size.terms) != 1:
        return []
    return [polynomial_of(atom) for atom in dict.fromkeys(*size.terms)]


def _quotient(dividend: Size, divisor: Size) -> Polynomial:
    name = _quotient_text(dividend, divisor, {})
    atoms = sorted(variables_in(dividend) | variables_in(divisor))
    # Atoms are sorted, so two that print alike must differ before their `parts` are compared.
    owner = f"{[atom.owner for atom in atoms]}{hash((dividend, divisor))}"
    inner = (atom for part in (dividend, divisor) for term in terms_of(part) for atom in term)
    nesting = 1 + max(atom.nesting for atom in inner)
    return polynomial_of(Atom(name, Origin.QUOTIENT, owner, nesting, (dividend, divisor)))


@_remembered
def _leading_term(size: Size) -> tuple[Monomial, int]:
    return max(terms_of(size).items(), key=lambda item: (len(item[0]), item[0][::-1]))


@_remembered
def _is_small(size: Size) -> bool:
    if isinstance(size, int):
        return abs(size) < MAX_COEFFICIENT
    return len(size.terms) <= MAX_TERMS and all(
        abs(count) < MAX_COEFFICIENT
        and len(term) <= MAX_DEGREE
        and all(len(atom.name) <= MAX_TEXT and atom.nesting <= MAX_NESTING for atom in term)
        for term, count in size.terms.items()
    )


def text(size: Size, names: Mapping[Atom, str] | None = None) -> str:
    """The size spelled out, opaque variables too. `names` overrides the variables' own."""
    if isinstance(size, int):
        return str(size)
    order = sorted(size.terms, key=lambda term: (size.terms[term] < 0, not term, term))
    words = (_term_text(term, size.terms[term], names or {}) for term in order)
    return "+".join(words).replace("+-", "-")


def distinct_names(sizes: Iterable[Size]) -> dict[Atom, str]:
    """New names for the variables that would otherwise print alike."""
    namesakes: dict[str, list[Atom]] = {}
    for atom in sorted({atom for size in sizes for atom in variables_in(size)}):
        namesakes.setdefault(atom.name, []).append(atom)
    names = {}
    for name, atoms in namesakes.items():
        if len(atoms) > 1:
            # An owner reads "module.Class" or "module.function:line".
            homes = [atom.owner.partition(":")[0].rpartition(".")[2] for atom in atoms]
            apart = len(set(homes)) == len(homes) and all(map(str.isidentifier, homes))
            for i, (atom, home) in enumerate(zip(atoms, homes, strict=True)):
                names[atom] = f"{home}.{name}" if apart else name + "'" * i
    return names


def _quotient_text(dividend: Size, divisor: Size, names: Mapping[Atom, str]) -> str:
    def bracketed(size: Size, signs: str) -> str:
        words = text(size, names)
        return words if set(signs).isdisjoint(words) else f"({words})"

    return f"{bracketed(dividend, '+-')}//{bracketed(divisor, '+-*/')}"


def _term_text(term: Monomial, count: int, names: Mapping[Atom, str]) -> str:
    alone = len(term) == 1 and count == 1
    words = []
    for atom in term:
        name = _quotient_text(*atom.parts, names) if names and atom.parts else atom.name
        words.append(names.get(atom, name) if alone or not atom.parts else f"({name})")
    if abs(count) != 1 or not term:
        words.insert(0, str(abs(count)))
    return ("-" if count < 0 else "") + "*".join(words)
