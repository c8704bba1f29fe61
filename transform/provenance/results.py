"""What `explain` returns."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from transform.core.diagnostics import Diagnostic
from transform.sync.plan import Action, Change
from transform.sync.units import Origin, Place


class State(StrEnum):
    """A state tells how a unit in the target compares with what its job last wrote."""

    PRISTINE = "pristine"
    EDITED = "edited"
    DELETED = "deleted"
    SEEDED = "seeded"
    """The job wrote it once, and left it to the user."""
    UNWRITTEN = "unwritten"
    UNRECORDED = "unrecorded"
    """It is a block with markers and no record, as --once leaves it."""


class Provenance(NamedTuple):
    """This tells where one file, block or key came from."""

    job: str
    place: Place
    state: State
    lines: Sequence[int] = ()
    origin: Origin = Origin()
    next_action: Action | None = None
    line_edited: bool | None = None
    """This tells whether the line in question differs from what the job wrote, if that is known."""
    source_line: str = ""
    """If exactly one line of the sources reads the same, this names it as `path:number`."""


class Explanation(NamedTuple):
    path: str
    """The path is relative to the target."""
    line: int
    units: list[Provenance]
    """There are no units if the text is the user's own."""
    feeds: list[Change]
    """Jobs make these changes with this file as a source."""
    sources: dict[str, str]
    """This maps each job's name to its source."""
    obstacles: tuple[Diagnostic, ...] = ()
    """These errors keep the jobs from running, so that rules and sources are unknown."""
