"""Keep Prettier off generated text, where reformatting would look like a hand edit."""

from collections.abc import Mapping, Sequence

from transform.core.lazy_regex import lazy_regex
from transform.core.paths import suffix
from transform.sync.units import Origin, Place, Unit, UnitKind

# Prettier formats these files, and they have no comment that stops it for the length of a block.
_FORMATTED_SUFFIX = lazy_regex(r"\.(?:json[c5]|ya?ml|[cm]?[jt]sx?|s?css|less|html|vue|graphql)")
_GLOB_CHARACTER = lazy_regex(r"[\[\]*?]")


def ignore_list(sources: Mapping[Place, Sequence[str]]) -> list[Unit]:
    """Return the block for `.prettierignore`, or no unit if no file needs to be listed.

    `sources` holds each place that a job keeps in sync, with the files that it is made from.
    """
    patterns = {}
    entries = {}
    for place, made_from in sources.items():
        if not _needs_listing(place):
            continue
        pattern = "/" + _GLOB_CHARACTER.sub(r"\\\g<0>", place.path)
        patterns[place.path] = pattern
        if len(made_from) == 1:
            entries[pattern] = made_from[0]
    if not patterns:
        return []

    content = "".join(f"{patterns[path]}\n" for path in sorted(patterns))
    block = Unit(
        path=".prettierignore",
        content=content.encode(),
        origin=Origin("Prettier"),
        kind=UnitKind.BLOCK,
        part="generated",
        entries=entries,
    )
    return [block]


def _needs_listing(place: Place) -> bool:
    # Keys are compared by value, and a block in Markdown has comments that stop Prettier.
    if place.kind is UnitKind.BLOCK:
        return bool(_FORMATTED_SUFFIX.fullmatch(suffix(place.path)))
    return place.kind is UnitKind.FILE
