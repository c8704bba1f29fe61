"""No literal credential is copied into a file that git may share."""

import os

from transform.core.diagnostics import Findings
from transform.core.git import git, git_root
from transform.core.secrets import secret_lines_in_bytes
from transform.core.tree import Tree
from transform.formats.structured import holds_settings
from transform.formats.text import canonical
from transform.sync.units import KEYED, Place, Unit

# Git also fails if there is no commit yet, or if a partial clone lacks a file.
_GREP_EXIT_CODES = 0, 1, 128


def holds_credential(unit: Unit) -> bool:
    content = unit.content + unit.placement.header.encode()
    if unit.kind in KEYED:
        # A bare value shows that it is a credential only beside its key.
        key = Place(unit.path, unit.kind, unit.part).keys[-1]
        content = f'"{key}": '.encode() + content
    return bool(_lines_with_credentials(content, is_settings=_is_settings(unit)))


def refuse_credentials(
    place: Place, unit: Unit, source: Tree | None, target_root: str, findings: Findings
) -> None:
    """Report an error if a unit holds a credential."""
    if unit.path != place.path:
        unit = unit._replace(path=place.path)  # behind a link, the real file's name counts
    if not holds_credential(unit):
        return
    if not _is_settings(unit) and _is_committed(unit, target_root):
        return  # mostly an example in a skill, and a copy shows it to nobody new
    file, line = _where_it_comes_from(unit, source, is_settings=_is_settings(unit))
    findings.error(
        f"a literal credential would be copied into {place}, which is shared",
        "refer to it as ${NAME}, have git ignore that file, or pass --allow-secrets",
        file,
        line,
    )


def _is_settings(unit: Unit) -> bool:
    return unit.kind in KEYED or (holds_settings(unit.path) and not unit.prose)


def _is_committed(unit: Unit, root: str) -> bool:
    """Whether the target's last commit has each line with a credential already."""
    if git_root(root) is None:
        return False
    content = canonical(unit.content + unit.placement.header.encode())
    lines = [line.strip() for line in os.fsdecode(content).split("\n")]
    wanted: set[str] = set()
    for number in _lines_with_credentials(content, is_settings=False):
        # All private keys share their first line, so the next one counts too.
        length = 2 if "-----BEGIN" in lines[number - 1] else 1
        wanted.update(filter(None, lines[number - 1 : number - 1 + length]))
    search = "grep", "-I", "-h", "--fixed-strings", "-f", "-", "HEAD"
    found = git(root, *search, stdin="\n".join(wanted), ok_codes=_GREP_EXIT_CODES)
    return all(line in found for line in wanted)


def _where_it_comes_from(unit: Unit, source: Tree | None, *, is_settings: bool) -> tuple[str, int]:
    """Return the file and line of the first credential in a unit's sources, or else of its rule."""
    if source is not None:
        for path in unit.origin.sources:
            if lines := _lines_with_credentials(source.read(path).data, is_settings=is_settings):
                return source.shown(path), lines[0]
    return unit.origin.file, unit.origin.line


def _lines_with_credentials(content: bytes, *, is_settings: bool) -> list[int]:
    return secret_lines_in_bytes(canonical(content), settings=is_settings)
