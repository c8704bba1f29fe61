"""Make the links, imports and mentions of a file that moves follow it, in every file."""

import posixpath
import re
from collections.abc import Iterator, Mapping

from transform.core.diagnostics import TransformError
from transform.core.git import git, git_root
from transform.core.paths import basename, join, parent
from transform.formats import markdown
from transform.formats.blocks import BlockSyntax
from transform.formats.front_matter import Page
from transform.formats.text import Splice, as_text, line_at, line_end, line_start, spliced
from transform.providers.documents.instruction_text import link_target, text_of
from transform.providers.init.state import InitState, left_alone
from transform.providers.profile.path_template import path_template
from transform.providers.scope import is_sample
from transform.sync.target import CONFIG, STATE
from transform.sync.units import Place, UnitKind

_PATH = re.compile(
    r"(?:\$\{?(?P<variable>\w++)\}?\"?/|(?P<tilde>~/)|(?<![\w./~$-]))(?P<path>[\w./-]++)"
)
_HISTORY = re.compile(
    r"(?:^|/)(?:change-?logs?|changes|history|news|releases?|versioned_docs)\b", re.I
)
_PROGRAM = re.compile(
    r"(?:^|/)(?:package\.json|Makefile|justfile|[^/]*(?<!lock)\.(?:ya?ml|sh|toml))$"
)
_LISTED_PATTERN = re.compile(r"""\s*- ["']?[\w./-]+/\*[\w*./]*["']?\s*""")
_ANCHOR = re.compile(r"\]\(#")
_NEARBY = 400
"""How far a mention of the new name may be, for a text to be about the two files as such."""


def follow_references(state: InitState) -> None:
    """Rewrite the references, and note the files that have to stay since one cannot follow."""
    removed = dict(state.output.renamed)
    _keep_anchors_working(state)
    _keep_shipped_texts(state)
    if not removed:
        return
    follower = _Follower(state, removed)
    configs = state.existing, *state.found
    instructions = {text.path for config in configs for text in config.instructions}
    for path in sorted({*instructions, *state.texts} - removed.keys()):
        follower.keep_folders_whole(path)
    for path in sorted({*files_that_mention(state, follower.names), *state.texts} - removed.keys()):
        follower.rewrite(path)
    for index, unit in enumerate(state.output.units):
        text = as_text(unit.content) if unit.kind is UnitKind.FILE else None
        if text is not None:
            content = text.encode(follower.followed(unit.path, text.content))
            state.output.units[index] = unit._replace(content=content)
    state.output.renamed |= {old: new for old, new in follower.renamed.items() if new}


def _keep_anchors_working(state: InitState) -> None:
    """A text that gives up only some of its sections stays whole if anything links to one."""
    divided = [path for path in state.moved_texts if state.texts.get(path)]
    if not divided:
        return
    linked = {path: path for path in divided if _ANCHOR.search(text_of(state.disk, path))}
    for file in files_that_mention(state, {f"{basename(path)}#" for path in divided}):
        text = text_of(state.disk, file)
        links = [link for link in markdown.links(text) if text.startswith("#", link.end)]
        linked |= {link_target(link, file): file for link in links}
    for path in divided:
        if path in linked:
            cause = f"{linked[path]} links to its sections, some of which would move"
            state.blocked.setdefault(Place(path), left_alone(path, cause))


def _keep_shipped_texts(state: InitState) -> None:
    """A subfolder's text stays whole if a program names it, since that may copy or show it."""
    nested = {
        path
        for path, shared in state.moved_texts.items()
        if parent(shared) and path in state.texts and not state.choices.shares(path)
    }
    if not nested or state.tree.is_home:
        return
    for file in files_that_mention(state, nested):
        if markdown.is_markdown(file):
            continue
        data = state.disk.read(file).data
        for path in nested:
            if path.encode() in data:
                warning = left_alone(path, f"{file} names it", 'to move it anyway, "--share" it')
                state.blocked.setdefault(Place(path), warning)


def may_run_a_tool(path: str) -> bool:
    return _PROGRAM.search(path) is not None


def files_that_mention(state: InitState, names: set[str]) -> list[str]:
    if state.tree.is_home:  # all else there is the user's projects
        read = {
            path for config in (state.existing, *state.found) for path in config.coverage.mapped
        }
        wanted = [name.encode() for name in names]
        return [
            path
            for path in sorted(read)
            if any(map(state.disk.read(path).data.__contains__, wanted))
        ]
    root = state.tree.root
    where = ["--untracked"] if git_root(root) else ["--no-index", "--exclude-standard"]
    search = "grep", "-I", "-l", "-z", "--fixed-strings", *where, "-f", "-"
    found = git(root, *search, stdin="\n".join(sorted(names)), ok_codes=(0, 1)).split("\0")[:-1]
    return [path for path in found if path != CONFIG and not path.startswith(f"{STATE}/")]


class _Follower:
    def __init__(self, state: InitState, files: Mapping[str, str]) -> None:
        self._state = state
        self._files = files
        heirs = _heirs_of_folders(files)
        emptied = {
            folder: heir
            for folder, heir in heirs.items()
            if all(path in files for path in state.tree.walk(folder))
        }
        self._thinned = {old: new for old, new in heirs.items() if new and old not in emptied}
        """The folders that only some files leave, each with the one that those move to."""
        self.renamed = {**emptied, **files}
        self.names = {basename(path) for path in self.renamed}
        for path in files:
            if any(
                f"{state.tree.locate(path)}/".startswith(f"{goal}/")
                for goal in state.tree.link_goals
            ):
                state.blocked.setdefault(
                    Place(path), left_alone(path, "a symbolic link leads to it")
                )

    def keep_folders_whole(self, path: str) -> None:
        """Have no file leave a folder in which these instructions tell agents to look."""
        text = self._state.text(path)
        for mention in _PATH.finditer(text):
            folder = mention["path"].rstrip("./-").removeprefix("./")
            if folder in self._thinned and not mention["variable"] and not mention["tilde"]:
                line = text[line_start(text, mention.start()) : line_end(text, mention.end())]
                if self._thinned[folder] not in line:
                    where = f"{path}:{line_at(text, mention.start())}"
                    self._block(folder, f"{where} sends agents to {folder}, where others stay")

    def rewrite(self, path: str) -> None:
        state = self._state
        is_generated = path not in state.texts and not state.tree.has(path, folders=False)
        if is_generated or Place(path) in state.inputs.adopted or state.is_behind_a_link(path):
            return
        try:
            text = state.text(path)
            followed = self.followed(path, text)
        except TransformError:  # it is no text that we could write back as it was
            data = state.disk.read(path).data
            for old in self._files:
                if basename(old).encode() in data:
                    self._block(old, f"{path} names it, and cannot be edited")
            return
        if followed != text:
            state.rewrite(path, followed)

    def followed(self, path: str, text: str) -> str:
        if not any(name in text for name in self.names):
            return text
        links = markdown.links(text) if markdown.is_markdown(path) else []
        blocks = BlockSyntax(path).find(text).values() if "transform:begin" in text else ()
        generated = markdown.Spans([(block.start, block.end) for block in blocks])
        splices = []
        for old, splice in (*self._links(path, links), *self._mentions(path, text, links)):
            if splice[0] in generated or self._is_one_of_a_list(text, old, splice):
                continue
            if self._is_for_the_old_tool(path, text, splice):
                continue
            if obstacle := self._obstacle(path, text, old, splice):
                self._block(old, f"{path}:{line_at(text, splice[0])} {obstacle}")
            else:
                splices.append(splice)
        return spliced(text, splices)

    def _is_one_of_a_list(self, text: str, old: str, splice: Splice) -> bool:
        """Whether a line merely lists a folder that goes among those of other agents."""
        start, end, _ = splice
        line = text[line_start(text, start) : line_end(text, end)]
        is_a_link = text[:start].endswith("](")
        return old not in self._files and not is_a_link and self.renamed[old] in line

    def _is_for_the_old_tool(self, path: str, text: str, splice: Splice) -> bool:
        """Whether a program names a path only to run the tool that goes, or to know when to."""
        tools = [layout.name for layout in self._state.layouts]
        if not may_run_a_tool(path) or not any(tool in text for tool in tools):
            return False
        line = text[line_start(text, splice[0]) : line_end(text, splice[1])]
        return any(tool in line for tool in tools) or _LISTED_PATTERN.fullmatch(line) is not None

    def _links(self, path: str, links: list[markdown.Link]) -> Iterator[tuple[str, Splice]]:
        for link in links:
            goal = link_target(link, path)
            if goal in self.renamed:
                yield (
                    goal,
                    (link.start, link.end, link.pointing_at(self.renamed[goal], parent(path))),
                )

    def _mentions(
        self, path: str, text: str, links: list[markdown.Link]
    ) -> Iterator[tuple[str, Splice]]:
        """A sample speaks of its own files, and a changelog of how things were."""
        if (
            is_sample(parent(path))
            or self._state.choices.scope.excludes(path)
            or _HISTORY.search(path)
        ):
            return
        linked = {link.start for link in links if link_target(link, path) in self.renamed}
        for mention in _PATH.finditer(text):
            written = mention["path"].rstrip("./-")
            start = mention.start("path")
            end = start + len(written)
            is_from_home = mention["variable"] == "HOME" or mention["tilde"] is not None
            if (
                basename(written) not in self.names
                or start in linked
                or (is_from_home and not self._state.tree.is_home)
                or not set("./") & set(written)
            ):
                continue
            beside = posixpath.normpath(join(parent(path), written))
            is_relative = not mention["variable"] and not is_from_home
            if is_relative and self._state.tree.has(beside) and parent(path):
                if self.renamed.get(beside):
                    new = self.renamed[beside]
                    if written.startswith("."):
                        new = posixpath.relpath(f"/{new}", f"/{parent(path)}")
                    elif new.startswith(f"{parent(path)}/"):
                        new = new.removeprefix(f"{parent(path)}/")
                    yield beside, (start, end, new)
                continue
            if self._state.tree.is_home and not is_from_home:
                continue  # it speaks of whichever project the agent works in
            old = written.removeprefix("./").removeprefix("/")
            if self.renamed.get(old):
                yield old, (end - len(old), end, self.renamed[old])

    def _obstacle(self, path: str, text: str, old: str, splice: Splice) -> str:
        """Return why a reference cannot follow, or "" if it can."""
        state = self._state
        has_entries = any(place.path == path and place.part for place in state.output.handed_over)
        if path in state.choices.foreign or has_entries:
            return "names it, and is kept in sync by a job"
        new = self.renamed[old]
        start, end, _ = splice
        if not new:
            return "links to its folder"
        if text.startswith("/*", end) and start < len(Page.split(text).head):
            return "has a pattern for it"
        nearby = text[max(start - _NEARBY, 0) : end + _NEARBY]
        if twin := next((each for each in self._twins(old) if each in nearby), None):
            return f"names it beside {twin}, and both would become {new}"
        skills = state.neutral.skills
        folder = f"/{path_template(skills.path).folder}/" if skills else None
        if folder and folder in f"/{new}":
            is_a_script = old in self._files and not markdown.is_markdown(old)
            if is_a_script or folder in f"/{path}":
                return ""  # those who run it need only its new path
        if not markdown.is_markdown(path):
            return "names it, and only Markdown is known to be safe to edit"
        if basename(new) != basename(old) and re.search(rf"{re.escape(basename(new))}\b", nearby):
            return f"names it beside {new}"
        line = (
            text[line_start(text, start) : line_end(text, end)].replace(basename(old), "").lower()
        )
        is_a_bare_name = "/" not in text[start:end] and not text[:start].endswith("](")
        if (
            is_a_bare_name
            and path != new
            and any(re.search(rf"\b{name}\b", line) for name in self._owners(old))
        ):
            return "speaks of it as its agent's file"
        return ""

    def _twins(self, old: str) -> list[str]:
        """Return the other files or folders that would move to the same place."""
        new = self.renamed[old]
        return [path for path, goal in self.renamed.items() if goal == new and path != old]

    def _owners(self, path: str) -> list[str]:
        return [
            config.profile.name for config in self._state.found if path in config.coverage.mapped
        ]

    def _block(self, old: str, cause: str) -> None:
        for path in self._files:
            if f"{path}/".startswith(f"{old}/"):
                warning = left_alone(path, cause, 'change that line, and "--share" it')
                self._state.blocked.setdefault(Place(path), warning)


def _heirs_of_folders(files: Mapping[str, str]) -> dict[str, str]:
    """Return the folders of these files, each with the one that they move to, or ""."""
    goals: dict[str, set[str]] = {}
    for old, new in files.items():
        while old := parent(old):
            new = parent(new)
            goals.setdefault(old, set()).add(new if parent(new) else "")  # .agents is no heir
    return {folder: min(heirs) if len(heirs) == 1 else "" for folder, heirs in goals.items()}
