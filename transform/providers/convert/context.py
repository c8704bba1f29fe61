"""What is known while one provider's files are converted for others."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from transform.core.diagnostics import user_error
from transform.core.names import kebab
from transform.providers.convert.equivalent import Existing
from transform.providers.losses import Losses
from transform.providers.model import AgentConfig
from transform.providers.profile.path_template import path_template
from transform.providers.profile.schema import DocumentFormat, DocumentKind, Profile
from transform.providers.profiles import Profiles
from transform.sync.units import Inputs, Origin


class Conversion:
    def __init__(
        self,
        config: AgentConfig,
        targets: Sequence[Profile],
        profiles: Profiles,
        inputs: Inputs,
        losses: Losses,
    ) -> None:
        self.config, self.source, self.targets = config, config.profile, targets
        self.profiles, self.inputs, self.losses = profiles, inputs, losses
        self.in_place = inputs.source.root == inputs.target.root
        """Whether the agents also see the source's own files."""
        if not (neutral := profiles.neutral).rules:
            raise user_error("has no place for rules", 'add "rules"', neutral.file)
        self.rule_home = neutral.rules
        self.skill_places = self.source.skills.own_places if self.source.skills else ()
        self.text_counts = Counter(text.folder for text in config.texts)
        self.existing = Existing(inputs.target, profiles)
        self._occupied: dict[str, bool] = {}
        self._locations: dict[str, str] = {}

    def is_occupied(self, place: str) -> bool:
        """Whether the target has anything on a shelf that is not this job's."""
        if place not in self._occupied:
            target = self.inputs.target
            folder = target.folder(path_template(place).folder)
            self._occupied[place] = folder is not None and any(target.walk(folder))
        return self._occupied[place]

    def is_source(self, source: str, path: str, place: str) -> bool:
        """Whether a path in the target is a source file, be it through a link."""
        # Looking at the shelf also makes the tree learn its links.
        is_possible = self.is_occupied(place) or not path.startswith(path_template(place).folder)
        return is_possible and self.inputs.target.locate(path) == self.inputs.source.locate(source)

    def linked_to(self, place: str) -> list[tuple[Profile, DocumentFormat]]:
        """The agents whose own folder of skills is this shelf under another name."""
        formats = ((t, t.skills) for t in self.targets if t.skills and t.skills.path)
        others = ((target, fmt) for target, fmt in formats if fmt.path != place)
        return [(t, fmt) for t, fmt in others if self._real(fmt.path) == self._real(place)]

    def _real(self, place: str) -> str:
        if place not in self._locations:
            target, folder = self.inputs.target, path_template(place).folder
            self._locations[place] = target.locate(target.folder(folder) or folder)
        return self._locations[place]

    @cached_property
    def names_taken(self) -> dict[tuple[str, str], DocumentKind]:
        """Skills and commands by folder and name. They are called up alike, and a skill wins."""
        named = (
            d for d in self.config.documents if d.kind in (DocumentKind.SKILL, DocumentKind.COMMAND)
        )
        ranked = sorted(named, key=lambda document: document.kind is DocumentKind.SKILL)
        return {(d.folder, kebab(d.name)): d.kind for d in ranked}

    def origin(self, target: Profile, *sources: str) -> Origin:
        return Origin(target.file, 0, sources)
