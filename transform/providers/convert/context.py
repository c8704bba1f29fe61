"""What is known while one provider's files are converted for others."""

from collections.abc import Sequence

from transform.core.diagnostics import user_error
from transform.providers.convert.equivalent import ExistingFiles
from transform.providers.documents.skills import Recipient
from transform.providers.losses import Losses
from transform.providers.model import AgentConfig
from transform.providers.profile.path_template import path_template
from transform.providers.profile.schema import Profile
from transform.providers.profiles import Profiles
from transform.sync.units import Inputs, Origin


class Conversion:
    """`source` and `targets` are providers. The trees of those names are in `inputs`."""

    def __init__(
        self,
        config: AgentConfig,
        targets: Sequence[Profile],
        profiles: Profiles,
        inputs: Inputs,
        losses: Losses,
    ) -> None:
        self.config = config
        self.source = config.profile
        self.targets = targets
        self.profiles = profiles
        self.inputs = inputs
        self.losses = losses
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
        self._has_files: dict[str, bool] = {}
        self._folder_locations: dict[str, str] = {}

    @staticmethod
    def is_agent(profile: Profile) -> bool:
        """Whether a program loads these files. A layout only stores them, so it has no limits."""
        return not profile.is_layout

    def origin(self, target: Profile, *sources: str) -> Origin:
        return Origin(target.file, 0, sources)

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
        return self.inputs.target.locate(path) == self.inputs.source.locate(source_path)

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
