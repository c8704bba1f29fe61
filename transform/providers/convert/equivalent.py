"""What an agent already has by hand, or from another tool.

Where that means the same as what we would write, it is adopted as it is spelled, and no conflict.
"""

from transform.core.diagnostics import Findings, TransformError
from transform.core.nodes import Value
from transform.core.tree import Tree
from transform.formats import structured
from transform.formats.text import decode
from transform.providers.documents import globs
from transform.providers.documents.parse import DocumentParser, at
from transform.providers.losses import Losses
from transform.providers.model import Document, Fields, Hook
from transform.providers.profile.schema import (
    DocumentFormat,
    DocumentKind,
    HookFormat,
    McpFormat,
    Profile,
)
from transform.providers.profiles import Profiles
from transform.providers.read import ConfigReader


class Existing:
    def __init__(self, target: Tree, profiles: Profiles) -> None:
        self._target, self._profiles = target, profiles
        self._settings: dict[str, Value] = {}

    def document(
        self, path: str, ours: str, kind: DocumentKind, profile: Profile, fmt: DocumentFormat
    ) -> str:
        """The text of the file at `path` if it means the same as `ours`, and else `ours`."""
        if self._target.find(path) != path:
            return ours
        parser = DocumentParser(profile, kind, fmt, self._profiles)
        try:
            theirs = decode(self._target.read(path).data)
            if theirs == ours:
                return ours
            old, new = (parser.parse("", path, text) for text in (theirs, ours))
        except TransformError:
            return ours  # a conflict, which shows both
        if (
            kind is DocumentKind.RULE
            and not old.description
            and "description" not in fmt.written_as
        ):
            new = new._replace(fields={k: v for k, v in new.fields.items() if k != "description"})
        return theirs if _meaning(old) == _meaning(new) else ours

    def server(self, name: str, ours: Fields, profile: Profile, fmt: McpFormat) -> Fields:
        from transform.providers.settings.mcp import read_server

        try:
            theirs: Fields = at(self._parsed(fmt.path), (*fmt.key, name))
            old, new = (read_server(name, entry, fmt, profile, ()) for entry in (theirs, ours))
        except TransformError:
            return ours
        return theirs if old == new else ours

    def hooks(self, profile: Profile, fmt: HookFormat) -> list[Hook]:
        """All that the agent runs, from whichever file."""
        reader = ConfigReader(profile, self._profiles, self._target, Findings(), Losses())
        return list(reader.hooks(fmt.places))

    def _parsed(self, path: str) -> Value:
        if path not in self._settings:
            self._settings[path] = {}  # if it cannot be read, whoever edits it says so
            if found := self._target.find(path):
                self._settings[path] = structured.parse(path, decode(self._target.read(found).data))
        return self._settings[path]


def _meaning(document: Document) -> Document:
    scope = tuple(sorted(globs.expanded(document.globs)))
    fields = {key: value for key, value in document.fields.items() if value not in (None, "")}
    return document._replace(body=document.body.strip(), fields=fields, globs=scope, head="")
