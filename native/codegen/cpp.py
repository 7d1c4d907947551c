"""The C++ of each topic: a function per operation, its descriptor, and its public names."""

import json
from collections.abc import Iterable, Sequence

from .bodies import module_of, require_body
from .entries import Entry
from .headers import calls_in, functions_in, kernel_devices, kernel_of, kernels_on
from .line_directives import attributed
from .model import Operation, Origin, Output, Parameter, declare, statements
from .strings import require_sound_strings, strings_of
from .variables import boxed, cpp_type, definitions, literal, parameter_variables

NOTICE = "// Generated from typedtensor/_ops. Do not edit.\n"
RETURNED = {
    "Tensor": ("Tensor", "call_for_one({})"),
    "Number": ("Tensor", "call_for_one({})"),
    "Tuple": ("Results", "call_with({})"),
    "List": ("Tensors", "as_tensors(call_with({}))"),
}


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def structure(**fields: object) -> str:
    given = {name: "true" if value is True else value for name, value in fields.items() if value}
    return "{" + ", ".join(f".{name} = {value}" for name, value in given.items()) + "}"


def bits(flags: Iterable[bool]) -> str:
    return f"{sum(flag << i for i, flag in enumerate(flags))}u"


def function(header: str, variables: dict[str, str], statement: str, origin: Origin) -> str:
    body = attributed(f"  {statement};", origin)
    return f"[]{header} {{\n{definitions(statement, variables)}{body}\n}}"


def check_function(operation: Operation, check: declare.Check, origin: Origin) -> str | None:
    if not check:
        return None
    variables = parameter_variables(operation, in_rule=True)
    return function("(const Arguments& arguments)", variables, "; ".join(statements(check)), origin)


def parameter_row(operation: Operation, parameter: Parameter) -> str:
    fallback = None
    if parameter.has_default:
        value = "" if parameter.default is None else literal(parameter)
        boxes = "Value::box" if "{" in value else "Value"
        fallback = f"[] {{ return {boxes}({value}); }}"
    return structure(
        name=quoted(parameter.name),
        kind=f"ParameterKind::{parameter.kind.native}",
        optional=parameter.optional,
        keyword_only=parameter.keyword_only,
        variadic=parameter.variadic,
        differentiable=operation.is_differentiable(parameter),
        any_device=parameter.kind.any_device,
        may_repeat=parameter.kind.may_repeat,
        needs_items=parameter.kind.needs_items,
        stored=parameter.kind.stored,
        own_dtypes=parameter.kind.own_dtypes,
        choices=parameter.choices is not None and quoted(", ".join(map(repr, parameter.choices))),
        fallback=fallback,
    )


def output_row(operation: Operation, output: Output) -> str:
    variables = parameter_variables(operation, in_rule=True)
    listed = operation.returns == "List"
    returned = "std::vector<Shape>" if listed else "Shape"
    shape = function(
        f"(const Arguments& arguments) -> {returned}",
        variables,
        f"return {output.shape}",
        operation.origin,
    )
    if operation.style == "Elementwise" and operation.declared.shape is None:
        shape = "broadcast_operands"
    variables.pop("dtype", None)
    dtype = function(
        "(const Arguments& arguments, DTypes dtype) -> DTypes",
        variables,
        f"return {output.dtype}",
        operation.origin,
    )
    return structure(
        name=quoted(output.name),
        shape=not listed and shape,
        shapes=listed and shape,
        dtype=output.dtype != "dtype" and dtype,
        differentiable=str(output.differentiable).lower(),
    )


def result_variables(operation: Operation, source: str) -> dict[str, str]:
    return {output.name: f"{source}[{i}]" for i, output in enumerate(operation.outputs)}


def derivative_row(operation: Operation, names: tuple[str, ...], formula: str) -> str:
    saved = operation.saves.get(names, ())
    variables = {"arguments": "backward.arguments"}
    variables |= parameter_variables(operation, in_rule=False)
    variables |= result_variables(operation, "backward.results")
    variables |= {"grad": "backward.grads[0]", "grads": "as_tensors(backward.grads)"}
    for i, output in enumerate(operation.outputs):
        variables[f"grad_{output.name}"] = f"backward.grads[{i}]"
    for i, parameter in enumerate(operation.parameters):
        variables[f"{parameter.name}_needed"] = f"bool(backward.needed >> {i} & 1)"
    masks = (
        bits(parameter.name in names for parameter in operation.parameters),
        bits(parameter.name in saved for parameter in operation.parameters),
        bits(output.name in saved for output in operation.outputs),
    )
    body = f"(void)arguments; return as_results({formula})"
    compute = function("(const Backward& backward)", variables, body, operation.origin)
    return f"{{{', '.join(masks)}, {compute}}}"


def runner(operation: Operation, device: str) -> str:
    run = operation.declared.run
    variables = parameter_variables(operation, in_rule=False)
    variables["result_type"] = "results[0].type()"
    if isinstance(run, declare.Elementwise):
        formula = f"formulas::{operation.identifier}"
        statement = f"{device}::elementwise({formula}, agreed, results[0], arguments)"
    elif isinstance(run, declare.Kernel):
        variables |= result_variables(operation, "results")
        statement = f"{device}::{run.call}"
    elif isinstance(run, declare.View):
        statement = f"place(results, arguments[0].tensor(), {run.placement})"
    elif isinstance(run, declare.Python):
        require_body(operation)
        body = f"{{{quoted(module_of(operation))}, {quoted(operation.identifier)}}}"
        table = f"{operation.identifier}_operation"
        statement = f"results = run_python_body({body}, {table}, arguments, results)"
    else:
        statement = f"results = as_results({run.expression})"
    header = "(const Arguments& arguments, DType agreed, Results& results)"
    return function(header, variables, statement, operation.origin)


def descriptor(operation: Operation) -> str:
    require_sound_strings(operation)
    declared, name = operation.declared, operation.identifier
    tables = {
        "parameters": ("Parameter", [parameter_row(operation, p) for p in operation.parameters]),
        "outputs": ("Output", [output_row(operation, output) for output in operation.outputs]),
        "derivatives": (
            "Derivative",
            [derivative_row(operation, *gradient) for gradient in operation.gradients.items()],
        ),
    }
    text = "".join(
        f"constexpr {row_type} {name}_table_of_{table}[] = {{\n" + ",\n".join(rows) + "};\n"
        for table, (row_type, rows) in tables.items()
        if rows
    )
    spans = {table: rows and f"{name}_table_of_{table}" for table, (_, rows) in tables.items()}
    devices = kernel_devices(operation)
    update = declared.run.update if isinstance(declared.run, declare.Composite) else None
    fields = structure(
        name=quoted(operation.name),
        parameters=spans["parameters"],
        self=next((str(i) for i, p in enumerate(operation.parameters) if p.name == "input"), None),
        dtypes=declared.dtypes,
        device=declared.device,
        bits_as_bool=declared.bits_as_bool,
        check=check_function(operation, declared.check, operation.origin),
        returns=f"Returns::{operation.returns}",
        outputs=spans["outputs"],
        style=f"Style::{operation.style}",
        run=declared.run != declare.ONLY_VARIANTS and runner(operation, "cpu"),
        run_on_cuda="cuda" in devices and runner(operation, "cuda"),
        update=update
        and function(
            "(const Arguments& arguments)",
            parameter_variables(operation, in_rule=False),
            update,
            operation.origin,
        ),
        implicit_autograd=operation.implicit_autograd,
        regroups=isinstance(declared.run, declare.Composite) and declared.run.regroups,
        derivatives=spans["derivatives"],
    )
    return f"{text}extern constexpr Operation {name}_operation = {fields};\n"


def cpp_functions(operation: Operation) -> list[tuple[str, str]]:
    """The declaration and the definition of each function by which C++ calls the operation."""
    plain, defaulted = [], []
    for i, parameter in enumerate(operation.parameters):
        by_pointer = parameter.kind.native == "Generator"
        plain.append(
            f"{'Generator*' if by_pointer else f'const {cpp_type(parameter)}&'} {parameter.name}"
        )
        trailing = all(later.has_default for later in operation.parameters[i:])
        defaulted.append(plain[-1] + (f" = {literal(parameter)}" if trailing else ""))
    name = operation.identifier
    given = f"{name}_operation, {{{', '.join(map(boxed, operation.parameters))}}}"
    forms = []
    if not operation.only_in_place:
        returned, template = RETURNED[operation.returns]
        forms.append((f"{returned} {name}", template.format(given)))
    if operation.has_in_place and operation.style != "View":
        call = f"call_in_place({given}, {operation.self_index})"
        forms.append((f"Tensor {name if operation.only_in_place else name + '_'}", call))
    return [
        (f"{head}({', '.join(defaulted)});\n", f"{head}({', '.join(plain)}) {{ return {call}; }}\n")
        for head, call in forms
    ]


def python_doc(entry: Entry) -> str:
    """With one plain signature, in the form that `inspect.signature` reads."""
    if entry.form == "Attribute":
        return entry.doc
    signatures = [entry.signature(operation) for operation in entry.operations]
    if len(signatures) == 1 and not any(p.variadic for p in entry.operations[0].parameters):
        receiver = "$self, /, " if entry.form == "Method" else ""
        return f"{entry.name}({receiver}{signatures[0]})\n--\n\n{entry.doc}"
    return "".join(f"{entry.name}({signature})\n" for signature in signatures) + f"\n{entry.doc}"


def entries_function(path: str) -> str:
    return f"{path.replace('/', '_')}_entries"


def entry_table(path: str, entries: Sequence[Entry]) -> str:
    names = dict.fromkeys(op.identifier for entry in entries for op in entry.operations)
    text = "".join(f"extern const Operation {name}_operation;\n" for name in names)
    rows, function = "", entries_function(path)
    for i, entry in enumerate(entries):
        signatures = ", ".join(f"&{op.identifier}_operation" for op in entry.operations)
        text += f"static const Operation* const {function}_{i}[] = {{{signatures}}};\n"
        rows += (
            f"{{{quoted(entry.module)}, {quoted(entry.name)}, Form::{entry.form}, "
            f"{str(entry.in_place).lower()}, {function}_{i}, {quoted(python_doc(entry))}}},\n"
        )
    if rows:
        text += f"static const Entry {function}_table[] = {{\n{rows}}};\n"
    table = f"{function}_table" if rows else "{}"
    return f"{text}std::span<const Entry> {function}() {{ return {table}; }}\n"


def headers_called_by(code: str, everything: Sequence[Operation]) -> set[str]:
    called = calls_in(code)
    helpers = functions_in("rules/**/*.h", "composites/**/*.h", "kernels/*.h")
    return {header for name in called for header in helpers.get(name, ())} | {
        f"generated/{other.path}.h"
        for other in everything
        if {other.identifier, f"{other.identifier}_"} & called
    }


def includes(topic: Sequence[Operation], everything: Sequence[Operation]) -> str:
    code = ""
    headers = {f"generated/{topic[0].path}.h"}
    for operation in topic:
        code += " ".join(strings_of(operation)) + " "
        if isinstance(operation.declared.run, declare.Python):
            headers.add("dispatch/python_body.h")
        for device in kernel_devices(operation):
            headers.update(kernels_on(device)[kernel_of(operation) or ""])
    headers |= headers_called_by(code, everything)
    if any(operation.style == "Elementwise" for operation in topic):
        headers.add("dispatch/shortcut.h")
    always = ["composites/operators.h", "dispatch/entry.h", "dispatch/unpack.h", "rules/axes.h"]
    return "".join(f'#include "{header}"\n' for header in always + sorted(headers))


def topic_files(
    topic: Sequence[Operation], everything: Sequence[Operation], entries: Sequence[Entry]
) -> dict[str, str]:
    name = topic[0].path
    functions = [pair for operation in topic for pair in cpp_functions(operation)]
    formulas = "".join(
        f"extern const Formula {operation.identifier};\n"
        for operation in topic
        if operation.style == "Elementwise"
    )
    header = (
        f'{NOTICE}#pragma once\n#include "core/generator.h"\n#include "core/subscript.h"\n'
        f'#include "dispatch/operation.h"\nnamespace tt::ops {{\n'
        f"{''.join(declaration for declaration, _ in functions)}}}\n"
    )
    source = (
        f"{NOTICE}{includes(topic, everything)}"
        f"namespace tt {{ struct Formula; }}\nnamespace tt::formulas {{\n{formulas}}}\n"
        f"namespace tt::ops {{\nusing namespace rules;\n{''.join(map(descriptor, topic))}"
        f"{''.join(definition for _, definition in functions)}"
        f"{entry_table(name, [e for e in entries if e.operations[0].path == name])}}}\n"
    )
    return {f"{name}.h": header, f"{name}.cpp": source}


def sources(operations: Sequence[Operation], entries: Sequence[Entry]) -> dict[str, str]:
    topics: dict[str, list[Operation]] = {}
    for operation in operations:
        topics.setdefault(operation.path, []).append(operation)
    files: dict[str, str] = {}
    for topic in topics.values():
        files |= topic_files(topic, operations, entries)
    declarations = "".join(
        f"std::span<const Entry> {entries_function(name)}();\n" for name in topics
    )
    lists = ", ".join(f"ops::{entries_function(name)}()" for name in topics)
    files["all_entries.cpp"] = (
        f'{NOTICE}#include "dispatch/entry.h"\nnamespace tt::ops {{\n{declarations}}}\n'
        f"std::vector<std::span<const tt::Entry>> tt::all_entries() {{ return {{{lists}}}; }}\n"
    )
    return files
