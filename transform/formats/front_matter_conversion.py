"""This module converts front matter between YAML, TOML and JSON, or says what would be lost."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

import frontmatter
import yaml

from transform.core.dates import date_or_text
from transform.core.diagnostics import Diagnostic, TransformError, user_error
from transform.core.nodes import Node, Value
from transform.core.yaml_nodes import Doubtful, Timestamp, parse_yaml
from transform.formats import structured
from transform.formats.front_matter import Page
from transform.formats.front_matter_handlers import HANDLERS, CommentLines
from transform.formats.front_matter_syntax import document, key_places, read
from transform.formats.text import line_at, line_end


def converted(page: Page, syntax: str, new_values: Mapping[str, Value], source: str) -> Page:
    """Return the page with its head in another syntax, and with `new_values` set in it.

    Errors name lines of `source`, the text of the file before any edit.
    """
    if page.syntax == "yaml" and page.meta():
        page = page.edited()  # this quotes free text, so that a strict parser reads it as meant
    try:
        return Page(_converted_head(page, syntax, new_values), page.body)
    except TransformError as error:
        diagnostics = [_in_source(each, page.head, source) for each in error.diagnostics]
        raise TransformError(diagnostics) from None


def _converted_head(page: Page, syntax: str, new_values: Mapping[str, Value]) -> str:
    text = document(page.head) if page.head else ""
    spellings = {key.lower(): key for key in new_values}
    if page.syntax == "yaml":
        old_values = _yaml_values(text, replaced=spellings)
    else:
        old_values = read(page.head)
    values = {spellings.get(key.lower(), key): value for key, value in old_values.items()}
    values.update(new_values)
    for key, value in values.items():
        if missing := _missing_from(syntax, value):
            cause = f'"{key}" holds {missing}, which {syntax.upper()} does not have'
            raise user_error(cause, "drop the key, or set another value", line=page.line_of(key))

    comments = _comments(page.syntax, text, spellings, syntax)
    if not values and not comments:
        return ""
    post = frontmatter.Post("", HANDLERS[syntax])
    post.metadata = values
    return frontmatter.dumps(post, comments=comments) + "\n"


def _yaml_values(text: str, replaced: Mapping[str, str]) -> dict[str, Value]:
    """Read YAML strictly. A value that is to stay must mean the same to every reader."""
    root = parse_yaml(text)
    if root.value is None:
        return {}
    if not isinstance(root.value, dict):
        raise user_error("the front matter is not keys and values", "write key: value", line=2)
    for key, entry in root.children.items():
        if str(key).lower() in replaced:
            continue
        for node in _scalars(entry):
            if _is_doubtful(node, text):
                cause = f'YAML readers differ on "{text[node.start : node.end]}"'
                fix = "quote it, or write true, false or a plain number"
                raise user_error(cause, fix, line=line_at(text, node.start))
    values: dict[str, Value] = _with_dates(root.value)
    return values


def _scalars(node: Node) -> Iterator[Node]:
    if not node.children:
        yield node
    for child in node.children.values():
        yield from _scalars(child)


def _is_doubtful(node: Node, text: str) -> bool:
    """Tell whether a scalar is text to us and something else in YAML 1.1, as `no` is."""
    if isinstance(node.value, Doubtful):
        return True
    is_plain_text = type(node.value) is str and text[node.start : node.end] == node.value
    if not is_plain_text:
        return False
    resolver = yaml.resolver.Resolver()
    tag = resolver.resolve(yaml.ScalarNode, node.value, (True, False))
    return bool(tag != resolver.DEFAULT_SCALAR_TAG)


def _with_dates(value: Value) -> Value:
    if isinstance(value, dict):
        return {key: _with_dates(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_with_dates(item) for item in value]
    return date_or_text(value) if isinstance(value, Timestamp) else value


def _missing_from(syntax: str, value: Value) -> str:
    """Name the first thing in a value that a syntax cannot write, if there is one."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return next(filter(None, (_missing_from(syntax, item) for item in value)), "")
    if syntax == "toml" and value is None:
        return "null"
    if syntax == "json" and isinstance(value, float) and not math.isfinite(value):
        return repr(value)
    return ""


def _comments(
    old_syntax: str, text: str, spellings: Mapping[str, str], new_syntax: str
) -> CommentLines:
    """Give each comment to the key in whose entry it stands, or else to the next one."""
    found = structured.comments(f"head.{old_syntax}", text)
    if found and new_syntax == "json":
        offset, _ = found[0]
        cause = "the front matter has a comment, which JSON cannot hold"
        raise user_error(cause, "remove it, or choose yaml or toml", line=line_at(text, offset))

    places = key_places(old_syntax, text)
    ends = [line_end(text, place.end - 1) for place in places]
    keys = [*(spellings.get(place.key.lower(), place.key) for place in places), None]
    lines: dict[str | None, str] = defaultdict(str)
    for offset, comment in found:
        for line in comment.split("\n"):
            marked = line if line.startswith("#") else f"# {line}"
            lines[keys[bisect_right(ends, offset)]] += f"{marked}\n"
    return lines


def _in_source(diagnostic: Diagnostic, head: str, source: str) -> Diagnostic:
    """Move an error to where its line stood before the edits, if that line is unchanged."""
    source_lines = source.split("\n")
    for line in head.split("\n")[diagnostic.line - 1 : diagnostic.line]:
        if line in source_lines:
            return replace(diagnostic, line=source_lines.index(line) + 1)
    return diagnostic
