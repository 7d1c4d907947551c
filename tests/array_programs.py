"""Runs random programs on a real array library, and holds the checker's verdicts against them."""

import ast
import collections
import os
import random
import warnings

from typedtensor.checker import diagnostics
from typedtensor.checker.observations import Observations
from typedtensor.checker.project import Project
from typedtensor.checker.sizes import symbolic
from typedtensor.checker.values import kinds, properties

# TYPEDTENSOR_SEEDS=50 runs more programs than the usual few.
SEEDS = range(int(os.environ.get("TYPEDTENSOR_SEEDS", 1)))
SIZES = {"p": 5, "q": 7, "r": 8, "s": 9}
STRICTER = (diagnostics.MISSING_TRANSPOSE, diagnostics.OUTER_PRODUCT)


class Program:
    """Statements that have run, and then at most one that raised.

    A symbolic program is a function whose hints name the sizes. Another makes its own arrays.
    """

    def __init__(self, rng, library, is_symbolic):
        self.rng, self.library, self.is_symbolic = rng, library, is_symbolic
        self.values = dict(library.names)
        self.arrays, self.parameters, self.statements = [], [], []
        self.failure = None
        pool = [*SIZES, *SIZES, "1", "4", "6"]
        last = rng.choices(pool, k=4)
        for i in range(4):
            rank = rng.choice([1, 2, 2, 3, 3, 4])
            words = last[-rank:] if rng.random() < 0.6 else rng.choices(pool, k=rank)
            shape = tuple(SIZES.get(word) or int(word) for word in words)
            dtype = rng.choice(library.dtypes)
            name, source = f"x{i}", library.maker.format(shape=shape, dtype=dtype)
            self.values[name] = eval(source, self.values)
            self.arrays.append(name)
            if is_symbolic:
                if rng.random() < 0.15:
                    words = [f"*batch{i}", *words[rng.randint(0, rank) :]]
                group = dtype.capitalize().replace("Uint", "UInt")
                hint = f'jaxtyping.{group}[{library.array_class}, "{" ".join(words)}"]'
                self.parameters.append(f"{name}: {hint}")
            else:
                self.statements.append((f"{name} = {source}", None))

    def array(self):
        name = self.rng.choice(self.arrays)
        return name, tuple(self.values[name].shape)

    def size(self):
        name, shape = self.array()
        if shape and self.rng.random() < 0.6:
            return f"{name}.shape[{self.rng.randrange(-len(shape), len(shape))}]"
        return str(self.rng.randint(1, 4))

    def add(self, statement):
        """Runs a statement that sets `result`."""
        name = f"v{len(self.statements)}"
        statement = statement.replace("result", name)
        try:
            with warnings.catch_warnings(action="ignore"):
                exec(statement, self.values)
        except Exception as error:
            self.failure = statement, error
            return
        value = self.values[name]
        self.statements.append((statement, value))
        pieces = value if isinstance(value, (list, tuple)) else [value]
        for i, piece in enumerate(pieces[:2]):
            if self.library.is_array(piece) and 0 < len(piece.reshape(-1)) < 3000:
                if piece is value:
                    self.arrays.append(name)
                else:
                    self.add(f"result = {name}[{i}]")


def run(library, seed, count, folder):
    """Gives what was wrong, and counts of the results inferred and the failures caught."""
    rng, lines, expected = random.Random(seed), [library.imports, "import jaxtyping"], {}
    sources = {False: list(lines[:1]), True: lines}
    for i in range(count):
        program = Program(rng, library, is_symbolic=i % 2 == 1)
        for _ in range(8):
            program.add(library.statement(program))
        lines = sources[program.is_symbolic]
        lines.append(f"def f{i}({', '.join(program.parameters)}):")
        for statement, value in (*program.statements, program.failure or ("pass", None)):
            lines.append(f"    {statement}")
            if value is not None:
                expected[program.is_symbolic, len(lines)] = statement, value, program
    wrong, counts = [], collections.Counter()
    for is_symbolic, lines in sources.items():
        path = folder / f"programs_{seed}_{is_symbolic}.py"
        path.write_text("\n".join(lines))
        project, observations = Project(raises=True), Observations()
        errors = {d.location.line: d for d in project.check(str(path), observations).diagnostics}
        seen = {
            node.lineno: values.value()
            for node, values in observations.nodes[project.module(str(path))].items()
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
        }
        for (is_wanted, line), (statement, value, program) in expected.items():
            if is_wanted != is_symbolic:
                continue
            error, place = errors.get(line), f"{path}:{line}: {statement}"
            if isinstance(value, Exception):
                counts["failures"] += 1
                counts["caught"] += error is not None
                counts["missed", statement, str(value)] += error is None
            elif error is not None:
                if error.code not in STRICTER and not _is_coincidence(program, error):
                    wrong.append(f"{place}: {error.message}")
            else:
                verdict = _agrees(library, seen.get(line, kinds.UNKNOWN), value)
                counts["results"] += 1
                counts["inferred"] += verdict is True
                counts["lost", statement] += verdict is None and not is_symbolic
                if verdict is False:
                    inferred = getattr(seen[line], "type", seen[line])
                    truth = getattr(value, "shape", ""), getattr(value, "dtype", type(value))
                    wrong.append(f"{place}: inferred {inferred}, but it is {truth}")
    return wrong, counts


def _is_coincidence(program, error):
    """Hints are about all sizes, so `p*p` and `p+2` differ even though ours make them equal."""
    if "batch" in error.message:
        return True  # `*batch` may be empty here, but is not in general
    words = error.message.replace(",", " ").split()
    for before, a, middle, b in zip(words, words[1:], words[2:], words[3:], strict=False):
        if (before, middle) == ("sizes", "and") and not (a + b).isdecimal():
            try:
                return program.is_symbolic and eval(f"{a} in (1, {b}) or {b} == 1", dict(SIZES))
            except (NameError, SyntaxError):
                return False
    return False


def _agrees(library, inferred, value):
    """True if it is fully inferred, None if it is right as far as it goes, and False if wrong."""
    if isinstance(inferred, kinds.Array):
        if not library.is_array(value):
            return False
        shape, declared = tuple(value.shape), inferred.type
        dtype = properties.DTYPE.get(str(value.dtype).removeprefix("torch."))
        if not (declared.dtype & dtype if dtype else declared.dtype == properties.ANY_VALUE):
            return False
        if not declared.gradient & properties.asked("gradient", getattr(value, "requires_grad", 0)):
            return False
        dims = declared.shape
        gap = next((i for i, dim in enumerate(dims) if dim.variadic), len(dims))
        if len(shape) != len(dims) if gap == len(dims) else len(shape) < len(dims) - 1:
            return False
        pairs = [*zip(dims[:gap], shape, strict=False)]
        pairs += zip(dims[:gap:-1], shape[::-1], strict=False)
        verdicts = [_same_size(dim.size, size) for dim, size in pairs]
        exact = properties.sole_index(declared.dtype) is not None
        return _all(
            [*verdicts, ((gap == len(dims) or dims[gap].size is not None) and exact) or None]
        )
    if kinds.is_tuple(inferred) or isinstance(inferred, kinds.List):
        items = inferred.items if isinstance(inferred, kinds.List) else inferred
        if not isinstance(value, list if isinstance(inferred, kinds.List) else tuple):
            return False
        if not kinds.is_counted(items):
            return None
        pairs = zip(items, value, strict=False)
        return len(items) == len(value) and _all([_agrees(library, *pair) for pair in pairs])
    if kind := kinds.number_kind(inferred):
        number = value.item() if getattr(value, "shape", None) == () else value
        if type(number) is not kind:
            return False
        if kinds.is_size(inferred):
            return _same_size(inferred, number)
        return isinstance(inferred, kinds.Unknown) or abs(inferred - number) <= 1e-9 * abs(number)
    return None


def _same_size(size, true):
    if size is None:
        return None
    atoms = symbolic.variables_in(size)
    size = symbolic.substitute(size, {a: SIZES[a.name] for a in atoms if a.name in SIZES})
    return size == true if isinstance(size, int) else None


def _all(verdicts):
    return False if False in verdicts else None if None in verdicts else True
