"""Keep Prettier off generated text, where reformatting would look like a hand edit."""

import re
from collections.abc import Mapping, Sequence

from transform.core.paths import suffix
from transform.sync.units import Origin, Place, Unit, UnitKind

# Files of the user's whose blocks Prettier would reach, and that have no comments to stop it.
_FORMATTED = re.compile(r"\.(?:json[c5]|ya?ml|[cm]?[jt]sx?|s?css|less|html|vue|graphql)")


def ignore_list(sources: Mapping[Place, Sequence[str]]) -> list[Unit]:
    """A block that lists the files which cannot shield themselves, if there are any."""
    lines, entries = {}, {}
    for (path, kind, _), made_from in sources.items():
        if kind is UnitKind.FILE or (kind is UnitKind.BLOCK and _FORMATTED.fullmatch(suffix(path))):
            lines[path] = "/" + re.sub(r"[\[\]*?]", r"\\\g<0>", path)
            if len(made_from) == 1:
                entries[lines[path]] = made_from[0]
    if not lines:
        return []
    content = "".join(f"{lines[path]}\n" for path in sorted(lines)).encode()
    origin = Origin("Prettier")
    return [Unit(".prettierignore", content, origin, UnitKind.BLOCK, "generated", entries=entries)]
