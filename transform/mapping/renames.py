"""Replace the old names of things with their new ones, as whole words and in one pass."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from transform.core.diagnostics import suggest, user_error
from transform.core.paths import parent

_ONLY_WORDS = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256))
_Meanings = dict[str, str | None]
"""The new spelling by source folder. None where two entries claim the old one."""


class Renames:
    def __init__(self) -> None:
        self._tables: dict[str, dict[bytes, dict[str, _Meanings]]] = {}

    def declare(self, catalog: str, renames: Iterable[tuple[str, str, str]]) -> None:
        """Each is an old spelling, a new one, and the folder within which that holds."""
        spellings: dict[str, _Meanings] = {}
        for old, new, within in renames:
            meanings = spellings.setdefault(old, {})
            meanings[within] = new if meanings.get(within, new) == new else None
        # Filed under its rarest word, a spelling is sought only in the texts that may hold it.
        uses = Counter(word for old in spellings for word in _words(old))
        index = self._tables[catalog] = {}
        for old, meanings in spellings.items():
            rarest = min(_words(old), key=uses.__getitem__, default=b"")
            index.setdefault(rarest, {})[old] = meanings

    def made(self, path: str, catalogs: Sequence[str], text: str) -> str:
        """The text of the source file at `path`, renamed. The longest spelling wins."""
        words, table = {b"", *_words(text)}, {}
        for catalog in catalogs:
            if (index := self._tables.get(catalog)) is None:
                raise user_error(f'there is no catalog "{catalog}"', suggest(catalog, self._tables))
            for word in words & index.keys():
                for old, meanings in index[word].items():
                    if old in text and (new := _nearest(meanings, path)) is not None:
                        table[old] = new
        if not table:
            return text
        anywhere = "|".join(map(_whole, sorted(table, key=len, reverse=True)))
        return re.sub(anywhere, lambda found: table[found[0]], text, flags=re.ASCII)


def _words(text: str) -> list[bytes]:
    return text.encode("ascii", "replace").translate(_ONLY_WORDS).split()


def _nearest(meanings: _Meanings, path: str) -> str | None:
    while path and path not in meanings:
        path = parent(path)
    return meanings.get(path)


def _whole(old: str) -> str:
    """Not as a piece of a longer name, path or address."""
    before = r"(?<![\w./:~}<*)\]-])" if old[0] == "/" else r"(?<![\w-])(?<!\w:)" * old[0].isalnum()
    return before + re.escape(old) + r"(?![\w-]|[/.:]\w)" * old[-1].isalnum()
