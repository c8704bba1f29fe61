"""Edit a file that is one unit."""

import os
from stat import S_IXUSR

from transform.core.files import File
from transform.core.paths import suffix
from transform.formats import structured
from transform.formats.notes import without_note
from transform.formats.text import as_text, canonical
from transform.sync.editors.base import FileEditor
from transform.sync.editors.merge import Merged, merge_lines, merge_values
from transform.sync.plan import ConflictHunk
from transform.sync.records.record import EXECUTABLE, Flags, Record
from transform.sync.units import Place, Unit

_HAS_MODES = os.name != "nt"
_READ_BITS = 0o444
_EXECUTE_BITS = 0o111


class WholeFileEditor(FileEditor):
    def __init__(self, path: str, file: File | None) -> None:
        self._path = path
        self._file = file
        self._content = canonical(file.data) if file else None

    def comparable(self, content: bytes) -> bytes:
        return canonical(content)

    def actual(self, place: Place, record: Record | None) -> bytes | None:
        return self._content

    def merge(self, base: bytes | None, actual: bytes, desired: bytes) -> Merged:
        original = as_text(base or b"")
        yours = as_text(actual)
        source = as_text(desired)
        if original is None or yours is None or source is None:
            sizes = ConflictHunk(0, f"({len(actual)} bytes)\n", f"({len(desired)} bytes)\n")
            return Merged(None, (sizes,))

        base_text = None if base is None else original.content
        if structured.is_structured(self._path):
            return _merge_settings(self._path, base_text, yours.content, source.content)
        return merge_lines(base_text, yours.content, source.content)

    def put(
        self, place: Place, unit: Unit, edited: bytes | None, flags: Flags
    ) -> tuple[bool, Flags]:
        before = self._file
        content = unit.content if edited is None else edited
        is_executable = bool(unit.mode & S_IXUSR)
        if before is None:
            self._file = File(content, unit.mode)
        else:
            if canonical(content) == self._content:
                data = before.data
            else:
                data = _in_style_of(before.data, content)
            self._file = File(data, _updated_mode(before.mode, flags, is_executable=is_executable))

        if is_executable:
            flags |= {EXECUTABLE}
        elif _HAS_MODES:  # Windows cannot see that a source is executable, so the record stands
            flags -= {EXECUTABLE}
        return self._file != before, flags

    def remove(self, place: Place, record: Record) -> None:
        self._file = None
        self._content = None

    def release(self, place: Place) -> None:
        """Take out the note that the file is generated, since it no longer is."""
        text = as_text(self._file.data) if self._file else None
        if self._file and text and (content := without_note(text.content)) != text.content:
            self._file = self._file._replace(data=text.encode(content))
            self._content = content.encode()

    def result(self) -> File | None:
        return self._file


def _merge_settings(path: str, base: str | None, yours: str, source: str) -> Merged:
    """Merge by line, provided that the result still parses. JSON falls back on merging by value."""
    merged = merge_lines(base, yours, source)
    if merged.content and not merged.conflict_hunks:
        if structured.parses(path, merged.content.decode()) or not structured.parses(path, source):
            return merged
        merged = merge_lines(None, yours, source)

    if not suffix(path).startswith(".json"):
        return merged
    if base is not None:
        text = _merge_json_by_value(path, base, yours, source)
        if text is not None:
            return Merged(text.encode())
    return Merged(None, merged.conflict_hunks)  # JSON has no room for conflict markers


def _merge_json_by_value(path: str, base: str, yours: str, source: str) -> str | None:
    """Return the user's text with the merged values in it, or None if they do not merge."""
    if not all(structured.parses(path, text) for text in (base, yours, source)):
        return None
    your_value = structured.parse(path, yours)
    value, conflict_hunks = merge_values(
        structured.parse(path, base), your_value, structured.parse(path, source)
    )
    if conflict_hunks or not isinstance(value, dict) or not isinstance(your_value, dict):
        return None
    return structured.rewrite(path, yours, value)


def _updated_mode(mode: int, flags: Flags, *, is_executable: bool) -> int:
    """Return the mode for an existing file. We take away only an executable bit that we gave it."""
    if not _HAS_MODES:
        return mode
    if is_executable and not mode & S_IXUSR:
        return mode | (mode & _READ_BITS) >> 2  # whoever may read it may run it
    if not is_executable and EXECUTABLE in flags:
        return mode & ~_EXECUTE_BITS
    return mode


def _in_style_of(existing: bytes, content: bytes) -> bytes:
    """Return `content` with the line ends and encoding that git or an editor gave the file."""
    if canonical(existing) == existing:
        return content
    existing_text = as_text(existing)
    new_text = as_text(content)
    if existing_text is None or new_text is None:
        return content
    return existing_text.encode(new_text.content)
