"""This module validates YAML against a pydantic model, and reports every error at its line."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Self, TypeVar, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from transform.core.diagnostics import Diagnostic, TransformError, suggest
from transform.core.names import is_job_name
from transform.core.nodes import Node, Value

M = TypeVar("M", bound=BaseModel)

# What a user should have written, by pydantic's type of error.
_EXPECTED = {
    "model_type": "a mapping of keys",
    "dict_type": "a mapping of keys",
    "tuple_type": "a list",
    "string_type": "text",
    "bool_type": "true or false",
    "bool_parsing": "true or false",
}


class Model(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        coerce_numbers_to_str=True,
        defer_build=True,  # a command pays only for the models that it uses
    )

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """Return a copy with other values. Unlike `model_copy`, it has no stale cached property."""
        values = {key: getattr(self, key) for key in type(self).model_fields}
        return self.model_construct(self.model_fields_set | set(changes), **{**values, **changes})


class InvalidValue(ValueError):
    """A validator raises this error, and pydantic adds where the value stands."""

    def __init__(self, cause: str, fix: str) -> None:
        super().__init__(f"{cause}; {fix}")
        self.cause = cause
        self.fix = fix


def listed(value: Value) -> Value:
    """Put a single value into a list, and return a list as it is."""
    return value if isinstance(value, list | tuple) else [value]


def _check_job_name(name: str) -> str:
    if not is_job_name(name):
        raise InvalidValue(f'"{name}" cannot name a job', 'use letters, digits, "-", "_" and "."')
    return name


def _check_regex(expression: str) -> str:
    try:
        re.compile(expression)
    except (re.error, OverflowError, RecursionError) as error:
        raise InvalidValue("the pattern is not a regular expression", str(error)) from None
    return expression


Strings = Annotated[
    tuple[str, ...], BeforeValidator(listed, json_schema_input_type=str | list[str])
]
"""A field of this type takes one string, or a list of them."""
JobName = Annotated[str, AfterValidator(_check_job_name)]
Regex = Annotated[str, AfterValidator(_check_regex)]


def validate(model: type[M], value: Value, node: Node, file: str) -> M:
    """Build a model from `value`, which stands at `node` in `file`."""
    try:
        return model.model_validate(value)
    except ValidationError as error:
        diagnostics = []
        for details in error.errors(include_url=False):
            cause, fix = _cause_and_fix(model, details)
            diagnostics.append(Diagnostic(cause, fix, file, node.at(details["loc"]).line))
        diagnostics.sort(key=lambda diagnostic: diagnostic.line)
        raise TransformError(diagnostics) from None


def _cause_and_fix(model: type[BaseModel], error: ErrorDetails) -> tuple[str, str]:
    keys = error["loc"]
    kind = error["type"]
    key = _innermost_key(keys)
    if kind == "extra_forbidden":
        return f"unknown key {key}", suggest(str(keys[-1]), _known_keys(model, keys[:-1]))
    if kind == "missing":
        return f"the key {key} is missing", "add it"
    if kind == "value_error":
        invalid: InvalidValue = error["ctx"]["error"]
        return invalid.cause, invalid.fix
    if kind in ("literal_error", "enum"):
        return f"{key} cannot be {error['input']!r}", f"use {error['ctx']['expected']}"
    if kind in _EXPECTED:
        return f"{key} has the wrong form", f"write {_EXPECTED[kind]}"
    message = error["msg"]
    return f"{key} has a wrong value", message[0].lower() + message[1:]


def _innermost_key(keys: tuple[int | str, ...]) -> str:
    """Return the last key that is no list index, quoted for a message."""
    for key in reversed(keys):
        if isinstance(key, str):
            return f'"{key}"'
    return "this"


def _known_keys(model: type[BaseModel], keys: tuple[int | str, ...]) -> list[str]:
    """Return the keys of the nested model that `keys` lead to."""
    fields = {field.alias or name: field for name, field in model.model_fields.items()}
    for index, key in enumerate(keys):
        if key not in fields:
            continue
        if inner := _model_in(fields[str(key)].annotation):
            return _known_keys(inner, keys[index + 1 :])
    return list(fields)


def _model_in(annotation: Any) -> type[BaseModel] | None:
    """Return the first model in a type such as `tuple[Rule, ...] | None`."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    for argument in get_args(annotation):
        if model := _model_in(argument):
            return model
    return None
