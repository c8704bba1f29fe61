"""Validate YAML against a pydantic model, and report every error at its line."""

import re
from typing import Annotated, Any, TypeVar, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from transform.core.diagnostics import Diagnostic, TransformError, suggest
from transform.core.names import is_job_name
from transform.core.nodes import Node, Value


class Model(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        coerce_numbers_to_str=True,
        defer_build=True,
    )


class InvalidValue(ValueError):
    """Raised by a validator. Pydantic adds where the value stands."""

    def __init__(self, cause: str, fix: str) -> None:
        super().__init__(f"{cause}; {fix}")
        self.cause, self.fix = cause, fix


def listed(value: Value) -> Value:
    return value if isinstance(value, list | tuple) else [value]


Strings = Annotated[
    tuple[str, ...], BeforeValidator(listed, json_schema_input_type=str | list[str])
]
"""One string, or a list of them."""


def _job_name(name: str) -> str:
    if not is_job_name(name):
        raise InvalidValue(f'"{name}" cannot name a job', 'use letters, digits, "-", "_" and "."')
    return name


JobName = Annotated[str, AfterValidator(_job_name)]


def _regex(expression: str) -> str:
    try:
        re.compile(expression)
    except re.error as error:
        raise InvalidValue("the pattern is not a regular expression", f"{error}") from None
    return expression


Regex = Annotated[str, AfterValidator(_regex)]

M = TypeVar("M", bound=BaseModel)

_EXPECTED = {
    "model_type": "a mapping of keys",
    "dict_type": "a mapping of keys",
    "tuple_type": "a list",
    "string_type": "text",
    "bool_type": "true or false",
    "bool_parsing": "true or false",
}


def validate(model: type[M], value: Value, node: Node, file: str) -> M:
    """`node` is where `value` stands in `file`."""
    try:
        return model.model_validate(value)
    except ValidationError as error:
        found = (_diagnostic(model, e, node, file) for e in error.errors(include_url=False))
        raise TransformError(sorted(found, key=lambda d: d.line)) from None


def _diagnostic(model: type[BaseModel], error: ErrorDetails, node: Node, file: str) -> Diagnostic:
    path, kind = error["loc"], error["type"]
    key = next((f'"{step}"' for step in reversed(path) if isinstance(step, str)), "this")
    if kind == "extra_forbidden":
        cause, fix = f"unknown key {key}", suggest(str(path[-1]), _keys_at(model, path[:-1]))
    elif kind == "missing":
        cause, fix = f"the key {key} is missing", "add it"
    elif kind == "value_error":
        invalid: InvalidValue = error["ctx"]["error"]
        cause, fix = invalid.cause, invalid.fix
    elif kind in ("literal_error", "enum"):
        cause, fix = f"{key} cannot be {error['input']!r}", f"use {error['ctx']['expected']}"
    elif kind in _EXPECTED:
        cause, fix = f"{key} has the wrong form", f"write {_EXPECTED[kind]}"
    else:
        cause, fix = f"{key} has a wrong value", error["msg"][0].lower() + error["msg"][1:]
    return Diagnostic(cause, fix, file, node.at(path).line)


def _keys_at(model: type[BaseModel], path: tuple[int | str, ...]) -> list[str]:
    fields = {field.alias or name: field for name, field in model.model_fields.items()}
    for index, step in enumerate(path):
        if step in fields and (inner := _model_in(fields[str(step)].annotation)):
            return _keys_at(inner, path[index + 1 :])
    return list(fields)


def _model_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)
