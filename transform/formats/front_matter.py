"""This module finds and edits front matter as people write it, which often is not valid YAML."""

import re
from collections.abc import Iterable, Mapping
from sys import intern
from typing import NamedTuple

from transform.core.diagnostics import user_error
from transform.core.lazy_regex import lazy_regex
from transform.core.nodes import Value
from transform.formats import front_matter_syntax
from transform.formats.front_matter_values import is_prose, lenient_value, strictly_reads_as
from transform.formats.loose_description import continuing_entries
from transform.formats.text import Splice, line_at, spliced, with_final_newline
from transform.formats.yaml import entry_text, scalar_text

_OPENING = lazy_regex(r"\s*^---[ \t]*\n", re.MULTILINE)
_CLOSING = lazy_regex(r"^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.MULTILINE)
_EMPTY_HEAD = "---\n---\n"

# Each of the three ways to write a key has one group.
_PLAIN_KEY = r"""([^\s#"'\-\[{:][^:\n]*?)[ \t]*:(?=\s|$)"""
_KEY_WITHOUT_SPACE = r"([\w-]+):(?!//)"
_QUOTED_KEY = r"""["']([^"'\n]+)["'][ \t]*:"""
_KEY = f"(?:{_PLAIN_KEY}|{_KEY_WITHOUT_SPACE}|{_QUOTED_KEY})"
# An entry is a key and the lines that continue it, without the blank lines and comments after it.
_ENTRY = lazy_regex(rf"^{_KEY}(?P<value>.*\n(?:(?:#.*\n|\n)*(?!{_KEY})[^#\n].*\n)*)", re.MULTILINE)
_WHOLE_ENTRY = lazy_regex(rf"{_KEY}(?P<value>(?s:.*))")
_FIRST_LINE = lazy_regex(r"^[ \t]*[^#\s].*", re.MULTILINE)
_STARTS_WITH_A_KEY = lazy_regex(r"""["']?[\w.$-]+["']?[ \t]*:""")

# Most heads are as tidy as this, and need none of the slower search for what their author meant.
_TIDY_ENTRY = lazy_regex(r"^([a-z][\w-]*+):((?: .*+)?\n(?: .*+\n)*+)", re.MULTILINE)
_TIDY_HEAD = lazy_regex(
    r"""
    ---\n (?: \# .*+ \n )*+
    (?:
        (?! user: | assistant: | commentary: )  # these and a tag may belong to a description
        [a-z][\w-]*+ : (?: [ ] [^<\n]*+ )? \n (?: [ ] [^<\n]*+ \n )*+
    )*+
    ---\n
    """,
    re.VERBOSE,
)


class Meta(dict[str, Value]):
    """These are the values of front matter. A key is also found under another letter case."""

    def __missing__(self, key: str) -> Value:
        spelling = self._spelling(key)
        if spelling is None:
            raise KeyError(key)
        return self[spelling]

    def get(self, key: str, default: Value = None, /) -> Value:
        spelling = key if key in self else self._spelling(key)
        return default if spelling is None else self[spelling]

    def _spelling(self, key: str) -> str | None:
        lowered = key.lower()
        for spelling in self:
            if spelling.lower() == lowered:
                return spelling
        return None


class Page(NamedTuple):
    """A page is a Markdown text, split into its front matter (the head) and its body.

    A head may be TOML or JSON, but `split` finds only YAML, the one syntax that agents read.
    """

    head: str
    body: str

    @classmethod
    def split(cls, text: str) -> "Page":
        """Find the front matter. Prose between two rules is not taken for it."""
        opening = _OPENING.match(text)
        if opening is None:
            return cls("", text)
        closing = _CLOSING.search(text, opening.end())
        if closing is None or _is_prose_between_rules(text[opening.end() : closing.start()]):
            return cls("", text)
        return cls(text[: closing.end()], text[closing.end() :])

    @property
    def text(self) -> str:
        return self.head + self.body

    @property
    def syntax(self) -> str:
        """Return "yaml", "toml" or "json". A page without a head would get one in YAML."""
        return front_matter_syntax.syntax_of(self.head)

    @property
    def is_unreadable(self) -> bool:
        """Tell whether the text opens like front matter, but has none."""
        return not self.head and _OPENING.match(self.body) is not None

    def meta(self) -> Meta:
        """Return the values of the front matter."""
        if self.is_unreadable and re.match(r"\s*---[ \t]*\n[\w-]+:", self.body):
            raise user_error("the front matter never closes", "end it with a line of ---", line=1)
        if _TIDY_HEAD.fullmatch(self.head):
            pairs = _TIDY_ENTRY.findall(self.head)
            # Thousands of documents have the same few keys.
            meta = Meta({intern(key): lenient_value(key, value) for key, value in pairs})
            if len(meta) == len(pairs):
                return meta
        if self.syntax != "yaml":
            return Meta(front_matter_syntax.read(self.head))
        entries = _entries(self.head)
        return Meta({key: lenient_value(key, entry["value"]) for key, entry in entries.items()})

    def line_of(self, key: str) -> int:
        """Return the line of a key in any letter case, or 1 if it is missing."""
        if self.syntax != "yaml":
            return front_matter_syntax.line_of(self.head, key)
        for spelling, entry in _entries(self.head).items():
            if spelling.lower() == key.lower():
                return line_at(self.head, entry.start())
        return 1

    def edited(
        self,
        values: Mapping[str, Value] | None = None,
        rename: Mapping[str, str] | None = None,
        drop: Iterable[str] = (),
    ) -> "Page":
        """Rename, drop and set keys. Other entries and comments stay as they are.

        The exception is free text that a strict parser would misread, which gets quotes.
        """
        if self.syntax != "yaml":
            head = front_matter_syntax.edited(self.head, values or {}, rename or {}, drop)
            return Page(head, self.body if head else self.body.lstrip("\n"))

        meta = self.meta()
        head = with_final_newline(self.head.lstrip()) or _EMPTY_HEAD
        pending = {key.lower(): (key, value) for key, value in (values or {}).items()}
        new_names = {old.lower(): new for old, new in (rename or {}).items()}
        dropped = {key.lower() for key in drop}

        splices: list[Splice] = []
        seen = set()
        for entry in _all_entries(head):
            key = _key(entry)
            name = new_names.get(key.lower(), key)
            start, end = entry.span()
            if key in seen:  # a strict parser refuses the repeat
                splices.append((start, end, ""))
            elif name.lower() in pending:
                spelling, value = pending.pop(name.lower())
                splices.append((start, end, entry_text(spelling, value)))
            elif key.lower() in dropped:
                splices.append((start, end, ""))
            elif is_prose(key) and not strictly_reads_as(entry[0], key, meta[key]):
                splices.append((start, end, entry_text(name, meta[key])))
            elif name != key:
                splices.append((start, entry.start("value"), scalar_text(name) + ":"))
            seen.add(key)
        closing = _closing_line_start(head)
        for key, value in pending.values():
            splices.append((closing, closing, entry_text(key, value)))

        head = spliced(head, splices)
        if not _entries(head):
            return Page("", self.body.lstrip("\n"))
        return Page(head, self.body)


def header(values: Mapping[str, Value]) -> str:
    """Return new front matter that a strict YAML parser reads back unchanged."""
    if not values:
        return ""
    entries = "".join([entry_text(key, value) for key, value in values.items()])
    return f"---\n{entries}---\n"


def header_like(head: str, values: Mapping[str, Value]) -> str:
    """Return new front matter, with each entry spelt as in `head` if that is right and valid."""
    if not values or not head or front_matter_syntax.syntax_of(head) != "yaml":
        return header(values)
    written = {_key(entry): entry[0] for entry in _all_entries(head)}
    entries = []
    for key, value in values.items():
        ours = entry_text(key, value)
        theirs = written.get(key, ours)
        is_kept = theirs != ours and "\n#" not in theirs and strictly_reads_as(theirs, key, value)
        entries.append(theirs if is_kept else ours)
    return f"---\n{''.join(entries)}---\n"


def _entries(head: str) -> dict[str, re.Match[str]]:
    """Return the entries by key. One that only repeats an earlier entry is left out."""
    entries: dict[str, re.Match[str]] = {}
    for entry in _all_entries(head):
        key = _key(entry)
        first = entries.setdefault(key, entry)
        if first is not entry and first["value"].strip() != entry["value"].strip():
            line = line_at(head, entry.start())
            raise user_error(f'the front matter has "{key}" twice', "keep one", line=line)
    return entries


def _all_entries(head: str) -> list[re.Match[str]]:
    return _with_whole_description(list(_ENTRY.finditer(head, 0, _closing_line_start(head))))


def _key(entry: re.Match[str]) -> str:
    return entry[1] or entry[2] or entry[3]


def _with_whole_description(entries: list[re.Match[str]]) -> list[re.Match[str]]:
    """Join the description with those of its lines that only look like keys."""
    for index, entry in enumerate(entries[:-1]):
        if _key(entry).lower() != "description":
            continue
        following = [(_key(later), later["value"]) for later in entries[index + 1 :]]
        last = index + continuing_entries(entry["value"], following)
        if last == index:
            break
        whole = _WHOLE_ENTRY.match(entry.string, entry.start(), entries[last].end())
        return [*entries[:index], whole or entry, *entries[last + 1 :]]
    return entries


def _closing_line_start(head: str) -> int:
    return head.rfind("\n", 0, -1) + 1


def _is_prose_between_rules(inner: str) -> bool:
    """Tell whether the first line that is no comment starts with anything but a key."""
    first_line = _FIRST_LINE.search(inner)
    if first_line is None:
        return False
    return _STARTS_WITH_A_KEY.match(first_line[0]) is None
