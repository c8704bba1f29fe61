"""Where each text and document goes, so that each agent gets it once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from transform.core.names import kebab
from transform.core.paths import join
from transform.providers.convert.context import Conversion
from transform.providers.documents import globs
from transform.providers.documents.activation import Modes, as_seen_by
from transform.providers.documents.instruction_text import RULE, block_name
from transform.providers.documents.naming import slug
from transform.providers.documents.skills import SkillLoader, folder_name
from transform.providers.fields import quoted
from transform.providers.model import Document, InstructionFile
from transform.providers.profile.path_template import path_template
from transform.providers.profile.schema import Activation, DocumentKind, Profile

_LABELS = frozenset({"description", "displayName"})


class FileRoute(NamedTuple):
    """A file of its own. With no path, the agents load the source itself."""

    document: Document
    path: str
    readers: Sequence[SkillLoader]
    as_skill: bool = False


class BlockRoute(NamedTuple):
    """A block in an instruction file. With no name, the source is that file."""

    text: InstructionFile
    path: str
    name: str
    readers: Sequence[Profile]


class IndexEntry(NamedTuple):
    """An entry of the index."""

    rule: Document
    path: str
    readers: tuple[str, ...]


@dataclass(slots=True)
class Routes:
    copies: list[FileRoute] = field(default_factory=list)
    passages: list[BlockRoute] = field(default_factory=list)
    pointers: list[IndexEntry] = field(default_factory=list)
    twice: dict[tuple[str, str], list[str]] = field(default_factory=dict)
    """The sources that an agent loads both where they are and in a file of ours."""


class Router:
    def __init__(self, conversion: Conversion) -> None:
        self._conversion = conversion
        self._source, self._targets = conversion.source, conversion.targets
        self._shared = conversion.profiles.shared
        places = {text.place for text in conversion.config.texts}
        self._source_reads_shared = not places or self._shared in places
        self.routes = Routes()

    def text(self, text: InstructionFile) -> None:
        conversion, shared = self._conversion, join(text.folder, self._shared)
        readers = [t for t in self._targets if self._reads_shared(t, text.folder)]
        if conversion.in_place and text.place == self._shared:
            self.routes.passages.append(BlockRoute(text, text.path, "", readers))
        elif lacking := [t for t in readers if not self._loads(t, text)]:
            name = "instructions" if text.place == self._shared else block_name(text.place)
            self.routes.passages.append(BlockRoute(text, shared, name, lacking))
            self._doubles(text.path, [t for t in (*readers, self._source) if self._loads(t, text)])
        else:
            self.routes.passages.append(BlockRoute(text, text.path, "", readers))
        self._rule(self._as_rule(text), [t for t in self._targets if t not in readers])

    def _as_rule(self, text: InstructionFile) -> Document:
        """For agents that read no instruction file in that folder."""
        is_one_of_several = (
            text.place != self._shared and self._conversion.text_counts[text.folder] > 1
        )
        name = "instructions" + f"-{kebab(text.place)}" * is_one_of_several
        return _at_root(
            Document(DocumentKind.RULE, name, text.path, text.body, {}, folder=text.folder)
        )

    def document(self, document: Document) -> None:
        recipients = self._targets
        if document.audience.providers:
            recipients = [t for t in recipients if document.audience.includes(t)]
        if document.kind is DocumentKind.RULE:
            recipients = (
                self._exceptions(document, recipients) if document.audience.own else recipients
            )
            recipients = self._always(document, recipients) if document.is_always_on else recipients
            self._rule(_at_root(document), recipients)
        elif document.kind is DocumentKind.SKILL:
            self._skill(document, recipients)
        else:
            lacking = [t for t in recipients if not self._file(document, t)]
            if document.kind is DocumentKind.SUBAGENT:
                self._lose(document, lacking)
                if document.audience.providers:
                    places = [t.subagents.path for t in recipients if t.subagents]
                    self._leaks(document, DocumentKind.SUBAGENT, places, recipients)
            elif lacking and self._named_alike(document) is DocumentKind.SKILL:
                self._lose(document, lacking, ", and a skill has its name")
            elif lacking:
                self._skill(document, lacking)

    def _named_alike(self, document: Document) -> DocumentKind | None:
        return self._conversion.names_taken.get((document.folder, kebab(document.name)))

    def _exceptions(self, rule: Document, recipients: Sequence[Profile]) -> Sequence[Profile]:
        """Serve the agents whose own keys say when the rule applies. Returns the others."""
        others = []
        for target in recipients:
            seen = as_seen_by(rule, target)
            needs_file = (
                target.rules and target.own(rule.audience.own).keys() & target.rules.narrowing
            )
            if needs_file or seen.activation is not rule.activation:
                self._rule(_at_root(seen), [target])
            else:
                others.append(target)
        return others

    def _always(self, rule: Document, recipients: Sequence[Profile]) -> Sequence[Profile]:
        """Put a rule in the shared file if that is its place. Returns who still lacks it."""
        readers = [
            t for t in self._targets if not t.is_layout and self._reads_shared(t, rule.folder)
        ]
        # Between agents with rule files, a rule stays one: the source's agent must not get a copy.
        wanted = self._source.is_layout or not all(t.rules and t.rules.globs for t in readers)
        if not readers or not wanted or any(reader not in recipients for reader in readers):
            return recipients
        self._lose_keys(rule, readers)
        text = InstructionFile(rule.path, rule.folder, rule.body)
        path, name = join(rule.folder, self._shared), RULE + block_name(rule.name)
        self.routes.passages.append(BlockRoute(text, path, name, readers))
        if self._conversion.in_place and self._source.role == "agent":
            self._doubles(rule.path, [self._source])
        return [t for t in recipients if t not in readers]

    def _lose_keys(self, rule: Document, readers: Iterable[Profile]) -> None:
        for reader in readers if rule.audience.own or rule.fields.keys() - _LABELS else ():
            own = reader.own(rule.audience.own)
            if not self._source.is_layout:
                own |= self._source.own(rule.audience.own)
            if keys := _beyond_text(rule.fields | own, reader):
                cause = f"{quoted(keys)} has no place in {self._shared}"
                self._conversion.losses.add(rule.path, reader, "key", cause, "it is left out")

    def _rule(self, rule: Document, recipients: Iterable[Profile]) -> None:
        as_skill, indexed, home = [], [], ""
        for target in recipients:
            fmt, instructions = target.rules, target.instructions
            if fmt and rule.activation in fmt.modes and (path := self._file(rule, target)):
                home = path if fmt.path == self._conversion.rule_home.path else home
            elif rule.is_always_on and instructions and instructions.imports:
                text, name = InstructionFile(rule.path, "", rule.body), RULE + block_name(rule.name)
                self.routes.passages.append(BlockRoute(text, instructions.path, name, [target]))
            elif fmt and fmt.otherwise == "skill" and self._suits_a_skill(rule, target):
                as_skill.append(target)
            else:
                indexed.append(target.name)
        if as_skill:
            self._skill(rule, as_skill)
        if indexed:
            self.routes.pointers.append(IndexEntry(rule, home or self._home(rule), tuple(indexed)))

    def _suits_a_skill(self, rule: Document, target: Profile) -> bool:
        """Not if the name is taken, or an agent that has the rule would load the skill too."""
        if target.instructions and self._named_alike(rule):
            return False
        return not any(
            other.rules and rule.activation in other.rules.modes and rule.audience.includes(other)
            for other in self._targets
            if other.skills and target.skills and target.skills.path in other.skills.loads
        )

    def _home(self, rule: Document) -> str:
        """A file for the index to point at, which stays if the source's agent goes."""
        conversion, fmt = self._conversion, self._conversion.rule_home
        if conversion.in_place and rule.place == fmt.path:
            return rule.path
        path = path_template(fmt.path).path(rule.name)
        self.routes.copies.append(FileRoute(rule, path, [(conversion.profiles.neutral, fmt)]))
        return path

    def _file(self, document: Document, target: Profile) -> str:
        """The path at which an agent gets a document in its own format, or "" if it has none."""
        fmt = target.documents(document.kind)
        if not fmt or not fmt.path:
            return ""
        name = slug(document.name, ascii_only=True) if "name" in fmt.requires else document.name
        path = path_template(fmt.path).path(name, document.folder)
        if self._conversion.is_source(document.path, path, fmt.path):
            # Without its own front matter there, an agent would not know when a rule applies.
            return "" if document.kind is DocumentKind.RULE else path
        self.routes.copies.append(FileRoute(document, path, ((target, fmt),)))
        return path

    def _skill(self, document: Document, recipients: Iterable[Profile]) -> None:
        """Agents share a copy where they can. Those with the least choice go first."""
        conversion, name = self._conversion, folder_name(document)
        able = [(t, t.skills) for t in recipients if t.skills and t.skills.path]
        self._lose(document, [t for t in recipients if not (t.skills and t.skills.path)])
        in_place = conversion.in_place and document.place in conversion.skill_places
        places: dict[str, list[SkillLoader]] = {document.place: []} if in_place else {}
        for target, fmt in sorted(able, key=lambda reader: len(reader[1].loads)):
            usable = (fmt.path,) if target.is_layout else fmt.places
            place = next((place for place in places if place in usable), fmt.path)
            places.setdefault(place, []).append((target, fmt))
        for place, readers in places.items():
            if document.kind is not DocumentKind.SKILL:  # each must learn that it may not start it
                readers += (r for r in conversion.linked_to(place) if r not in readers)
            path = path_template(place).path(name, document.folder)
            is_source = place == document.place and in_place
            if is_source or conversion.is_source(document.path, path, place):
                path = ""
            elif conversion.in_place and self._source.skills and place in self._source.skills.loads:
                doubled = self.routes.twice.setdefault(
                    (self._source.name, path_template(place).folder), []
                )
                doubled.append(document.path)
            if readers:
                self.routes.copies.append(FileRoute(document, path, readers, as_skill=True))
        if places and (document.audience.providers or _is_for_the_user(document)):
            self._leaks(document, DocumentKind.SKILL, places, [target for target, _ in able])

    def _leaks(
        self,
        document: Document,
        kind: DocumentKind,
        places: Iterable[str],
        meant: Sequence[Profile],
    ) -> None:
        """Agents that load a skill or a subagent that was written for others."""
        for target in self._targets:
            fmt = target.documents(kind)
            loaded = [
                path_template(place).folder for place in places if fmt and place in fmt.places
            ]
            if not fmt or not loaded or target in meant:
                continue
            if not document.audience.includes(target):
                cause, effect = "it cannot be hidden", "it gets it too"
            elif _is_for_the_user(document) and not fmt.has_manual_skills:
                cause = f"the {document.kind.noun} is also a skill"
                effect = "it may start that by itself"
            else:
                continue
            cause += f", as the agent loads {loaded[0]}"
            self._conversion.losses.add(document.path, target, "audience", cause, effect)

    def _lose(self, document: Document, lacking: Iterable[Profile], why: str = "") -> None:
        for target in lacking:
            cause = f"there is no place for a {document.kind.noun}{why}"
            self._conversion.losses.add(document.path, target, "left-out", cause, "it is left out")

    def _reads_shared(self, target: Profile, folder: str) -> bool:
        fmt = target.instructions
        return bool(fmt and fmt.path and (fmt.nested or not folder))

    def _loads(self, target: Profile, text: InstructionFile) -> bool:
        """Whether an agent loads the text where it stands."""
        fmt = target.instructions
        is_there = self._conversion.in_place and not target.is_layout
        return bool(is_there and fmt and not fmt.first_only and text.place in fmt.places)

    def _doubles(self, path: str, agents: Iterable[Profile]) -> None:
        """Note those of the agents that load a source and also the shared file."""
        for agent in agents:
            fmt = agent.instructions
            if fmt and (not fmt.imports or self._source_reads_shared):
                self.routes.twice.setdefault((agent.name, self._shared), []).append(path)


def _beyond_text(keys: Iterable[str], agent: Profile) -> list[str]:
    """The keys of an always-on rule that a block in an instruction file cannot stand for."""
    marks = Modes(agent.rules).keys | {agent.rules.globs.lower()} if agent.rules else set()
    return [key for key in keys if key not in _LABELS and key.lower() not in marks]


def _is_for_the_user(document: Document) -> bool:
    return document.kind is DocumentKind.COMMAND or document.activation is Activation.MANUAL


def _at_root(rule: Document) -> Document:
    """A nested project's rule, as one of the root that is scoped to that project."""
    if not rule.folder:
        return rule
    scope = ("**",) if rule.is_always_on else rule.globs
    return rule._replace(
        name=f"{rule.folder}/{rule.name}",
        folder="",
        activation=Activation.SCOPED if rule.is_always_on else rule.activation,
        globs=globs.hoisted(scope, rule.folder),
    )
