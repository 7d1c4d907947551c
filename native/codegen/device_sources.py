"""What the CUDA back end compiles at run time: the headers, as strings, and the formulas."""

from collections.abc import Sequence

from .headers import NATIVE
from .model import Operation

PATTERNS = ("core/numbers.h", "kernels/formulas/**/*.h", "kernels/cuda/**/device/*.h")


def sources(elementwise: Sequence[Operation]) -> dict[str, str]:
    headers = "".join(
        f'{{"{path.relative_to(NATIVE).as_posix()}", '
        f'R"header({path.read_text(encoding="utf-8")})header"}},\n'
        for pattern in PATTERNS
        for path in sorted(NATIVE.glob(pattern))
    )
    declarations = "".join(f"extern const Formula {each.identifier};\n" for each in elementwise)
    formulas = "".join(
        f"{{&formulas::{each.identifier}, {each.declared.dtypes}}},\n" for each in elementwise
    )
    text = f"""\
#include "kernels/cuda/runtime/compiler.h"
namespace tt::formulas {{
{declarations}}}
namespace tt::cuda {{
constexpr Header kHeaders[] = {{
{headers}}};
constexpr DeclaredFormula kFormulas[] = {{
{formulas}}};
std::span<const Header> embedded_headers() {{ return kHeaders; }}
std::span<const DeclaredFormula> declared_formulas() {{ return kFormulas; }}
}}
"""
    return {"device_sources.cpp": text}
