"""Find the words of a text that have the form of a path."""

import re
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from typing import NamedTuple

_FROM_SLASH_OR_DOT = re.compile(r"(?:/|\.(?=[\w./]))[\w.@~+%/-]*+")
_WORD = re.compile(rf"(?<![\w.@~+%/-])[\w@~+%-]*+{_FROM_SLASH_OR_DOT.pattern}")
_ASCII_WORD = re.compile(_WORD.pattern, re.ASCII)
_ENDS_A_VARIABLE = re.compile(r"""[})>%]\\?["']?\Z|\$\w+\\?["']\Z""")
_HOME = re.compile(r"""HOME\}?["']?\Z""")
_SCHEME = re.compile(r"[a-z]+:\Z")
_LOOK_BACK = 40
_LONGEST_LINE = 200
_QUOTES = "\"'`"
# The keys of settings, and the options of commands, whose values are paths.
_PATH_KEY = r"(?i:dir|director(?:y|ie)|path|root|folder|src|source|cwd)s?"
PATH_SETTING = re.compile(rf"""{_PATH_KEY}["']?[ \t]*+[:=][ \t]*+["']?(?P<path>[\w./-]++)""")
_AFTER_A_PATH_KEY = re.compile(rf"""{_PATH_KEY}["']?[ \t]*+[:=][ \t]*+["']?\Z""")


class Start(Enum):
    """What stands before a path, and so tells where it starts."""

    NOTHING = auto()
    VARIABLE = auto()
    """As in $ROOT/a.md. The word is what follows the slash."""
    UNKNOWN = auto()
    """A host, a wildcard or a backslash. The word cannot be followed, but may be listed."""


class Word(NamedTuple):
    start: int
    written: str
    origin: Start = Start.NOTHING

    @property
    def end(self) -> int:
        return self.start + len(self.written)

    def is_quoted(self, text: str) -> bool:
        return self.start > 0 and text[self.start - 1] in _QUOTES

    def line_before(self, text: str) -> str:
        return text[max(self.start - _LONGEST_LINE, 0) : self.start].rpartition("\n")[2]

    def is_in_a_drawing(self, text: str) -> bool:
        """Tell whether it is a branch of a drawn tree, whose indentation says where it is."""
        return text.endswith(("─ ", "|-- ", "`-- "), 0, self.start)

    def is_a_path_setting(self, text: str) -> bool:
        start = max(self.start - _LOOK_BACK, 0)
        return _AFTER_A_PATH_KEY.search(text, start, self.start) is not None


def path_words(text: str, with_spaces: Mapping[str, list[str]]) -> Iterator[Word]:
    """Yield the words with a slash or an extension, in order.

    `with_spaces` has the paths to look for although they hold spaces, by their last words.
    """
    for found in find_by_tail(_WORD, _FROM_SLASH_OR_DOT, text):
        word = _trimmed(text, found.start(), found[0])
        if word is None:
            continue
        for path in with_spaces.get(word.written, ()):
            if text.endswith(path, 0, word.end):
                word = _with_leading_folders(text, word.end - len(path), word.end)
                break
        yield word
        if not word.written.isascii():  # Chinese and Japanese set no spaces around a path
            for inner in _ASCII_WORD.finditer(text, word.start, word.end):
                if inner_word := _trimmed(text, inner.start(), inner[0]):
                    yield inner_word


def find_by_tail(
    whole: re.Pattern[str], tail: re.Pattern[str], text: str
) -> Iterator[re.Match[str]]:
    """Yield the matches of `whole`, which hold no space and end in a match of `tail`.

    If the tail starts with a sign, skipping ahead to that is far quicker than trying every word.
    """
    position = 0
    for ending in tail.finditer(text):
        start = max(position, text.rfind(" ", position, ending.start()))
        found = whole.search(text, start, ending.end())
        position = found.end() if found else ending.start()
        if found:
            yield found


def _with_leading_folders(text: str, start: int, end: int) -> Word:
    leading = re.search(r"[\w./-]*\Z", text[max(start - _LOOK_BACK, 0) : start])
    start -= len(leading[0]) if leading else 0
    return Word(start, text[start:end])


def _trimmed(text: str, start: int, written: str) -> Word | None:
    """Take off what belongs to the sentence. Return None for a path in the user's home."""
    if not written.endswith("/.."):
        written = written.rstrip(".")
    emphasis = len(written) - len(written.rstrip("_"))
    if emphasis and written.startswith("_" * emphasis):
        start += emphasis
        written = written[emphasis:-emphasis]
    if written.startswith("@"):
        start += 1
        written = written[1:]
    if not written.strip("./") or written.startswith("~"):
        return None

    before = text[start - 1 : start] if start else ""
    if before == "$" and "/" in written:
        variable, _, written = written.partition("/")
        start += len(variable) + 1
        return Word(start, written, Start.VARIABLE) if variable != "HOME" and written else None
    if before in ("\\", "*") and (before == "\\" or written.startswith(("/", "."))):
        is_emphasis = before == "*" and text.startswith("*", start + len(written))
        return Word(start, written, Start.NOTHING if is_emphasis else Start.UNKNOWN)
    if written.startswith("//"):
        scheme = _SCHEME.search(text, max(start - _LOOK_BACK, 0), start)
        prefix = scheme[0] if scheme else ""
        return Word(start - len(prefix), prefix + written, Start.UNKNOWN)
    if written.startswith("/"):
        if before == "<":
            return None  # a closing tag
        look_back = max(start - _LOOK_BACK, 0)
        if _HOME.search(text, look_back, start):
            return None
        if _ENDS_A_VARIABLE.search(text, look_back, start):
            return Word(start + 1, written[1:], Start.VARIABLE)
    return Word(start, written)
