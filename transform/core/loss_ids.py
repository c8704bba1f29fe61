"""The id by which a report names a loss, and by which a job accepts it.

An id reads `CODE:AGENTS:PATH#PARTS`, as in `key:codex,gemini:.agents/agents/review.md#color`. It
holds no wording, so it stays the same from one release to the next.
"""

import posixpath
import re
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple, get_args

from transform.core.codes import LossCode
from transform.core.lazy_regex import lazy_regex
from transform.core.paths import join

ANY = "*"
ID_FORM = "copy one from a report; it reads CODE:AGENTS:PATH"
_ID = lazy_regex(r"(?P<code>[^:]+):(?P<agents>[^:]+):(?P<path>.*?)(?:#(?P<parts>[^#]+))?")


class LossId(NamedTuple):
    code: str
    agents: tuple[str, ...]
    path: str
    parts: tuple[str, ...] = ()
    """The keys, servers or hooks of that file. With none, the id stands for the whole file."""

    @classmethod
    def parse(cls, text: str) -> "LossId | None":
        match = _ID.fullmatch(text.strip())
        if match is None or match["code"] not in (ANY, *get_args(LossCode)):
            return None
        parts = match["parts"].split(",") if match["parts"] else ()
        return cls(match["code"], tuple(match["agents"].split(",")), match["path"], tuple(parts))

    def __str__(self) -> str:
        text = f"{self.code}:{','.join(self.agents)}:{self.path}"
        if self.parts or "#" in self.path:
            return f"{text}#{','.join(self.parts) or ANY}"
        return text


def covering_id(texts: Sequence[str]) -> str:
    """Return one id for losses that differ only in their files and parts."""
    ids = [loss for loss in map(LossId.parse, texts) if loss is not None]
    if not ids:
        return ""
    paths = {loss.path for loss in ids}
    path = ids[0].path if len(paths) == 1 else join(posixpath.commonpath(paths), ANY)
    parts = dict.fromkeys(part for loss in ids for part in loss.parts)
    return str(ids[0]._replace(path=path, parts=tuple(parts)))


def id_part(name: str) -> str:
    """Return a key or a name without the characters that divide an id."""
    return re.sub(r"[\s,#]+", "_", name)


class Accepted:
    """The losses that a team has agreed to. In their ids, `*` stands for any text."""

    def __init__(self, ids: Iterable[str] = ()) -> None:
        self.unused = list(ids)
        """The ids that have covered no loss so far."""
        self._patterns: dict[str, re.Pattern[str]] = {}
        for text in self.unused:
            if accepted := LossId.parse(text):
                self._patterns[text] = _pattern(accepted)

    def covers(self, loss: LossId) -> bool:
        """Whether the loss is accepted for each of its agents, and in each of its parts."""
        if not self._patterns:
            return False
        for agent, part in product(loss.agents, loss.parts or ("",)):
            line = "\n".join([loss.code, agent, loss.path, part])
            covering = [text for text, wanted in self._patterns.items() if wanted.fullmatch(line)]
            if not covering:
                return False
            self.unused = [text for text in self.unused if text not in covering]
        return True


def _pattern(accepted: LossId) -> re.Pattern[str]:
    columns = [accepted.code], accepted.agents, [accepted.path], accepted.parts or [ANY]
    return re.compile("\n".join(_one_of(names) for names in columns))


def _one_of(names: Iterable[str]) -> str:
    choices = [".*".join(map(re.escape, name.split(ANY))) for name in names]
    return f"(?:{'|'.join(choices)})"
