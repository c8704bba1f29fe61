"""Where a provider keeps its files for one user, or for one person within a project.

Such a profile is that of the project, with each path moved. What has no new path is not there.
"""

import os
import re
from enum import StrEnum
from string import Template
from typing import Any

from pydantic import ConfigDict

from transform.core.checkout import Checkout
from transform.core.diagnostics import user_error
from transform.core.home import Home
from transform.core.models import Model, Strings, listed
from transform.core.nodes import Value

_ONE_PATH = {"path", "aside", "file", "copy_to"}
_PATHS = {"also", "loads", "fallback", "personal"}
_PLACED_BY = "path", "also", "loads"
_ONLY_IN_A_PROJECT = {
    *("signs", "folders", "never_loaded", "left_behind", "unread", "settings", "shipped_by"),
    *("tested", "confirmed", "is_editor", "nested_copy_to"),
}


class Tier(StrEnum):
    """The values name the folders of the profiles."""

    PROJECT = ""
    PERSONAL = "personal"
    USER = "user"


def tier_of(checkout: Checkout) -> Tier:
    return Tier.USER if checkout.is_home else Tier.PROJECT


class Moves(Model):
    """The other keys of such a file are merged into the profile afterwards, as with `extends`."""

    model_config = ConfigDict(extra="allow")

    places: dict[str, Strings] = {}  # noqa: RUF012  (pydantic copies it)
    """For each `<name>` in a path, its candidates. The first whose variables are set counts."""
    moves: dict[str, str] = {}  # noqa: RUF012
    """For each file of the project, or each folder with a final slash, its new path."""


def moved(keys: dict[str, Any], moves: dict[str, str]) -> dict[str, Any]:
    return {
        key: _moved_value(key, value, moves)
        for key, value in keys.items()
        if key not in _ONLY_IN_A_PROJECT
    }


def _moved_value(key: str, value: Value, moves: dict[str, str]) -> Value:
    if key in _ONE_PATH and isinstance(value, str):
        return _moved_path(value, moves)
    if key in _PATHS:
        return [path for path in (_moved_path(each, moves) for each in listed(value)) if path]
    if isinstance(value, list):
        items = [_moved_value(key, item, moves) for item in value]
        return [item for item in items if item is not None]
    if not isinstance(value, dict) or key == "manual_file":  # its path starts in the skill
        return value
    inner = {name: each for name, each in moved(value, moves).items() if each is not None}
    return None if "file" in value and "file" not in inner else inner


def _moved_path(path: str, moves: dict[str, str]) -> str | None:
    for old, new in moves.items():
        if path == old or (old.endswith("/") and path.startswith(old)):
            return new + path.removeprefix(old)
    return None


def without_unplaced(keys: dict[str, Any], sections: list[str]) -> dict[str, Any]:
    """Drop the sections that have no path left."""
    placed = {key: value for key, value in keys.items() if value is not None}
    for name in sections:
        found = [each for each in listed(placed.pop(name, [])) if any(map(each.get, _PLACED_BY))]
        if found:
            placed[name] = found if isinstance(keys[name], list) else found[0]
    if "instructions" in placed:
        fmt = placed["instructions"]
        # No agent reads the shared file where it lies, so each gets a copy.
        placed["instructions"] = fmt | {"nested": False, "copy_to": fmt.get("path", "")}
    return placed


def with_places(value: Value, places: dict[str, str]) -> Value:
    if isinstance(value, dict):
        return {key: with_places(each, places) for key, each in value.items()}
    if isinstance(value, list):
        return [with_places(each, places) for each in value]
    if not isinstance(value, str):
        return value
    return re.sub(r"^<(\w\w+)>", lambda name: places.get(name[1], name[0]), value)


def find_place(candidates: tuple[str, ...], home: Home) -> str:
    """Return the real path of the first candidate whose variables are set."""
    variables = {name: value for name, value in os.environ.items() if value}
    for candidate in candidates:
        template = Template(candidate)
        if variables.keys() >= set(template.get_identifiers()):
            location = os.path.expanduser(template.substitute(variables))
            path = home.real_path(location) if os.path.isabs(location) else None
            if not path or re.search(r"[*?{}[\]]", path):
                cause = f'{candidate} is "{location}", which cannot be an agent\'s place'
                raise user_error(cause, "give a whole path, on this drive, without * ? { or [")
            return path
    raise user_error(f"none of {', '.join(candidates)} is set", "end the list with a path from ~")


def signs_of(keys: dict[str, Any], places: dict[str, str]) -> list[str]:
    """Return the files and folders of an agent's own. The rest of its home is its state."""
    sections = [each for value in keys.values() for each in listed(value) if isinstance(each, dict)]
    paths = [
        path for each in sections for key in ("path", "also") for path in listed(each.get(key, []))
    ]
    signs = dict.fromkeys(re.sub(r"/[^/]*[{*].*", "", path) for path in paths)
    return [sign for sign in signs if not sign.startswith(f"{places['agents']}/")]
