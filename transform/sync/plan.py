"""A plan: every decision and every byte, before anything is written."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from transform.core.diagnostics import Diagnostic
from transform.core.files import File
from transform.core.paths import join
from transform.sync.agents import AgentChange
from transform.sync.reasons import Reason
from transform.sync.units import Coverage, Origin, Place

SHORT_HASH_LENGTH = 12


class Action(StrEnum):
    CREATE = "create"
    UPDATE = "update"
    MERGE = "merge"
    MOVE = "move"
    OVERWRITE = "overwrite"
    DELETE = "delete"
    ADOPT = "adopt"
    RELEASE = "release"
    KEEP_EDIT = "keep-edit"
    KEEP_DELETED = "keep-deleted"
    CONFLICT = "conflict"
    UNCHANGED = "unchanged"


class OnConflict(StrEnum):
    STOP = "stop"
    SKIP = "skip"
    MARKERS = "markers"
    OVERWRITE = "overwrite"


class FailOn(StrEnum):
    """What a run only reports, unless it is told to fail on it."""

    UNMAPPED = "unmapped"
    UNRESOLVED = "unresolved"
    LOSS = "loss"


class ConflictHunk(NamedTuple):
    """A stretch on which the user and the source disagree. `line` counts within the unit."""

    line: int
    yours: str
    source: str


class Change(NamedTuple):
    """The decision about one unit."""

    job: str
    place: Place
    action: Action
    origin: Origin = Origin()
    why: Reason = Reason.NONE
    conflict_hunks: tuple[ConflictHunk, ...] = ()
    values: tuple[bytes | None, bytes | None] | None = None
    """For a key or item that changes: its JSON before and after."""
    ignored: bool = False
    renamed_from: Place | None = None
    marked: bool = False
    """Whether conflict markers are written into the file."""
    moved_to: str = ""
    source_changed: bool = False
    """For a conflict: whether the source has changed since the unit was last written."""

    @property
    def reason(self) -> str:
        """`why`, in words."""
        sentence: str = self.why.value.format(old=self.renamed_from, new=self.moved_to)
        return f"{sentence}; marked" if self.marked else sentence


class Role(StrEnum):
    CONTENT = "content"
    STATE = "state"
    LOCAL = "local"
    """Records of git-ignored outputs, kept outside the tracked tree."""


class Write(NamedTuple):
    """One file, before and after the run. None means that there is no file."""

    path: str
    before: File | None
    after: File | None
    role: Role = Role.CONTENT
    ignored: bool = False
    holds_user_text: bool = False
    displaces: bool = False
    """Whether it takes text of the user's out of the file, to move it or to overwrite it."""
    copied_from: str = ""
    """The source of a file that no job will keep in sync."""
    optional: bool = False
    """Whether it only tidies our records, so that `check` passes without it."""
    private: bool = False
    """Whether git ignores the file, or did when we wrote it. Shared reports omit its content."""
    moved_from: str = ""
    """The file that a new one is in place of. Another write deletes that."""

    @property
    def action(self) -> Action:
        if self.after is None:
            return Action.DELETE
        if self.before is None:
            return Action.CREATE
        return Action.MOVE if self.moved_from else Action.UPDATE


class Revision(NamedTuple):
    """The move of a job's pin from one commit to another."""

    old: str
    new: str
    tag: str = ""
    subjects: tuple[str, ...] = ()
    """Those of the commits between the two, newest first."""
    is_complete: bool = False

    def __str__(self) -> str:
        move = f"{self.old[:SHORT_HASH_LENGTH]} to {self.new[:SHORT_HASH_LENGTH]}"
        return f"{move} ({self.tag})" if self.tag else move


class JobSummary(NamedTuple):
    name: str
    source: str
    coverage: Coverage
    follow_ups: tuple[str, ...] = ()
    is_first_run: bool = False
    items: Mapping[str, list[Place]] = {}
    """For a kit: the places of each item, by its id."""
    revision: Revision | None = None
    unreviewed: tuple[Change, ...] = ()
    """The changes that other people made. Any code among them needs approval."""
    recipients: frozenset[str] = frozenset()
    """The agents that a conversion writes for."""
    budget: int | None = None

    def shown(self, path: str) -> str:
        """Return the name that diagnostics give to a file of the source."""
        return path if self.source == "." else join(self.source, path)


@dataclass(frozen=True, slots=True)
class Plan:
    """All that a run decides and writes. Its paths are relative to `target`."""

    target: str
    jobs: tuple[JobSummary, ...] = ()
    changes: tuple[Change, ...] = ()
    writes: tuple[Write, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()
    on_conflict: OnConflict = OnConflict.STOP
    applied: bool = False
    fail_on: frozenset[FailOn] = frozenset()
    is_home: bool = False
    command_line: tuple[str, ...] = ()
    """The words of the command that carries the plan out, for a report to quote."""
    agents: tuple[AgentChange, ...] = ()
    """It takes time to work these out, so only a report or a budget fills them in."""

    def having(self, *actions: Action) -> list[Change]:
        return [change for change in self.changes if change.action in actions]

    @property
    def conflicts(self) -> list[Change]:
        return self.having(Action.CONFLICT)

    @property
    def blocked(self) -> bool:
        """Whether a conflict keeps everything from being written."""
        return self.on_conflict is OnConflict.STOP and bool(self.conflicts)

    @property
    def failures(self) -> dict[FailOn, int]:
        """The number of each thing in `fail_on` that is there. With any, nothing is written."""
        if not self.fail_on:
            return {}
        counts = {
            FailOn.UNMAPPED: sum(len(self.unmapped(job)) for job in self.jobs),
            FailOn.UNRESOLVED: len({reference.subject for reference in self.unresolved}),
            FailOn.LOSS: len(self.losses),
        }
        return {kind: count for kind, count in counts.items() if count and kind in self.fail_on}

    @property
    def counts(self) -> Mapping[Action, int]:
        counts = Counter(change.action for change in self.changes)
        return {action: counts[action] for action in Action if action in counts}

    def is_clean(self, *, strict: bool = False) -> bool:
        """Whether applying would change no tracked byte and meet no conflict.

        A source with an error counts too, and so do `failures` and a budget that is passed. With
        `strict`, so do hand edits, losses in conversion, strays and unseen sources.
        """
        has_work = any(not (write.ignored or write.optional) for write in self.writes)
        codes = {diagnostic.code for diagnostic in self.diagnostics}
        has_bad_source = any(loss.loss == "invalid" for loss in self.losses)
        has_faults = has_bad_source or not codes.isdisjoint({"untracked", "budget"})
        if has_work or self.conflicts or self.failures or has_faults:
            return False
        if not strict:
            return True
        has_edits = bool(self.having(Action.KEEP_EDIT, Action.KEEP_DELETED))
        return not has_edits and codes.isdisjoint({"loss", "stray", "unknown"})

    @property
    def losses(self) -> list[Diagnostic]:
        return [diagnostic for diagnostic in self.diagnostics if diagnostic.code == "loss"]

    @property
    def unresolved(self) -> list[Diagnostic]:
        return [diagnostic for diagnostic in self.diagnostics if diagnostic.code == "unresolved"]

    def unmapped(self, job: JobSummary) -> list[str]:
        """Return the files of a job's source that stay behind, without those accepted as lost."""
        accepted = {
            note.subject
            for note in self.diagnostics
            if note.code == "accepted" and note.loss == "unread"
        }
        return [path for path in job.coverage.unmapped if job.shown(path) not in accepted]
