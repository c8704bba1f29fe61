"""Apply again whenever a source changes."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from threading import Event
from typing import Unpack

from transform.api.arguments import as_fail_on
from transform.api.running import ConflictError
from transform.api.sync import Options, apply, make_request
from transform.api.target import StrPath, locate
from transform.core.diagnostics import TransformError, user_error
from transform.jobs.config import Job, read_jobs
from transform.jobs.run import plan_jobs
from transform.jobs.watching import LastRun, folders_to_watch
from transform.sync.plan import Action, Plan
from transform.sync.planning.job_state import Policy
from transform.sync.workspace import Workspace
from transform.sync.writing.apply import commit, exclusive

_QUIET_MILLISECONDS = 10
_SETTLING_MILLISECONDS = 200
_LONGEST_BURST_MILLISECONDS = 2000

Outcome = Plan | TransformError


def watch(
    mapping: StrPath | None = None, *, stop: Event | None = None, **options: Unpack[Options]
) -> Iterator[Outcome]:
    """Apply now and after each change of a source, until `stop` is set.

    It yields the first plan, and then each that wrote or has a fault. An error is yielded too,
    and the watch goes on. `reset` and `update` hold for the first run only.
    """
    if options.get("once"):
        raise user_error("--watch needs the records that --once leaves out", "drop one of them")
    as_fail_on(options.get("fail_on", ()))  # no later change could mend a misspelt word
    return _Watch(mapping, options, stop).outcomes()


class _Watch:
    def __init__(self, mapping: StrPath | None, options: Options, stop: Event | None) -> None:
        self._mapping = mapping
        self._options = options
        self._stop = stop
        self._folders = locate(options.get("target"), user=options.get("user", False))
        self._last = LastRun(self._folders)
        self._jobs: dict[str, Job] = read_jobs(Workspace(self._folders))
        if not self._jobs and not mapping:
            raise user_error("no job is recorded here", "name a mapping, or run init first")

    def outcomes(self) -> Iterator[Outcome]:
        while not (self._stop and self._stop.is_set()):
            watched = folders_to_watch(self._folders, self._jobs)
            # The first batch comes once the watch is on, so that no change slips by the first run.
            for number, changed in enumerate(self._changes(watched)):
                if changed or number == 0:
                    yield from self._run(changed)
                    if folders_to_watch(self._folders, self._jobs) != watched:
                        break

    def _changes(self, watched: list[str]) -> Iterator[set[str]]:
        import watchfiles  # it is slow to import

        batches = watchfiles.watch(
            *watched,
            debounce=_LONGEST_BURST_MILLISECONDS,
            step=_QUIET_MILLISECONDS,
            rust_timeout=_SETTLING_MILLISECONDS,
            yield_on_timeout=True,
            stop_event=self._stop,
            ignore_permission_denied=True,
        )
        changed: set[str] = set()
        try:
            for batch in batches:
                changed |= self._last.that_matter(location for _, location in batch)
                changed -= self._last.emptied(changed)
                if not batch or not self._last.is_any_gone(changed):
                    yield changed
                    changed = set()
        except OSError as error:
            fix = "on Linux, raise fs.inotify.max_user_watches, or set WATCHFILES_FORCE_POLLING=1"
            raise user_error(f"the sources cannot be watched: {error}", fix) from None

    def _run(self, changed: set[str]) -> Iterator[Outcome]:
        had_failed = self._last.has_failed
        try:
            early = self._copies_first(changed)
            plan = apply(self._mapping, **self._options)
            self._jobs = read_jobs(Workspace(self._folders))
        except (ConflictError, TransformError) as error:
            self._last.has_failed = True
            yield error.plan if isinstance(error, ConflictError) else error
            return
        self._options = {**self._options, "reset": (), "update": False}
        if early is not None:
            plan = _as_one(early, plan)
        self._last.note(plan, changed)
        if plan.writes or had_failed or self._last.has_failed:
            yield plan

    def _copies_first(self, changed: set[str]) -> Plan | None:
        """Most saves change only a document's text. Its copies then need not wait for the rest."""
        if self._options.get("fail_on"):
            return None  # only the whole plan tells whether anything may be written
        reworded = self._last.reworded(changed)
        are_conversions = all(job.provider and job.source == "." for job in self._jobs.values())
        if not reworded or len(self._jobs) != 1 or not are_conversions:
            return None
        request = make_request("", {}, {})._replace(
            only_sources=reworded, policy=Policy(partial=True)
        )
        with suppress(TransformError), exclusive(self._folders):  # the whole run reports it
            plan = plan_jobs(self._folders, request)
            if plan.writes and plan.counts.keys() <= {Action.UPDATE, Action.UNCHANGED}:
                commit(self._folders, plan.writes, "apply")
                return plan
        return None


def _as_one(early: Plan, whole: Plan) -> Plan:
    updated = {change.place: change for change in early.having(Action.UPDATE)}
    changes = tuple(updated.get(change.place, change) for change in whole.changes)
    return replace(whole, changes=changes, writes=early.writes + whole.writes)
