"""No formula overflows a signed integer, which NVRTC assumes never happens."""

import os
import subprocess

from declarations import OPERATIONS, ROOT, declare

# Calls a function with every combination of its parameters' extreme values.
SWEEP = """
#include <limits>
#include "core/dtype.h"
template <class Call>
void combine(const Call& call) { call(); }
template <class T, class... Rest, class Call>
void combine(const Call& call, T*, Rest*... rest) {
  using Limits = std::numeric_limits<T>;
  for (T x : {Limits::lowest(), T(-1), T(0), T(3), Limits::max(), Limits::quiet_NaN()}) {
    combine([&](auto... others) { call(x, others...); }, rest...);
  }
}
template <class Result, class... Parameters>
void sweep(Result (*function)(Parameters...)) {
  combine(function, static_cast<Parameters*>(nullptr)...);
}
using namespace tt;
"""
TYPES = {"Int16": "int16", "Int32": "int32", "Int64": "int64"}


def test_no_formula_overflows(tmp_path):
    from codegen import enums, loops

    (tmp_path / "generated/enums").mkdir(parents=True)
    for name, text in enums.headers().items():
        (tmp_path / "generated" / name).write_text(text, encoding="utf-8")
    formulas = [each for each in OPERATIONS if isinstance(each.declared.run, declare.Elementwise)]
    calls = "".join(
        f"if constexpr (DTypes({each.declared.dtypes}).may_be(kDType))"
        f" sweep(math::scalar_{each.identifier}<T>), ++swept;\n"
        for each in formulas
    )
    source = f"""{loops.includes(formulas)}{SWEEP}
        namespace tt::math {{ {"".join(map(loops.scalar_function, formulas))} }}
        int swept;
        template <class T, DType kDType> void sweep_all() {{ {calls} }}
        int main() {{
          {"".join(f"sweep_all<{T}, DType::{name}>();" for name, T in TYPES.items())}
          __builtin_printf("%d", swept);
        }}"""
    command = [os.environ.get("CXX", "c++"), "-std=c++20", "-w", f"-I{ROOT / 'native'}"]
    command += [f"-I{tmp_path}"]
    command += ["-fsanitize=signed-integer-overflow,shift", "-x", "c++", "-", "-o", tmp_path / "a"]
    subprocess.run(command, input=source, text=True, check=True)
    done = subprocess.run([tmp_path / "a"], capture_output=True, text=True, check=True)
    assert not done.stderr
    assert int(done.stdout) > 100
