"""Relative paths with forward slashes: the only kind that is stored or shown."""

import os
import re

from transform.core import limits
from transform.core.diagnostics import user_error

_PLAIN = re.compile(r"(?:/(?!(?i:\.git)\b)\.?\w[\w.-]*+)++")
_CONTROL = r"[\x00-\x1f\x7f\\\ud800-\udfff]"
# Windows and macOS open the repository's folder under each of these spellings.
_GIT_FOLDER = (
    r"(?i)(?:^|/)(?:\.git|git~1)[. ]*(?:[/:]|$)|[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]"
)


def safe_path(path: str) -> str:
    """Normalise a path that must stay inside its root, or refuse it."""
    if path.count("/") > limits.NESTING:
        raise user_error(f"a path is more than {limits.NESTING} folders deep", "flatten it")
    if _PLAIN.fullmatch(f"/{path}"):
        return path
    if re.search(_CONTROL, path):
        raise user_error(
            f"the path {path!a} holds a backslash, a control character or bytes that are not UTF-8",
            "rename it, and separate folders with /",
        )
    parts = [part for part in path.split("/") if part not in ("", ".")]
    if not parts or ".." in parts or path[0] == "/" or path[1:2] == ":" or parts[0] == "~":
        raise user_error(
            f'the path "{path}" is not inside its root', "use a relative path without .."
        )
    if re.search(_GIT_FOLDER, path):
        raise user_error(f'the path "{path}" may lead into .git', "choose another place")
    return "/".join(parts)


def inside(root: str, path: str) -> str | None:
    """`path` relative to `root` ("" for the root itself), or None. Both are absolute and real."""
    root, path = slashed(root).rstrip("/") + "/", slashed(path) + "/"
    return path[len(root) : -1] if path.startswith(root) else None


def slashed(path: str) -> str:
    return path.replace(os.sep, "/")


def relative(path: str, start: str) -> str:
    """`path` as seen from `start`. On another drive of Windows it stays absolute."""
    try:
        return slashed(os.path.relpath(path, start))
    except ValueError:
        return slashed(os.path.abspath(path))


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder and name else folder or name


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def basename(path: str) -> str:
    return path.rpartition("/")[2]


def suffix(path: str) -> str:
    """The extension in lower case, with its dot."""
    name = basename(path)
    return name[dot:].lower() if (dot := name.rfind(".")) > 0 else ""


def ancestors(folder: str) -> list[str]:
    """An absolute folder and all above it, nearest first."""
    folders = [folder]
    while (above := os.path.dirname(folders[-1])) != folders[-1]:
        folders.append(above)
    return folders
