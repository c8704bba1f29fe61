"""What keeps an agent from loading a project's files as they were meant."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from itertools import combinations

from transform.core.codes import DiagnosticCode
from transform.core.diagnostics import Diagnostic, Findings, Severity
from transform.core.paths import basename, join, parent
from transform.core.tree import Tree
from transform.formats import markdown
from transform.formats.blocks import BlockSyntax
from transform.formats.front_matter import Page
from transform.providers.detect import present
from transform.providers.discover import project_folders
from transform.providers.documents import instruction_text
from transform.providers.documents.skills import DESCRIPTION_LENGTH, folder_name
from transform.providers.losses import Losses
from transform.providers.model import AgentConfig, Document
from transform.providers.profile.path_template import path_template
from transform.providers.profile.schema import (
    DocumentFormat,
    DocumentKind,
    InstructionFormat,
    Profile,
)
from transform.providers.profile.slots import filled
from transform.providers.profiles import Profiles
from transform.providers.read import ConfigReader

_AN_OVERLAP = "some paragraphs"


def examine(
    tree: Tree, profiles: Profiles, names: Collection[str], generated: Collection[str]
) -> list[Diagnostic]:
    """`generated` are files whose faults would only repeat those of their sources."""
    return list(_Doctor(tree, profiles, generated).examine([profiles[name] for name in names]))


class _Doctor:
    def __init__(self, tree: Tree, profiles: Profiles, generated: Collection[str]) -> None:
        self._tree, self._profiles, self._generated = tree, profiles, generated
        self._findings = Findings()
        self._linked: set[str] = set()
        self._repeats: dict[tuple[str, str, str], list[str]] = defaultdict(list)

    def examine(self, profiles: list[Profile]) -> Findings:
        projects = project_folders(self._tree, profiles)
        for profile in profiles:
            reader = ConfigReader(profile, self._profiles, self._tree, self._findings, Losses())
            config = reader.read(projects)
            self._unloaded(config)
            for path in sorted({t.path for t in config.texts} | {d.path for d in config.documents}):
                self._links(path)
            for document in config.documents:
                fmt = profile.documents(document.kind)
                if fmt and document.is_on_a_shelf and document.path not in self._generated:
                    self._document(document, fmt, profile)
            if profile.role == "agent":
                self._always_on(config, projects)
                self._hooks(reader, profile)
        for (what, first, second), agents in self._repeats.items():
            cause = f"{', '.join(agents)} would get {what} twice, here and in {first}"
            severity = Severity.WARNING if what == _AN_OVERLAP else Severity.ERROR
            fix = 'keep one, or run "transform init"'
            self._findings.add(Diagnostic(cause, fix, second, 0, severity, "twice"))
        return self._findings

    def _fault(self, code: DiagnosticCode, cause: str, fix: str, file: str, line: int = 0) -> None:
        self._findings.add(Diagnostic(cause, fix, file, line, code=code))

    def _unloaded(self, config: AgentConfig) -> None:
        profile, tree = config.profile, self._tree
        pointers = "\n".join(
            instruction_text.text_of(tree, path) for path in self._loaded(profile, "")
        )
        for path in present(tree, profile.never_loaded):
            if path not in config.coverage.mapped and path not in pointers:
                home = profile.instructions.path if profile.instructions else "its place"
                fix = (
                    f"move it to {home}, or point to it from there"
                    if ".md" in path
                    else "remove it"
                )
                self._fault("unloaded", f"{profile.name} never loads this", fix, path)
        left = set(present(tree, profile.left_behind))
        shelves = [
            path_template(f.own_places[0])
            for f in map(profile.documents, DocumentKind)
            if f and f.own_places
        ]
        for path in (path for path in config.coverage.unmapped if path not in left):
            holders = [stand for stand in shelves if f"/{stand.folder}/" in f"/{path}"]
            if holders and markdown.is_markdown(path) and basename(path) not in pointers:
                name = holders[0].path(basename(path).partition(".")[0])
                self._fault(
                    "unloaded", "no agent loads a file of this name", f"call it {name}", path
                )

    def _links(self, path: str) -> None:
        if path in self._linked or path in self._generated or not markdown.is_markdown(path):
            return
        self._linked.add(path)
        text = instruction_text.text_of(self._tree, path)
        with self._findings.collecting(path):
            BlockSyntax(path).find(text)
        line, counted = 1, 0
        for link in markdown.links(text):
            goal = instruction_text.link_target(link, path)
            if (link.is_import and not markdown.is_markdown(goal)) or goal.startswith(".."):
                continue
            if goal != "." and not self._tree.has(goal) and not self._tree.has(link.path):
                line, counted = line + text.count("\n", counted, link.start), link.start
                self._fault(
                    "link", f"{link.written} leads nowhere", "correct or remove it", path, line
                )

    def _document(self, document: Document, fmt: DocumentFormat, profile: Profile) -> None:
        path = document.path
        if fmt.limit and len(document.body) > fmt.limit:
            cause = f"has {len(document.body):,} characters, and {profile.name} takes {fmt.limit:,}"
            self._fault("size", cause, "shorten or split it", path)
        if document.kind is DocumentKind.SKILL:
            self._skill(document)
        elif (fmt.requires or fmt.header == "lines") and markdown.is_markdown(path):
            page = Page.split(instruction_text.text_of(self._tree, path))
            lacking = [key for key in fmt.requires if not page.meta().get(key)]
            if lacking or not page.head:
                what = " or ".join(lacking) or "front matter"
                self._fault(
                    "unloaded", f"{profile.name} skips it without {what}", "add it", path, 1
                )

    def _skill(self, skill: Document) -> None:
        path, folder, page = skill.path, basename(parent(skill.path)), Page(skill.head, "")
        if not skill.description:
            self._fault(
                "unloaded", "a skill is not loaded without a description", "add one", path, 1
            )
        elif len(skill.description) > DESCRIPTION_LENGTH:
            cause = f"the description has {len(skill.description):,} characters"
            fix = f"shorten it to {DESCRIPTION_LENGTH:,}"
            self._fault("size", cause, fix, path, page.line_of("description"))
        with self._findings.collecting(path):
            if not skill.fields.get("name") == folder == folder_name(skill):
                cause = "a skill's name and folder must agree, in lower case with hyphens"
                self._fault(
                    "name", cause, f"call both {folder_name(skill)}", path, page.line_of("name")
                )
        if skill.head and not self._tree.read(path).data.startswith(b"---"):
            cause = "a byte order mark or a blank line hides the front matter from some agents"
            self._fault("unloaded", cause, "save it as UTF-8, starting with ---", path, 1)

    def _candidates(self, fmt: InstructionFormat, folder: str) -> list[str]:
        """In the order in which an agent that takes only one would look."""
        places = (*fmt.also, *fmt.loads, *[fmt.path] * bool(fmt.path))
        return [path for place in places if (path := self._tree.find(join(folder, place)))]

    def _loaded(self, profile: Profile, folder: str) -> list[str]:
        """The instruction files that an agent reads in a folder, with all that they import."""
        tree, fmt = self._tree, profile.instructions
        paths = self._candidates(fmt, folder) if fmt else []
        if fmt and fmt.first_only:
            return paths[:1]
        for path in paths if fmt and fmt.imports else ():  # grows as it goes
            goals = sorted(instruction_text.imports(path, instruction_text.text_of(tree, path)))
            found = (tree.find(g) for g in goals if tree.has(g, folders=False))
            paths += [goal for goal in found if goal and goal not in paths]
        return list({tree.locate(path): path for path in paths}.values())

    def _always_on(self, config: AgentConfig, projects: list[str]) -> None:
        profile, fmt, sizes = config.profile, config.profile.instructions, dict[str, int]()
        for folder in projects if fmt and fmt.nested else [""]:
            loaded = self._loaded(profile, folder)
            rules = (d.path for d in config.documents if d.is_always_on and d.folder == folder)
            self._find_repeats(profile, dict.fromkeys([*loaded, *rules]))
            if fmt and fmt.first_only:
                self._first_only(profile, self._candidates(fmt, folder))
            if fmt and fmt.imports and loaded:
                self._import(profile, fmt, folder, loaded)
            sizes[folder] = sum(len(self._tree.read(path).data) for path in loaded)
            total = sum(sizes.get(above, 0) for above in _from_root(folder))
            if fmt and loaded and 0 < fmt.limit < total:
                cause = f"{profile.name} loads {fmt.limit:,} of the {total:,} bytes down to here"
                self._fault("size", cause, "move text into rules or skills", loaded[0])

    def _import(
        self, profile: Profile, fmt: InstructionFormat, folder: str, loaded: list[str]
    ) -> None:
        tree, shared = self._tree, self._tree.find(join(folder, self._profiles.shared))
        if shared and instruction_text.text_of(tree, shared) not in (
            instruction_text.text_of(tree, p) for p in loaded
        ):
            cause = f"{profile.name} reads this file, and so not {shared}"
            fix = f"if it should, add the line {filled(fmt.imports, basename(shared))}"
            self._findings.warn("not-imported", cause, fix, loaded[0])

    def _first_only(self, profile: Profile, paths: list[str]) -> None:
        is_meant = bool(paths) and "override" in paths[0].lower()
        if self._profiles.shared in paths[1:] and not is_meant:
            cause = f"{profile.name} reads this file instead of {self._profiles.shared}"
            self._fault("unloaded", cause, 'merge them with "transform init"', paths[0])

    def _find_repeats(self, profile: Profile, paths: Collection[str]) -> None:
        first_in: dict[str, str] = {}
        counts: dict[str, int] = {}
        shared: Counter[tuple[str, str]] = Counter()
        for path in paths:
            body = Page.split(instruction_text.text_of(self._tree, path)).body
            passages = instruction_text.passages(body) or {" ".join(body.split())} - {""}
            counts[path] = len(passages)
            for passage in passages:
                if first_in.setdefault(passage, path) != path and not passage.startswith("@"):
                    shared[first_in[passage], path] += 1
        for pair, count in sorted(shared.items()):
            is_copy = 2 * count >= min(counts[path] for path in pair)
            what = "the same text" if is_copy else _AN_OVERLAP
            self._repeats[what, min(pair), max(pair)].append(profile.name)

    def _hooks(self, reader: ConfigReader, profile: Profile) -> None:
        files: dict[tuple[str, str], list[str]] = defaultdict(list)
        for hook in reader.hooks(profile.hooks.places if profile.hooks else ()):
            files[hook.action].append(hook.origin.path)
        for (event, _), paths in files.items():
            for first, second in combinations(sorted(set(paths)), 2):
                self._repeats[f"a {event} hook", first, second].append(profile.name)


def _from_root(folder: str) -> Iterator[str]:
    yield folder
    if folder:
        yield from _from_root(parent(folder))
