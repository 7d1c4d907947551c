"""The ways in which configs are written: dataclasses, named tuples, namespaces and `argparse`."""

from __future__ import annotations

import ast
from collections.abc import Mapping

from typedtensor._static import Unknown
from typedtensor.checker.interpreter import (
    attributes,
    class_facts,
    classes,
    contracts,
    havoc,
    promises,
    signatures,
)
from typedtensor.checker.interpreter.machine import Machine
from typedtensor.checker.libraries.python import tables
from typedtensor.checker.source import scans
from typedtensor.checker.source.annotations import is_hinted
from typedtensor.checker.values.heap import ABSENT
from typedtensor.checker.values.kinds import (
    UNKNOWN,
    Builtin,
    Call,
    Class,
    Descriptor,
    Dict,
    List,
    Object,
    Partial,
    Record,
    Value,
    is_anything,
    is_counted,
)

_FIELD = tables.library_class("dataclasses.Field")
_MISSING = Object(_FIELD.heap, tables.library_class("dataclasses._MISSING_TYPE"))
_DEFAULTS = "<defaults>"  # a parser's


def _field(m: Machine, call: Call) -> Object:
    field = Object(m.heap, _FIELD)
    defaults = {
        "default": _MISSING,
        "default_factory": _MISSING,
        "init": True,
        "kw_only": False,
        "metadata": UNKNOWN,
        "type": UNKNOWN,
    }
    field.attributes.update(defaults, **call.keywords)
    return field


def _is_marked(field: ast.AnnAssign, mark: str) -> bool:
    declared = field.annotation
    if isinstance(declared, ast.Constant):
        return mark in str(declared.value)
    return (
        scans.last_name(declared.value if isinstance(declared, ast.Subscript) else declared) == mark
    )


def _own_fields(cls: Class) -> dict[str, ast.AnnAssign]:
    statements = scans.flattened(cls.body.body if cls.body else ())
    return {
        s.target.id: s
        for s in statements
        if isinstance(s, ast.AnnAssign)
        and isinstance(s.target, ast.Name)
        and not _is_marked(s, "ClassVar")
    }


def _dataclass(m: Machine, call: Call) -> Value:
    if not call.args:
        return Partial(Builtin("dataclass", _dataclass), (), call.keywords)
    cls = call.args[0]
    if not isinstance(cls, Class) or cls.body is None:
        return cls
    fields: dict[str, bool] = {}  # whether each is passed by keyword only
    for base in reversed(cls.mro[1:]):
        fields |= base.traits.get("fields", {})
    by_keyword = call.keyword("kw_only") is True
    for name, statement in _own_fields(cls).items():
        if scans.last_name(statement.annotation) == "KW_ONLY":
            by_keyword = True
        else:
            fields[name] = by_keyword
    cls.traits["fields"], cls.traits["is_frozen"] = fields, call.keyword("frozen") is True
    if "__init__" not in cls.body.bindings and call.keyword("init") is not False:
        cls.attributes["__init__"] = Builtin("__init__", lambda m, call: _init(m, cls, call))
    return cls


def _described(m: Machine, cls: Class, name: str) -> Object:
    """The `Field` for a name, whether or not the class wrote one."""
    default = classes.member(m, cls, name)
    if isinstance(default, Object) and default.cls is _FIELD:
        field = _field(m, Call((), default.attributes))
    else:
        field = _field(m, Call((), {} if default is ABSENT else {"default": default}))
    field.attributes["name"] = name
    return field


def _given(m: Machine, cls: Class, fields: Mapping[str, bool], call: Call) -> dict[str, Value]:
    """Each field's value for a call of a generated constructor, checked against its hint."""
    described = {name: _described(m, cls, name).attributes for name in fields}
    positional = [
        n
        for n, d in described.items()
        if not fields[n] and d["init"] is True and d["kw_only"] is not True
    ]
    args = call.args if is_counted(call.args) else (UNKNOWN,) * len(positional)
    given = {**dict(zip(positional, args, strict=False)), **call.keywords}
    values: dict[str, Value] = {}
    for name, field in described.items():
        if name in given or call.more_keywords:
            values[name] = given.get(name, UNKNOWN)
        elif field["default_factory"] is not _MISSING:
            values[name] = m.call(field["default_factory"], Call())
        elif field["default"] is not _MISSING:
            values[name] = field["default"]
    if cls.body is not None and cls.body.module.may_have_hints:
        declared = {name: t for name, t in signatures.fields_of(m, cls).items() if is_hinted(t)}
        contracts.check_values(
            m, cls.short_name, declared, values, promises.Bindings(m, arguments=values)
        )
    return values


def _init(m: Machine, cls: Class, call: Call) -> Value:
    instance = call.argument(0)
    if not isinstance(instance, Object):
        return None
    values = _given(m, cls, cls.traits["fields"], call._replace(args=call.args[1:]))
    own = {name: s for base in reversed(cls.mro) for name, s in _own_fields(base).items()}
    passed = [name for name in values if name in own and _is_marked(own[name], "InitVar")]
    store = attributes.store_plainly if class_facts.is_frozen(cls) else attributes.store
    for name, value in values.items():
        if name not in passed:
            store(m, instance, name, value)
    classes.remember_arguments(m, instance, values, {})
    if (hook := m.find(instance, "__post_init__")) is not ABSENT:
        m.call(hook, Call(tuple(values[name] for name in passed)))
    return None


def _field_names(m: Machine, value: Value) -> Mapping[str, bool] | None:
    cls = value if isinstance(value, Class) else classes.class_of(m, value)
    return (
        next((base.traits["fields"] for base in cls.mro if "fields" in base.traits), None)
        if cls
        else None
    )


def _fields(m: Machine, call: Call) -> Value:
    value = call.argument(0)
    cls = value if isinstance(value, Class) else classes.class_of(m, value)
    names = _field_names(m, value)
    return (
        UNKNOWN
        if cls is None or names is None
        else tuple(_described(m, cls, name) for name in names)
    )


def _as_dict(m: Machine, call: Call) -> Value:
    value = call.argument(0)
    names = _field_names(m, value)
    return UNKNOWN if names is None else Dict(m.heap, {name: m.load(value, name) for name in names})


def _replace(m: Machine, call: Call) -> Value:
    value, before = call.argument(0), _as_dict(m, call)
    if not isinstance(before, Dict):
        return UNKNOWN
    return m.call(
        classes.class_of(m, value),
        Call((), {**before.entries, **call.keywords}, call.more_keywords),
    )


def _new_record(m: Machine, call: Call) -> Value:
    cls = call.argument(0)
    if not isinstance(cls, Class) or not (fields := _field_names(m, cls)):
        return UNKNOWN
    values = _given(m, cls, fields, call._replace(args=call.args[1:]))
    return Record.of(list(fields), (values.get(name, UNKNOWN) for name in fields), cls)


def _note_fields(m: Machine, call: Call) -> Value:
    cls = call.argument(0)
    if isinstance(cls, Class) and _field_names(m, cls) is None:
        cls.traits["fields"] = dict.fromkeys(_own_fields(cls), False)
    return None


def _named_tuple(m: Machine, call: Call) -> Value:
    name, given = call.argument(0, "typename"), call.argument(1, "field_names")
    fields = given.replace(",", " ").split() if isinstance(given, str) else m.items_of(given)
    if not isinstance(name, str) or not all(isinstance(field, str) for field in fields):
        return UNKNOWN
    cls = Class(name, [_NAMED_TUPLE])
    cls.traits["fields"] = dict.fromkeys(fields, False)
    defaults = m.items_of(call.keyword("defaults") or ())
    cls.attributes |= zip(map(str, reversed(fields)), reversed(defaults), strict=False)
    return cls


def _init_namespace(m: Machine, call: Call) -> Value:
    instance = call.argument(0)
    if isinstance(instance, Object):
        for name, value in call.keywords.items():
            m.store_plainly(instance, name, value)
        instance.is_open = instance.is_open or call.more_keywords or len(call.args) > 1
    return None


def _defaults(m: Machine, parser: Value) -> Object:
    assert isinstance(parser, Object)
    if not isinstance(found := parser.attributes.get(_DEFAULTS), Object):
        m.heap.write(parser, parser.attributes, _DEFAULTS, found := Object(m.heap, _NAMESPACE))
    return found


def _add_argument(m: Machine, call: Call) -> Value:
    """A program is checked as it runs with no options, so each one has its default."""
    flags = [flag for flag in call.args[1:] if isinstance(flag, str)]
    name = call.keyword("dest") or next(
        (f for f in flags if f.startswith("--")), flags[0] if flags else None
    )
    if not isinstance(call.argument(0), Object) or not isinstance(name, str) or not flags:
        return UNKNOWN
    action, kind = call.keyword("action"), call.keyword("type")
    value = call.keyword(
        "default",
        {"store_true": False, "store_false": True}.get(action) if isinstance(action, str) else None,
    )
    if isinstance(value, str) and kind is not None:
        value = m.call(kind, Call((value,)))
    # An option with no default is often one that every run must give.
    if value is None or call.keyword("required") is True or not flags[0].startswith("-"):
        value = Unknown(reason=f"the option {flags[0]} has no default")
    m.store_plainly(_defaults(m, call.args[0]), name.lstrip("-").replace("-", "_"), value)
    return UNKNOWN


def _set_defaults(m: Machine, call: Call) -> Value:
    if not isinstance(call.argument(0), Object) or call.more_keywords:
        havoc.escape(m, call)
        return None
    return _init_namespace(m, Call((_defaults(m, call.args[0]),), call.keywords))


def _parse_args(m: Machine, call: Call) -> Value:
    parser = call.argument(0)
    given = call.argument(1, "args")
    has_options = isinstance(given, List) and bool(given.items)
    if (
        not isinstance(parser, Object)
        or parser.is_open
        or has_options
        or call.argument(2, "namespace") is not None
    ):
        return Unknown(reason="the options of the command line are not known")
    options = Object(m.heap, _NAMESPACE)
    options.attributes.update(_defaults(m, parser).attributes)
    options.is_open = True
    return options


_NAMED_TUPLE = tables.library_class(
    "typing.NamedTuple",
    None,
    {
        "__new__": _new_record,
        "__init_subclass__": _note_fields,
        "_replace": _replace,
        "_asdict": _as_dict,
    },
    test=lambda value: False,
)
_NAMED_TUPLE.attributes["_fields"] = Descriptor(
    "property", Builtin("_fields", lambda m, call: tuple(_field_names(m, call.argument(0)) or ()))
)
_NAMESPACE = tables.library_class("argparse.Namespace", None, {"__init__": _init_namespace})
_PARSER = tables.library_class(
    "argparse.ArgumentParser",
    None,
    {
        "add_argument": _add_argument,
        "set_defaults": _set_defaults,
        "parse_args": _parse_args,
        "parse_known_args": lambda m, call: (_parse_args(m, call), UNKNOWN),
        **dict.fromkeys(
            ("add_argument_group", "add_mutually_exclusive_group"), lambda m, call: call.argument(0)
        ),
        **dict.fromkeys(("add_subparsers", "error", "print_help"), lambda m, call: UNKNOWN),
    },
)

NAMES: dict[str, Value] = {
    **tables.by_name(_NAMED_TUPLE, _NAMESPACE, _PARSER, _FIELD),
    "types.SimpleNamespace": _NAMESPACE,
    "dataclasses.MISSING": _MISSING,
    "collections.namedtuple": Builtin("namedtuple", _named_tuple),
    **tables.functions(
        "dataclasses",
        {
            "dataclass": _dataclass,
            "field": _field,
            "fields": _fields,
            "asdict": _as_dict,
            "replace": _replace,
            "is_dataclass": lambda m, call: tables.answer(
                None
                if is_anything(call.argument(0))
                else _field_names(m, call.argument(0)) is not None
            ),
        },
    ),
}
