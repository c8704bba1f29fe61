"""Turn the hand edits of a generated file into a request that changes its sources.

A preview of `apply --reset` shows what was edited: each unit that it would overwrite.
"""

import os

from transform.core.diagnostics import located, user_error
from transform.core.files import File
from transform.core.paths import inside
from transform.core.tree import Tree
from transform.formats.text import Text, as_text, canonical, decode
from transform.jobs.config import Job, read_jobs
from transform.jobs.request import OneOff, Request
from transform.jobs.run import plan_jobs
from transform.providers.adopt.edit import HandEdit, carry_text
from transform.providers.adopt.run import carry_converted
from transform.providers.profile.schema import Profile
from transform.providers.profiles import Profiles
from transform.sync.editors.opening import open_editor
from transform.sync.plan import Action, Change, OnConflict, Plan, Write
from transform.sync.planning.job_state import Policy
from transform.sync.state.ledger import Ledger, load_ledgers
from transform.sync.target import TargetFolders
from transform.sync.units import KEYED, Coverage, Origin, Output, Place, Unit
from transform.sync.workspace import Workspace


def adoption_request(folders: TargetFolders, path: str) -> Request | None:
    """Return the request that adopts the edits in a file of the target, or None if it has none."""
    workspace = Workspace(folders)
    jobs = read_jobs(workspace)
    ledgers = load_ledgers(workspace)
    owners = [name for name in jobs if name in ledgers and _has_units_in(ledgers[name], path)]
    if not owners:
        raise user_error("no job generates this file", "edit it freely", path)

    policy = Policy(OnConflict.SKIP, reset=frozenset({path}))
    previews = {name: plan_jobs(folders, Request(name, policy=policy)) for name in owners}
    for name, preview in previews.items():
        _refuse_removals(preview, ledgers[name], path)
    for name, preview in previews.items():
        edits = [change for change in preview.having(Action.OVERWRITE) if change.place.path == path]
        if edits:
            reset = next(write for write in preview.writes if write.path == path)
            with located(path):
                output = _Adoption(folders.root, jobs[name], ledgers[name], reset).output(edits)
            return Request(name, policy=policy, one_off=_writing(output))
    return None


def _has_units_in(ledger: Ledger, path: str) -> bool:
    return any(place.path == path for place in ledger.records)


def _writing(output: Output) -> OneOff:
    return OneOff("adopt", lambda inputs: output)


def _refuse_removals(preview: Plan, ledger: Ledger, path: str) -> None:
    """Refuse a unit that was deleted, or a list item that was rewritten. Either would come back."""
    for change in preview.having(Action.CREATE):
        if change.place.path == path and change.place in ledger.records:
            cause = f"{change.place} was removed or replaced, which cannot be carried back"
            source = ", ".join(change.origin.sources) or "the source"
            raise user_error(cause, f"make that change in {source}, and run apply", path)


class _Adoption:
    def __init__(self, root: str, job: Job, ledger: Ledger, reset: Write) -> None:
        """`reset` is the write that would discard the edits."""
        self._root = root
        self._job = job
        self._ledger = ledger
        self._reset = reset
        self._source = Tree(os.path.join(root, job.source))

    def output(self, edits: list[Change]) -> Output:
        """Return the source files with the edits in them."""
        files: dict[str, File] = {}
        for change in edits:
            source_path, target_path = self._source_of(change)
            file = files.get(target_path) or self._source.read(source_path)
            files[target_path] = file._replace(data=self._carried(change, source_path, file.data))

        edited_path = self._reset.path
        origin = Origin(edited_path, 0, (edited_path,))
        # These are seeds, since a source may be another job's output, which then has a hand edit.
        units = [
            Unit(path, file.data, origin, mode=file.mode, once=True) for path, file in files.items()
        ]
        return Output(
            units,
            coverage=Coverage({edited_path}),
            taken=[Place(path) for path in files],
            moved={change.place: tuple(files) for change in edits},
            named=(edited_path,),
        )

    def _source_of(self, change: Change) -> tuple[str, str]:
        """Return the path of a unit's one source: in the job's source, and in the target."""
        sources = change.origin.sources
        if len(sources) != 1:
            cause = f"{change.place} is not made from one file"
            raise user_error(cause, "undo the edit there, with apply --reset")
        source_path = self._source.find(sources[0])
        if source_path:
            target_path = inside(self._root, self._source.locate(source_path))
            if target_path:
                return source_path, target_path
        cause = f"its source is in {self._job.source}, outside this project"
        raise user_error(cause, "make the change there")

    def _carried(self, change: Change, source_path: str, source_data: bytes) -> bytes:
        place = change.place
        record = self._ledger.records.get(place)
        generated = open_editor(place, self._reset.after, {}).actual(place, record) or b""
        edited = open_editor(place, self._reset.before, {}).actual(place, record) or b""
        if record is None or not record.base.equals(generated):
            cause = f"{source_path} has changed too, so the edit cannot be told apart"
            raise user_error(cause, "make the change there, and run apply with --reset")
        is_binary_copy = canonical(source_data) == generated and as_text(source_data) is None
        if is_binary_copy:
            return edited

        source = Text.decode(source_data)
        edit = HandEdit(place, decode(generated), decode(edited), source_path, source.content)
        if self._job.provider:
            profiles = Profiles(self._root)
            target = self._written_for(change, profiles)
            text = carry_converted(edit, profiles[self._job.provider], target, profiles)
        elif place.kind in KEYED:
            raise user_error("a mapping's keys cannot be carried back", "make the change there")
        else:
            text = carry_text(edit)
        return source.encode(text)

    def _written_for(self, change: Change, profiles: Profiles) -> Profile:
        for name in self._job.to:
            if profiles[name].file == change.origin.file:
                return profiles[name]
        return profiles.neutral
