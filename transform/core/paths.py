"""This module handles paths with forward slashes, the only kind that is stored or shown."""

import os
import re

from transform.core import limits
from transform.core.diagnostics import user_error
from transform.core.lazy_regex import lazy_regex

SKILL_FILE = "SKILL.md"

_PLAIN_SEGMENTS = lazy_regex(r"(?:/(?!(?i:\.git)\b)\.?\w[\w.-]*+)++")
# The next two are strings, so that they are compiled only for the rare path that is not plain.
_FORBIDDEN_CHARACTER = r"[\x00-\x1f\x7f\\\ud800-\udfff]"
# Windows and macOS open the repository's folder under each of these spellings.
_GIT_FOLDER = (
    r"(?i)(?:^|/)(?:\.git|git~1)[. ]*(?:[/:]|$)|[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]"
)


def safe_path(path: str) -> str:
    """Normalise a path that must stay inside its root, or refuse it."""
    if path.count("/") > limits.NESTING:
        raise user_error(f"a path is more than {limits.NESTING} folders deep", "flatten it")
    if _PLAIN_SEGMENTS.fullmatch(f"/{path}"):
        return path  # one match settles nearly every path
    if re.search(_FORBIDDEN_CHARACTER, path):
        raise user_error(
            f"the path {path!a} holds a backslash, a control character or bytes that are not UTF-8",
            "rename it, and separate folders with /",
        )
    segments = [segment for segment in path.split("/") if segment not in ("", ".")]
    has_drive = path[1:2] == ":"
    is_absolute = path.startswith("/") or has_drive
    if is_absolute or not segments or segments[0] == "~" or ".." in segments:
        raise user_error(
            f'the path "{path}" is not inside its root', "use a relative path without .."
        )
    if re.search(_GIT_FOLDER, path):
        raise user_error(f'the path "{path}" may lead into .git', "choose another path")
    return "/".join(segments)


def inside(root: str, location: str) -> str | None:
    """Return the path of a location below a root: "" for the root itself, and None if outside.

    Neither may lead through a symbolic link.
    """
    prefix = slashed(root).rstrip("/") + "/"
    location = slashed(location) + "/"
    if not location.startswith(prefix):
        return None
    return location[len(prefix) : -1]


def slashed(path: str) -> str:
    """Replace the system's separators with forward slashes."""
    return path.replace(os.sep, "/")


def relative(path: str, start: str) -> str:
    """Return `path` as seen from `start`. On another drive of Windows it stays absolute."""
    try:
        return slashed(os.path.relpath(path, start))
    except ValueError:
        return slashed(os.path.abspath(path))


def join(folder: str, name: str) -> str:
    """Join two parts of a path, either of which may be empty."""
    if folder and name:
        return f"{folder}/{name}"
    return folder or name


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def basename(path: str) -> str:
    return path.rpartition("/")[2]


def suffix(path: str) -> str:
    """Return the extension in lower case, with its dot. A name such as `.env` has none."""
    dot = path.rfind(".")
    return path[dot:].lower() if dot > path.rfind("/") + 1 else ""


def ancestors(folder: str) -> list[str]:
    """Return a folder and all those above it, nearest first."""
    folders = [folder]
    above = os.path.dirname(folder)
    while above != folders[-1]:
        folders.append(above)
        above = os.path.dirname(above)
    return folders


def without_suffix(path: str) -> str:
    return path[: len(path) - len(suffix(path))]


def path_from(folder: str, path: str) -> str:
    """Return the way from a folder to a path. Both are normalised, and start at the same root."""
    up = folder.split("/") if folder else []
    down = path.split("/") if path else []
    shared = 0
    for left, right in zip(up, down, strict=False):
        if left != right:
            break
        shared += 1
    return "/".join([".."] * (len(up) - shared) + down[shared:]) or "."
