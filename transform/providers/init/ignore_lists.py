"""Keep an agent's ignore list from holding the shared lines twice."""

from transform.formats.text import trimmed
from transform.providers.init.state import InitState
from transform.providers.settings.ignore import IgnoreLists
from transform.sync.units import Place

_KIND = IgnoreLists()


def merge_ignore_lists(state: InitState) -> None:
    """End each list that has some of the shared lines with all of them, for the job to adopt.

    The last line that matches decides, so an earlier copy of a line has no effect.
    """
    shared = "".join(trimmed(state.text(fmt.path)) for fmt in _KIND.formats(state.neutral))
    known = set(shared.split("\n")) - {""}
    patterns = {line for line in known if not line.startswith("#")}
    if not patterns:
        return
    for path in _own_lists(state):
        text = state.text(path)
        lines = text.split("\n")
        has_a_place = "transform:begin" in text or f"\n{shared}" in f"\n{text}"
        if not has_a_place and not patterns.isdisjoint(lines):
            rest = trimmed("\n".join(line for line in lines if line not in known))
            state.rewrite(path, f"{rest}\n{shared}" if rest else shared)


def _own_lists(state: InitState) -> list[str]:
    """Return the files of lines that the job is going to write into."""
    paths = [
        fmt.path
        for config in state.found
        for fmt in _KIND.formats(config.profile)
        if config.profile.name in state.choices.targets
        and fmt.is_plain_text
        and fmt.path in config.coverage.mapped - state.private
    ]
    return [
        path for path in paths if state.is_free(Place(path)) and not state.is_behind_a_link(path)
    ]
