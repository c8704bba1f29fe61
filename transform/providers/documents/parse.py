"""Read one provider's file as a neutral document."""

import re
from collections.abc import Container, Sequence

from transform.core.diagnostics import TransformError, located, user_error
from transform.core.lazy_regex import lazy_regex
from transform.core.names import kebab
from transform.core.yaml_nodes import parse_yaml
from transform.formats import structured
from transform.formats.front_matter import Meta, Page
from transform.formats.notes import without_note
from transform.formats.text import line_at, with_final_newline
from transform.providers.documents import globs
from transform.providers.documents.activation import ActivationKeys
from transform.providers.documents.toolsets import read_toolset
from transform.providers.fields import read_fields, with_own_keys
from transform.providers.model import Document, Fields, Toolset
from transform.providers.profile.schema import Activation, DocumentFormat, DocumentKind, Profile
from transform.providers.values import as_mapping

_ALL_TOOLS = Toolset()
_LATE_FRONT_MATTER = lazy_regex(r"\s*(?:<!--(?:(?!-->).)*+-->\s*)++---[ \t]*\n[\w-]+:", re.DOTALL)
_DESCRIPTION_COMMENT = lazy_regex(r'^# description: (".*")$', re.MULTILINE)


def split_page(text: str) -> Page:
    if late := _LATE_FRONT_MATTER.match(text):
        cause = "the front matter is not at the start, so no agent reads it"
        line = line_at(text, late.end()) - 1
        raise user_error(cause, "move the comment below it", line=line)
    return Page.split(without_note(text))


class DocumentParser:
    """Parses one kind of document for one provider. `providers` holds the names of all."""

    def __init__(
        self,
        profile: Profile,
        kind: DocumentKind,
        fmt: DocumentFormat,
        providers: Container[str],
        project: str = "",
        found_at: str = "",
    ) -> None:
        """`project` and `found_at` say where the documents stand, and each of them gets both."""
        self._project = project
        self._found_at = found_at
        self._profile = profile
        self._kind = kind
        self._format = fmt
        self._providers = providers
        self._activation_keys = ActivationKeys(fmt)

    def parse(self, name: str, path: str, text: str) -> Document:
        if self._format.is_structured(path):
            keys = as_mapping(structured.parse(path, text), "its top level")
            return self.parse_keys(name, path, keys, self._format.body)
        if self._format.header == "none":
            return self.parse_page(name, path, Page("", text), Meta())
        page = split_page(text)
        return self.parse_page(name, path, page, page.meta())

    def parse_keys(self, name: str, path: str, keys: Fields, body_keys: Sequence[str]) -> Document:
        """Parse a document whose text stands under some of its keys."""
        meta = Meta(keys)
        texts = [meta.pop(key) for key in body_keys if isinstance(keys.get(key), str)]
        if not texts:
            raise user_error(f'has no text under "{body_keys[0]}"', "add it")
        body = "\n".join(with_final_newline(text) for text in texts if text)
        return self.parse_page(name, path, Page("", body), meta)

    def parse_page(self, name: str, path: str, page: Page, meta: Meta) -> Document:
        """Parse a document whose front matter has been read. That empties `meta` in part."""
        kind = self._kind
        self._drop_implied_keys(meta, name)

        # Each of these steps takes the keys that it reads out of `meta`.
        activation = Activation.ALWAYS
        patterns: tuple[str, ...] = ()
        tools = _ALL_TOOLS
        own_keys: Fields = {}
        if kind is DocumentKind.RULE:
            activation, patterns = self._read_activation(page, meta)
        if kind is DocumentKind.SUBAGENT:
            tools, own_keys = read_toolset(meta, self._format.access, self._profile.tools)
        names_a_model = kind is not DocumentKind.SKILL and "model" in meta
        if names_a_model and not self._profile.knows_model(meta["model"]):
            own_keys["model"] = meta.pop("model")
        is_skill = kind is DocumentKind.SKILL
        fields, audience = read_fields(
            meta, self._format, self._profile, self._providers, all_neutral=is_skill
        )
        if kind is DocumentKind.SUBAGENT:
            name = str(fields.pop("name", None) or name)

        return Document(
            kind,
            name,
            path,
            page.body,
            fields,
            audience=with_own_keys(audience, self._profile, own_keys),
            project=self._project,
            found_at=self._found_at,
            activation=activation,
            globs=patterns,
            tools=tools,
            head=page.head,
        )

    def _drop_implied_keys(self, meta: Meta, name: str) -> None:
        """Drop the keys that this provider's files get anyway when we write them."""
        for key, value in self._format.set.items():
            if key in meta and meta[key] == value:
                del meta[key]
        for key in self._format.drops:
            meta.pop(key, None)
        if self._format.named and meta.get("name") == kebab(name):
            meta.pop("name", None)

    def _read_activation(self, page: Page, meta: Meta) -> tuple[Activation, tuple[str, ...]]:
        if "# description: " in page.head and (comment := _DESCRIPTION_COMMENT.search(page.head)):
            text = comment[1]
            meta.setdefault("description", parse_yaml(text).value if "\\" in text else text[1:-1])
        given, patterns = self._take_activation_keys(meta)
        has_description = bool(
            meta.get(self._format.native_names.get("description", "description"))
        )
        try:
            activation = self._activation_keys.read(
                given, has_globs=bool(patterns), has_description=has_description
            )
        except TransformError:
            first_key = next(iter(given))
            with located("", page.line_of(first_key)):  # slow, so looked up only on an error
                raise
        globs_only_say_always = self._format.globs.lower() in given
        if activation is Activation.ALWAYS and globs_only_say_always:
            return activation, ()
        return activation, patterns

    def _take_activation_keys(self, meta: Meta) -> tuple[Fields, tuple[str, ...]]:
        """Return the keys that say when a rule applies, in lower case, and the rule's patterns."""
        fmt = self._format
        given: Fields = {}
        patterns: tuple[str, ...] = ()
        for key in list(meta):
            lowered = key.lower()
            is_telling = lowered in self._activation_keys.names
            if lowered == fmt.globs.lower() or fmt.neutral_names.get(lowered) == "globs":
                if listed := meta.pop(key):
                    patterns = globs.parsed(listed)
                if is_telling:
                    given[lowered] = ",".join(patterns)
            elif is_telling:
                given[lowered] = meta.pop(key)
        return given, patterns
