"""Replace the old names of things with their new ones, as whole words and in one pass."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from transform.core.diagnostics import suggest, user_error
from transform.core.paths import parent

_NewByFolder = dict[str, str | None]
"""The new name for one old name in each source folder. It is None where two renames disagree."""

_WordIndex = dict[bytes, dict[str, _NewByFolder]]
"""The old names of a catalog, each filed under the rarest word in it."""

_NO_WORD = b""
"""The key in the index for a name without ASCII letters or digits, which any text may hold."""

_NON_WORD_TO_SPACE = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256))

_NOT_AFTER_PATH = r"(?<![\w./:~}<*)\]-])"
_NOT_AFTER_NAME = r"(?<![\w-])(?<!\w:)"
_NOT_BEFORE_NAME = r"(?![\w-]|[/.:]\w)"


class Renames:
    """Holds the renames of each catalog.

    There may be thousands. The index by word lets a text be searched only for those it may hold.
    """

    def __init__(self) -> None:
        self._indexes: dict[str, _WordIndex] = {}

    def declare(self, catalog: str, renames: Iterable[tuple[str, str, str]]) -> None:
        """Add a catalog's renames: each an old name, a new one, and the folder it applies in."""
        by_old_name: dict[str, _NewByFolder] = {}
        for old, new, folder in renames:
            new_by_folder = by_old_name.setdefault(old, {})
            is_ambiguous = folder in new_by_folder and new_by_folder[folder] != new
            new_by_folder[folder] = None if is_ambiguous else new
        self._indexes[catalog] = _index_by_rarest_word(by_old_name)

    def apply(self, text: str, path: str, catalogs: Sequence[str]) -> str:
        """Make the catalogs' renames in the text of source file `path`. The longest name wins."""
        words = {_NO_WORD, *_words(text)}
        replacements: dict[str, str] = {}
        for catalog in catalogs:
            index = self._index_of(catalog)
            for word in words & index.keys():
                for old, new_by_folder in index[word].items():
                    if old not in text:
                        continue
                    new = _new_name_at(path, new_by_folder)
                    if new is not None:
                        replacements[old] = new
        if not replacements:
            return text

        longest_first = sorted(replacements, key=len, reverse=True)
        any_name = "|".join(_whole_name_pattern(old) for old in longest_first)
        return re.sub(any_name, lambda match: replacements[match[0]], text, flags=re.ASCII)

    def _index_of(self, catalog: str) -> _WordIndex:
        if catalog not in self._indexes:
            raise user_error(f'there is no catalog "{catalog}"', suggest(catalog, self._indexes))
        return self._indexes[catalog]


def _index_by_rarest_word(by_old_name: dict[str, _NewByFolder]) -> _WordIndex:
    frequency: Counter[bytes] = Counter()
    for old in by_old_name:
        frequency.update(_words(old))

    index: _WordIndex = {}
    for old, new_by_folder in by_old_name.items():
        rarest = min(_words(old), key=lambda word: frequency[word], default=_NO_WORD)
        index.setdefault(rarest, {})[old] = new_by_folder
    return index


def _words(text: str) -> list[bytes]:
    """Return the runs of ASCII letters and digits. A byte table finds them faster than a regex."""
    return text.encode("ascii", "replace").translate(_NON_WORD_TO_SPACE).split()


def _new_name_at(path: str, new_by_folder: _NewByFolder) -> str | None:
    """Return the new name that the nearest folder above `path` gives."""
    while path and path not in new_by_folder:
        path = parent(path)
    return new_by_folder.get(path)


def _whole_name_pattern(name: str) -> str:
    """Return a regex that matches the name, but not as part of a longer name, path or URL."""
    regex = re.escape(name)
    if name.startswith("/"):
        regex = _NOT_AFTER_PATH + regex
    elif name[0].isalnum():
        regex = _NOT_AFTER_NAME + regex
    if name[-1].isalnum():
        regex += _NOT_BEFORE_NAME
    return regex
