"""The exceptions that a type mistake raises."""

__all__ = [
    "AnnotationError",
    "AxisError",
    "DTypeError",
    "DeviceError",
    "GradientError",
    "LayoutError",
    "ShapeError",
    "TensorTypeError",
]


class TensorTypeError(TypeError):
    """A tensor's gradient, layout, device, dtype or shape is not what was needed."""

    __module__ = "typedtensor"


class ShapeError(TensorTypeError):
    """Ranks, sizes or dim names do not fit."""

    __module__ = "typedtensor"


class AxisError(ShapeError, IndexError):
    """A dim, or an integer index, that the shape does not have."""

    __module__ = "typedtensor"


class DTypeError(TensorTypeError):
    """Dtypes differ, or the operation does not take this one."""

    __module__ = "typedtensor"


class DeviceError(TensorTypeError):
    """Devices differ, or the device cannot do what was asked."""

    __module__ = "typedtensor"


class LayoutError(TensorTypeError):
    """Layouts differ, or the operation does not take this one."""

    __module__ = "typedtensor"


class GradientError(TensorTypeError):
    """A gradient is missing where one is needed, or would be wrong."""

    __module__ = "typedtensor"


class AnnotationError(TypeError):
    """The hint itself is at fault: it is malformed, or names something that does not exist."""

    __module__ = "typedtensor"


class LinAlgError(RuntimeError, ValueError):
    """A matrix is singular, not positive definite or not finite, or an algorithm failed on it."""

    __module__ = "typedtensor.linalg"


# The build generates C++'s `ErrorKind` from these.
ERRORS: tuple[type[Exception], ...] = (
    ShapeError,
    AxisError,
    DTypeError,
    DeviceError,
    LayoutError,
    GradientError,
    TypeError,
    ValueError,
    IndexError,
    ZeroDivisionError,
    OverflowError,
    MemoryError,
    RuntimeError,
    NotImplementedError,
)


def attribute_to(error: BaseException, function: str | None) -> None:
    """Makes an error from an operation's Python body name the function that the user called.

    Its message may name an operation that the body called. Any other exception is left alone.
    """
    if type(error) not in (*ERRORS, LinAlgError) or list(map(type, error.args)) != [str]:
        return
    inner, found, rest = error.args[0].partition("(): ")
    message = rest if found and inner.isidentifier() else error.args[0]
    error.args = (f"{function}(): {message}" if function else message,)
