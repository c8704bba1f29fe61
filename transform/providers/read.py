"""Read all that a tree holds for one provider."""

import posixpath
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from transform.core.diagnostics import Findings, TransformError
from transform.core.names import kebab
from transform.core.nodes import Value
from transform.core.paths import basename, join, parent
from transform.core.patterns import pattern
from transform.core.progress import track
from transform.core.secrets import PRIVATE_FILE
from transform.core.tree import Tree
from transform.formats import structured
from transform.formats.text import decode, trimmed
from transform.providers.discover import Found, on_shelf
from transform.providers.documents import instruction_text
from transform.providers.documents.parse import DocumentParser, at
from transform.providers.documents.skills import says_manual
from transform.providers.fields import quoted, words
from transform.providers.losses import Losses
from transform.providers.model import (
    AgentConfig,
    Document,
    Hook,
    IgnorePatterns,
    InstructionFile,
    Server,
)
from transform.providers.profile.path_template import path_template
from transform.providers.profile.schema import (
    MANUAL,
    DocumentFormat,
    DocumentKind,
    InstructionFormat,
    Profile,
    Section,
)
from transform.providers.profiles import Profiles
from transform.sync.units import Place

T = TypeVar("T")

_PRIVATE = "one person's settings"
_CLUTTER = frozenset({".gitkeep", ".ds_store", "thumbs.db", "readme.md"})


class ConfigReader:
    def __init__(
        self,
        profile: Profile,
        profiles: Profiles,
        tree: Tree,
        findings: Findings,
        losses: Losses,
        *,
        private: bool = False,
    ) -> None:
        """With `private`, files of one person's settings are read too."""
        self._profile, self._profiles, self._tree = profile, profiles, tree
        self._findings, self._losses, self._private = findings, losses, private
        self._setup = AgentConfig(profile)
        self._coverage = self._setup.coverage
        self._strays: set[str] = set()
        self._has_index = False

    def read(self, projects: list[str]) -> AgentConfig:
        profile = self._profile
        for project in projects:
            if profile.instructions and (profile.instructions.nested or not project):
                self._instructions(profile.instructions, project)
            for kind in DocumentKind:
                if fmt := profile.documents(kind):
                    self._documents(profile, kind, fmt, project)
        if profile.rules and profile.rules.listed_in:
            self._listed_rules(profile.rules.listed_in.file, profile.rules.listed_in.key)
        self._indexed_rules()
        self._drop_copies()
        self._settings(projects[1:])
        self._unread_keys()
        self._strays.update(self._paths(profile.left_behind))
        strays = self._strays - self._coverage.mapped - self._coverage.skipped.keys()
        self._coverage.unmapped = sorted(strays)
        return self._setup

    def hooks(self, places: Iterable[str]) -> Iterator[Hook]:
        from transform.providers.settings.hooks import read_hooks

        if fmt := self._profile.hooks:
            context = fmt, self._profile, self._profiles
            yield from self._entries(places, lambda path, data: read_hooks(path, data, *context))

    def _text(self, path: str) -> str:
        self._coverage.mapped.add(path)
        return decode(self._tree.read(path).data)

    def _instructions(self, fmt: InstructionFormat, project: str) -> None:
        tree, shared = self._tree, self._profiles.shared
        places = (*fmt.own_places, shared) if fmt.imports else fmt.own_places
        found = {path: place for place in places if (path := tree.find(join(project, place)))}
        seen, imported = set(), set()
        for path, place in found.items():
            is_unused = fmt.imports and place == shared and len(found) > 1 and path not in imported
            if is_unused or tree.locate(path) in seen:
                continue
            seen.add(tree.locate(path))
            with self._findings.collecting(tree.shown(path)):
                parts = instruction_text.take_apart(path, self._text(path))
                if (other := join(parent(path), parts.text.strip())) in found:
                    imported.add(other)  # a link that git checked out as text
                    continue
                imported |= instruction_text.imports(path, parts.text) if fmt.imports else set()
                self._has_index |= parts.has_index
                self._setup.documents += (
                    Document(DocumentKind.RULE, name, path, body, {}, folder=project, place=place)
                    for name, body in parts.rules.items()
                )
                if body := instruction_text.without_imports(path, parts.text, set(found)):
                    self._setup.texts.append(InstructionFile(path, project, body, place))

    def _documents(
        self, profile: Profile, kind: DocumentKind, fmt: DocumentFormat, project: str
    ) -> None:
        tree, parser = self._tree, DocumentParser(profile, kind, fmt, self._profiles)
        seen = set()
        for place in fmt.own_places:
            stand = path_template(place)
            if not project:
                tree.watched.add(pattern(f"{stand.folder}/**"))
            elif not stand.folder.startswith("."):
                continue
            folder = tree.folder(join(project, stand.folder))
            if folder is None or (key := (tree.locate(folder), stand.ending)) in seen:
                continue
            seen.add(key)
            paths = sorted(filter(self._is_new, tree.walk(folder)))
            self._strays.update(paths)
            for found in track(on_shelf(paths, folder, stand), "Reading"):
                if kind is not DocumentKind.RULE and self._is_about_the_folder(found.path):
                    continue
                try:
                    document = parser.parse(found.name, found.path, self._text(found.path))
                    if fmt.private and fmt.private.items() <= document.fields.items():
                        self._coverage.mapped.remove(found.path)
                        self._coverage.skipped[found.path] = _PRIVATE
                        continue
                    document = self._with_files(document, found, fmt) if found.others else document
                except TransformError as error:
                    self._findings.record(error, tree.shown(found.path))
                else:
                    self._setup.documents.append(document._replace(folder=project, place=place))
            for path in paths:
                if path not in self._coverage.mapped and basename(path).lower() in _CLUTTER:
                    self._coverage.skipped[path] = "not for an agent"

    def _is_new(self, path: str) -> bool:
        if not self._private and PRIVATE_FILE.search(path):
            self._coverage.skipped[path] = _PRIVATE
            return False
        return path not in self._coverage.mapped

    def _is_about_the_folder(self, path: str) -> bool:
        name = basename(path)
        return name.lower() in _CLUTTER or name == self._profiles.shared

    def _with_files(self, skill: Document, found: Found, fmt: DocumentFormat) -> Document:
        start = len(parent(skill.path)) + 1
        files = {path[start:]: self._tree.read(path) for path in sorted(found.others)}
        self._coverage.mapped.update(found.others)
        manual = fmt.manual_file
        if manual and manual.path in files and says_manual(manual, files[manual.path]):
            if skill.kind is DocumentKind.SKILL:
                skill = skill._replace(fields=skill.fields | {MANUAL: True})
            else:
                del files[manual.path]
        return skill._replace(files=tuple(files.items()))

    def _drop_copies(self) -> None:
        """Forget each skill that an earlier conversion made of a rule or command which is here."""
        documents, skills = self._setup.documents, self._profile.skills
        stand_ins = [
            document
            for document in documents
            if skills
            and document.place in skills.own_places
            and document.kind is not DocumentKind.SKILL
        ]
        if not stand_ins:
            return
        paths = {document.path for document in stand_ins}
        originals = {_identity(document) for document in documents if document.path not in paths}
        copies = {parent(it.path) for it in stand_ins if _identity(it) in originals}
        self._setup.documents = [it for it in documents if parent(it.path) not in copies]
        for path in [path for path in self._coverage.mapped if _is_inside(path, copies)]:
            self._coverage.mapped.remove(path)
            self._strays.discard(path)
            self._tree.forget(path)

    def _indexed_rules(self) -> None:
        """The rules that an earlier conversion could only point this agent to."""
        documents, neutral = self._setup.documents, self._profiles.neutral
        kept = [
            d
            for d in documents
            if (d.kind, d.name) != (DocumentKind.RULE, instruction_text.INDEX_RULE)
        ]
        if not neutral.rules or not (self._has_index or len(kept) < len(documents)):
            return
        names = {d.name.replace("/", "-") for d in kept if d.kind is DocumentKind.RULE}
        self._setup.documents = []
        self._documents(neutral, DocumentKind.RULE, neutral.rules, "")
        self._setup.documents = kept + [
            rule
            for rule in self._setup.documents
            if rule.name.replace("/", "-") not in names and rule.audience.includes(self._profile)
        ]

    def _listed_rules(self, file: str, key: tuple[str, ...]) -> None:
        """Files that the agent's settings name as always on."""
        for entry in self._entries([file], lambda path, data: words(at(data, key))):
            if "://" in entry or entry.startswith(("~", "/", "..")):
                self._losses.add(
                    file, None, "unread", f"{entry} is outside the project", "left out"
                )
                continue
            with self._findings.collecting(self._tree.shown(file)):
                for path in filter(self._is_new, dict(self._tree.glob(pattern(entry)))):
                    name = path.rpartition(".")[0].replace("/.", "/").lstrip(".") or basename(path)
                    self._setup.documents.append(
                        Document(DocumentKind.RULE, name, path, self._text(path), {})
                    )

    def _settings(self, nested: list[str]) -> None:
        profile, config = self._profile, self._setup
        formats: list[Section] = [f for f in (*profile.mcp, profile.hooks, profile.ignore) if f]
        for place in {place for fmt in formats for place in fmt.own_places}:
            self._strays.update(filter(None, (self._tree.find(join(p, place)) for p in nested)))
        if any(self._paths(fmt.own_places) for fmt in profile.mcp):
            self._servers()
        if profile.hooks and self._paths(profile.hooks.own_places):
            config.hooks += self.hooks(profile.hooks.own_places)
        if profile.ignore and self._paths(profile.ignore.own_places):
            self._ignored()

    def _servers(self) -> None:
        from transform.providers.settings.mcp import read_servers

        profile, servers = self._profile, dict[str, Server]()
        for fmt in profile.mcp:
            for path in self._paths(fmt.own_places):
                with self._findings.collecting(self._tree.shown(path)):
                    data = self._data(path)
                    for server in read_servers(path, data, fmt, profile, self._profiles):
                        servers.setdefault(server.name, server)
        self._setup.servers += servers.values()

    def _ignored(self) -> None:
        from transform.providers.settings.ignore import read_entries

        fmt = self._profile.ignore
        for path in self._paths(fmt.own_places) if fmt else ():
            with self._findings.collecting(self._tree.shown(path)):
                if fmt and fmt.key:
                    report_loss = self._losses.of(path, None)
                    self._setup.ignored += read_entries(path, self._data(path), fmt, report_loss)
                elif text := trimmed(instruction_text.take_apart(path, self._text(path)).text):
                    self._setup.ignored.append(IgnorePatterns(text, Place(path)))

    def _unread_keys(self) -> None:
        for place, keys in self._profile.unread.items():
            for path in self._paths([place]):
                with self._findings.collecting(self._tree.shown(path)):
                    data = self._data(path)
                    if unread := [key for key in keys if not self._was_read(at(data, (key,)))]:
                        cause = f"what stands under {quoted(unread)} is not read"
                        self._losses.add(path, None, "unread", cause, "it stays behind")

    def _was_read(self, value: Value) -> bool:
        """Whether a setting only names files and folders that were read anyway."""
        places = (f"{posixpath.normpath(entry)}/" for entry in words(value))
        mapped = self._coverage.mapped
        return all(any(f"{path}/".startswith(place) for path in mapped) for place in places)

    def _paths(self, places: Iterable[str]) -> list[str]:
        found = (path for place in places for path, _ in self._tree.glob(pattern(place)))
        return list(dict.fromkeys(found))

    def _data(self, path: str) -> Value:
        syntax = path if structured.is_structured(path) else f"{path}.json"
        data = structured.parse(syntax, self._text(path))
        if (
            self._profile.is_layout
            and syntax.endswith(("json", "jsonc"))
            and isinstance(data, dict)
        ):
            others = [key for key, value in data.items() if isinstance(value, dict)]
            if others := [key for key in others if key not in ("hooks", "mcpServers")]:
                self._losses.add(
                    path, None, "unread", f"{quoted(others)} is not read", "move or remove it"
                )
        return data

    def _entries(self, places: Iterable[str], read: Callable[[str, Value], Iterable[T]]) -> list[T]:
        entries: list[T] = []
        for path in self._paths(places):
            with self._findings.collecting(self._tree.shown(path)):
                entries += read(path, self._data(path))
        return entries


def _identity(document: Document) -> tuple[DocumentKind, str, str]:
    return document.kind, document.folder, kebab(document.name)


def _is_inside(path: str, folders: set[str]) -> bool:
    while path and path not in folders:
        path = parent(path)
    return bool(path)
