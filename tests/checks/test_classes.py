import copy
import dataclasses
import functools
import pickle
from typing import NamedTuple, Self

import pytest
from checks.vocabulary import F, refused

import typedtensor as tt
from typedtensor import zeros


def members(decorate):
    class Members:
        value = zeros(3)

        @decorate
        def method(self, x: F("2")) -> Self:
            return self

        @decorate
        @classmethod
        def of_class(cls, x: F("2")):
            return cls

        @staticmethod
        @decorate
        def static(x: F("2")):
            return x

        @property
        def held(self) -> F("2"):
            return self.value

        @decorate
        @held.setter
        def held(self, x: F("2")):
            self.value = x

        @decorate
        @functools.cached_property
        def cached(self) -> F("2"):
            return self.value

        @decorate
        def __add__(self, other: object) -> F("2"):
            return NotImplemented

        @decorate
        def __init_subclass__(cls, size: int = 0):
            cls.size = size

    return Members


@pytest.mark.parametrize("cls", [members(tt.checked), tt.checked(members(lambda same: same))])
def test_methods_and_properties(cls):
    instance = cls()
    for call in (instance.method, cls.of_class, instance.static):
        assert call(zeros(2)) is not None
        with refused("Members.", "argument 'x'"):
            call(zeros(3))
    for name in ("held", "cached"):
        with refused(f"{name}(): the result"):
            getattr(instance, name)
    with refused("argument 'x'"):
        instance.held = zeros(3)
    instance.held = zeros(2)
    assert instance.held is instance.cached
    assert instance.__add__(1) is NotImplemented
    assert type("Child", (cls,), {}, size=3).size == 3


@pytest.mark.parametrize(
    "decorate",
    [
        lambda cls: tt.checked(dataclasses.dataclass(cls)),
        lambda cls: tt.checked(dataclasses.dataclass(cls, frozen=True, slots=True)),
        lambda cls: dataclasses.dataclass(tt.checked(cls)),
        lambda cls: dataclasses.dataclass(tt.checked(cls), slots=True),
    ],
)
def test_a_dataclasss_fields_bind_each_other_and_its_methods(decorate):
    @decorate
    class Batch:
        x: F("n d")
        y: F("n")
        classes: int = 10

        def score(self, weights: F("d classes"), result) -> F("n+1"):
            return result

    with refused("Batch(): ", "y' has shape (3,)", "n = 2"):
        Batch(zeros(2, 5), zeros(3))
    small, large = Batch(zeros(2, 5), zeros(2)), Batch(zeros(4, 6), zeros(4), classes=3)
    small.score(zeros(5, 10), zeros(3))
    large.score(zeros(6, 3), zeros(5))
    with refused("'weights'", "d = 5, from axis 1 of 'self.x' (2, 5)"):
        small.score(zeros(6, 10), zeros(3))
    with refused("classes = 3, from 'self.classes'"):
        large.score(zeros(6, 10), zeros(5))
    with refused("the result", "n+1 = 3"):
        small.score(zeros(5, 10), zeros(5))


def test_fields_are_read_at_each_call():
    @tt.checked
    @dataclasses.dataclass
    class Buffer:
        data: F("n")
        scale: dataclasses.InitVar[F("n") | None] = None
        _: dataclasses.KW_ONLY

        def add(self, x: F("n")):
            return "ran"

    buffer = Buffer(zeros(2), zeros(2))
    buffer.data = zeros(3)
    assert buffer.add(zeros(3)) == "ran"
    assert list(vars(buffer)) == ["data"]
    with refused("'scale'"):
        Buffer(zeros(2), zeros(3))


def test_a_named_tuple():
    @tt.checked
    class Pair(NamedTuple):
        x: F("n")
        y: F("n")

        def dot(self, z: F("n")):
            return "ran"

    assert Pair(zeros(2), y=zeros(2)).dot(zeros(2)) == "ran"
    with refused("Pair(): argument 'y'"):
        Pair(zeros(2), zeros(3))
    with refused("'z'"):
        Pair(zeros(2), zeros(2)).dot(zeros(3))


@tt.checked
class Layer:
    def __init__(self, d_in: int, bias: F("d_out"), mask: F("*grid") | None = None):
        self.bias = bias

    def forward(self, x: F("b d_in")) -> F("b d_out"):
        return zeros(len(x), len(self.bias))

    def doubled(self, x: F("*grid 2*d_out")):
        return x


@tt.checked
class Wide(Layer):
    def __init__(self, d_in):
        super().__init__(2 * d_in, zeros(7))

    def narrow(self, x: F("d_in d_out")):
        return x


def test_a_constructor_binds_the_sizes_of_its_instance():
    layer, other = Layer(3, zeros(4), zeros(5, 6)), Layer(9, zeros(1))
    assert other.forward(zeros(2, 9)).shape == (2, 1)
    for same in (layer, copy.deepcopy(layer), pickle.loads(pickle.dumps(layer))):
        assert [same.forward(zeros(b, 3)).shape for b in (1, 2)] == [(1, 4), (2, 4)]
        with refused("Layer.forward()", "d_in = 3, from the call of Layer()"):
            same.forward(zeros(2, 9))
    layer.doubled(zeros(5, 6, 8))
    with refused("*grid = (5, 6)"):
        layer.doubled(zeros(5, 8))
    layer.bias = zeros(5)
    with refused("the result", "d_out = 4"):
        layer.forward(zeros(2, 3))


def test_each_class_sees_its_own_constructor_first():
    wide = Wide(3)
    wide.forward(zeros(1, 6))
    wide.narrow(zeros(3, 7))
    with refused("d_out = 7"):
        wide.narrow(zeros(3, 6))


def test_a_module_with_annotated_parameters():
    @tt.checked
    class Dense(tt.nn.Module):
        weight: tt.Float[tt.nn.Parameter, "d_in d_out"]

        def __init__(self, *sizes):
            super().__init__()
            self.weight = tt.nn.Parameter(zeros(sizes))

        def forward(self, x: F("*b d_in")) -> F("*b d_out"):
            return x @ self.weight

    assert Dense(3, 4)(zeros(2, 3)).shape == (2, 4)
    with refused("Dense.forward()", "d_in = 3, from axis 0 of 'self.weight' (3, 4)"):
        Dense(3, 4)(zeros(2, 4))
    with refused("not an instance of Dense", error=TypeError):
        tt.checked(Dense(3, 4))


def test_only_a_checked_class_has_sizes():
    class Model:
        def __init__(self, seq: int):
            pass

        @tt.checked
        def forward(self, x: F("seq")):
            return x

    assert Model(512).forward(zeros(3)).shape == (3,)
    with refused("reads d", "check the class", error=tt.AnnotationError):

        class Method:
            @tt.checked
            def forward(self) -> F("2*d"): ...

    with refused("reads e", error=tt.AnnotationError):

        @tt.checked
        class Whole:
            def __init__(self, d: int): ...
            def forward(self) -> F("d*e"): ...


@pytest.mark.parametrize("decorate", [tt.checked, tt.jaxtyped])
def test_equinox_fields_are_checked_once_converted(decorate):
    import equinox
    import jax

    Vector = tt.Float[jax.Array, "n"]

    @decorate
    class Gain(equinox.Module):
        offset: Vector
        values: Vector = equinox.field(converter=jax.numpy.asarray)

        def __check_init__(self):
            if len(self.values) == 1:
                raise ValueError("too short")

    offset = jax.numpy.zeros(2)
    assert Gain(offset, [0.5, 2.0]).values.tolist() == [0.5, 2.0]
    with refused("Gain()", "'self.values' has shape (3,)", "n = 2"):
        Gain(offset, [0.5, 2.0, 1.0])
    with refused("argument 'offset'", error=tt.TensorTypeError):
        Gain([0.0, 0.0], [0.5, 2.0])
    with refused("too short", error=ValueError):
        Gain(offset[:1], [0.5])


def test_a_descriptor_field_takes_what_it_converts():
    class Rounded:
        def __get__(self, instance, owner=None):
            return 0 if instance is None else instance.rounded

        def __set__(self, instance, value):
            instance.rounded = round(value)

    @tt.checked
    @dataclasses.dataclass
    class Stock:
        count: Rounded = Rounded()  # noqa: RUF009

    assert Stock(2.6).count == 3
