"""No literal credential is copied into a file that git may share."""

from transform.core.diagnostics import Findings
from transform.core.secrets import secret_lines
from transform.core.tree import Tree
from transform.formats.structured import holds_settings
from transform.formats.text import canonical
from transform.sync.units import KEYED, Place, Unit


def refuse_credentials(place: Place, unit: Unit, source: Tree | None, findings: Findings) -> None:
    """Report an error if a unit holds a credential."""
    content = unit.content + unit.placement.header.encode()
    if place.kind in KEYED:
        is_settings = True
        # A bare value shows that it is a credential only beside its key.
        content = f'"{place.keys[-1]}": '.encode() + content
    else:
        is_settings = holds_settings(place.path) and not unit.prose
    if not _lines_with_credentials(content, is_settings=is_settings):
        return

    file, line = _where_it_comes_from(unit, source, is_settings=is_settings)
    findings.error(
        f"a literal credential would be copied into {place}, which is shared",
        "refer to it as ${NAME}, have git ignore that file, or pass --allow-secrets",
        file,
        line,
    )


def _where_it_comes_from(unit: Unit, source: Tree | None, *, is_settings: bool) -> tuple[str, int]:
    """Return the file and line of the first credential in a unit's sources, or else of its rule."""
    if source is not None:
        for path in unit.origin.sources:
            if lines := _lines_with_credentials(source.read(path).data, is_settings=is_settings):
                return source.shown(path), lines[0]
    return unit.origin.file, unit.origin.line


def _lines_with_credentials(content: bytes, *, is_settings: bool) -> list[int]:
    text = canonical(content).decode("latin-1")  # any bytes are valid Latin-1
    return secret_lines(text, settings=is_settings)
