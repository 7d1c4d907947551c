"""The C++ variables that a declaration's expressions see, unpacked from boxed arguments."""

import json
import re

from .model import Operation, Parameter

# How each kind is passed in C++, and read from a `Value`.
NUMBERS = {
    "Bool": "bool",
    "Int": "int64",
    "Float": "double",
    "Dim": "int64",
    "NewDim": "int64",
    "InPlace": "bool",
    "CastTo": "DType",
    "ResultDType": "DType",
    "ResultDevice": "Device",
    "ResultLayout": "Layout",
    "RequiresGrad": "bool",
}
BOXES = {
    "Tensors": "Tensors",
    "Text": "std::string",
    "Ints": "Ints",
    "Floats": "Floats",
    "Dims": "Ints",
    "DimPairs": "Ints",
    "Names": "Names",
    "NamedSizes": "Shape",
    "ResultNames": "Names",
    "Subscript": "Subscript",
}
FORMS = {
    **{kind: (cpp, f"{{0}}.number<{cpp}>()") for kind, cpp in NUMBERS.items()},
    **{kind: (cpp, f"{{0}}.unbox<{cpp}>()") for kind, cpp in BOXES.items()},
    "Tensor": ("Tensor", "{0}.tensor()"),
    "Like": ("Tensor", "{0}.tensor()"),
    "ResultLike": ("Tensor", "{0}.tensor()"),
    "Operand": ("Operand", "{0}"),
    "Number": ("Scalar", "{0}.scalar()"),
    "AnyNumber": ("Scalar", "{0}.scalar()"),
    "Name": ("Name", "{0}.name()"),
    "Generator": ("Generator*", "{0}.is_none() ? &default_generator() : {0}.object<Generator>()"),
}
# A rule sees shapes and sizes, which may be symbolic.
RULE_FORMS = FORMS | {
    "Tensor": ("Shape", "shape_in({0})"),
    "Like": ("Shape", "shape_in({0})"),
    "Operand": ("Shape", "shape_in({0})"),
    "Tensors": ("std::vector<Shape>", "shapes_in({0})"),
    "ResultDType": ("DType", "dtype_in({0})"),
    "CastTo": ("DType", "dtype_in({0})"),
    "Int": ("Size", "{0}.size()"),
    "Ints": ("Sizes", "sizes_in({0})"),
}
NULLABLE = ("Tensor", "Operand", "Generator")


def mentions(code: str, name: str) -> bool:
    return re.search(rf"(?<![\w.])(?<!::)(?<!->){name}\b(?!\()", code) is not None


def cpp_type(parameter: Parameter) -> str:
    plain = FORMS[parameter.kind.native][0]
    wrapped = parameter.optional and parameter.kind.native not in NULLABLE
    return f"std::optional<{plain}>" if wrapped else plain


def boxed(parameter: Parameter) -> str:
    """The parameter's variable as a `Given`."""
    name = parameter.name
    return f"Given::in_box({name})" if parameter.kind.native in BOXES else name


def literal(parameter: Parameter) -> str:
    """The parameter's default, as its C++ type."""
    default, plain = parameter.default, FORMS[parameter.kind.native][0]
    if default is None:
        return "nullptr" if plain == "Generator*" else f"{cpp_type(parameter)}()"
    items = default if isinstance(default, tuple) else (default,)
    text = ", ".join(json.dumps(item) for item in items).replace("Infinity", "__builtin_inf()")
    return f"{plain}{{{text}}}" if parameter.kind.native in BOXES else f"{plain}({text})"


def read(parameter: Parameter, value: str, in_rule: bool) -> str:
    plain, expression = (RULE_FORMS if in_rule else FORMS)[parameter.kind.native]
    expression = expression.format(value)
    if not parameter.optional:
        return expression
    if in_rule and parameter.kind.native in ("Tensor", "Operand"):
        return f"{value}.is_none() ? nullptr : &{expression}"
    if parameter.kind.native in NULLABLE:
        return expression
    return f"{value}.is_none() ? std::nullopt : std::optional<{plain}>({expression})"


def parameter_variables(operation: Operation, in_rule: bool) -> dict[str, str]:
    variables = {}
    for i, parameter in enumerate(operation.parameters):
        value, name = f"arguments[{i}]", parameter.name
        if parameter.kind.native == "Tensors":
            variables[f"{name}_shapes"] = f"shapes_in({value})"
            variables[f"{name}_tensors"] = f"{value}.unbox<Tensors>()"
        elif parameter.holds_tensors:
            variables[f"{name}_shape"] = f"shape_in({value})"
            variables[f"{name}_type"] = f"type_in({value})"
            # Any dtype, for an argument that is left out or that the checker does not know.
            variables[f"{name}_dtype"] = f"{value}.is_tensor() ? type_in({value}).dtype : DTypes()"
        if parameter.kind.native == "Operand":
            variables[f"{name}_number"] = f"{value}.scalar()"
        variables[name] = read(parameter, value, in_rule)
    return variables


def definitions(code: str, variables: dict[str, str]) -> str:
    """Only what the code mentions, since in the static checker reading an unknown ends the rule."""
    return "".join(
        f"  [[maybe_unused]] const auto& {name} = {value};\n"
        for name, value in variables.items()
        if mentions(code, name)
    )
