"""The public names that the declarations give: functions, methods and their in-place forms."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from .model import Operation, Parameter


@dataclass
class Entry:
    module: str
    name: str
    form: str
    """`Function`, `Method` or `Attribute`."""
    in_place: bool
    operations: list[Operation] = field(default_factory=list, compare=False)

    @property
    def qualified_name(self) -> str:
        owner = self.module if self.form == "Function" else "Tensor"
        return f"{owner}.{self.name}".lstrip(".")

    @property
    def doc(self) -> str:
        original = self.operations[0].name
        docs = [operation.doc for operation in self.operations if operation.doc]
        if self.in_place and not self.operations[0].only_in_place:
            docs.insert(0, f"`{original}` in place: changes the tensor itself, and returns it.")
        elif self.name != original:
            docs.insert(0, f"Another name for `{original}`.")
        return "\n\n".join(docs)

    def parameters(self, operation: Operation) -> list[Parameter]:
        """Those that a caller passes, apart from `self` and `out`."""
        receiver = None if self.form == "Function" else operation.self_index
        return [parameter for i, parameter in enumerate(operation.parameters) if i != receiver]

    def takes_out(self, operation: Operation) -> bool:
        return self.form == "Function" and not self.in_place and operation.has_out

    def signature(self, operation: Operation) -> str:
        """As `help` shows it."""
        parts = [
            "*" * p.variadic * (1 + p.keyword_only) + p.name + shown_value(p)
            for p in self.parameters(operation)
        ]
        parts += ["out=None"] * self.takes_out(operation)
        return ", ".join(with_keyword_marker(parts, self.parameters(operation)))


def shown_value(parameter: Parameter) -> str:
    """Its default, or the only value that it takes, which tells its signature from others."""
    if parameter.has_default:
        return f"={parameter.default!r}"
    choices = () if parameter.kind.item_choices else parameter.choices or ()
    return f"={choices[0]!r}" if len(choices) == 1 else ""


def with_keyword_marker(parts: list[str], parameters: Sequence[Parameter]) -> list[str]:
    """Puts a bare `*` before the keyword-only parts. Parts past the parameters are such."""
    positional = sum(not parameter.keyword_only for parameter in parameters)
    if positional == len(parts) or any(parameter.variadic for parameter in parameters):
        return parts
    return [*parts[:positional], "*", *parts[positional:]]


def forms_of(operation: Operation, module: str, name: str) -> Iterator[Entry]:
    declared = operation.declared
    receiver = operation.parameters[operation.self_index] if operation.parameters else None
    is_method = (
        declared.method
        and not module
        and receiver is not None
        and receiver.kind.native in ("Tensor", "Operand")
    )
    if declared.attribute:
        assert len(operation.parameters) == 1, f"the attribute {name} can take only its tensor"
        yield Entry("", name, "Attribute", False)
        return
    if not operation.only_in_place:
        if declared.function:
            yield Entry(module, name, "Function", False)
        if is_method:
            yield Entry("", name, "Method", False)
    if operation.has_in_place and (is_method or module):
        changing = name if operation.only_in_place else f"{name}_"
        yield Entry(module, changing, "Method" if is_method else "Function", True)


def entries_of(operations: Sequence[Operation]) -> list[Entry]:
    entries: dict[str, Entry] = {}
    for operation in operations:
        if not operation.public:
            continue
        # An alias covers every signature of its operation.
        spellings = [f"{operation.declared.module}.{operation.name}"] + [
            alias
            for other in operations
            if (other.name, other.declared.module) == (operation.name, operation.declared.module)
            for alias in other.declared.aliases
        ]
        for spelling in dict.fromkeys(spellings):
            module, _, name = spelling.rpartition(".")
            for entry in forms_of(operation, module, name):
                entries.setdefault(entry.qualified_name, entry).operations.append(operation)
    return list(entries.values())
