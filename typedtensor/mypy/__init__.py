"""The mypy plugin: `plugins = typedtensor.mypy`.

mypy itself sees every hinted array as a plain one. Once it has checked a module, the
interpreter of native/analysis runs that module's functions over symbolic values, and asks the run
time's own rules for the type of each operation. docs/static-checks.md describes what is checked.
"""

from mypy.plugin import Plugin

from typedtensor.mypy.hooks import TensorPlugin


def plugin(version: str) -> type[Plugin]:
    return TensorPlugin
