"""The mypy plugin: `plugins = typedtensor.mypy`.

mypy sees every hinted array as a plain one. The plugin hands each module to typedtensor's own
checker, and reports what comes back as mypy's errors. docs/mypy.md describes it.
"""

from mypy.plugin import Plugin

from typedtensor.mypy import compatibility


def plugin(version: str) -> type[Plugin]:
    compatibility.require(version)
    with compatibility.expected_internals():
        from typedtensor.mypy.hooks import TensorPlugin
    return TensorPlugin
