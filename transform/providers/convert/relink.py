"""Keep the links and imports of a text working where it lands."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from transform.core.paths import ancestors, parent
from transform.core.secrets import PRIVATE_FILE
from transform.formats import markdown
from transform.formats.text import Splice, decode, spliced
from transform.providers.convert.context import Conversion
from transform.providers.convert.routes import FileRoute, Routes
from transform.providers.documents.instruction_text import (
    FILE_IN_A_REFERENCE,
    import_line,
    link_target,
)
from transform.providers.losses import short_list
from transform.providers.model import Item
from transform.providers.profile.schema import DocumentFormat, DocumentKind, Profile
from transform.providers.profile.slots import fill_slots, slot_pattern

_DEEPEST_IMPORT = 5
_MOST_INLINED_FILES = 200


@dataclass(slots=True)
class _Landing:
    """Where one text goes, and for whom."""

    path: str
    recipients: Sequence[Profile]
    format: DocumentFormat | None = None
    """The format of that file, if it is an agent's rule."""
    inlined_files: int = 0


class Linker:
    def __init__(self, conversion: Conversion, routes: Routes) -> None:
        self._conversion = conversion
        self._routes = routes
        self._source = conversion.inputs.source
        self._target = conversion.inputs.target
        self._links = lru_cache(maxsize=1)(markdown.links)  # a text's copies follow each other

    def move_instructions(
        self,
        text: str,
        old_path: str,
        new_path: str,
        recipients: Sequence[Profile],
        fmt: DocumentFormat | None = None,
    ) -> str:
        """Adjust the links and imports of a text. `fmt` is given if it becomes a rule file."""
        source = self._conversion.source
        if source.rules:
            text = self._respelled(text, old_path, source.rules.root_link, "](<x>)")
            text = self._respelled(text, old_path, source.rules.root_import, "@<x>")
        landing = _Landing(new_path, recipients, fmt)
        return self._adjusted(text, self._links(text), (old_path,), landing)

    def new_path(self, path: str, reader: Profile) -> str:
        """Return where an agent finds a file or a skill's folder of the source."""
        return self._new_paths.get((reader.name, path), path)

    def move_prompt(self, text: str, old_path: str, new_path: str, recipient: Profile) -> str:
        """Adjust only links. In a command or skill, `@path` starts at the root or means nothing."""
        links = [link for link in self._links(text) if not link.is_import]
        return self._adjusted(text, links, (old_path,), _Landing(new_path, [recipient]))

    def _respelled(self, text: str, path: str, own_spelling: str, common_spelling: str) -> str:
        """Write an agent's own references to files in the way that all other agents read."""
        if not own_spelling or own_spelling[0] not in text:
            return text
        code = markdown.code(text)

        def respell(reference: re.Match[str]) -> str:
            goal = reference["x"].removeprefix("./")
            previous = text[reference.start() - 1 : reference.start()]
            is_a_mention = own_spelling[0] == "@"
            is_a_reference = not is_a_mention or (not previous.isalnum() and self._source.has(goal))
            if not is_a_reference or reference.start() in code:
                return reference[0]
            return fill_slots(common_spelling, posixpath.relpath(f"/{goal}", f"/{parent(path)}"))

        return slot_pattern(own_spelling, FILE_IN_A_REFERENCE).sub(respell, text)

    def _adjusted(
        self, text: str, links: list[markdown.Link], chain: tuple[str, ...], landing: _Landing
    ) -> str:
        """`chain` leads from the file that moves, through its imports, to the file of `text`."""
        if not links:
            return text
        splices: list[Splice] = []
        missing = []
        imported = []
        for link in links:
            goal = link_target(link, chain[-1])
            if goal.startswith("..") or not self._source.has(goal):
                continue
            new_goal = self._new_paths.get((landing.recipients[0].name, goal))
            if new_goal is None and not self._target.has(goal):
                inlined = self._inlined(text, link, goal, chain, landing)
                if inlined is not None:
                    splices.append(inlined)
                    continue
                missing.append(goal)
            elif link.is_import and landing.format and landing.format.root_import:
                spelling = fill_slots(landing.format.root_import, new_goal or goal)
                splices.append((link.start - len("@"), link.end, spelling))
                continue
            elif link.is_import:
                imported.append(goal)
            spelling = link.pointing_at(new_goal or goal, parent(landing.path))
            splices.append((link.start, link.end, spelling))
        self._report_missing(chain[0], missing)
        self._report_imports(chain[0], imported, landing)
        return spliced(text, splices)

    def _inlined(
        self, text: str, link: markdown.Link, goal: str, chain: tuple[str, ...], landing: _Landing
    ) -> Splice | None:
        """Replace the import of a file that the target lacks by that file's text, if possible."""
        line = import_line(text, link)
        if line is None or not markdown.is_markdown(goal) or PRIVATE_FILE.search(goal):
            return None
        start, end = line
        if goal in chain:
            return start, end, ""
        landing.inlined_files += 1
        path = self._source.find(goal)
        is_too_much = len(chain) > _DEEPEST_IMPORT or landing.inlined_files > _MOST_INLINED_FILES
        if path is None or is_too_much:
            return None
        self._conversion.config.coverage.mapped.add(path)
        inner = decode(self._source.read(path).data)
        inner = self._adjusted(inner, self._links(inner), (*chain, goal), landing)
        return start, end, markdown.close_fence(inner).removesuffix("\n") + "\n"

    def _report_missing(self, path: str, missing: list[str]) -> None:
        if missing:
            cause = f"it refers to {short_list(missing)}, which the target lacks"
            report_loss = self._conversion.losses.reporter(Item(path), None)
            report_loss("missing-file", cause, "copy it", missing)

    def _report_imports(self, path: str, imported: list[str], landing: _Landing) -> None:
        if not imported:
            return
        cause = f"the import of {short_list(imported)} is not expanded"
        for reader in filter(self._conversion.is_agent, landing.recipients):
            fmt = landing.format or reader.instructions
            if fmt is None or not fmt.imports:
                report_loss = self._conversion.losses.reporter(Item(path), reader)
                report_loss("placeholder", cause, "the agent sees only the path", imported)

    @cached_property
    def _new_paths(self) -> dict[tuple[str, str], str]:
        """Where each provider finds each source file, by the provider's name and the old path."""
        paths: dict[tuple[str, str], str] = {}
        for block in self._routes.blocks:
            for profile in block.recipients:
                paths[profile.name, block.text.path] = block.path
        for entry in self._routes.index:
            for name in entry.agents:
                paths[name, entry.rule.path] = entry.path
        for route in self._routes.files:
            for old, new in _moved_paths(route).items():
                for recipient in route.recipients:
                    paths[recipient.profile.name, old] = new
        return paths


def _moved_paths(route: FileRoute) -> dict[str, str]:
    if not route.path:
        return {}
    document = route.document
    old_folder, new_folder = parent(document.path), parent(route.path)
    moved = {document.path: route.path}
    if not route.as_skill:
        return (
            {} if document.files else moved
        )  # the skill that a command stands for has a route too
    for name, _ in document.files:
        for inner in filter(None, ancestors(name)):  # a link may lead to one of its folders
            moved[f"{old_folder}/{inner}"] = f"{new_folder}/{inner}"
    if document.kind is DocumentKind.SKILL:
        moved[old_folder] = new_folder
    return moved
