"""This module fits the handlers of python-frontmatter to what a migration needs.

The library's own TOML handler needs the `toml` package, which predates TOML 1.0. None of its
handlers writes comments, and those that read do not give the line of an error.
"""

import re
from collections.abc import Mapping
from typing import Any

from frontmatter.default_handlers import BaseHandler, JSONHandler, YAMLHandler

from transform.core.dates import iso_text
from transform.core.nodes import Value
from transform.formats import jsonc, toml
from transform.formats.toml_values import needs_a_header, pair, sections
from transform.formats.yaml import entry_text

CommentLines = Mapping[str | None, str]
"""These are the lines that go above each key. Those under None go last."""


class _Yaml(YAMLHandler):
    def export(self, metadata: dict[str, Value], **options: Any) -> str:
        entries = {key: entry_text(key, value) for key, value in metadata.items()}
        return _with_comments(entries, options["comments"])


class _Toml(BaseHandler):
    FM_BOUNDARY = re.compile(r"^\+\+\+$", re.MULTILINE)
    START_DELIMITER = END_DELIMITER = "+++"

    def load(self, fm: str) -> Any:
        return toml.parse(fm)

    def export(self, metadata: dict[str, Value], **options: Any) -> str:
        pairs = {}
        tables = {}
        for key, value in metadata.items():
            if needs_a_header(value):
                tables[key] = "".join(sections((key,), value))
            else:
                pairs[key] = pair((key,), value) + "\n"
        # A pair below a header would belong to that table.
        return _with_comments(pairs | tables, options["comments"])


class _Json(JSONHandler):
    def load(self, fm: str, **options: Any) -> Any:
        return jsonc.parse(fm)

    def export(self, metadata: dict[str, Value], **options: Any) -> str:
        return super().export(metadata, indent=2, ensure_ascii=False, default=iso_text)


def _with_comments(entries: Mapping[str, str], comments: CommentLines) -> str:
    text = "".join(comments.get(key, "") + entry for key, entry in entries.items())
    return (text + comments.get(None, "")).removesuffix("\n")


HANDLERS: dict[str, BaseHandler] = {"yaml": _Yaml(), "toml": _Toml(), "json": _Json()}
