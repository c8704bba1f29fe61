"""The built-in mappings, and the schema that all mappings follow."""

import os
from typing import Any

from transform.core.data import MAPPINGS
from transform.core.diagnostics import suggest, user_error
from transform.mapping.load import built_in_names, load_mapping
from transform.mapping.schema import Mapping


def mappings() -> dict[str, str]:
    """The description of each built-in mapping, by name."""
    files = {name: str(MAPPINGS / f"{name}.yaml") for name in built_in_names()}
    return {n: load_mapping(f, os.getcwd()).settings.value.description for n, f in files.items()}


def mapping_text(name: str) -> str:
    """A built-in mapping's file, to copy and change."""
    if name not in built_in_names():
        raise user_error(f'there is no built-in mapping "{name}"', suggest(name, built_in_names()))
    return (MAPPINGS / f"{name}.yaml").read_text(encoding="utf-8")


def schema() -> dict[str, Any]:
    """A JSON Schema for mapping files."""
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, **Mapping.model_json_schema()}
