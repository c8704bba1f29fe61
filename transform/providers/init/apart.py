"""Keep an agent from getting the shared file where it has a version of that text already."""

from transform.core.paths import basename, join
from transform.providers.documents.instruction_text import without_copies
from transform.providers.init.near_copies import near_copies
from transform.providers.init.own_texts import OwnText
from transform.providers.init.passages import Said
from transform.providers.init.project_texts import ProjectTexts
from transform.providers.profile.schema import Profile
from transform.sync.units import Place

_LONGEST_POINTER = 1000


def set_apart(project: ProjectTexts) -> None:
    for text in project.texts:
        agents = [agent for agent in text.owners if _can_do_without(project, agent)]
        if agents and project.state.is_free(Place(text.path)) and _is_a_version(project, text):
            for agent in agents:
                _leave_its_texts(project, agent)


def _can_do_without(project: ProjectTexts, agent: Profile) -> bool:
    """Whether an agent lacks the shared text so far, and would get it only through us."""
    fmt = agent.instructions
    view = project.views.get(agent.name)
    if view is None or fmt is None or not fmt.is_apart_from(project.state.shared_file):
        return False
    texts = [(text.path, text.text) for text in view.texts if text.folder == project.folder]
    texts += [(rule.path, rule.body) for rule in view.documents if project.has_as_a_rule(rule)]
    has_a_copy = any(without_copies(path, text) != text for path, text in texts)
    return not has_a_copy and not project.loads(view, project.name)


def _is_a_version(project: ProjectTexts, text: OwnText) -> bool:
    manifest = text.owners[0].shipped_by
    if manifest and project.state.disk.has(join(project.folder, manifest)):
        return True  # what we added would reach the extension's users
    if project.is_the_shared_text(text):
        return False
    if not text.may_change and Said([project.shared]).repeats_in(text.outline):
        return True
    return _is_pointed_to(project, text) or bool(near_copies(text.outline, [project.shared]))


def _is_pointed_to(project: ProjectTexts, text: OwnText) -> bool:
    """Whether the shared file does little but send its readers to an agent's file."""
    shared = project.shared.text
    is_short = len(shared) < min(_LONGEST_POINTER, len(text.outline.text))
    return text.rule is None and is_short and basename(text.path) in shared


def _leave_its_texts(project: ProjectTexts, agent: Profile) -> None:
    own_paths = agent.instructions.own_paths if agent.instructions else ()
    names = {join(project.folder, name) for name in own_paths}
    for text in project.texts:
        if agent in text.owners:
            text.may_move = text.may_change = False
            project.state.apart |= names & text.names
