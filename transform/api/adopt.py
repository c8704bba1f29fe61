"""Carry hand edits of generated files back to their sources."""

import os

from transform.api.running import StrPath, locate, run_request
from transform.core.diagnostics import located, user_error
from transform.core.files import File
from transform.core.paths import inside, slashed
from transform.core.tree import Tree
from transform.formats.text import Text, as_text, canonical, decode
from transform.jobs.config import Job, read_jobs
from transform.jobs.request import OneOff, Request
from transform.jobs.run import plan_jobs
from transform.providers.adopt import HandEdit, carry_converted, carry_text
from transform.providers.profiles import Profiles
from transform.sync.editors.opening import open_editor
from transform.sync.plan import Action, Change, OnConflict, Plan, Write
from transform.sync.planning.job_state import Policy
from transform.sync.state.ledger import Ledger, load_ledgers
from transform.sync.target import TargetFolders
from transform.sync.units import KEYED, Coverage, Origin, Output, Place, Unit
from transform.sync.workspace import Workspace


def adopt(path: StrPath, *, target: StrPath | None = None, dry_run: bool = False) -> Plan:
    """Carry the hand edits of a generated file back to its source, and generate from that.

    A relative path starts at the working directory, or at the target if one is given.
    """
    folders = locate(target)
    location = os.path.realpath(os.path.join(folders.root if target else "", path))
    file, workspace = inside(folders.root, slashed(location)), Workspace(folders)
    jobs, ledgers = read_jobs(workspace), load_ledgers(workspace)
    owners = [j for j in jobs if j in ledgers and any(p.path == file for p in ledgers[j].records)]
    if not file or not owners:
        raise user_error("no job generates this file", "edit it freely", os.fspath(path))
    policy = Policy(OnConflict.SKIP, reset=frozenset({file}))
    previews = {name: plan_jobs(folders, Request(name, policy=policy)) for name in owners}
    for name, planned in previews.items():
        _refuse_removals(planned, ledgers[name], file)
    name, preview = next(((n, p) for n, p in previews.items() if _edits(p, file)), ("", None))
    if preview is None:
        return Plan(folders.root, applied=not dry_run)
    reset = next(write for write in preview.writes if write.path == file)
    with located(file):
        output = _Carrier(folders, jobs[name], ledgers[name], reset).carry(_edits(preview, file))
    request = Request(name, policy=policy, one_off=OneOff("adopt", lambda inputs: output))
    return run_request(folders, request, f"adopt {file}", dry_run=dry_run)


def _refuse_removals(preview: Plan, ledger: Ledger, file: str) -> None:
    """A list item that was rewritten counts as removed too. The next apply would restore it."""
    for change in preview.having(Action.CREATE):
        if change.place.path == file and change.place in ledger.records:
            cause = f"{change.place} was removed or replaced, which cannot be carried back"
            source = ", ".join(change.origin.sources) or "the source"
            raise user_error(cause, f"make that change in {source}, and run apply", file)


def _edits(preview: Plan, file: str) -> list[Change]:
    return [change for change in preview.having(Action.OVERWRITE) if change.place.path == file]


class _Carrier:
    def __init__(self, folders: TargetFolders, job: Job, ledger: Ledger, reset: Write) -> None:
        """`reset` is the write that would discard the edits."""
        self._root, self._job, self._ledger, self._reset = folders.root, job, ledger, reset
        self._source = Tree(os.path.join(folders.root, job.source))

    def carry(self, changes: list[Change]) -> Output:
        files: dict[str, File] = {}
        for change in changes:
            path, source = self._source_of(change)
            file = files.get(path) or self._source.read(source)
            files[path] = file._replace(data=self._carried(change, source, file.data))
        origin = Origin(self._reset.path, 0, (self._reset.path,))
        # As seeds, since the source may be another job's output, which then has a hand edit.
        units = [Unit(path, f.data, origin, mode=f.mode, once=True) for path, f in files.items()]
        return Output(
            units,
            coverage=Coverage({self._reset.path}),
            taken=list(map(Place, files)),
            moved={change.place: tuple(files) for change in changes},
            named=(self._reset.path,),
        )

    def _source_of(self, change: Change) -> tuple[str, str]:
        """As a path of the target, and of the job's source."""
        sources = change.origin.sources
        if len(sources) != 1:
            cause = f"{change.place} is not made from one file"
            raise user_error(cause, "undo the edit there, with apply --reset")
        found = self._source.find(sources[0])
        path = found and inside(self._root, self._source.locate(found))
        if not found or not path:
            cause = f"its source is in {self._job.source}, outside this project"
            raise user_error(cause, "make the change there")
        return path, found

    def _carried(self, change: Change, source: str, data: bytes) -> bytes:
        place, record = change.place, self._ledger.records.get(change.place)
        sides = (self._reset.after, self._reset.before)
        generated, edited = (open_editor(place, f, {}).actual(place, record) or b"" for f in sides)
        if record is None or not record.base.equals(generated):
            cause = f"{source} has changed too, so the edit cannot be told apart"
            raise user_error(cause, "make the change there, and run apply with --reset")
        if canonical(data) == generated and as_text(data) is None:
            return edited
        saved = Text.decode(data)
        edit = HandEdit(place, decode(generated), decode(edited), source, saved.content)
        if not self._job.provider:
            if place.kind in KEYED:
                raise user_error("a mapping's keys cannot be carried back", "make the change there")
            return saved.encode(carry_text(edit))
        profiles = Profiles(self._root)
        files = {profiles[name].file: profiles[name] for name in self._job.to}
        written_for = files.get(change.origin.file, profiles.neutral)
        return saved.encode(
            carry_converted(edit, profiles[self._job.provider], written_for, profiles)
        )
