"""Pick out the few files that may refer to something that moves, without parsing any."""

import re
from collections.abc import Iterable

from transform.core.paths import basename, parent, without_suffix
from transform.formats.text import canonical
from transform.references.moves import MovedFiles

_ALPHANUMERIC = re.compile(rb"[a-z0-9]+")
_STANDING_FOR_A_FOLDER = ("index", "__init__")
_MOST_NAMES = 24
"""With more names than this, searching for each takes longer than reading the text."""


class NameSearch:
    """However a name is escaped, its runs of letters and digits stay as they are."""

    def __init__(self, moves: MovedFiles, more_names: Iterable[str]) -> None:
        names = {*more_names, *map(basename, moves.folders)}
        for old, new in moves.files.items():
            stem = without_suffix(basename(old))
            names.add(stem)
            if stem in _STANDING_FOR_A_FOLDER:
                names.add(basename(parent(old)))
            if basename(new) != basename(old):  # a wiki link may now find two files
                names.add(without_suffix(basename(new)))
        self._is_selective = len(names) <= _MOST_NAMES
        runs = (_ALPHANUMERIC.findall(name.lower().encode()) for name in names)
        self._runs_of_names = [sorted(each, key=len, reverse=True) for each in runs]
        folders = {basename(parent(path)) for path in (*moves.files, *moves.folders)}
        self._runs_of_names += [[f"{folder}/*".lower().encode()] for folder in folders if folder]

    def may_be_in(self, data: bytes) -> bool:
        if not self._is_selective:
            return True
        text = canonical(data).lower()
        for runs in self._runs_of_names:
            for run in runs:
                if run not in text:
                    break
            else:
                return True
        return False
