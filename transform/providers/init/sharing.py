"""Decide which of the agents' always-on texts are for all of them."""

import re

from transform.providers.documents.instruction_text import without_passage
from transform.providers.init.near_copies import NearCopy, near_copies
from transform.providers.init.opening import own_opening
from transform.providers.init.own_texts import OwnText
from transform.providers.init.passages import Said, TextPassage
from transform.providers.init.project_texts import ProjectTexts

_LONG_TEXT = 1500
_DRIFTED = 3
"""Two long texts with this many near copies are one guide, which only `--prefer` can settle."""


def find_texts_for_all(project: ProjectTexts) -> None:
    for text in project.texts:
        is_asked_for = text.is_a_source or project.state.choices.shares(text.path)
        is_linked = len(text.names) > 1
        text.is_for_all = is_asked_for or is_linked or _stands_for_the_shared_file(project, text)


def _stands_for_the_shared_file(project: ProjectTexts, text: OwnText) -> bool:
    """Whether there is no shared text, and this is what the project tells whichever agent."""
    if project.has_shared_text:
        return False
    if is_fine_where_it_is(project, text) or _addresses_its_agent(text):
        return False
    return project.is_a_fallback(text) or (not project.rules and _is_the_only_voice(project, text))


def _addresses_its_agent(text: OwnText) -> bool:
    """Whether a text tells its reader who it is, or names tools that only this agent has."""
    agent = text.owners[0]
    tools = [name for names in agent.tools.names.values() for name in names if "_" in name]
    signs = [rf"you are {re.escape(agent.name)}", *map(re.escape, tools)]
    return re.search(rf"\b(?:{'|'.join(signs)})\b", text.outline.text, re.IGNORECASE) is not None


def is_fine_where_it_is(project: ProjectTexts, text: OwnText) -> bool:
    """Whether it is all that a subfolder has, and no agent would gain by its moving."""
    if not project.folder or project.state.choices.scope.includes(project.folder):
        return False
    is_alone = not project.shared.passages and _is_the_only_voice(project, text)
    return is_alone and project.reaches_everyone(text)


def _is_the_only_voice(project: ProjectTexts, text: OwnText) -> bool:
    public = [each for each in project.texts if each.path not in project.state.private]
    return all(text.owners[0] in each.owners for each in public if project.passages_of(each))


def shared_rules(project: ProjectTexts) -> set[str]:
    """Return the always-on rules that are to become rules of the neutral layout."""
    found = set()
    for text in project.texts:
        if text.rule is None or not text.may_move:
            continue
        passages = text.outline.passages
        is_said_by_others = project.said_by_others(text).repeats_in(text.outline) == passages
        is_shared = text.is_for_all or (bool(passages) and is_said_by_others)
        if not project.is_meant_for_everyone(text):
            found.add(text.path)  # it names its agents, and goes on doing so
        elif is_shared and not _is_in_the_shared_file(project, text, text.rule.body):
            found.add(text.path)
    return found


def _is_in_the_shared_file(project: ProjectTexts, text: OwnText, body: str) -> bool:
    """Whether the shared file has so much of a rule that it gets the rest passage by passage."""
    shared = project.shared
    known = len(Said([shared]).repeats_in(text.outline) + near_copies(text.outline, [shared]))
    if not text.is_a_source:
        return known > 0
    if without_passage(shared.text, body) != shared.text:
        return False  # it stands there in one piece, and its block takes that place
    return 2 * known > len(text.outline.passages)


def passages_to_share(project: ProjectTexts, text: OwnText) -> list[TextPassage]:
    """Return what the shared file is to gain from a text. A near copy is never among that."""
    outline = text.outline
    said = project.said()
    passages = project.passages_of(text)
    disputed = near_copies(outline, said.outlines)
    if not text.is_for_all:
        passages = _in_common(project, text, passages, disputed)
    staying = {copy.passage for copy in disputed} | set(own_opening(project, text))
    return outline.with_dividers(
        [each for each in passages if each not in staying and not said.has(outline, each)]
    )


def _in_common(
    project: ProjectTexts, text: OwnText, passages: list[TextPassage], disputed: list[NearCopy]
) -> list[TextPassage]:
    """Return the passages that other agents say too, unless that would leave a guide in shreds."""
    outline = text.outline
    others = project.said_by_others(text)
    common = {each for each in passages if others.has(outline, each)}
    rivals = [
        copy
        for each in project.texts
        if each is not text
        for copy in near_copies(outline, [each.outline])
    ]
    common -= {copy.passage for copy in rivals}
    if project.has_shared_text:  # there, a pointer to the shared file would point at itself
        common = {each for each in common if project.state.shared_file not in each.wording}
    # What stands below one heading moves together.
    divided = {each.headings for each in passages if each.headings and each not in common}
    found = [each for each in passages if each in common and each.headings not in divided]

    own = Said([outline])
    smallest = min(len(each.text) for each in (outline, *filter(own.repeats_in, others.outlines)))
    if smallest > _LONG_TEXT:
        is_drifted = len({copy.passage for copy in (*rivals, *disputed)}) >= _DRIFTED
        if is_drifted or 2 * sum(len(each.wording) for each in found) < smallest:
            return []
    return found
