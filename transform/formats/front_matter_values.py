"""This module reads one value of front matter as its author meant it, be it valid YAML or not."""

import re
from textwrap import dedent

from transform.core.diagnostics import TransformError
from transform.core.lazy_regex import lazy_regex
from transform.core.nodes import Value
from transform.core.yaml_nodes import parse_yaml, plain_value

# These keys hold free text, in which `[a] [b]`, `a: b` and `#12` mean what they say.
_PROSE_KEYS = frozenset({"description", "argument-hint", "title", "name", "when_to_use"})
# With one of these, a value starts as a quoted text, a block of text or a comment.
_INDICATORS = ('"', "'", ">", "|", "#")
_TRAILING_COMMENT = lazy_regex(r"[ \t]+# .*")
_LINE_AT_THE_MARGIN = lazy_regex(r"\n\S")
_BLOCK_INDICATOR = lazy_regex(r"\A[|>][+-]?[ \t]*\n\s*")
_INNER_ENTRY = lazy_regex(r"(?P<key>[^\s#-].*?):(?P<value>(?: .*)?\n(?:(?:[ #-].*)?\n)*+)")
_DEEPEST_LOOSE_MAPPING = 8
_SIMPLY_QUOTED = lazy_regex(r""""[^"\\\n]*"|'[^'\n]*'""")
_ITEM = r'"[^"\\\n]*"'
_LIST_OF_QUOTED = lazy_regex(rf"\[{_ITEM}(?:, ?{_ITEM})*\]|- {_ITEM}(?:\n *- {_ITEM})*")
_WORD = r"[A-Za-z_.][\w./*-]*"
_LIST_OF_WORDS = lazy_regex(rf"\n( *)- {_WORD}\n(?:\1- {_WORD}\n)*", re.ASCII)
_ONE_INNER_ENTRY = lazy_regex(rf"\n +(?P<key>[a-z][a-z-]*): (?P<word>{_WORD})\n", re.ASCII)


def is_prose(key: str) -> bool:
    return key.lower() in _PROSE_KEYS


def lenient_value(key: str, source: str, depth: int = 0) -> Value:
    """Return the value of an entry. `source` is all that follows the colon, with its last newline.

    The usual forms are read without the YAML parser, which is slow to import and to run.
    """
    text = source.strip()
    is_one_line = "\n" not in source[:-1]
    if is_one_line and text and not text.startswith(_INDICATORS):
        if key.lower() == "name":
            return _without_comment(text)
        if is_prose(key):
            return text
        if not text.startswith(("[", "{")):
            return plain_value(_without_comment(text))
    if _SIMPLY_QUOTED.fullmatch(text):
        return text[1:-1]
    if not is_prose(key) and _LIST_OF_QUOTED.fullmatch(text):
        return text.split('"')[1::2]  # every second piece stood between quotes
    if not is_prose(key) and _LIST_OF_WORDS.fullmatch(source):
        return [plain_value(word) for word in text.split()[1::2]]
    if not is_prose(key) and (entry := _ONE_INNER_ENTRY.fullmatch(source)):
        return {entry["key"]: plain_value(entry["word"])}

    try:
        entries = parse_yaml("key: " + source.replace("\n\t", "\n  ")).value
    except TransformError:
        return _loose_mapping(key, source, depth) or _invalid_yaml_value(key, text)
    if len(entries) > 1:  # lines of a description that look like keys
        return _invalid_yaml_value(key, text)
    value = entries["key"]
    return text if _is_glob_in_braces(text, value) else value


def strictly_reads_as(entry: str, key: str, value: Value) -> bool:
    """Tell whether a YAML parser takes the text of an entry for this key and value."""
    try:
        return bool(parse_yaml(entry).value == {key: value})
    except TransformError:
        return False


def _without_comment(line: str) -> str:
    return _TRAILING_COMMENT.sub("", line) if "#" in line else line


def _is_glob_in_braces(text: str, value: Value) -> bool:
    """Tell whether YAML has taken a glob such as `{api,web}` for a mapping without values."""
    if not text.startswith("{") or text == "{}":
        return False
    return all(inner is None for inner in value.values())


def _loose_mapping(key: str, source: str, depth: int) -> dict[str, Value] | None:
    """Read indented keys one by one, so that a slip in one value leaves the others whole."""
    first_line, _, below = source.partition("\n")
    if is_prose(key) or _without_comment(first_line).strip() or depth >= _DEEPEST_LOOSE_MAPPING:
        return None
    lines = below.expandtabs(2).split("\n")
    block = dedent("".join(f"{line}\n" for line in lines if line.strip()[:1] not in ("", "#")))
    mapping: dict[str, Value] = {}
    position = 0
    while position < len(block):
        entry = _INNER_ENTRY.match(block, position)
        if entry is None or _unquoted(entry["key"]) in mapping:
            return None
        name = _unquoted(entry["key"])
        mapping[name] = lenient_value(name, entry["value"], depth + 1)
        position = entry.end()
    return mapping


def _invalid_yaml_value(key: str, text: str) -> Value:
    lines = [line.strip() for line in text.split("\n")]
    if is_prose(key):
        if _LINE_AT_THE_MARGIN.search(text):  # pasted in, so its line breaks are meant
            return _unquoted(_BLOCK_INDICATOR.sub("", text))
        return _unquoted(" ".join(lines))
    lines = [_without_comment(line) for line in lines if line and not line.startswith("#")]
    if lines and all(line.startswith("- ") for line in lines):
        return [_unquoted(line.removeprefix("- ").strip()) for line in lines]
    return _unquoted(" ".join(lines))


def _unquoted(text: str) -> str:
    is_quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "\"'"
    is_several = re.search(r"[\"'] *, *[\"']", text) is not None  # as in "a", "b"
    return text[1:-1] if is_quoted and not is_several else text
