"""Put passages of one text into another, each where it keeps its meaning."""

from collections.abc import Callable

from transform.formats.text import Splice, spliced, with_final_newline
from transform.providers.init.passages import Outline, Said, TextPassage


def with_passages(
    shared: Outline,
    outline: Outline,
    passages: list[TextPassage],
    relink: Callable[[str], str],
    *,
    with_title: bool,
) -> Outline:
    """Return the shared text with these passages of `outline` in it."""
    if with_title or not shared.passages:
        return _appended(shared, relink(outline.excerpt(passages, with_title=with_title)))

    # A passage joins those that stand under the same headings, and the rest come with theirs.
    last_below = {passage.headings: passage for passage in shared.passages}
    first_section = next((each.start for each in shared.sections if each.level > 1), None)
    opening = set(_opening(shared, outline))
    splices: list[Splice] = []
    at_the_start = []
    at_the_end = []
    for passage in passages:
        text = relink(outline.written(passage))
        neighbour = last_below.get(passage.headings)
        if outline.part_of(passage) and passage.sections[0] != outline.sections[0]:
            at_the_end.append(passage)
        elif neighbour is not None:
            gap = "\n" if shared.text[: neighbour.end].endswith("\n") else "\n\n"
            splices.append((neighbour.end, neighbour.end, f"{gap}{text}\n"))
        elif first_section is not None and not passage.headings:
            splices.append((first_section, first_section, f"{text}\n\n"))
        elif first_section is not None and passage in opening:
            at_the_start.append(passage)
        else:
            at_the_end.append(passage)
    if at_the_start and first_section is not None:
        excerpt = relink(outline.excerpt(at_the_start, with_title=False))
        splices.append((first_section, first_section, f"{excerpt}\n"))
    shared = shared.with_text(spliced(shared.text, splices))
    if at_the_end:
        shared = _appended(shared, relink(outline.excerpt(at_the_end, with_title=False)))
    return shared


def _opening(shared: Outline, outline: Outline) -> list[TextPassage]:
    """Return the passages that come before the first section which the shared text has too."""
    said = Said([shared])
    for index, passage in enumerate(outline.passages):
        if passage.headings and said.has(outline, passage):
            return outline.passages[:index]
    return []


def _appended(shared: Outline, addition: str) -> Outline:
    so_far = with_final_newline(shared.text)
    return shared.with_text(so_far + ("\n" if so_far.strip() else "") + addition)
