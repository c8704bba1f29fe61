"""What is known while one provider's files are converted for others."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from transform.core.diagnostics import user_error
from transform.core.paths import join
from transform.providers.convert.adopted import AdoptedFiles
from transform.providers.convert.equivalent import ExistingFiles
from transform.providers.documents.skills import Recipient, is_manual
from transform.providers.losses import Losses, ReportLoss
from transform.providers.model import AgentConfig, Document, Entry, Fields, Item
from transform.providers.profile.path_template import path_template
from transform.providers.profile.schema import (
    NO_PLACEHOLDERS,
    Activation,
    DocumentFormat,
    DocumentKind,
    Placeholders,
    Profile,
)
from transform.providers.profiles import Profiles
from transform.providers.scope import DEFAULT_SCOPE, Scope
from transform.sync.units import Inputs, Origin


class Withheld(NamedTuple):
    """An item that is not written for an agent, since its copy at `path` would be wider."""

    item: Item
    agent: str
    path: str


class Conversion:
    """`source` and `targets` are providers. The trees of those names are in `inputs`."""

    def __init__(
        self,
        config: AgentConfig,
        targets: Sequence[Profile],
        profiles: Profiles,
        inputs: Inputs,
        losses: Losses,
        withheld: Collection[Withheld] = (),
        scope: Scope = DEFAULT_SCOPE,
    ) -> None:
        self.config = config
        self.source = config.profile
        self.targets = targets
        self.profiles = profiles
        self.inputs = inputs
        self.losses = losses
        self._withheld = set(withheld)
        self._withheld_items = {(each.item, each.agent) for each in withheld}
        self.scope = scope
        self.adopted = AdoptedFiles(inputs.adopted)
        self.existing = ExistingFiles(inputs.target, profiles)

        self.agents = [target for target in targets if self.is_agent(target)]
        self.is_from_an_agent = self.is_agent(self.source)
        self.in_place = inputs.source.root == inputs.target.root
        """Whether the agents also see the source's own files."""

        neutral = profiles.neutral
        if neutral.rules is None:
            raise user_error("has no place for rules", 'add "rules"', neutral.file)
        self.neutral_rules = neutral.rules
        self.source_skill_paths = self.source.skills.own_paths if self.source.skills else ()
        self._hiding_keys: dict[str, Fields] = {}
        self._has_files: dict[str, bool] = {}
        self._folder_locations: dict[str, str] = {}

    @staticmethod
    def is_agent(profile: Profile) -> bool:
        """Whether a program loads these files. A layout only stores them, so it has no limits."""
        return not profile.is_layout

    def origin(self, target: Profile, *sources: str) -> Origin:
        return Origin(target.file, 0, sources)

    def source_name(self, path: str) -> str:
        """Return what a note calls a source. A folder elsewhere differs from clone to clone."""
        return self.mention(path) if self.in_place else f"{path} in the source of its job"

    def mention(self, path: str) -> str:
        return self.inputs.target.checkout.mention(path)

    def reporter(self, document: Document, target: Profile) -> ReportLoss:
        return self.losses.reporter(document.item, target)

    def withholds(self, document: Document, target: Profile) -> bool:
        return bool(self._withheld) and (document.item, target.name) in self._withheld_items

    def withholds_entry(self, entry: Entry, target: Profile, path: str) -> bool:
        return Withheld(entry.item, target.name, path) in self._withheld

    def is_apart(self, agent: Profile, project: str) -> bool:
        """Whether the job says that an agent has its own text, in place of the shared file's."""
        fmt = agent.instructions
        if fmt is None or not fmt.is_apart_from(self.profiles.shared_file):
            return False
        paths = [join(project, name) for name in fmt.own_paths]
        return any(path in self.scope.apart or self.scope.excludes(path) for path in paths)

    def is_user_only(self, document: Document) -> bool:
        """Whether the source keeps the model from starting a document by itself."""
        if document.kind is DocumentKind.RULE:
            return document.activation is Activation.MANUAL
        if document.kind is DocumentKind.SUBAGENT:
            return False
        if is_manual(document.fields):
            return True
        commands = self.source.commands
        return document.kind is DocumentKind.COMMAND and not (commands and commands.offered)

    def placeholders_of(self, document: Document) -> Placeholders:
        """Return the grammar of the placeholders in a document of the source."""
        fmt = self.source.documents(document.kind)
        is_a_stand_in = document.found_at in self.source_skill_paths
        if document.kind is DocumentKind.COMMAND and is_a_stand_in:
            # When the command became a skill, it kept the neutral placeholders.
            fmt = self.profiles.neutral.commands
        elif is_a_stand_in:
            fmt = self.source.skills
        return fmt.placeholders if fmt else NO_PLACEHOLDERS

    def hiding_keys(self, fmt: DocumentFormat | None, kind: DocumentKind) -> Fields:
        """Return the front matter that keeps the other agents from loading one agent's file."""
        if fmt is None:
            return {}
        if fmt.path not in self._hiding_keys:
            keys = self._hiding_keys[fmt.path] = {}
            for agent in (*self.agents, self.source):
                theirs = agent.documents(kind)
                if theirs is not None and fmt.path in theirs.loads:
                    keys |= theirs.hidden_by
        return self._hiding_keys[fmt.path]

    def has_files(self, template: str) -> bool:
        """Whether the target tree has any file in this template's folder that is not this job's."""
        if template not in self._has_files:
            tree = self.inputs.target
            folder = tree.folder(path_template(template).folder)
            self._has_files[template] = folder is not None and any(tree.walk(folder))
        return self._has_files[template]

    def is_source_file(self, path: str, template: str, source_path: str) -> bool:
        """Whether a path in the target tree is this source file itself, perhaps through a link."""
        # Asking this first also makes the tree learn the links in that folder.
        if not self.has_files(template) and path.startswith(path_template(template).folder):
            return False
        tree = self.inputs.target
        return tree.locate(tree.spelling(path)) == self.inputs.source.locate(source_path)

    def is_source_folder(self, template: str, source_template: str | None) -> bool:
        """Whether a template's folder is the source's own, perhaps through a link."""
        if source_template is None:
            return False
        return self._folder_location(template) == self._folder_location(source_template)

    def linked_to(self, template: str) -> list[Recipient]:
        """Return the targets whose own folder of skills is a link to this template's folder."""
        found = []
        for target in self.targets:
            fmt = target.skills
            if fmt is None or not fmt.path or fmt.path == template:
                continue
            if self._folder_location(fmt.path) == self._folder_location(template):
                found.append(Recipient(target, fmt))
        return found

    def _folder_location(self, template: str) -> str:
        if template not in self._folder_locations:
            tree = self.inputs.target
            folder = path_template(template).folder
            self._folder_locations[template] = tree.locate(tree.folder(folder) or folder)
        return self._folder_locations[template]
