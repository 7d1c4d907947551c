"""Elementwise declarations as scalar functions, contiguous loops and `Formula` records."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from .line_directives import attributed
from .model import Operation, declare

NATIVE = Path(__file__).parent.parent

RESULT_TYPES = {
    "dtype": "T",
    "kBool": "bool",
    "real_of(dtype)": "Real<T>",
    "complex_of(dtype)": "Complex<T>",
    "DType::Bool": "bool",
    "DType::Int32": "int32",
    "DType::Int64": "int64",
    "DType::Float32": "float",
    "DType::Float64": "double",
}

# For each `Formula::Role`: the type that the loop reads, and the type that the formula sees.
ROLE_TYPES = {
    "Operand": ("T", "T"),
    "Mask": ("bool", "bool"),
    "Index": ("int64", "int64"),
    "Number": ("T", "T"),
    "Real": ("double", "FloatParameter<T>"),
    "Integer": ("int64", "int64"),
    "Given": ("int64", "bool"),
}
PER_ELEMENT = ("Operand", "Mask", "Index")
UNIFORM_ROLES = {
    "Number": "Number",
    "AnyNumber": "Number",
    "Float": "Real",
    "Int": "Integer",
    "Bool": "Integer",
    "Choice": "Integer",
}


@dataclass(frozen=True)
class Input:
    name: str
    role: str
    position: int


def sources(operations: Sequence[Operation]) -> dict[str, str]:
    """The text of each file, by its path under the generated folder."""
    topics = defaultdict(list)
    for operation in operations:
        topics[operation.topic].append(operation)
    files = {f"simd/{topic}_loops.cpp": loops_file(members) for topic, members in topics.items()}
    return files | {"formulas.cpp": formulas_file(operations)}


def elementwise(operation: Operation) -> declare.Elementwise:
    assert isinstance(operation.declared.run, declare.Elementwise)
    return operation.declared.run


def work(operation: Operation) -> int:
    run = elementwise(operation)
    return run.work or (32 if not run.vectorised else 1 if run.ulp is None else 4)


def texts(operation: Operation) -> list[str]:
    """The formula, then the condition and the formula of its shortcut if it has one."""
    return [elementwise(operation).formula, *(elementwise(operation).shortcut or ())]


def inputs(operation: Operation) -> Iterator[Input]:
    """The parameters that the formula mentions; `has_x` says whether an optional `x` is given."""
    words = set(re.findall(r"\w+\b(?!\()", elementwise(operation).formula))
    for position, parameter in enumerate(operation.parameters):
        name, kind = parameter.name, parameter.kind
        if f"has_{name}" in words:
            yield Input(f"has_{name}", "Given", position)
        if name not in words:
            continue
        if kind.native in UNIFORM_ROLES:
            yield Input(name, UNIFORM_ROLES[kind.native], position)
        elif kind.native not in ("Tensor", "Operand"):
            raise TypeError(
                f"{operation.identifier}: a formula cannot use the {kind.native} {name}"
            )
        elif kind.own_dtypes in (None, "kAll"):
            yield Input(name, "Operand", position)
        else:
            yield Input(name, "Mask" if kind.own_dtypes == "kBool" else "Index", position)


@cache
def headers_by_function() -> dict[str, set[str]]:
    headers = defaultdict(set)
    for path in (NATIVE / "kernels" / "formulas").rglob("*.h"):
        for name in re.findall(r"^TT_\w+ [^(]*?(\w+)\(", path.read_text(), re.MULTILINE):
            headers[name].add(path.relative_to(NATIVE).as_posix())
    return headers


def includes(operations: Sequence[Operation]) -> str:
    """Only the headers whose functions are called, so that a change to one rebuilds little."""
    headers = {"kernels/formulas/basic.h", "kernels/formulas/complex.h"}
    for operation in operations:
        for name in re.findall(r"\w+(?=[(<])", " ".join(texts(operation))):
            headers |= headers_by_function().get(name, set())
    return "".join(f'#include "{header}"\n' for header in sorted(headers))


def is_polynomial(operation: Operation) -> bool:
    """Whether the formula only adds, subtracts and multiplies, so that signs do not matter."""
    formula = elementwise(operation).formula
    rest = re.sub(r"\bT[({]|\w+\b(?!\()|==|[\s?:()}]", "", formula)
    return bool(rest) and set(rest) <= set("+-*")


def scalar_function(operation: Operation, prefix: str = "scalar", code: str = "") -> str:
    result = "bool" if prefix == "condition" else RESULT_TYPES[operation.declared.dtype]
    types = {role: seen for role, (_, seen) in ROLE_TYPES.items()}
    if is_polynomial(operation):
        types |= {"Operand": "Wrapping<T>", "Number": "Wrapping<T>"}
    parameters = ", ".join(f"{types[x.role]} {x.name}" for x in inputs(operation))
    body = f"  return cast<{result}>({code or elementwise(operation).formula});"
    # Without `code`, the function is kept as text for NVRTC, which reports its own lines.
    return f"""\
template <class T>
TT_INLINE {result} {prefix}_{operation.identifier}({parameters}) {{
{attributed(body, operation.origin) if code else body}
}}
"""


def loop(operation: Operation) -> str:
    name, run, dtypes = operation.identifier, elementwise(operation), operation.declared.dtypes
    fields, values, arguments = "", [], []
    for i, x in enumerate(inputs(operation)):
        stored, per_element = ROLE_TYPES[x.role][0], x.role in PER_ELEMENT
        fields += f"    {'const void*' if per_element else stored} x{i};\n"
        values.append(f"inputs[{i}]" if per_element else f"load_element<{stored}>(inputs[{i}], 0)")
        arguments.append(f"load_element<{stored}>(x{i}, i)" if per_element else f"x{i}")
    codes = dict(zip(("scalar", "condition", "shortcut"), texts(operation), strict=False))
    functions = "".join(scalar_function(operation, *code) for code in codes.items())
    methods = "".join(
        f"    TT_INLINE auto {prefix}(int64 i) const {{\n"
        f"      return math::{prefix}_{name}<T>({', '.join(arguments)});\n    }}\n"
        for prefix in codes
    )
    body = f"Body<T>{{{', '.join(values)}}}"
    call = (
        f"run_with_shortcut<T>({body}, result,"
        if run.shortcut
        else f"run_scalar({body}, result, 0,"
    )
    text = f"""\
namespace tt::math {{
{functions}}}
namespace tt::cpu::TT_ISA {{
struct {name}_formula {{
  template <class T>
  struct Body {{
{fields}{methods}  }};
  template <class T>
  static void loop(void* result, const void* const* inputs, int64 count) {{
    {call} count);
  }}
}};
extern const Loops {name}_loops =
    loops_for<{name}_formula, compiled_dtypes({dtypes}, {work(operation)} == 1)>();
}}
"""
    return text if run.vectorised else f"#if TT_VECTOR_BYTES == 16\n{text}#endif\n"


def loops_file(operations: Sequence[Operation]) -> str:
    head = f'#include "kernels/cpu/simd/loop.h"\n{includes(operations)}'
    return "\n".join([head, *map(loop, operations)])


def formula(operation: Operation) -> str:
    name, run = operation.identifier, elementwise(operation)
    used = list(inputs(operation))
    roles = ", ".join(f"{{Formula::Role::{x.role}, {x.position}}}" for x in used)
    divisor = next((x.position for x in used if x.name == run.divisor), -1)
    return f"""\
namespace cpu {{
TT_DECLARE_PER_ISA(extern const Loops {name}_loops;)
}}
namespace formulas {{
extern const Formula {name} = {{
    "{name}",
    R"source({includes([operation])}namespace tt::math {{
{scalar_function(operation)}}}
)source",
    {len(used)}, {{{roles}}}, {divisor}, {work(operation)},
    Arithmetic::{run.arithmetic},
    {{{f"TT_LOOPS({name}_loops)" if run.vectorised else f"&cpu::baseline::{name}_loops"}}}}};
}}
"""


def formulas_file(operations: Sequence[Operation]) -> str:
    head = """\
#include "kernels/cpu/isa.h"
#include "kernels/formula.h"

#define TT_LOOPS(name) \\
  &cpu::baseline::name TT_IF_AVX2(, &cpu::avx2::name) TT_IF_AVX512(, &cpu::avx512::name)

namespace tt {
"""
    return "\n".join([head, *map(formula, operations), "}\n"])
