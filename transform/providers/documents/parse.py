"""One provider's file as a neutral document."""

import re
from collections.abc import Container

from transform.core.diagnostics import TransformError, located, user_error
from transform.core.names import kebab
from transform.core.nodes import Value
from transform.core.yaml_nodes import parse_yaml
from transform.formats import structured
from transform.formats.front_matter import Meta, Page
from transform.formats.text import line_at
from transform.providers.documents import globs
from transform.providers.documents.activation import Modes, is_true
from transform.providers.documents.naming import summary
from transform.providers.fields import read_fields
from transform.providers.model import Audience, Document, Fields, Toolset
from transform.providers.profile.schema import (
    MANUAL,
    Activation,
    DocumentFormat,
    DocumentKind,
    Profile,
)
from transform.providers.tools import read_toolset

WAS = "converted-from"
"""In the metadata of a skill that stands for a rule or a command."""
_LATE_FRONT_MATTER = re.compile(r"\s*(?:<!--(?:(?!-->).)*+-->\s*)++---[ \t]*\n[\w-]+:", re.DOTALL)
_COMMENTED = re.compile(r'^# description: (".*")$', re.MULTILINE)


class DocumentParser:
    def __init__(
        self, profile: Profile, kind: DocumentKind, fmt: DocumentFormat, providers: Container[str]
    ):
        self._profile, self._kind, self._form, self._providers = profile, kind, fmt, providers
        self._modes = Modes(fmt)

    def parse(self, name: str, path: str, text: str) -> Document:
        fmt, kind = self._form, self._kind
        page, meta = self._split(path, text)
        if fmt.set:
            meta = Meta({k: v for k, v in meta.items() if fmt.set.get(k, ()) != v})
        if fmt.named and meta.get("name") == kebab(name):
            meta.pop("name", None)
        scope: tuple[Activation, tuple[str, ...]] = Activation.ALWAYS, ()
        tools, own = Toolset(), Fields()
        if kind is DocumentKind.RULE:
            scope = self._scope(page, meta)
        elif kind is DocumentKind.SUBAGENT:
            tools, own = read_toolset(meta, fmt.access, self._profile.tools)
        if (
            kind is not DocumentKind.SKILL
            and "model" in meta
            and not self._is_portable(meta["model"])
        ):
            own["model"] = meta.pop("model")
        fields, audience = read_fields(
            meta, fmt, self._profile, self._providers, flat=kind is DocumentKind.SKILL
        )
        if own and not self._profile.is_layout:
            mine = self._profile.name
            audience = Audience(audience.providers, {mine: {**audience.own.get(mine, {}), **own}})
        if kind is DocumentKind.SUBAGENT:
            name = str(fields.pop("name", None) or name)
        found = Document(
            kind, name, path, page.body, fields, audience, "", "", *scope, tools, page.head
        )
        return _unwrapped(found) if kind is DocumentKind.SKILL and "metadata" in fields else found

    def _split(self, path: str, text: str) -> tuple[Page, Meta]:
        if not structured.is_structured(path):
            if self._form.header == "none":
                return Page("", text), Meta()
            if late := _LATE_FRONT_MATTER.match(text):
                cause = "the front matter is not at the start, so no agent reads it"
                raise user_error(
                    cause, "move the comment below it", line=line_at(text, late.end()) - 1
                )
            page = Page.split(text)
            return page, page.meta()
        meta = Meta(mapping(structured.parse(path, text), "its top level"))
        body = meta.pop(self._form.body, None)
        if not isinstance(body, str):
            raise user_error(f'has no text under "{self._form.body}"', "add it")
        return Page("", body), meta

    def _scope(self, page: Page, meta: Meta) -> tuple[Activation, tuple[str, ...]]:
        """Takes the keys that it reads out of `meta`."""
        fmt = self._form
        if "# description" in page.head and (commented := _COMMENTED.search(page.head)):
            meta.setdefault("description", parse_yaml(commented[1]).value)
        given: dict[str, Value] = {}
        listed = None
        for key in list(meta):
            lowered = key.lower()
            if lowered == fmt.globs.lower() or fmt.read_as.get(lowered) == "globs":
                listed = meta.pop(key) or listed
                if lowered in self._modes.keys:
                    given[lowered] = ",".join(globs.parsed(listed))
            elif lowered in self._modes.keys:
                given[lowered] = meta.pop(key)
        patterns = globs.parsed(listed)
        try:
            mode = self._modes.read(given, bool(patterns), bool(meta.get("description")))
        except TransformError:
            with located("", page.line_of(next(iter(given)))):  # looked up only when needed
                raise
        if mode is Activation.ALWAYS and fmt.globs.lower() in given:
            patterns = ()
        return mode, patterns

    def _is_portable(self, model: Value) -> bool:
        known = self._profile.models
        return bool(known) and re.fullmatch(known, str(model)) is not None


def _unwrapped(skill: Document) -> Document:
    """The rule or command that a skill was made from."""
    metadata = skill.fields["metadata"]
    was = metadata.get(WAS) if isinstance(metadata, dict) else None
    if was not in (DocumentKind.COMMAND.noun, *(f"{mode} rule" for mode in Activation)):
        return skill
    fields = {k: v for k, v in skill.fields.items() if k not in ("name", "metadata")}
    if skill.description == summary(skill):  # it was made up
        del fields["description"]
    manual = is_true(fields.pop(MANUAL, None))
    if was == DocumentKind.COMMAND.noun:
        return skill._replace(kind=DocumentKind.COMMAND, fields=fields)
    mode = Activation.MANUAL if manual else Activation(was.split()[0])
    patterns = globs.parsed(fields.pop("paths", None))
    return skill._replace(kind=DocumentKind.RULE, fields=fields, activation=mode, globs=patterns)


def mapping(value: Value, what: str) -> Fields:
    if value is not None and not isinstance(value, dict):
        raise user_error(f"{what} is not a mapping of keys", "correct it")
    return value or {}


def at(document: Value, keys: tuple[str, ...]) -> Value:
    """The value under a path of keys in a settings file, or None."""
    for depth, key in enumerate(keys):
        holder = f'"{".".join(keys[:depth])}"' if depth else "its top level"
        document = mapping(document, holder).get(key)
    return document
