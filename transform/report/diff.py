"""The plan as a patch, which `git apply` at the git root turns into the tree of `apply`."""

import zlib
from base64 import b85encode
from collections.abc import Iterator
from functools import cache
from hashlib import sha1

from transform.core.diagnostics import Findings
from transform.core.files import File
from transform.core.git import git_root
from transform.core.paths import inside, join
from transform.core.secrets import secret_lines
from transform.formats.lines import split_lines
from transform.formats.structured import is_structured
from transform.formats.text import canonical
from transform.report import Style
from transform.report.hunks import hunks, unified
from transform.sync.plan import Plan, Role, Write

_BINARY_LINE = 52
_LENGTH_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"


def render(plan: Plan, style: Style) -> bytes:
    if plan.blocked:
        return b""
    prefix = inside(git_root(plan.target) or plan.target, plan.target) or ""
    writes = [write for write in plan.writes if write.role is not Role.LOCAL]
    if not style.allow_secrets:
        writes = [write for write in writes if not write.private]
        _refuse_secrets(writes)
    # Latin-1 carries every byte through `str` unchanged.
    patches = (part for write in writes for part in _patch(write, join(prefix, write.path)))
    return "".join(patches).encode("latin-1")


def _patch(write: Write, path: str) -> Iterator[str]:
    before, after = write.before, write.after
    old_name, new_name = _quoted(f"a/{path}"), _quoted(f"b/{path}")
    yield f"diff --git {old_name} {new_name}\n"
    if before is None:
        yield f"new file mode {_mode(after)}\n"
    elif after is None:
        yield f"deleted file mode {_mode(before)}\n"
    elif _mode(before) != _mode(after):
        yield f"old mode {_mode(before)}\nnew mode {_mode(after)}\n"
    old, new = _data(before), _data(after)
    if old == new:
        return
    if _is_binary(write):
        yield f"index {_blob(before)}..{_blob(after)}\nGIT binary patch\n"
        yield from _literal(new)
        return
    yield f"--- {old_name if before else '/dev/null'}\n+++ {new_name if after else '/dev/null'}\n"
    old_lines, new_lines = _lines(old), _lines(new)
    yield unified(hunks(old_lines, new_lines), old_lines, new_lines)


def _refuse_secrets(writes: list[Write]) -> None:
    findings, lines_in = Findings(), cache(secret_lines)  # a base repeats its file's text
    for write in writes:
        old, new = (
            canonical(_data(file)).decode("latin-1") for file in (write.before, write.after)
        )
        lines = [lines_in(text, settings=is_structured(write.path)) for text in (old, new)]
        if not any(lines):
            continue
        found, binary = hunks(split_lines(old), split_lines(new)), _is_binary(write)
        shown = {n + 1 for h in found for n in h.old}, {n + 1 for h in found for n in h.new}
        visible = [n for side in (0, 1) for n in lines[side] if binary or n in shown[side]]
        if visible:
            cause = "the patch would show a literal credential, and a patch cannot be masked"
            fix = "use another format, or pass --allow-secrets"
            findings.error(cause, fix, write.path, visible[0])
    findings.raise_errors()


def _data(file: File | None) -> bytes:
    return file.data if file else b""


def _lines(data: bytes) -> list[str]:
    return split_lines(data.decode("latin-1"))


def _is_binary(write: Write) -> bool:
    return b"\0" in _data(write.before) or b"\0" in _data(write.after)


def _mode(file: File | None) -> str:
    return "100755" if file and file.executable else "100644"


def _blob(file: File | None) -> str:
    if file is None:
        return "0" * 40
    return sha1(b"blob %d\0" % len(file.data) + file.data, usedforsecurity=False).hexdigest()


def _literal(data: bytes) -> Iterator[str]:
    packed = zlib.compress(data)
    yield f"literal {len(data)}\n"
    for start in range(0, len(packed), _BINARY_LINE):
        chunk = packed[start : start + _BINARY_LINE]
        yield f"{_LENGTH_LETTERS[len(chunk) - 1]}{b85encode(chunk, pad=True).decode()}\n"
    yield "\n"


def _quoted(name: str) -> str:
    raw = name.encode().decode("latin-1")
    return '"' + raw.replace('"', '\\"') + '"' if '"' in raw or " " in raw else raw
