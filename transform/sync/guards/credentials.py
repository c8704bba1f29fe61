"""No literal credential is copied into a file that git may share."""

from transform.core.diagnostics import Findings
from transform.core.secrets import secret_lines
from transform.core.tree import Tree
from transform.formats.structured import holds_settings
from transform.formats.text import canonical
from transform.sync.units import KEYED, Place, Unit


def refuse_credentials(place: Place, unit: Unit, source: Tree | None, findings: Findings) -> None:
    settings = place.kind in KEYED or (holds_settings(place.path) and not unit.prose)
    # A bare value shows that it is a credential only beside its key.
    label = f'"{place.keys[-1]}": ' if place.kind in KEYED else ""
    if not _secret_lines(label.encode() + unit.content + unit.placement.header.encode(), settings):
        return
    file, line = _first_in_the_source(unit, source, settings)
    findings.error(
        f"a literal credential would be copied into {place}, which is shared",
        "refer to it as ${NAME}, have git ignore that file, or pass --allow-secrets",
        file,
        line,
    )


def _first_in_the_source(unit: Unit, source: Tree | None, settings: bool) -> tuple[str, int]:
    if source is not None:
        for path in unit.origin.sources:
            if lines := _secret_lines(source.read(path).data, settings):
                return source.shown(path), lines[0]
    return unit.origin.file, unit.origin.line


def _secret_lines(content: bytes, settings: bool) -> list[int]:
    return secret_lines(canonical(content).decode("latin-1"), settings=settings)
