"""Seeded random programs over every declared operation, with what each step gave when run."""

import random
import warnings
from dataclasses import dataclass, field
from typing import NamedTuple

import typedtensor as tt
from declarations import ENTRIES as ALL_ENTRIES

# Distinct from each other and from every constant that a program mentions.
SIZES = {"a": 5, "b": 7, "c": 11}
# These must share no relation with those, such as `c == 2*a + 1`.
OTHER_SIZES = {"a": 9, "b": 29, "c": 23}
BATCH = (13, 2)
ENTRIES = [entry for entry in ALL_ENTRIES if entry.operations[0].topic != "gpu"]
NAMES = {"a": "row", "b": "column", "c": "depth"}
DTYPES = {"float32": "Float", "float64": "Float", "int64": "Int", "int32": "Int", "bool": "Bool"}
OPERATORS = ["+", "-", "*", "/", "//", "%", "**", "@", "&", "|", "^", "<", ">=", "==", "!="]
# Calls whose arguments seldom fit together by chance. Each `{}` is a random size.
TEMPLATES = {
    "affine_grid": "tt.ones({0}, 2, 3), ({1}, 1, {2}, 2)",
    "grid_sample": "tt.ones({0}, {1}, 2, 3), tt.zeros({2}, {1}, 4, 2)",
    "ctc_loss": "tt.zeros({0}, 1, {1}), tt.ones(1, {2}).long(), [1], [1]",
}
MAX_ELEMENTS = 4000
ATTEMPTS = 60


class Type(NamedTuple):
    requires_grad: bool
    device: str
    dtype: str
    shape: tuple
    names: tuple


@dataclass
class Step:
    program: "Program"
    text: str
    operation: str
    types: list | None  # of its results, or None if it raised
    error: Exception | None = None


@dataclass
class Program:
    parameters: list = field(default_factory=list)
    steps: list = field(default_factory=list)
    makers: dict = field(default_factory=dict)  # of each argument, from the variables' sizes

    def fails_on_other_sizes(self, last):
        """Sizes derived from distinct ones, such as `b-1` and `(c+1)//2`, can still meet."""
        tensors = {name: make(OTHER_SIZES) for name, make in self.makers.items()}
        for number, step in enumerate(self.steps, 1):
            try:
                tensors[f"v{number}"] = eval(step.text, {"tt": tt}, tensors)
            except tt.TensorTypeError:
                return True
            if step is last:
                return False


def type_of(tensor):
    return Type(
        tensor.requires_grad, tensor.device.type, tensor.dtype.__name__, tensor.shape, tensor.names
    )


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.program, self.tensors = Program(), {}
        self.named = self.chance(0.3)
        tt.manual_seed(seed)
        dtype = self.pick(["float32"] * 5 + list(DTYPES))
        for name in "xyz":
            self.add_parameter(name, dtype if self.chance(0.75) else self.pick(list(DTYPES)))

    def chance(self, probability):
        return self.random.random() < probability

    def pick(self, options):
        return self.random.choice(options)

    def add_parameter(self, name, dtype):
        words = self.random.sample([*SIZES, *SIZES, "1", "3"], self.pick([0, 1, 1, 2, 2, 2, 3, 3]))
        sizes = words
        names = [NAMES.get(word) if self.named else None for word in words]
        words = [f"{n}={word}" if n else word for n, word in zip(names, words, strict=True)]
        if len(words) < 3 and self.chance(0.15):
            words, sizes, names = ["*batch", *words], [*BATCH, *sizes], [None, None, *names]
        device = "meta" if self.chance(0.04) else "cpu"
        gradient = DTYPES[dtype] == "Float" and self.chance(0.3)

        def make(variables):
            values = tt.rand([variables.get(size) or int(size) for size in sizes]) * 1.9
            return values.to(device, getattr(tt, dtype)).rename(names).requires_grad_(gradient)

        self.program.makers[name], self.tensors[name] = make, make(SIZES)
        hint = f"{DTYPES[dtype]}[Tensor"
        if self.chance(0.8):
            flag, place = "With" if gradient else "Without", {"cpu": "CPU", "meta": "Meta"}[device]
            hint = f"{dtype.title()}[Tensor[{flag}Gradient, Dense, {place}]"
        self.program.parameters.append(f'{name}: tt.{hint}, "{" ".join(words)}"]')

    def variable(self):
        names = list(self.tensors)
        return names[-1] if self.chance(0.4) else self.pick(names)

    def size(self, subject):
        rank = self.tensors[subject].ndim
        if not rank or self.chance(0.4):
            return str(self.pick([1, 1, 2, 2, 3, 4]))
        size = f"{subject}.shape[{self.random.randrange(-rank, rank)}]"
        return self.pick([size] * 8 + [f"{size} + 1", f"2 * {size}", f"{size} // 2"])

    def dim(self, subject):
        tensor = self.tensors[subject]
        if self.named and self.chance(0.4):
            return repr(self.pick([name for name in tensor.names if name] or ["row"]))
        return str(self.random.randint(-tensor.ndim, tensor.ndim))

    def some(self, write, least=1):
        return [write() for _ in range(self.random.randint(least, 3))]

    def tensor(self, subject, dtypes=None):
        if not dtypes and self.chance(0.45):
            return self.pick([subject, self.variable()])
        shape = ", ".join(self.some(lambda: self.size(subject), 0)) or "()"
        shape = self.pick([shape, shape, f"{subject}.shape", f"{subject}.shape[:1]"])
        dtype = f"{subject}.dtype"
        if dtypes:
            dtype = self.pick(["tt.bool"] if dtypes == "kBool" else ["tt.int64"] * 3 + [dtype])
        return f"tt.{'zeros' if dtypes else 'ones'}({shape}, dtype={dtype})"

    def subscript(self, subject):
        def item():
            slices = [":", ":", "1:", ":-1", "::2", "::-1"]
            return self.pick([*slices, "0", "-1", "None", "...", self.tensor(subject, "kInteger")])

        # mypy takes a bound that it cannot compare with its axis to lie within it.
        size = self.pick(["len({}) // 2", "len({}) + 1", "-len({})"]).format(subject)
        size = "2" if self.tensors[subject].shape >= (2,) and self.chance(0.3) else size
        first = (
            self.pick([f":{size}", f"{size}:", f"{subject} > 0"]) if self.chance(0.25) else item()
        )
        return ", ".join([first, *self.some(item)[1:]])

    def sizes(self, subject):
        rank = self.tensors[subject].ndim
        if self.chance(0.5):
            return self.some(lambda: self.pick([self.size(subject)] * 5 + ["-1", "0"]))
        sizes = [f"{subject}.shape[{i}]" for i in range(rank)]
        if self.chance(0.2):
            self.random.shuffle(sizes)
        if rank > 1 and self.chance(0.6):
            at = self.random.randrange(rank - 1)
            sizes[at : at + 2] = [self.pick(["-1", " * ".join(sizes[at : at + 2])])]
        return sizes

    def argument(self, parameter, subject):
        def listed(items):
            return f"({''.join(f'{item}, ' for item in items)})"

        def name():
            return repr(self.pick([*NAMES.values(), None]))

        def tensor():
            return self.tensor(subject, parameter.kind.own_dtypes)

        def ints():
            are_bounds = "indices" in parameter.name
            return ["1", "2"] if are_bounds else self.sizes(subject)

        def number():
            return self.pick(["2", "1", "0.5", "True"])

        rank = self.tensors[subject].ndim
        if parameter.choices:
            return repr(self.pick(parameter.choices))
        if parameter.name == "chunks":
            return "2"
        writers = {
            "Tensor Like ResultLike": tensor,
            "Operand": lambda: number() if self.chance(0.25) else tensor(),
            "Tensors": lambda: f"[{', '.join([subject, *self.some(tensor, 0)])}]",
            "Number": number,
            "AnyNumber": lambda: self.pick([number(), self.size(subject)]),
            "Bool RequiresGrad InPlace": lambda: self.pick(["True", "False"]),
            "Int": lambda: self.pick([self.size(subject), "0", "1", "-1"]),
            "Float": lambda: self.pick(["0.5", "1.0", "2.0"]),
            "Floats": lambda: self.pick(["2.0", "0.5"]),
            "Ints": lambda: self.pick([listed(ints()), "1", "2"]),
            "Dim NewDim": lambda: self.dim(subject),
            "Dims": lambda: listed(
                self.random.sample(range(rank), rank)
                if self.chance(0.3)
                else self.some(lambda: self.dim(subject))
            ),
            "Name": lambda: repr(self.pick(list(NAMES.values()))),
            "Names ResultNames": lambda: listed(name() for _ in range(self.pick([rank, 1, 2]))),
            "NamedSizes": lambda: listed(self.some(lambda: self.pick(["1", "-1", "('row', 1)"]))),
            "ResultDType CastTo": lambda: self.pick(
                [f"{self.variable()}.dtype", "tt.qint8", *(f"tt.{dtype}" for dtype in DTYPES)]
            ),
            "ResultDevice": lambda: self.pick(["'cpu'", "'meta'", f"{self.variable()}.device"]),
            "Text": lambda: repr(self.pick(["ij->ji", "ij,jk->ik", "...i,...i->...", "i,j->ij"])),
        }
        found = (
            write for kinds, write in writers.items() if parameter.kind.native in kinds.split()
        )
        return next(found, lambda: None)()

    def call(self, entry):
        operation, subject = self.pick(entry.operations), self.variable()
        callee = f"tt.{entry.qualified_name}"
        if entry.name in TEMPLATES and self.chance(0.5):
            sizes = (self.size(subject) for _ in range(3))
            return f"{callee}({TEMPLATES[entry.name].format(*sizes)})"
        if entry.form != "Function":
            copied = ".clone()" if entry.in_place and self.chance(0.7) else ""
            callee = f"{subject}{copied}.{entry.name}"
        parts, by_keyword = [], False
        for parameter in entry.parameters(operation):
            is_subject = parameter is operation.parameters[0] and parameter.kind.native == "Tensor"
            text = self.argument(parameter, subject)
            text = subject if is_subject and self.chance(0.8) else text
            if text is None or (parameter.has_default and self.chance(0.65)):
                by_keyword = True
            elif parameter.variadic:
                parts += [f"*{text}" if text[0] in "([" else text] * (not parameter.keyword_only)
            else:
                parts.append(
                    f"{parameter.name}={text}" if by_keyword or parameter.keyword_only else text
                )
        return callee if entry.form == "Attribute" else f"{callee}({', '.join(parts)})"

    def expression(self, entry):
        subject = self.variable()
        if entry == "subscript":
            return f"{subject}[{self.subscript(subject)}]"
        if entry == "operator":
            other = self.pick([self.tensor(subject)] * 3 + ["2", "0.5"])
            return f" {self.pick(OPERATORS)} ".join(self.random.sample([subject, other], 2))
        return self.call(entry)

    def add_step(self, entry, mistaken):
        """Tries random arguments until the step runs, or for a mistake, until it is refused."""
        label = entry if isinstance(entry, str) else entry.operations[0].topic
        for _ in range(ATTEMPTS):
            text = self.expression(entry)
            try:
                with warnings.catch_warnings(action="ignore"):
                    result = eval(text, {"tt": tt}, self.tensors)
            except tt.TensorTypeError as error:
                if mistaken:
                    self.program.steps.append(Step(self.program, text, label, None, error))
                    return
            except (TypeError, ValueError, LookupError, ArithmeticError, RuntimeError, SyntaxError):
                pass  # not a mistake of type
            else:
                results = list(result) if isinstance(result, tuple) else [result]
                if not all(isinstance(tensor, tt.Tensor) for tensor in results):
                    continue
                # Bounds and counts that overrun a symbolic size are beyond mypy, as its page says.
                overrun = "chunk" in text and len(results) != 2
                if overrun or not all(tensor.numel() for tensor in results):
                    continue
                self.program.steps.append(
                    Step(self.program, text, label, list(map(type_of, results)))
                )
                if isinstance(result, tt.Tensor) and result.numel() <= MAX_ELEMENTS:
                    self.tensors[f"v{len(self.program.steps)}"] = result
                if not mistaken or len(self.program.steps) > 6:
                    return


def generate(seed):
    """The seed also picks an operation that the program must try, so that all get their turn."""
    writer = Writer(seed)
    common = [entry for entry in ENTRIES if entry.operations[0].style == "View"]

    def any_step():
        return writer.pick(["operator", "subscript", writer.pick(common), writer.pick(ENTRIES)])

    for entry in (any_step(), ENTRIES[seed % len(ENTRIES)], any_step()):
        writer.add_step(entry, mistaken=False)
    if writer.chance(0.5):
        writer.add_step(writer.pick([any_step(), ENTRIES[seed % len(ENTRIES)]]), mistaken=True)
    return writer.program
