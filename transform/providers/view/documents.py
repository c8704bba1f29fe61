"""Which rules, skills, commands and subagents an agent loads, and when."""

from collections.abc import Iterator

from transform.core.diagnostics import TransformError
from transform.core.paths import join, parent
from transform.formats.front_matter import Meta
from transform.providers.discover import DocumentFile
from transform.providers.documents import globs
from transform.providers.documents.parse import DocumentParser
from transform.providers.documents.skills import is_manual, says_manual
from transform.providers.model import EVERYONE, Document, Toolset
from transform.providers.profile.path_template import path_template
from transform.providers.profile.schema import MANUAL, Activation, DocumentFormat, DocumentKind
from transform.providers.read.context import Reading
from transform.providers.read.documents import is_about_the_folder, read_listed_rules, why_skipped
from transform.providers.read.inline import read_inline_documents
from transform.providers.view.folders import DocumentFolders, Parsed, parsed_with
from transform.providers.view.model import AgentView, is_within
from transform.sync.units import Place


def load_documents(
    reading: Reading, view: AgentView, projects: list[str], folders: DocumentFolders
) -> None:
    """Add the documents of these projects to the view."""
    names_of_skills: dict[tuple[str, str], str] = {}
    for kind in DocumentKind:
        fmt = reading.profile.documents(kind)
        if fmt is None:
            continue
        loader = _Loader(reading, view, kind, fmt, folders)
        if kind is DocumentKind.SKILL:
            names_of_skills = loader.names
        elif kind is DocumentKind.COMMAND and fmt.gives_way_to_skills:
            loader.names |= names_of_skills
        for project in projects:
            if fmt.from_subfolder or is_within(project, view.start):
                loader.load(project)
        if fmt.from_subfolder or not view.start:
            loader.load_from_settings()


class _Loader:
    """Loads one kind of document."""

    def __init__(
        self,
        reading: Reading,
        view: AgentView,
        kind: DocumentKind,
        fmt: DocumentFormat,
        folders: DocumentFolders,
    ) -> None:
        self.names: dict[tuple[str, str], str] = {}
        """The file that holds each name, by the project and that name."""
        self._reading = reading
        self._tree = reading.tree
        self._view = view
        self._folders = folders
        self._kind = kind
        self._format = fmt
        self._hidden = reading.kept_from_the_model(fmt)

    def load(self, project: str) -> None:
        reading = self._reading
        seen: set[str] = set()  # links, or two templates, may lead to one file
        for template, files in self._files(project):
            parser = DocumentParser(
                reading.profile, self._kind, self._format, reading.profiles, project, template
            )
            way_of_parsing = reading.profile.name, self._kind, project, template
            parsed = parsed_with(reading.profiles).setdefault(way_of_parsing, {})
            for file in files:
                location = self._tree.locate(file.path)
                if location in seen:
                    continue
                seen.add(location)
                try:
                    self._load_file(file, parser, parsed, project, template)
                except TransformError as error:
                    reading.findings.record(error, file.path)

    def _load_file(
        self,
        file: DocumentFile,
        parser: DocumentParser,
        parsed: Parsed,
        project: str,
        template: str,
    ) -> None:
        fmt, path = self._format, file.path
        if rival := self.names.get((project, file.name)):
            self._view.skipped[path] = f"{rival} has the same name"
            return
        if fmt.header == "none" or fmt.is_structured(path):
            self._add(parser.parse(file.name, path, self._reading.text(path)), file.other_files)
            return
        content_hash = self._folders.hash_of(path)
        known = parsed.get(path)
        if known is None or known[0] != content_hash:
            known = parsed[path] = content_hash, self._parse(file, parser, project, template)
        _, document = known
        if isinstance(document, str):
            self._view.skipped[path] = document
            return
        self._add(document, file.other_files)
        if fmt.merges and self._kind is DocumentKind.SUBAGENT:  # its file's name counts too
            self.names.setdefault((project, file.name), path)

    def _parse(
        self, file: DocumentFile, parser: DocumentParser, project: str, template: str
    ) -> Document | str:
        """Return the document in a Markdown file, or why the agent skips the file."""
        fmt, path = self._format, file.path
        page, meta = self._folders.page(path)
        if fmt.hidden_by and template in fmt.loads and fmt.hidden_by.items() <= meta.items():
            return "its front matter excludes this agent"
        for key in fmt.requires:
            if not meta.get(key):
                return f"it has no {key}"
        if self._kind is DocumentKind.SKILL:  # all agents spell a skill's keys alike
            return Document(
                self._kind, file.name, path, page.body, meta, EVERYONE, project, template
            )
        document = parser.parse_page(file.name, path, page, Meta(meta))
        if self._kind is DocumentKind.SUBAGENT:  # even where that key is only a label
            return document._replace(name=str(meta.get("name") or document.name))
        return document

    def load_from_settings(self) -> None:
        for document in read_inline_documents(self._reading, self._kind):
            self._add(document, [])
        if self._kind is DocumentKind.RULE:
            loaded = {text.path for text in self._view.texts}
            listed = read_listed_rules(self._reading)
            self._view.documents += [rule for rule in listed if rule.path not in loaded]

    def _files(self, project: str) -> Iterator[tuple[str, list[DocumentFile]]]:
        tree = self._tree
        seen = set()
        fmt = self._format
        if fmt.listed_in is not None:
            return  # the agent loads only the files that its settings name
        for text in fmt.loaded_paths:
            template = path_template(text)
            folder = tree.folder(join(project, template.folder))
            if folder is None or (project and not template.folder.startswith(".")):
                continue
            identity = tree.locate(folder), template.ending
            if identity in seen:
                continue
            seen.add(identity)
            files = self._folders.files(folder, template)
            if self._kind in (DocumentKind.COMMAND, DocumentKind.SUBAGENT):
                files = [
                    file
                    for file in files
                    if not is_about_the_folder(self._reading, file.path, template)
                ]
            yield text, files

    def _add(self, document: Document, other_files: list[str]) -> None:
        reason = self._why_not_loaded(document)
        if reason:
            self._view.skipped[document.path] = reason
            return
        self._view.documents.append(self._as_loaded(document, other_files))
        if self._format.editor_only or document.activation in self._format.editor_modes:
            self._view.editor_only.add(Place(document.path))
        if self._format.merges and self._kind is not DocumentKind.RULE:
            self.names[document.project, document.name] = document.path

    def _why_not_loaded(self, document: Document) -> str:
        fmt, agent = self._format, self._reading.profile
        if rival := self.names.get((document.project, document.name)):
            return f"{rival} has the same name"
        if self._hidden.get(document.name) is False:
            return "its settings switch it off"
        if "description" in fmt.requires and not document.description:
            return "it has no description"
        if fmt.header == "lines" and not document.head:
            return "it has no front matter"
        return why_skipped(document, agent, fmt)

    def _as_loaded(self, document: Document, other_files: list[str]) -> Document:
        """Set the activation and the tools that the agent really gives a document."""
        fmt = self._format
        if self._kind is DocumentKind.RULE:
            if document.activation in fmt.always_loads:
                return document._replace(activation=Activation.ALWAYS, globs=())
            return document
        if self._kind is DocumentKind.SUBAGENT:
            tools = document.tools if fmt.access.enforced else Toolset()
            return document._replace(activation=Activation.AUTO, tools=tools)
        if not self._is_offered(document, other_files):
            return document._replace(activation=Activation.MANUAL)
        if "paths" in document.fields and "paths" in fmt.native_names:
            patterns = globs.parsed(document.fields["paths"])
            return document._replace(activation=Activation.SCOPED, globs=patterns)
        return document._replace(activation=Activation.AUTO)

    def _is_offered(self, document: Document, other_files: list[str]) -> bool:
        """Whether the model can start a skill or a command by itself."""
        fmt = self._format
        if self._kind is DocumentKind.COMMAND and not fmt.offered:
            return False
        if document.name in self._hidden:
            return False
        if MANUAL in fmt.native_names and is_manual(document.fields):
            return False
        if fmt.manual_file is None:
            return True
        path = join(parent(document.path), fmt.manual_file.path)
        return path not in other_files or not says_manual(fmt.manual_file, self._tree.read(path))
