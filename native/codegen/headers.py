"""Finds the header that declares each function, so that generated code includes no others."""

import re
from functools import cache

from .model import FOLDER, ROOT, Operation, declare

NATIVE = ROOT / "native"
DEVICES = ("cpu", "cuda")
DECLARED_FUNCTION = re.compile(r"^(?:[\w\[][^(\n]*[ &*])?(\w+)\(", re.MULTILINE)


@cache
def functions_in(*patterns: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for pattern in patterns:
        for header in sorted(NATIVE.glob(pattern)):
            for name in DECLARED_FUNCTION.findall(header.read_text(encoding="utf-8")):
                found.setdefault(name, []).append(header.relative_to(NATIVE).as_posix())
    return found


@cache
def kernels_on(device: str) -> dict[str, list[str]]:
    """The functions in a device's folder and in its folder for each family."""
    families = sorted(path.parent.name for path in FOLDER.glob("*/__init__.py"))
    return functions_in(*(f"kernels/{device}/{folder}/*.h" for folder in (".", *families)))


def calls_in(code: str) -> set[str]:
    """The functions that the code calls, or passes on as `&name`."""
    return set(re.findall(r"(?<![\w.])(\w+)\(", code) + re.findall(r", &(\w+),", code))


def kernel_of(operation: Operation) -> str | None:
    run = operation.declared.run
    if isinstance(run, declare.Kernel):
        return run.call.partition("(")[0]
    return "elementwise" if isinstance(run, declare.Elementwise) else None


def kernel_devices(operation: Operation) -> list[str]:
    """The devices that the operation's kernel runs on; none for views and composites."""
    run = operation.declared.run
    if not isinstance(run, declare.Kernel):
        return list(DEVICES) if isinstance(run, declare.Elementwise) else []
    kernel = kernel_of(operation)
    found = [device for device in DEVICES if kernel in kernels_on(device)]
    if set(found) != set(run.devices):
        raise operation.mistake(
            f"has devices={run.devices}, but the headers in native/kernels declare `{kernel}` for "
            f"{' and '.join(found) or 'no device'}"
        )
    return found
