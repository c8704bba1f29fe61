"""Gather the agents' instruction files into the shared file of each project."""

from collections import defaultdict
from collections.abc import Callable, Mapping

from transform.core.paths import join
from transform.providers.convert.context import Conversion
from transform.providers.convert.relink import Linker
from transform.providers.convert.routes import Routes
from transform.providers.documents.instruction_text import without_passage
from transform.providers.init.deduplicate import SeenText
from transform.providers.init.state import InitState
from transform.providers.model import AgentConfig, Document
from transform.providers.profile.schema import DocumentKind
from transform.sync.units import Place

_STARTER_TEXT = "# Instructions for coding agents\n"


def gather_instructions(
    state: InitState,
    seen: Mapping[str, SeenText],
    shared_file: str,
    conversion_of: Callable[[AgentConfig], Conversion],
) -> None:
    # For each shared file, the text that it gains from each source.
    additions: dict[str, dict[str, str]] = defaultdict(dict)
    for config in state.found:
        linker = Linker(conversion_of(config), Routes())
        files_with_rules = {document.path for document in config.documents}
        for text in config.instructions:
            is_git_ignored = text.path in state.git_ignored
            if not state.can_move(text.path) and not is_git_ignored:
                continue
            home = join(text.project, shared_file)
            body = linker.move_instructions(text.body, text.path, home, [state.neutral])
            new_text = seen[text.project].rest_of(body)
            if new_text and is_git_ignored:
                continue  # with nothing new it would be a mere copy, and could go
            if new_text:
                seen[text.project].add(new_text, home)
                additions[home][text.path] = new_text
            if text.path not in files_with_rules:
                state.take(config.profile, Place(text.path), seen[text.project].paths)

    root_additions = additions[shared_file]
    has_neutral_files = state.existing.coverage.mapped or state.inputs.target.has(shared_file)
    if not root_additions and not has_neutral_files:
        state.append(shared_file, _STARTER_TEXT, ())
    for home, texts in additions.items():
        _extend(state, home, texts)


def _extend(state: InitState, path: str, texts: dict[str, str]) -> None:
    flattened = _flattened_rules(state, path)
    if not texts and not flattened:
        return
    sources = (*texts, *(rule.path for rule in flattened))
    bodies = [rule.body for rule in flattened]
    state.append(path, "\n".join(texts.values()), sources, separator="\n", removing=bodies)


def _flattened_rules(state: InitState, path: str) -> list[Document]:
    """Return the rules that another tool copied into this file, though they apply only at times."""
    bodies = [text.body for text in state.existing.instructions if text.path == path]
    found = []
    for config in state.incoming.values():
        if not config.profile.is_layout:
            continue
        for rule in config.documents:
            if rule.kind is not DocumentKind.RULE or rule.is_always_on or not rule.body.strip():
                continue
            if any(without_passage(body, rule.body) != body for body in bodies):
                found.append(rule)
    return found
