"""The always-on texts that agents have of their own: instruction files, and rules."""

from collections import defaultdict
from dataclasses import dataclass

from transform.providers.documents.instruction_text import text_of, without_markers
from transform.providers.init.passages import Outline
from transform.providers.init.state import InitState
from transform.providers.init.versions import applies_always
from transform.providers.model import AgentConfig, Document
from transform.providers.profile.schema import Profile
from transform.sync.units import Place


@dataclass(slots=True, eq=False)
class OwnText:
    path: str
    config: AgentConfig
    """That of the first provider which has it."""
    owners: list[Profile]
    names: set[str]
    """Links can give one file several paths, and so several owners."""
    outline: Outline
    """The text as it is to be."""
    rule: Document | None
    may_move: bool
    """Whether what it says may be given to other agents."""
    may_change: bool
    is_for_all: bool = False

    @property
    def is_a_source(self) -> bool:
        """Whether it is what the users of another tool wrote for all agents."""
        return self.config.profile.is_layout


def own_texts(state: InitState) -> dict[str, list[OwnText]]:
    """Return the texts by their projects. A link to a shared file is none."""
    found: dict[str, dict[str, OwnText]] = defaultdict(dict)
    for config in state.found:
        files: list[tuple[str, str, Document | None]] = []
        fmt = config.profile.instructions
        for text in config.instructions:
            # A file that settings merely name may be anything, such as the README.
            is_made_for_it = fmt is not None and text.found_at in fmt.own_paths
            if is_made_for_it and text.found_at != state.shared_file:
                files.append((text.project, text.path, None))
        for rule in config.documents:
            is_clear = not rule.project or state.choices.scope.includes(rule.project)
            if is_clear and rule.has_own_file and applies_always(rule):
                files.append((rule.project, rule.path, rule))

        for project, path, document in files:
            real_path = state.real_path(path)
            if real_path in state.neutral_files or Place(path) in state.inputs.adopted:
                continue
            known = found[project].get(real_path)
            if known is None:
                known = found[project][real_path] = _own_text(state, config, path, document)
            known.owners.append(config.profile)
            known.names.add(path)
            is_linked = path != real_path or state.is_linked_to(path)
            if is_linked or config.profile.name not in state.choices.targets:
                known.may_change = False
    return {"": []} | {project: list(texts.values()) for project, texts in found.items()}


def _own_text(state: InitState, config: AgentConfig, path: str, rule: Document | None) -> OwnText:
    is_free = state.is_free(Place(path)) and not state.stays(Place(path))
    text = state.text(path)
    if is_free and text == text_of(state.tree, path):
        text = without_markers(path, text, dropping=())  # no job has a record of these blocks
    outline = Outline(path, text, state.disk.has)
    may_move = is_free and path not in state.private
    return OwnText(path, config, [], set(), outline, rule, may_move, may_change=is_free)
