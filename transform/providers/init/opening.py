"""The start of an agent's file that is about that file or that agent, and so stays with it."""

import re

from transform.core.paths import basename
from transform.providers.init.own_texts import OwnText
from transform.providers.init.passages import TextPassage
from transform.providers.init.project_texts import ProjectTexts


def has_own_title(project: ProjectTexts, text: OwnText) -> bool:
    """Whether its title names an agent's file, as that of a copy of such a file does too."""
    sections = text.outline.sections
    if not sections or sections[0].level > 1 or not _may_keep_a_part(project, text):
        return False
    names = {basename(each.path) for each in project.texts if each.rule is None}
    names.discard(project.state.shared_file)
    return any(name.lower() in sections[0].title.lower() for name in names)


def own_opening(project: ProjectTexts, text: OwnText) -> list[TextPassage]:
    """Return the first paragraph, if it names an agent that has a text here."""
    passages = project.passages_of(text)
    if not passages or passages[0].headings or not _may_keep_a_part(project, text):
        return []
    if len(passages) == 1 and project.state.choices.shares(text.path):
        return []
    agents = [owner for each in project.texts for owner in each.owners if not owner.is_layout]
    names = [re.escape(name) for each in agents for name in (each.title, each.name.capitalize())]
    names_an_agent = re.search(rf"\b(?:{'|'.join(names)})\b", passages[0].wording)
    is_only_the_title = passages[0].wording.startswith("# ") and has_own_title(project, text)
    return passages[:1] if names_an_agent or is_only_the_title else []


def _may_keep_a_part(project: ProjectTexts, text: OwnText) -> bool:
    """No part may stay where an agent reads either that file or the shared one."""
    if text.rule is not None or text.is_a_source or len(text.names) > 1:
        return False
    for view in project.views.values():
        fmt = view.agent.instructions
        if fmt and fmt.first_only and project.loads(view, text.path):
            return False
    return not project.is_a_fallback(text)
