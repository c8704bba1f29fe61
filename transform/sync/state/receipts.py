"""The files that a rule has moved or edited in place, and would take once more if it could.

Most rules need no such record: a moved file no longer matches, and a replaced text is gone. One
that shifts headings or swaps two names cannot tell from the files that it has run.
"""

import json
from collections.abc import Mapping
from contextlib import suppress

from transform.core.diagnostics import user_error
from transform.formats.text import canonical
from transform.sync.units import Receipts
from transform.sync.workspace import Workspace

_VERSION = 1


def read_receipts(workspace: Workspace) -> Receipts:
    file = workspace.read_own(_path(workspace))
    if file is None:
        return {}
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        stored = json.loads(canonical(file.data))
        if stored["version"] == _VERSION:
            return {rule: frozenset(paths) for rule, paths in stored["done"].items()}
    cause = "is damaged, or was written by a newer transform"
    raise user_error(cause, "restore it with git, or upgrade transform", _path(workspace))


def update_receipts(workspace: Workspace, moved: Mapping[str, str], more: Receipts) -> None:
    """Have the recorded paths follow the files that move, and add more."""
    done = {
        rule: {moved.get(path, path) for path in paths}
        for rule, paths in read_receipts(workspace).items()
    }
    for rule, paths in more.items():
        done.setdefault(rule, set()).update(paths)
    listed = {rule: sorted(paths) for rule, paths in sorted(done.items()) if paths}
    if listed:
        text = json.dumps({"version": _VERSION, "done": listed}, indent=2, ensure_ascii=False)
        workspace.write_state(_path(workspace), f"{text}\n".encode())


def _path(workspace: Workspace) -> str:
    return f"{workspace.folders.state}/.done.json"  # no job's name starts with a dot
