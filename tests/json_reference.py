"""The parts of docs/json.md and docs/cli.md that come from the models and the parsers."""

import argparse
import inspect
import json
import types
from functools import cache
from typing import Literal, Union, get_args, get_origin

from sessions.cli.dispatch import COMMANDS, full_parser
from sessions.schemas import OUTPUTS
from sessions.schemas.base import Document

_PLAIN = {str: "string", int: "integer", float: "number", bool: "boolean", type(None): "null"}


def is_model(shape):
    return get_origin(shape) is None and isinstance(shape, type) and issubclass(shape, Document)


def models_in(shape):
    """The models that a type is made of, outermost first, with repeats."""
    if not is_model(shape):
        for part in get_args(shape):
            yield from models_in(part)
        return
    yield shape
    for base in _bases(shape):
        yield from models_in(base)
    for field in shape.model_fields.values():
        yield from models_in(field.annotation)


def field_paths(shape):
    """Every field of a type, at any depth, as in "session.tokens.input"."""
    if not is_model(shape):
        for part in get_args(shape):
            yield from field_paths(part)
        return
    for name, field in shape.model_fields.items():
        yield name
        yield from (f"{name}.{path}" for path in field_paths(field.annotation))


def all_models():
    shapes = [output.shape for outputs in OUTPUTS.values() for output in outputs]
    return list(dict.fromkeys(model for shape in shapes for model in models_in(shape)))


@cache
def command_parsers():
    [commands] = full_parser()._subparsers._group_actions
    return commands.choices


def commands_table():
    lines = ["| Command | Does | Arguments |", "|---|---|---|"]
    for name, parser in command_parsers().items():
        shown = [action for action in parser._actions[1:] if action.help != argparse.SUPPRESS]
        arguments = " ".join(f"`{_argument(action)}`" for action in shown)
        lines.append(_row(f"`{name}`", COMMANDS[name], arguments))
    return "\n".join(lines) + "\n"


def json_page():
    lines = ["| Command | Prints |", "|---|---|"]
    for command, outputs in OUTPUTS.items():
        shapes = [", ".join(filter(None, (_type(shape), remark))) for shape, remark in outputs]
        lines.append(_row(f"`{command}`", ". Or ".join(shapes)))
    for model in all_models():
        lines += _section(model)
    return "\n".join(lines) + "\n"


def _argument(action):
    value = action.metavar or action.dest.upper()
    if action.choices and not action.metavar:
        value = "|".join(action.choices)
    if not action.option_strings:
        more = "..." if action.nargs in ("*", "+") else ""
        return f"[{value}{more}]" if action.nargs in ("?", "*") else f"{value}{more}"
    names = "/".join(action.option_strings)
    return names if action.nargs == 0 else f"{names} {value}"


def _bases(model):
    return [base for base in model.__bases__ if base is not Document]


def _section(model):
    summary = inspect.getdoc(model)
    if _bases(model):
        summary += f" It has the fields of {' and '.join(map(_type, _bases(model)))}."
    lines = ["", f"## {model.__name__}", "", summary]
    own = inspect.get_annotations(model)
    if own:
        lines += ["", "| Field | Type | |", "|---|---|---|"]
    for name in own:
        field = model.model_fields[name]
        kind = _type(field.annotation)
        if not field.is_required():
            kind += f" = `{json.dumps(field.default)}`"
        lines.append(_row(f"`{name}`", kind, field.description or ""))
    return lines


def _type(shape):
    origin = get_origin(shape)
    parts = get_args(shape)
    if origin is Literal:
        return ", ".join(f"`{value}`" if value else '`""`' for value in parts)
    if origin in (Union, types.UnionType):
        return " or ".join(map(_type, parts))
    if origin is list:
        return f"list of {_type(parts[0])}"
    if origin is dict:
        return f"map to {_type(parts[1])}"
    return _PLAIN.get(shape) or f"[{shape.__name__}](#{shape.__name__.lower()})"


def _row(*cells):
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
