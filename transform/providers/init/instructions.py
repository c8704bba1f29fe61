"""Give the always-on text that agents share to the shared file. The rest stays with its agent."""

from collections.abc import Sequence
from functools import partial

from transform.formats.front_matter import Page
from transform.providers.documents.instruction_text import holds_a_claimed_copy
from transform.providers.init.apart import set_apart
from transform.providers.init.documents import Gathered
from transform.providers.init.insertion import with_passages
from transform.providers.init.near_copies import near_copies
from transform.providers.init.opening import has_own_title, own_opening
from transform.providers.init.own_texts import OwnText
from transform.providers.init.passages import Outline
from transform.providers.init.preference import drop_generated, prefer
from transform.providers.init.project_texts import STARTER_TEXT, ProjectTexts
from transform.providers.init.sharing import is_fine_where_it_is, passages_to_share
from transform.sync.units import Place

_PREFER = 'both stay as they are; "--prefer AGENT" makes one serve all'
_MOST_SHOWN = 2


def gather_instructions(project: ProjectTexts, documents: Sequence[Gathered]) -> None:
    state = project.state
    _take_over_rules(project, documents)
    drop_generated(project, documents)
    prefer(project)
    set_apart(project)
    sources = [text.path for text in project.texts if text.may_move and _share(project, text)]
    set_apart(project)  # the shared text has grown

    if project.shared.text != state.text(project.path):
        state.rewrite(project.path, project.shared.text, tuple(sources))
        state.check_kept(project.path, ())
    for text in project.texts:
        if text.is_a_source and text.may_move and project.shared.passages:
            _note_as_moved(project, text)  # from now on, the shared file is its source
        elif text.may_change:
            if not _stays_as_the_copy(project, text):
                _trim(project, text)
            _write(project, text)
    _record_the_rest(project)


def _take_over_rules(project: ProjectTexts, documents: Sequence[Gathered]) -> None:
    """Count the always-on rules that were gathered whole among the neutral layout's."""
    for source, served in documents:
        if source.owner is not project.state.neutral and project.has_as_a_rule(source.document):
            project.rules.append(source.document)
        paths = {version.document.path for version in served}
        project.texts = [text for text in project.texts if text.path not in paths]
    for text in project.texts:
        text.may_move = text.may_move and project.is_meant_for_everyone(text)


def _share(project: ProjectTexts, text: OwnText) -> bool:
    """Append what a text has for the shared file, and return whether there was anything."""
    passages = passages_to_share(project, text)
    if not passages:
        return False
    title = text.outline.titles[0] if text.outline.titles else ""
    is_a_shared_title = text.is_for_all or title in project.said_by_others(text).titles
    is_a_new_title = title not in project.said().titles
    with_title = is_a_shared_title and is_a_new_title and not has_own_title(project, text)
    shared = project.shared.with_text("") if project.shared.text == STARTER_TEXT else project.shared
    relink = partial(project.relink, text, path=project.name)
    grown = with_passages(shared, text.outline, passages, relink, with_title=with_title)
    keys = {passage.key for passage in grown.passages}
    if not keys.issuperset(
        passage.key for passage in (*shared.passages, *passages) if passage.has_words
    ):
        return False  # something would come to stand under another heading
    project.state.give_up_lines(project.shared, grown)
    project.shared = grown
    _note_as_moved(project, text)
    return True


def _note_as_moved(project: ProjectTexts, text: OwnText) -> None:
    project.state.moved_texts[text.path] = project.path
    project.state.output.coverage.mapped.add(text.path)


def _stays_as_the_copy(project: ProjectTexts, text: OwnText) -> bool:
    """Whether a file can be the copy of the shared one that its agent needs anyway."""
    fmt = text.owners[0].instructions
    needs_a_copy = text.rule is None and fmt is not None and bool(fmt.copy_to)
    return needs_a_copy and project.is_the_shared_text(text) and not project.has_other_readers(text)


def _trim(project: ProjectTexts, text: OwnText) -> None:
    said = project.said(text.owners)
    repeats = [each for each in project.passages_of(text) if said.has(text.outline, each)]
    rest = text.outline.without(text.outline.with_dividers(repeats), said.titles)
    text.outline = rest.without_title(said.titles)


def _write(project: ProjectTexts, text: OwnText) -> None:
    state, outline = project.state, text.outline
    is_the_copy = holds_a_claimed_copy(text.path, state.inputs.adopted)
    has_to_go = is_the_copy and outline.is_blank and project.has_other_readers(text)
    if outline.text == state.text(text.path) and not has_to_go:
        return
    _note_as_moved(project, text)
    sources = [each for each in project.texts if each.is_a_source]
    homes = [project.path, *(rule.path for rule in project.rules), *(each.path for each in sources)]
    state.check_kept(text.path, homes)

    description = str(Page.split(outline.text).meta().get("description") or "")
    is_needed = not outline.is_blank or bool(outline.blocks) or _gets_a_block(project, text)
    if is_needed and not has_to_go:
        state.rewrite(text.path, outline.text)
    elif description and not any(description in each.outline.head for each in sources):
        state.rewrite(text.path, f"{outline.head}\n<!-- The text is in {project.name}. -->\n")
        state.record_as_own(Place(text.path))
    else:
        state.remove(text.path, project.name)


def _gets_a_block(project: ProjectTexts, text: OwnText) -> bool:
    fmt = text.owners[0].instructions
    if text.rule is not None or fmt is None:
        return False
    return fmt.is_apart_from(project.state.shared_file) and fmt.copy_to in ("", fmt.path)


def _record_the_rest(project: ProjectTexts) -> None:
    """Say what stays with each agent, and show the near copies among that side by side."""
    state = project.state
    shared = project.said().outlines
    earlier: list[OwnText] = []
    for text in project.texts:
        place = Place(text.path)
        is_open = state.is_free(place) and text.path not in state.private
        if not is_open or not project.passages_of(text) or is_fine_where_it_is(project, text):
            continue
        if project.is_the_shared_text(text) and not state.stays(place):
            continue
        others = [each.outline for each in earlier if each.owners != text.owners]
        has_near_copies = _show_near_copies(project, text, [*shared, *others])
        if text.is_a_source:
            continue
        earlier.append(text)
        state.record_as_own(place)
        if project.passages_of(text) == own_opening(project, text):
            continue  # nobody would want to share that
        if text.path in state.apart or not (has_near_copies or state.stays(place)):
            cause = "only its own agent gets this text"
            if text.path in state.apart:
                cause += f", which does without {project.name}"
            fix = "" if state.choices.shares(text.path) else '"--share FILE" gives it to all'
            state.inputs.findings.note("own", cause, "" if has_near_copies else fix, text.path)


def _show_near_copies(project: ProjectTexts, text: OwnText, others: list[Outline]) -> bool:
    findings = project.state.inputs.findings
    copies = near_copies(text.outline, others)
    findings.add(*(copy.warning(_PREFER) for copy in copies[:_MOST_SHOWN]))
    if len(copies) > _MOST_SHOWN:
        cause = f"has near copies of {len(copies) - _MOST_SHOWN:,} more passages"
        findings.warn("near-copy", cause, "compare the files", text.path)
    return bool(copies)
