"""Decide where each text and document goes, so that each agent gets it once.

A rule goes to the first of these that suits an agent: the shared instruction file, a rule file, the
agent's own instruction file, a skill, the index. A command becomes a command file, or else a skill.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

from transform.core.diagnostics import TransformError
from transform.core.names import kebab
from transform.core.paths import join
from transform.providers.convert.claims import Claims
from transform.providers.convert.context import Conversion
from transform.providers.convert.routes import BlockRoute, FileRoute, IndexEntry, Routes
from transform.providers.convert.skill_routing import report_no_place, route_skill
from transform.providers.documents import globs
from transform.providers.documents.activation import ActivationKeys, as_seen_by
from transform.providers.documents.instruction_text import RULE_BLOCK_PREFIX, block_name
from transform.providers.documents.naming import slug
from transform.providers.documents.parse import DocumentParser
from transform.providers.documents.skills import Recipient, as_command
from transform.providers.losses import KEY_LEFT_OUT
from transform.providers.model import Document, InstructionFile
from transform.providers.profile.path_template import path_template
from transform.providers.profile.schema import Activation, DocumentKind, Profile
from transform.providers.values import quoted

_LABEL_KEYS = {"description", "displayName"}


class Router:
    def __init__(self, conversion: Conversion) -> None:
        self.routes = Routes()
        self._claims = Claims(conversion, self.routes)
        self._conversion = conversion
        self._source = conversion.source
        self._targets = conversion.targets
        self._shared_file = conversion.profiles.shared_file

        config = conversion.config
        self._texts_per_project = Counter(text.project for text in config.instructions)
        self._skill_names = _names(config.documents, DocumentKind.SKILL)
        self._command_names = _names(config.documents, DocumentKind.COMMAND)

    def route_instructions(self, text: InstructionFile) -> None:
        is_apart = self._conversion.is_apart
        targets = [target for target in self._targets if not is_apart(target, text.project)]
        readers = [target for target in targets if _reads_shared(target, text.project)]
        lacking = [reader for reader in readers if not self._loads_in_place(reader, text)]
        is_shared_file = text.found_at == self._shared_file
        if not lacking or (is_shared_file and self._conversion.in_place):
            self.routes.blocks.append(BlockRoute(text.as_rule(), text.path, "", readers))
            path = text.path
        else:
            path = join(text.project, self._shared_file)
            name = "instructions" if is_shared_file else block_name(text.found_at)
            self.routes.blocks.append(BlockRoute(text.as_rule(), path, name, lacking))
        rule = self._instructions_as_rule(text)
        others = [target for target in targets if target not in readers]
        self._route_rule(rule, others, standing_at=path if readers else "")
        self._point_to_nested(rule, path, readers)

    def _point_to_nested(self, rule: Document, path: str, readers: Iterable[Profile]) -> None:
        """Index a subfolder's file for the agents that read it only when they are started there."""
        if rule.is_always_on:
            return
        agents = [
            reader.name
            for reader in readers
            if reader.instructions and reader.instructions.nested == "start"
        ]
        if agents:
            self.routes.index.append(IndexEntry(rule, path, tuple(agents)))

    def route_document(self, document: Document) -> None:
        conversion = self._conversion
        recipients = [target for target in self._targets if document.audience.includes(target)]
        if document.kind is DocumentKind.RULE:
            if document.audience.own_keys:
                recipients = self._route_by_own_keys(document, recipients)
            if document.is_always_on:
                recipients = self._route_to_shared_file(document, recipients)
            self._route_rule(_at_root(document), recipients)
            return
        recipients = [each for each in recipients if not conversion.withholds(document, each)]
        if document.kind is DocumentKind.SKILL:
            self._route_skill(document, recipients)
        elif document.kind is DocumentKind.SUBAGENT:
            report_no_place(conversion, document, self._route_to_files(document, recipients))
        else:
            self._route_command(document, recipients)

    def _route_skill(self, skill: Document, recipients: list[Profile]) -> None:
        """Route a skill. If only the user may start it, some agents need a command for that."""
        conversion = self._conversion
        if conversion.is_user_only(skill) and _call_name(skill) not in self._command_names:
            for target in [target for target in recipients if _needs_a_command(skill, target)]:
                self._route_to_file(as_command(skill), target)
                if not skill.files:
                    recipients.remove(target)
        route_skill(conversion, self._claims, skill, recipients)

    def _route_command(self, command: Document, recipients: list[Profile]) -> None:
        lacking = self._route_to_files(command, recipients)
        if not lacking:
            return
        if _call_name(command) in self._skill_names:
            report_no_place(self._conversion, command, lacking, ", and a skill has its name")
        else:
            route_skill(self._conversion, self._claims, command, lacking)

    def _route_to_files(self, document: Document, recipients: list[Profile]) -> list[Profile]:
        """Give each recipient a file in its own format, and return those that have none."""
        lacking = []
        for target in recipients:
            if self._conversion.adopted.serves(document, target):
                continue
            if not self._route_to_file(document, target):
                lacking.append(target)
        return lacking

    def _route_to_file(self, document: Document, target: Profile) -> str:
        """Return the path at which the target gets the document, or "" if it cannot."""
        fmt = target.documents(document.kind)
        if fmt is not None and (path := self._conversion.adopted.own_file(document, target)):
            self._claims.add_file(FileRoute(document, path, [Recipient(target, fmt)]))
            return path
        if fmt is None:
            return ""
        if not fmt.path:
            return self._route_to_source_file(document, Recipient(target, fmt))
        name = slug(document.name, ascii_only=True) if "name" in fmt.requires else document.name
        path = path_template(fmt.path).path(name, document.project)
        if not self._conversion.is_source_file(path, fmt.path, document.path):
            self._claims.add_file(FileRoute(document, path, [Recipient(target, fmt)]), fmt.path)
            return path
        is_understood = document.kind is not DocumentKind.RULE or self._reads_alike(
            document, target
        )
        if not is_understood:
            return ""
        self._claims.add_file(FileRoute(document, "", [Recipient(target, fmt)]), fmt.path)
        return path

    def _route_to_source_file(self, document: Document, recipient: Recipient) -> str:
        """Serve an agent that gets no files of this kind, if it loads the source's own."""
        loaded_paths = [path_template(each).path(document.name) for each in recipient.format.loads]
        is_loaded = self._conversion.in_place and document.path in loaded_paths
        if not is_loaded or document.kind is not DocumentKind.SUBAGENT:
            return ""
        self._claims.add_file(FileRoute(document, "", [recipient]))
        return document.path

    def _reads_alike(self, rule: Document, target: Profile) -> bool:
        """Whether an agent loads a rule's source file itself, and at the right times."""
        fmt = target.rules
        if fmt is None or not self._conversion.in_place or rule.found_at not in fmt.own_paths:
            return False
        parser = DocumentParser(target, rule.kind, fmt, self._conversion.profiles)
        try:
            theirs = parser.parse(rule.name, rule.path, rule.head + rule.body)
        except TransformError:
            return False
        return (theirs.activation, theirs.globs) == (rule.activation, rule.globs)

    def _instructions_as_rule(self, text: InstructionFile) -> Document:
        """Make a rule for the agents that read no instruction file in the text's folder."""
        name = "instructions"
        if text.found_at != self._shared_file and self._texts_per_project[text.project] > 1:
            name += f"-{kebab(text.found_at)}"
        return _at_root(text.as_rule(name))

    def _route_by_own_keys(self, rule: Document, recipients: list[Profile]) -> list[Profile]:
        """Serve the agents whose own keys say when the rule applies, and return the others."""
        others = []
        for target in recipients:
            their_rule = as_seen_by(rule, target)
            if _is_narrowed(rule, target) or their_rule.activation is not rule.activation:
                self._route_rule(_at_root(their_rule), [target])
            else:
                others.append(target)
        return others

    def _route_to_shared_file(self, rule: Document, recipients: list[Profile]) -> list[Profile]:
        """Put an always-on rule in the shared file if it belongs there. Return who lacks it."""
        conversion = self._conversion
        readers = [agent for agent in conversion.agents if _reads_shared(agent, rule.project)]
        if not readers or any(reader not in recipients for reader in readers):
            return recipients
        if all(self._reads_alike(rule, reader) for reader in readers):
            return [target for target in recipients if target not in readers]
        # Between agents that have rule files it stays one, or the source's agent would get a copy.
        all_have_rule_files = all(reader.rules and reader.rules.globs for reader in readers)
        if conversion.is_from_an_agent and all_have_rule_files:
            return recipients

        for reader in readers:
            self._report_keys_lost_in_a_block(rule, reader)
        path = join(rule.project, self._shared_file)
        self._route_to_block(rule, path, readers)
        self._point_to_nested(_at_root(rule), path, readers)
        return [target for target in recipients if target not in readers]

    def _route_to_block(self, rule: Document, path: str, readers: Sequence[Profile]) -> None:
        if self._conversion.in_place and rule.path == path:  # it is another job's block there
            self.routes.blocks.append(BlockRoute(rule, path, "", readers))
            return
        name = RULE_BLOCK_PREFIX + block_name(rule.name)
        self._claims.add_block(BlockRoute(rule, path, name, readers))

    def _report_keys_lost_in_a_block(self, rule: Document, reader: Profile) -> None:
        keys = rule.fields | rule.audience.keys_for(reader) | rule.audience.keys_for(self._source)
        lost = [key for key in keys if key not in _LABEL_KEYS]
        if lost and reader.rules:
            # A block is always on, so the keys that only say that are not missed.
            implied = ActivationKeys(reader.rules).names | {reader.rules.globs.lower()}
            lost = [key for key in lost if key.lower() not in implied]
        if lost:
            cause = f"{quoted(lost)} has no place in {self._shared_file}"
            self._conversion.reporter(rule, reader)("key", cause, KEY_LEFT_OUT, lost)

    def _route_rule(
        self, rule: Document, recipients: Iterable[Profile], standing_at: str = ""
    ) -> None:
        """`standing_at` is a file that has the rule's text already, for the index to point at."""
        as_skill = []
        indexed = []
        neutral_path = standing_at
        for target in recipients:
            fmt = target.rules
            if self._conversion.withholds(rule, target):
                indexed.append(target.name)
                continue
            if fmt and fmt.honours(rule.activation):
                path = self._route_to_file(rule, target)
                if path:
                    if fmt.path == self._conversion.neutral_rules.path:
                        neutral_path = path
                    continue
            own_file = target.instructions
            if (
                not (target.has_instruction_file or (fmt and fmt.path))
                and self._conversion.profiles.tier
            ):
                report_no_place(self._conversion, rule, [target])
                continue
            if rule.is_always_on and own_file and own_file.is_apart_from(self._shared_file):
                self._route_to_block(rule, own_file.path, [target])
            elif fmt and fmt.otherwise == "skill" and self._can_be_a_skill(rule, target):
                as_skill.append(target)
            else:
                indexed.append(target.name)
        if as_skill:
            route_skill(self._conversion, self._claims, rule, as_skill)
        if indexed:
            path = neutral_path or self._route_to_neutral_file(rule)
            self.routes.index.append(IndexEntry(rule, path, tuple(indexed)))

    def _can_be_a_skill(self, rule: Document, target: Profile) -> bool:
        name = _call_name(rule)
        is_name_taken = name in self._skill_names or name in self._command_names
        if (
            is_name_taken and target.has_instruction_file
        ):  # with no instruction file, it has no index
            return False
        if target.skills is None:
            return True
        for other in self._targets:
            loads_the_skill = other.skills and target.skills.path in other.skills.loads
            has_the_rule = other.rules and other.rules.honours(rule.activation)
            if loads_the_skill and has_the_rule and rule.audience.includes(other):
                return False
        return True

    def _route_to_neutral_file(self, rule: Document) -> str:
        """Return a file for the index to point at, which stays even if the source's agent goes."""
        conversion = self._conversion
        fmt = conversion.neutral_rules
        if conversion.in_place and rule.found_at == fmt.path:
            return rule.path
        path = path_template(fmt.path).path(rule.name)
        recipient = Recipient(conversion.profiles.neutral, fmt)
        self._claims.add_file(FileRoute(rule, path, [recipient]), fmt.path)
        return path

    def _loads_in_place(self, provider: Profile, text: InstructionFile) -> bool:
        """Whether an agent loads the text from the source file itself."""
        conversion = self._conversion
        fmt = provider.instructions
        if not conversion.in_place or not conversion.is_agent(provider) or fmt is None:
            return False
        return not fmt.first_only and text.found_at in fmt.loaded_paths


def _call_name(document: Document) -> tuple[str, str]:
    """Return what the user calls a skill or command up by. The two kinds share these names."""
    return document.project, kebab(document.name)


def _names(documents: list[Document], kind: DocumentKind) -> set[tuple[str, str]]:
    return {_call_name(document) for document in documents if document.kind is kind}


def _reads_shared(target: Profile, project: str) -> bool:
    fmt = target.instructions
    if fmt is None or not fmt.path:
        return False
    return fmt.nested in (True, "start") or not project


def _needs_a_command(skill: Document, target: Profile) -> bool:
    skills, commands = target.skills, target.commands
    if skills is None or skills.has_manual_skills or commands is None or not commands.path:
        return False
    if skills.disabled_in is None:
        return not skill.files  # its other files would have no place
    return skills.disabled_in.value is None  # a verdict for the name leaves the skill to the user


def _is_narrowed(rule: Document, target: Profile) -> bool:
    if target.rules is None:
        return False
    return any(key in target.rules.narrowing for key in rule.audience.keys_for(target))


def _at_root(rule: Document) -> Document:
    """Turn a nested project's rule into one of the root, scoped to that project."""
    if not rule.project:
        return rule
    if rule.is_always_on:
        rule = rule._replace(activation=Activation.SCOPED, globs=("**",))
    return rule._replace(
        name=f"{rule.project}/{rule.name}",
        project="",
        globs=globs.from_root(rule.globs, rule.project),
    )
