"""Find the placeholders in a text, by one agent's grammar."""

from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from transform.core.lazy_regex import lazy_regex
from transform.providers.profile.schema import Placeholders
from transform.providers.profile.slots import slot_pattern

FileExists = Callable[[str], bool]

# For each key of `Placeholders` but `shell`, what its slot may hold.
SLOT_CONTENT = {
    "nth": r"\d+",
    "all": "",
    "folder": "",
    "editor": "",
    "variables": r"\w+",
    "named": r"[^{}\n]+",
    "file": r"[\w./-]*\w",
}
_BRACE = lazy_regex(r"[{}]")
_NOT_BEFORE_A_MENTION = lazy_regex(r"[\w`]")


class Placeholder(NamedTuple):
    start: int
    end: int
    written: str
    kind: str
    value: str
    """What stands in its slot. An argument's number is counted from 0."""

    @property
    def meaning(self) -> Hashable:
        """Equal for two placeholders that stand for the same, in whichever grammar."""
        if self.kind in ("editor", "variables"):
            return self.written
        if self.kind == "shell":
            return self.kind, self.value.split()[0]  # the rest may hold placeholders of its own
        return self.kind, self.value


def may_have_placeholders(text: str, syntax: Placeholders) -> bool:
    """Rule most texts out, far more quickly than a search could."""
    return any(map(text.__contains__, syntax.signs))


def find_placeholders(text: str, syntax: Placeholders, exists: FileExists) -> list[Placeholder]:
    """Return a text's placeholders in order. Of two that overlap, the earlier or longer wins."""
    if not may_have_placeholders(text, syntax):
        return []
    candidates = [*_shell_spans(text, syntax), *_simple_ones(text, syntax, exists)]
    candidates.sort(key=lambda candidate: (candidate.start, -candidate.end))
    found: list[Placeholder] = []
    for candidate in candidates:
        if not found or candidate.start >= found[-1].end:
            found.append(candidate)
    return found


def _simple_ones(text: str, syntax: Placeholders, exists: FileExists) -> Iterator[Placeholder]:
    for kind, slot_content in SLOT_CONTENT.items():
        for spelling in getattr(syntax, kind):
            for match in slot_pattern(spelling, slot_content).finditer(text):
                value = match.groupdict().get("x", "")
                previous = text[match.start() - 1 : match.start()]
                if kind in ("nth", "all") and syntax.escape and previous == syntax.escape:
                    continue
                if kind == "file" and _NOT_BEFORE_A_MENTION.match(previous):
                    continue
                # With nothing to close it, "@name" is a file only if that file is there.
                if kind == "file" and spelling.endswith(">") and not exists(value):
                    continue
                if kind == "nth":
                    value = str(int(value) - syntax.first)
                yield Placeholder(match.start(), match.end(), match[0], kind, value)


def _shell_spans(text: str, syntax: Placeholders) -> Iterator[Placeholder]:
    for spelling in syntax.shell:
        opening, _, closing = spelling.partition("<x>")
        if opening not in text:
            continue
        partners = _closing_braces(text) if closing == "}" else {}
        start = text.find(opening)
        while start >= 0:
            inside = start + len(opening)
            close = partners.get(inside - 1, -1) if closing == "}" else text.find(closing, inside)
            if close < 0 and closing != "}":
                break
            is_mid_word = _NOT_BEFORE_A_MENTION.match(text[start - 1 : start])
            if close < 0 or (is_mid_word and not syntax.anywhere):
                start = text.find(opening, start + 1)
                continue
            end = close + len(closing)
            if text[inside:close].strip():
                yield Placeholder(start, end, text[start:end], "shell", text[inside:close])
            start = text.find(opening, end)


def _closing_braces(text: str) -> dict[int, int]:
    """Return the position of the partner of each opening brace that has one."""
    partners = {}
    open_braces = []
    for brace in _BRACE.finditer(text):
        if brace[0] == "{":
            open_braces.append(brace.start())
        elif open_braces:
            partners[open_braces.pop()] = brace.start()
    return partners
