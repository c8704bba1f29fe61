"""A file that is one unit."""

import os
from functools import partial

from transform.core.files import File
from transform.core.paths import suffix
from transform.formats import structured
from transform.formats.text import as_text, canonical
from transform.sync.editors.merge import Merged, merge_lines, merge_values
from transform.sync.plan import ConflictHunk
from transform.sync.records.record import Flags, Record
from transform.sync.units import Place, Unit

_EXECUTABLE = frozenset({"x"})
_HAS_MODES = os.name != "nt"


class WholeFileEditor:
    comparable = staticmethod(canonical)

    def __init__(self, path: str, file: File | None) -> None:
        self._path, self._file = path, file
        self._content = file and canonical(file.data)

    def actual(self, place: Place, record: Record | None) -> bytes | None:
        return self._content

    def claim(self, place: Place, desired: bytes) -> bool:
        return False

    def merge(self, base: bytes | None, actual: bytes, desired: bytes) -> Merged:
        yours, source, original = as_text(actual), as_text(desired), as_text(base or b"")
        if yours is None or source is None or original is None:
            return Merged(
                None, (ConflictHunk(0, *(f"({len(s)} bytes)\n" for s in (actual, desired))),)
            )
        old = None if base is None else original.content
        merged = merge_lines(old, yours.content, source.content)
        if not structured.is_structured(self._path):
            return merged
        return self._merge_settings(merged, old, yours.content, source.content)

    def _merge_settings(self, merged: Merged, base: str | None, yours: str, source: str) -> Merged:
        """Settings must still parse afterwards, and JSON has no room for conflict markers."""
        is_json = suffix(self._path).startswith(".json")
        parses = partial(structured.parses, self._path)
        if merged.content and not merged.conflict_hunks:
            if parses(merged.content.decode()) or not parses(source):
                return merged
            merged = merge_lines(None, yours, source)
        if is_json and base is not None and all(map(parses, (base, yours, source))):
            conflict_hunks: list[ConflictHunk] = []
            sides = (structured.parse(self._path, text) for text in (base, yours, source))
            value = merge_values(next(sides), next(sides), next(sides), conflict_hunks)
            if not conflict_hunks and isinstance(value, dict):
                return Merged(structured.rewrite(self._path, yours, value).encode())
        return merged._replace(content=None) if is_json else merged

    def put(
        self, place: Place, unit: Unit, edited: bytes | None, flags: Flags
    ) -> tuple[bool, Flags]:
        before = self._file
        content = unit.content if edited is None else edited
        executable = bool(unit.mode & 0o100)
        if before is None:
            self._file = File(content, unit.mode)
        elif canonical(content) == self._content:
            self._file = File(before.data, _mode(before.mode, executable, flags))
        else:
            data = _in_style_of(before.data, content)
            self._file = File(data, _mode(before.mode, executable, flags))
        if executable:
            flags |= _EXECUTABLE
        elif _HAS_MODES:  # Windows cannot see that a source is executable, so the record stands
            flags -= _EXECUTABLE
        return self._file != before, flags

    def remove(self, place: Place, record: Record) -> None:
        self._file = self._content = None

    def release(self, place: Place) -> None:
        pass

    def result(self) -> File | None:
        return self._file


def _mode(mode: int, executable: bool, flags: Flags) -> int:
    """An existing file's mode. We take away only an executable bit that we gave it."""
    if not _HAS_MODES:
        return mode
    if executable and not mode & 0o100:
        return mode | (mode & 0o444) >> 2
    if not executable and flags >= _EXECUTABLE:
        return mode & ~0o111
    return mode


def _in_style_of(existing: bytes, content: bytes) -> bytes:
    """Keep the line ends and encoding that git or an editor gave the file."""
    if canonical(existing) is existing:
        return content
    old, new = as_text(existing), as_text(content)
    return old.encode(new.content) if old and new else content
