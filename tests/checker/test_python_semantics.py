"""Each program runs on Python and in the checker, and both must give the same `result`."""

import subprocess
import sys
import textwrap

import pytest

from typedtensor._static import Unknown
from typedtensor.checker.project import Project

PROGRAMS = {
    "enum": """
        from enum import Enum, EnumMeta
        class Mode(Enum):
            A, B = 1, 2
            C = 3
            ALSO_C = 3
        result = (
            Mode(3).name, Mode.C is Mode.ALSO_C, Mode.A == Mode.C, Mode.C == 3, Mode["B"].value,
            {Mode.A: 5, Mode.C: 7}[Mode(3)], len(list(Mode)), isinstance(Mode, EnumMeta),
        )
    """,
    "enum of strings": """
        import copy, enum
        class Format(str, enum.Enum):
            FIRST = "nchw"
            LAST = "nhwc"
        last = copy.deepcopy(Format("nhwc"))
        result = (
            last is Format.LAST, Format(last) == "nhwc", last != Format.FIRST, last.upper(),
            last.name, isinstance(last, str), isinstance(last, Format), isinstance("nhwc", Format),
        )
    """,
    "regular expressions": r"""
        import re
        NAME = re.compile(r"([a-z]+)(\d)")
        result = (
            tuple(re.split(r"(\d.*)", "k3.5")), NAME.match("ab1").groups(), NAME.match("1") is None,
            re.sub("a+", "b", "caat"), re.search(r"\d+", "x12")[0],
        )
    """,
    "signature": """
        import inspect
        class Norm:
            def __init__(self, width, *, groups=1): ...
        names = tuple(inspect.signature(Norm).parameters)
        result = names, inspect.isclass(Norm), inspect.isfunction(Norm)
    """,
    "kinds of callable": """
        import functools, types
        class Norm: ...
        kinds = types.FunctionType, functools.partial
        callables = Norm, functools.partial(Norm), lambda: 0
        result = tuple(isinstance(made, kind) for made in callables for kind in kinds)
    """,
    "option that a rule may be given": """
        import os, torch
        more = {}
        if os.getpid() < 0:
            more["keepdim"] = False
        result = tuple(torch.ones(2, 3).sum(0, **more).shape)
    """,
    "part of a module by its path": """
        from torch import nn
        model = nn.Sequential(nn.ReLU(), nn.Sequential(nn.Linear(2, 3)))
        result = tuple(model.get_parameter("1.0.weight").shape)
    """,
    "sequence mixins and sets": """
        from collections.abc import Sequence
        class Widths(Sequence):
            def __getitem__(self, index): return (3, 5)[index]
            def __len__(self): return 2
        a, b = {1, 2}, {2, 3}
        result = tuple(Widths()), len(a | b), tuple(a & b), tuple(a - b)
    """,
    "paddings worked out in NumPy": """
        import numpy as np
        kernel, stride = np.atleast_1d((3, 5)), np.atleast_1d(2)
        padding = (kernel - stride + 1) / 2
        result = tuple(int(p) for p in padding), bool(np.any(7 % kernel == 1)), int(np.prod(2))
    """,
    "class as text": """
        class Base: ...
        class Model(Base): ...
        result = ".Base'>,)" in str(Model.__bases__), "Base" in str(Model)
    """,
    "import by name, and bytes": """
        from importlib import import_module
        gcd = getattr(import_module("math"), "gcd")
        result = gcd(4, 6), isinstance((2, 2), (str, bytes)), isinstance(b"a", bytes)
    """,
    "mapping mixins": """
        from collections.abc import Hashable, Mapping, Sized
        class Table(Mapping):
            def __getitem__(self, key): return {"a": 3}[key]
            def __iter__(self): return iter(["a"])
            def __len__(self): return 1
        table = Table()
        result = (
            table.get("a"), table.get("b", 5), "b" in table, tuple(table.items()),
            isinstance("a", Hashable), isinstance([], Hashable), isinstance(3, Sized),
        )
    """,
    "subclass of property": """
        class classproperty(property):
            def __get__(self, instance, owner): return self.fget(owner)
        class Config:
            width = 3
            @classproperty
            def double(cls): return cls.width * 2
        result = Config.double, Config().double
    """,
    "recursion under a condition that is not decided": """
        import random
        def depth(n): return depth(n - 1) + 1 if n else 0
        result = depth(7) if random.random() < 0.5 else 7
    """,
    "keyword that may be absent": """
        import os
        def build(width): return width
        options = {"width": 3}
        if os.getpid() < 0:
            options["unwanted"] = os.getcwd()
        result = build(**options)
    """,
    "method that is not followed": """
        import atexit
        class Config:
            def __init__(self): self.width = 3
            def widen(self): self.width += 1
            def show(self): return self.width
        config = Config()
        atexit.register(config.show)
        result = config.width
    """,
}

# What `from library import *` gives each program. The library is an installed package.
WITH_LIBRARY = {
    "registry": (
        """
        SIZES = {}
        def register(name, size): SIZES[name] = size
        register("small", 3)
        SIZES["large"] = 5
        class Factory:
            def __init__(self): self.makers = {}
            def add(self, maker): self.makers[maker.__name__] = maker
        LAYERS = Factory()
        @LAYERS.add
        def conv(): return 7
        """,
        "result = SIZES['small'], SIZES['large'], LAYERS.makers['conv']()",
    ),
    "wrapper that supplies an argument": (
        """
        from functools import wraps
        def with_default(function):
            @wraps(function)
            def wrapper(*args, **kwargs):
                if function.__code__.co_varnames.index("width") >= len(args):
                    kwargs.setdefault("width", 3)
                return function(*args, **kwargs)
            return wrapper
        @with_default
        def doubled(width=1): return 2 * width
        """,
        "result = doubled(), doubled(5)",
    ),
    "cache": (
        """
        _CACHE = {}
        def parsed(text):
            if text not in _CACHE:
                _CACHE[text] = len(text.split())
            return _CACHE[text]
        """,
        "result = parsed('b n d'), parsed('b n d')",
    ),
    "switch in the environment": (
        """
        import os
        if "LIBRARY_WIDTH" in os.environ:
            WIDTH = int(os.environ["LIBRARY_WIDTH"])
        else:
            WIDTH = 3
        DEPTH = int(os.getenv("LIBRARY_DEPTH", "5"))
        """,
        "result = WIDTH, DEPTH",
    ),
    "setting": (
        """
        _WIDTH = 3
        def width(): return _WIDTH
        def set_width(new):
            global _WIDTH
            _WIDTH = new
        """,
        "before = width(); set_width(5); result = before, width()",
    ),
}


def inferred(folder, program):
    path = folder / "program.py"
    path.write_text(f"{textwrap.dedent(program)}\nreveal_type(result)\n")
    report = Project([str(folder / "site-packages")], raises=True).check(str(path))
    assert not report.diagnostics
    [(_, value)] = report.revealed
    return value


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_checker_gives_what_python_gives(name, tmp_path):
    real = {"__name__": "program"}
    exec(textwrap.dedent(PROGRAMS[name]), real)
    assert inferred(tmp_path, PROGRAMS[name]) == real["result"]


@pytest.mark.parametrize("name", WITH_LIBRARY)
def test_a_package_is_as_its_import_leaves_it(name, tmp_path):
    library, program = WITH_LIBRARY[name]
    (site := tmp_path / "site-packages").mkdir()
    (site / "library.py").write_text(f"if False:\n    import torch\n{textwrap.dedent(library)}")
    program = f"from library import *\n{program}"
    command = [sys.executable, "-S", "-c", f"{program}\nprint(result)"]
    real = subprocess.run(command, cwd=site, capture_output=True, text=True, check=True).stdout
    assert str(inferred(tmp_path, program)) == real.strip()


def test_a_key_that_one_branch_sets_may_be_absent(tmp_path):
    program = """
        import os
        options = {}
        if os.getpid() < 0:
            options["folder"] = os.getcwd()
        result = "folder" in options
    """
    assert isinstance(inferred(tmp_path, program), Unknown)


def test_a_method_that_is_not_followed_changes_what_its_helpers_change(tmp_path):
    program = PROGRAMS["method that is not followed"].replace("return self.width", "self.widen()")
    assert isinstance(inferred(tmp_path, program), Unknown)


@pytest.mark.parametrize("pattern", ["(a+)+b", "(a|aa)*b", "a*" * 12 + "b", "a?" * 40 + "a" * 40])
def test_a_pattern_that_may_backtrack_for_long_is_not_run(pattern, tmp_path):
    program = f"import re\nresult = re.match({pattern!r}, {'a' * 40!r})"
    assert isinstance(inferred(tmp_path, program), Unknown)


def test_a_write_to_a_view_changes_the_elements_of_a_vector(tmp_path):
    program = "import numpy as np\nv = np.array([3, 5])\nv[:1][0] = 4\nresult, _ = v.tolist()"
    assert not isinstance(inferred(tmp_path, program), int)
