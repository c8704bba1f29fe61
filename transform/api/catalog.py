"""The built-in mappings, and the schema that all mappings follow."""

import os
from typing import Any

from transform.core.data import MAPPINGS
from transform.core.diagnostics import suggest, user_error
from transform.mapping.load import built_in_names, load_mapping
from transform.mapping.schema import Mapping


def mappings() -> dict[str, str]:
    """Return the description of each built-in mapping, by name."""
    descriptions = {}
    for name in built_in_names():
        mapping = load_mapping(str(MAPPINGS / f"{name}.yaml"), os.getcwd())
        descriptions[name] = mapping.settings.value.description
    return descriptions


def mapping_text(name: str) -> str:
    """Return the text of a built-in mapping, to copy and change."""
    if name not in built_in_names():
        raise user_error(f'there is no built-in mapping "{name}"', suggest(name, built_in_names()))
    return (MAPPINGS / f"{name}.yaml").read_text(encoding="utf-8")


def schema() -> dict[str, Any]:
    """Return the JSON Schema for mapping files."""
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, **Mapping.model_json_schema()}
