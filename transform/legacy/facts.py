"""Read what a document says of itself: its type, status, date and title."""

import json
import re
from typing import NamedTuple

from transform.core.diagnostics import TransformError
from transform.core.nodes import Value
from transform.core.paths import suffix
from transform.formats import jsonc
from transform.formats.front_matter import Page
from transform.legacy.tokens import fold

# Where a document has several of these keys, the earlier one counts.
_TYPE_KEYS = ("doc_type", "type", "category")
_STATUS_KEYS = ("status", "状态")
_DATE_KEYS = ("date", "created", "created_at", "日期", "reviewed", "updated", "updated_at")
_KEYS = (*_TYPE_KEYS, *_STATUS_KEYS, *_DATE_KEYS, "title")

# This finds `status: x` in YAML files, which would be slow to parse in full, and
# `- **Status**: x` in the opening lines of decision records, which no shared reader knows.
_FIELD_LINE = re.compile(rf"(?i)\n(?:[-*] )?[*\"']*({'|'.join(_KEYS)})[*\"']* *[:：]\**[ \t]*(.*)")
_KEY_WITH_WIDE_COLON = re.compile(r"^(\w+)：", re.MULTILINE)
# With `markdown.sections` too, the shared readers would slow indexing by more than a tenth.
_HEADING = re.compile(r"^#{1,6}[ \t]+(.*)", re.MULTILINE)
_NUMERIC_DATE = re.compile(
    r"(?<!\d)((?:19|20)\d\d)[-/.年](1[0-2]|0?[1-9])[-/.月](3[01]|[12]\d|0?[1-9])(?!\d)"
)
_WRITTEN_DATE = re.compile(r"(\w+) (\w+?)(?:st|nd|rd|th)?,? (\d{4})\b")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")

# All lengths are in characters.
_OPENING_LENGTH = 600
_MAX_LABEL_LENGTH = 40
_MAX_DATE_LENGTH = 40
_MAX_JSONC_LENGTH = 100_000


class Facts(NamedTuple):
    """A fact that the document does not state is empty."""

    type: str
    status: str
    date: str
    title: str


def facts_of(path: str, text: str) -> Facts:
    extension = suffix(path)
    if extension in (".json", ".jsonc"):
        fields = _json_fields(text)
    elif extension in (".yaml", ".yml"):
        fields = _yaml_fields(text)
    else:
        fields = _markdown_fields(text)
    return Facts(
        type=_first_label(fields, _TYPE_KEYS),
        status=_first_label(fields, _STATUS_KEYS),
        date=_first_date(fields) or _parse_date(path),
        title=fields.get("title", ""),
    )


def _markdown_fields(text: str) -> dict[str, str]:
    page = Page.split(text)
    opening = page.body[:_OPENING_LENGTH]
    fields = _front_matter_fields(page.head) if page.head else _line_fields(opening)
    if not fields.get("title"):
        fields["title"] = _first_heading(opening)
    return fields


def _front_matter_fields(head: str) -> dict[str, str]:
    if "：" in head:  # Chinese input methods type this colon, which YAML does not know
        head = _KEY_WITH_WIDE_COLON.sub(r"\1: ", head)
    try:
        meta = Page(head, body="").meta()
    except TransformError:
        return _line_fields(head)  # history cannot be corrected, so take what can be read
    fields = {}
    for key, value in meta.items():
        if key.lower() in _KEYS:
            fields[key.lower()] = _without_markup(_value_text(value))
    return fields


def _value_text(value: Value) -> str:
    if isinstance(value, list):
        return ", ".join(_value_text(item) for item in value)
    if value is None or isinstance(value, dict):
        return ""
    return str(value)


def _first_heading(text: str) -> str:
    heading = _HEADING.search(text)
    return heading[1].rstrip("# \t") if heading else ""


def _yaml_fields(text: str) -> dict[str, str]:
    # `- status: x` belongs to an item of a list, so it is indented out of sight.
    return _line_fields(text.replace("\n- ", "\n  "))


def _line_fields(text: str) -> dict[str, str]:
    """Return the fields that stand on unindented lines. Of two with one key, the first counts."""
    fields: dict[str, str] = {}
    for key, rest in _FIELD_LINE.findall("\n" + text):
        value, _, _comment = rest.partition(" # ")
        fields.setdefault(key.lower(), _without_markup(value))
    return fields


def _without_markup(value: str) -> str:
    return value.strip().strip("\"'`*")


def _json_fields(text: str) -> dict[str, str]:
    try:
        document = _parse_json(text)
    except (TransformError, RecursionError):
        return {}  # the file is still searched as text
    if not isinstance(document, dict):
        return {}
    fields = {}
    for key, value in document.items():
        if isinstance(value, str) and value.isprintable():
            fields[key.lower()] = value
    return fields


def _parse_json(text: str) -> Value:
    try:
        return json.loads(text)  # many times faster than the parser that knows comments
    except ValueError:
        if len(text) > _MAX_JSONC_LENGTH:
            return None
        return jsonc.parse(text)


def _first_label(fields: dict[str, str], keys: tuple[str, ...]) -> str:
    """Return the first value of these keys that is short enough to filter by, in lower case."""
    for key in keys:
        if key not in fields:
            continue
        label = fold(fields[key]).strip(" .。").lower()
        if label not in ("", "null", "~") and len(label) <= _MAX_LABEL_LENGTH:
            return label
    return ""


def _first_date(fields: dict[str, str]) -> str:
    for key in _DATE_KEYS:
        if key not in fields:
            continue
        if date := _parse_date(fields[key]):
            return date
    return ""


def _parse_date(text: str) -> str:
    """Return the date in a text as YYYY-MM-DD. `04/03/2026` gives none, as it reads two ways."""
    if found := _NUMERIC_DATE.search(text):
        year, month, day = found.groups()
        return f"{year}-{month:0>2}-{day:0>2}"
    if found := _WRITTEN_DATE.match(text[:_MAX_DATE_LENGTH].lower()):
        day, month_name, year = found.groups()
        if not day.isdigit():  # "March 4" and not "4 March"
            day, month_name = month_name, day
        abbreviation = month_name[:3]
        if day.isdigit() and abbreviation in _MONTHS:
            month_number = _MONTHS.index(abbreviation) + 1
            return f"{year}-{month_number:02}-{day:0>2}"
    return ""
