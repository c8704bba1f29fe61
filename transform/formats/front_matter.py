"""Front matter as people write it, which often is not valid YAML."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from transform.core.diagnostics import TransformError, user_error
from transform.core.nodes import Value
from transform.core.yaml_nodes import parse_yaml, plain_value
from transform.formats.text import Splice, line_at, spliced
from transform.formats.yaml import entry_text, scalar_text

_OPENING = re.compile(r"\s*^---[ \t]*\n", re.MULTILINE)
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.MULTILINE)
_KEY = r"""(?:([^\s#"'\-\[{:][^:\n]*?)[ \t]*:(?=\s|$)|([\w-]+):(?!//)|["']([^"'\n]+)["'][ \t]*:)"""
# A key and the lines that continue it. Blank lines and comments between entries are nobody's.
_ENTRY = re.compile(rf"^{_KEY}(.*\n(?:(?:#.*\n|\n)*(?!{_KEY})[^#\n].*\n)*)", re.MULTILINE)
_QUOTED = r'"[^"\\\n]*"'
_QUOTED_LIST = re.compile(rf"\[{_QUOTED}(?:, ?{_QUOTED})*\]|- {_QUOTED}(?:\n *- {_QUOTED})*")
# Free text, in which `[a] [b]`, `a: b` and `#12` mean what they say.
_PROSE_KEYS = frozenset({"description", "argument-hint", "title", "name", "when_to_use"})


class Meta(dict[str, Value]):
    """Front-matter values. A key is also found under another letter case."""

    def __missing__(self, key: str) -> Value:
        for spelling, value in self.items():
            if spelling.lower() == key.lower():
                return value
        raise KeyError(key)

    def get(self, key: str, default: Value = None, /) -> Value:
        try:
            return self[key]
        except KeyError:
            return default


class Page(NamedTuple):
    """A Markdown text. `head + body` is the whole of it."""

    head: str
    body: str

    @classmethod
    def split(cls, text: str) -> "Page":
        """Find the front matter. Prose between two rules is not taken for it."""
        opening = _OPENING.match(text)
        closing = opening and _CLOSING.search(text, opening.end())
        if opening and closing and _starts_with_key(text[opening.end() : closing.start()]):
            return cls(text[: closing.end()], text[closing.end() :])
        return cls("", text)

    @property
    def text(self) -> str:
        return self.head + self.body

    @property
    def is_unreadable(self) -> bool:
        """Whether the text opens like front matter, but has none."""
        return not self.head and _OPENING.match(self.body) is not None

    def meta(self) -> Meta:
        if self.is_unreadable and re.match(r"\s*---[ \t]*\n[\w-]+:", self.body):
            raise user_error("the front matter never closes", "end it with a line of ---", line=1)
        return Meta({key: _value(key, entry) for key, entry in self._entries().items()})

    def line_of(self, key: str) -> int:
        lines = (m for k, m in self._entries().items() if k.lower() == key.lower())
        return line_at(self.head, entry.start()) if (entry := next(lines, None)) else 1

    def edited(
        self,
        values: Mapping[str, Value] | None = None,
        rename: Mapping[str, str] | None = None,
        drop: Iterable[str] = (),
    ) -> "Page":
        """Rename, drop and set keys. Other entries and comments stay as they are."""
        meta = self.meta()
        page = Page((self.head.lstrip() or "---\n---\n").removesuffix("\n") + "\n", self.body)
        pending = {key.lower(): (key, value) for key, value in (values or {}).items()}
        renamed = {old.lower(): new for old, new in (rename or {}).items()}
        dropped = {key.lower() for key in drop}
        splices: list[Splice] = []
        for key, entry in page._entries().items():
            name = renamed.get(key.lower(), key)
            if name.lower() in pending:
                splices.append((*entry.span(), entry_text(*pending.pop(name.lower()))))
            elif key.lower() in dropped:
                splices.append((*entry.span(), ""))
            elif key.lower() in _PROSE_KEYS and not _strictly_reads_as(entry[0], key, meta[key]):
                splices.append((*entry.span(), entry_text(name, meta[key])))
            elif name != key:
                splices.append((entry.start(), entry.start(4), scalar_text(name) + ":"))
        end = page.head.rindex("\n", 0, -1) + 1
        splices += [(end, end, entry_text(key, value)) for key, value in pending.values()]
        page = Page(spliced(page.head, splices), self.body)
        return page if page._entries() else Page("", self.body.lstrip("\n"))

    def _entries(self) -> dict[str, re.Match[str]]:
        entries: dict[str, re.Match[str]] = {}
        for entry in _ENTRY.finditer(self.head, 0, self.head.rfind("\n", 0, -1) + 1):
            key = entry[1] or entry[2] or entry[3]
            if key in entries:
                line = line_at(self.head, entry.start())
                raise user_error(f'the front matter has "{key}" twice', "keep one", line=line)
            entries[key] = entry
        return entries


def header(values: Mapping[str, Value]) -> str:
    """New front matter that a strict YAML parser reads back unchanged."""
    if not values:
        return ""
    return "---\n" + "".join([entry_text(key, value) for key, value in values.items()]) + "---\n"


def _starts_with_key(inner: str) -> bool:
    first = re.search(r"^[ \t]*[^#\s].*", inner, re.MULTILINE)
    return first is None or re.match(r"""["']?[\w.$-]+["']?[ \t]*:""", first[0]) is not None


def _value(key: str, entry: re.Match[str]) -> Value:
    raw = entry[4].strip()
    one_line, prose = "\n" not in entry[4][:-1], key.lower() in _PROSE_KEYS
    if one_line and raw[:1] not in "\"'>|#":
        if prose:
            return raw if key.lower() != "name" else re.split(r"[ \t]+# ", raw)[0]
        if raw[0] not in "[{":
            return plain_value(re.split(r"[ \t]+# ", raw)[0] if "#" in raw else raw)
    if simple := re.fullmatch(r'"([^"\\\n]*)"|\'([^\'\n]*)\'', raw):
        return simple[1] or simple[2] or ""
    if not prose and _QUOTED_LIST.fullmatch(raw):  # as globs mostly are
        return raw.split('"')[1::2]
    try:
        value = parse_yaml("key: " + entry[4].replace("\n\t", "\n  ")).value["key"]
    except TransformError:
        return _loose(raw, prose)
    braces = raw.startswith("{") and all(inner is None for inner in value.values())
    return raw if braces and raw != "{}" else value


def _loose(raw: str, prose: bool) -> Value:
    lines = [line.strip() for line in raw.split("\n")]
    if not prose and all(line.startswith("- ") for line in lines):
        return [_unquoted(line[2:].strip()) for line in lines]
    return _unquoted(" ".join(lines))


def _unquoted(text: str) -> str:
    quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "\"'"
    return text[1:-1] if quoted and not re.search(r"[\"'] *, *[\"']", text) else text


def _strictly_reads_as(entry: str, key: str, value: Value) -> bool:
    try:
        return bool(parse_yaml(entry).value == {key: value})
    except TransformError:
        return False
