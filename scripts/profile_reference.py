"""Write docs/profiles.md from the docstrings of the profile's keys."""

import ast
import inspect
import json
from collections.abc import Iterator
from enum import Enum
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from transform.providers.profiles import profile_model
from transform.providers.settings import KINDS

PAGE = Path(__file__).parent.parent / "docs/profiles.md"

_INTRODUCTION = """\
# The keys of a profile

<!-- Generated: edit the docstrings of the keys, and run "make docs". -->

A [profile](providers.md#profiles) says where one provider keeps its files, and how it spells them.
Where a key takes a list, a single value will do. In a spelling, `<x>` and `<y>` stand for the parts
that vary. Neutral names are those of [the neutral layout](providers.md#the-neutral-layout).

`extends: NAME` starts from another profile. Mappings are then merged at every depth, any other
value is replaced, and `null` removes a key.
"""
_SET_BY_THE_LOADER = "name", "file"


def page() -> str:
    profile = profile_model()
    # The keys that lead to each model. Nested models are added as they turn up.
    keys_by_model: dict[type[BaseModel], list[str]] = {}
    for key, model in _nested_models(profile):
        keys_by_model.setdefault(model, []).append(key)
    sections = [_INTRODUCTION, _section("The top level", profile)]
    for model, keys in keys_by_model.items():
        title = ", ".join(f"`{key}`" for key in dict.fromkeys(keys))
        sections.append(_section(title, model))
    return "\n".join(sections)


def _nested_models(model: type[BaseModel]) -> Iterator[tuple[str, type[BaseModel]]]:
    inner_models = []
    for key, field in model.model_fields.items():
        for part in _parts(field.annotation):
            if isinstance(part, type) and issubclass(part, BaseModel):
                inner_models.append(part)
                yield key, part
    for inner in inner_models:
        yield from _nested_models(inner)


def _parts(annotation: Any) -> Iterator[Any]:
    yield annotation
    for argument in get_args(annotation):
        yield from _parts(argument)


def _section(title: str, model: type[BaseModel]) -> str:
    descriptions = _descriptions(model)
    lines = [f"## {title}\n"]
    fields = dict(model.model_fields)
    if model is profile_model():
        for key in _SET_BY_THE_LOADER:
            del fields[key]
        for kind in KINDS:
            descriptions[kind.name] = f"{kind.format.__doc__} With a list, it has several."
    else:
        lines.append(f"{model.__doc__}\n")
    lines += ["| Key | Default | Meaning |", "|---|---|---|"]
    for key, field in fields.items():
        lines.append(f"| `{key}` | {_default(field)} | {descriptions[key]}{_choices(field)} |")
    return "\n".join(lines) + "\n"


def _descriptions(model: type[BaseModel]) -> dict[str, str]:
    """Return the docstring below each key. Pydantic could too, but would slow every command."""
    found = {}
    for ancestor in reversed(model.__mro__):
        if not ancestor.__module__.startswith("transform.") or ancestor is profile_model():
            continue
        (definition,) = ast.parse(inspect.getsource(ancestor)).body
        for statement, following in pairwise(definition.body):
            if isinstance(statement, ast.AnnAssign) and isinstance(following, ast.Expr):
                found[statement.target.id] = " ".join(following.value.value.split())
    return found


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    default = field.default
    if isinstance(default, BaseModel) or (not default and default is not False):
        return ""
    return f"`{json.dumps(default)}`"


def _choices(field: FieldInfo) -> str:
    choices = []
    for part in _parts(field.annotation):
        if get_origin(part) is Literal:
            choices += get_args(part)
        elif isinstance(part, type) and issubclass(part, Enum):
            choices += [member.value for member in part]
    if not choices:
        return ""
    return " Choices: " + ", ".join(f"`{choice}`" for choice in choices if choice) + "."


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
