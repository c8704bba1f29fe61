"""The Kept guard: content that a run moves from one file to another really arrives there.

A *home* is a file in which moved content may live on. Each line must stand under the same headings,
in a home that agents load at the same times. Code must keep its white space. Each value and comment
of settings must be found again.
"""

import json
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress

from transform.core.diagnostics import TransformError
from transform.core.files import File
from transform.core.paths import basename
from transform.formats import structured
from transform.formats.text import as_text, canonical
from transform.sync.editors.opening import open_editor
from transform.sync.guards.missing import Missing, missing_from_text, missing_value
from transform.sync.plan import Change
from transform.sync.records.base import Base
from transform.sync.units import KEYED, Output, Place
from transform.sync.workspace import Workspace

# Content is copied into the neutral layout, and from there back to the agents.
_COPY_STEPS = 2


def keeps_typed_lines(place: Place, base: Base, actual: bytes, merged: bytes | None) -> bool:
    """Return whether a merge holds each line that a person added."""
    if place.kind in KEYED or structured.is_structured(place.path):
        return True  # settings may be merged by value, which changes their lines
    typed_lines = set(base.added_lines(actual))
    return typed_lines.issubset((merged or b"").split(b"\n"))


def missing_content(
    output: Output, changes: Sequence[Change], workspace: Workspace
) -> dict[str, Missing]:
    """Return the first thing that the whole plan loses of each file whose content is moved."""
    copies_by_source: dict[str, list[str]] = {}
    for change in changes:
        for source in change.origin.sources:
            copies_by_source.setdefault(source, []).append(change.place.path)

    missing_by_path = {}
    for place, named_homes in output.moved.items():
        write = workspace.writes.get(place.path)
        if write is None or write.before is None or place.path in missing_by_path:
            continue
        home_paths = _with_copies([place.path, *named_homes], copies_by_source)
        homes = _read_homes(home_paths, workspace)
        homes = {path: _with_new_paths(home, output.renamed) for path, home in homes.items()}
        original = _with_new_paths(write.before, output.renamed)
        if missing := _first_missing(place, original, homes, output.trigger):
            missing_by_path[place.path] = missing
    return missing_by_path


def _with_copies(paths: list[str], copies_by_source: Mapping[str, list[str]]) -> list[str]:
    """Return the paths, and then those of the files that are made from them, each once."""
    found = dict.fromkeys(paths)  # as a set that keeps its order
    for _ in range(_COPY_STEPS):
        for path in list(found):
            for copy in copies_by_source.get(path, ()):
                found[copy] = None
    return list(found)


def _with_new_paths(file: File, renamed: Mapping[str, str]) -> File:
    """Spell each file that moves in one way, since its mentions may or may not have followed."""
    data = file.data
    for old, new in renamed.items():
        data = data.replace(old.encode(), new.encode())
        data = data.replace(basename(old).encode(), basename(new).encode())
    return file._replace(data=data)


def _read_homes(paths: Iterable[str], workspace: Workspace) -> dict[str, File]:
    homes = {}
    for path in paths:
        with suppress(TransformError):  # what cannot be read keeps nothing
            if file := workspace.read(workspace.resolve(path)):
                homes[path] = file
    return homes


def _first_missing(
    place: Place, original: File, homes: Mapping[str, File], trigger: Callable[[str, str], Hashable]
) -> Missing | None:
    if place.kind in KEYED:
        content = open_editor(place, original, {}).actual(place, None)
        value = json.loads(content) if content else None
        return missing_value(value, _texts_of(homes).values())

    data = canonical(original.data)
    text = as_text(data)
    if text is None:
        has_exact_copy = any(home.data == data for home in homes.values())
        return None if has_exact_copy else Missing("its content")

    # A home counts if agents load it whenever they loaded the original. None is any time.
    original_trigger = trigger(place.path, text.content)
    loaded_homes = {}
    for path, home in _texts_of(homes).items():
        if original_trigger is None or trigger(path, home) in (original_trigger, None):
            if home == text.content:
                return None
            loaded_homes[path] = home
    if not loaded_homes and text.content.strip():
        return Missing("when it applies")
    return missing_from_text(place.path, text.content, loaded_homes)


def _texts_of(files: Mapping[str, File]) -> dict[str, str]:
    """Return the text of each file that is not binary."""
    texts = {}
    for path, file in files.items():
        text = as_text(file.data)
        if text is not None:
            texts[path] = text.content
    return texts
