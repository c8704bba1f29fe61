"""Turn the hand edits of generated files into a request that changes their sources.

A preview of `apply --reset` shows what was edited: each unit that it would overwrite.
"""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from transform.core.checkout import Checkout
from transform.core.diagnostics import TransformError, located, user_error
from transform.core.files import File
from transform.core.tree import Tree
from transform.formats.text import Text, as_text, canonical, decode
from transform.jobs.config import Job, read_jobs
from transform.jobs.overlay import team_jobs
from transform.jobs.request import OneOff, Request
from transform.jobs.run import plan_jobs
from transform.providers.adopt.added import added_files
from transform.providers.adopt.edit import HandEdit, carry_text
from transform.providers.adopt.run import carry_converted
from transform.providers.profile.schema import Profile
from transform.providers.profile.tiers import Tier
from transform.providers.profiles import Profiles
from transform.providers.view.model import is_within
from transform.sync.editors.opening import open_editor
from transform.sync.plan import Action, Change, OnConflict, Plan, Write
from transform.sync.planning.job_state import Policy
from transform.sync.records.record import means_flag
from transform.sync.state.ledger import Ledger, load_ledgers
from transform.sync.target import OVERLAY, PERSONAL_JOB, TargetFolders
from transform.sync.units import KEYED, Coverage, Origin, Output, Place, Unit
from transform.sync.workspace import Workspace


def adoption_request(folders: TargetFolders, paths: Sequence[str]) -> Request | None:
    """Return the request that adopts the edits in these files and folders, if there are any.

    With no path, those are the edits in all that conversions write.
    """
    workspace = Workspace(folders)
    jobs = read_jobs(workspace)
    # The overlay runs along with the job for whose agents it is.
    runs_with = {PERSONAL_JOB: next(iter(team_jobs(jobs)), "")}
    if runs_with[PERSONAL_JOB]:
        jobs[PERSONAL_JOB] = jobs[runs_with[PERSONAL_JOB]]
    ledgers = {name: ledger for name, ledger in load_ledgers(workspace).items() if name in jobs}
    tree = workspace.tree()
    owned = {place.path for ledger in ledgers.values() for place in ledger.records}
    asked = {name: _asked_for(ledger, paths, jobs[name]) for name, ledger in ledgers.items()}
    added = {
        name: added_files(tree, ledgers[name], owned, paths)
        for name in ledgers
        if jobs[name].provider
    }
    for path in paths:
        known = [*owned, *(file for files in added.values() for file in files)]
        if not any(is_within(file, path) for file in known):
            raise user_error("no job generates this file", "edit it freely", path)

    adoption = _Adoption(folders.checkout)
    for name, files in asked.items():
        adoption.begin(name, jobs[name], ledgers[name])
        if files:
            resetting = Request(runs_with.get(name, name), policy=_resetting(files))
            adoption.add_edits(plan_jobs(folders, resetting), files, paths)
        for file, source in added.get(name, {}).items():
            adoption.add_file(file, tree.read(file), source)
    if not adoption.jobs:
        return None
    first, *others = dict.fromkeys(runs_with.get(name, name) for name in adoption.jobs)
    output = adoption.output()
    one_off = OneOff("adopt", lambda inputs: output)
    return Request(first, tuple(others), policy=_resetting(adoption.edited), one_off=one_off)


def _asked_for(ledger: Ledger, paths: Sequence[str], job: Job) -> set[str]:
    """Return a job's files among the paths. Under a mapping, an edit may be meant to stay."""
    files = {place.path for place in ledger.records}
    if not paths:
        return files if job.provider else set()
    return {file for file in files if any(is_within(file, path) for path in paths)}


def _resetting(files: Iterable[str]) -> Policy:
    return Policy(OnConflict.SKIP, reset=frozenset(files))


class _Adoption:
    """Collects the source files with the edits in them, one job after another."""

    def __init__(self, checkout: Checkout) -> None:
        self.jobs: dict[str, None] = {}
        """Those that have anything to adopt, as a set that keeps its order."""
        self.edited: set[str] = set()
        self._checkout = checkout
        self._files: dict[str, File] = {}
        self._comes_from: dict[str, tuple[str, ...]] = defaultdict(tuple)
        self._moved: dict[Place, tuple[str, ...]] = {}

    def begin(self, name: str, job: Job, ledger: Ledger) -> None:
        self._name = name
        self._job = job
        self._ledger = ledger
        checkout = self._checkout if job.source == "." else None
        self._source = Tree(os.path.join(self._checkout.root, job.source), checkout=checkout)

    def add_edits(self, preview: Plan, files: Collection[str], named: Collection[str]) -> None:
        """`preview` is the plan that would discard the edits in `files`."""
        resets = {write.path: write for write in preview.writes}
        for change in preview.having(Action.CREATE, Action.OVERWRITE):
            path = change.place.path
            is_personal = all(each.startswith(f"{OVERLAY}/") for each in change.origin.sources)
            is_private = change.ignored and path not in named and not is_personal
            if path not in files or change.place not in self._ledger.records or is_private:
                continue
            with located(path):
                if change.action is Action.OVERWRITE:
                    self._add_edit(change, resets[path])
                elif path in named or change.place.part:
                    raise _cannot_remove(change)

    def _add_edit(self, change: Change, reset: Write) -> None:
        source_path, target_path = self._source_of(change)
        file = self._files.get(target_path) or self._source.read(source_path)
        data = self._carried(change, reset, source_path, file.data)
        self._add(target_path, file._replace(data=data), reset.path)
        self._moved[change.place] = (target_path,)
        self.edited.add(reset.path)

    def add_file(self, path: str, file: File, source_path: str) -> None:
        """Copy a file that was added to a generated skill."""
        target_path = self._checkout.path_of(self._source.locate(source_path))
        if target_path is None:
            raise user_error(self._is_outside, "add it there", path)
        if self._source.has(source_path):
            return  # the job writes it now, and says so if the two differ
        self._add(target_path, file, path)

    def _add(self, target_path: str, file: File, edited_path: str) -> None:
        self._files[target_path] = file
        self._comes_from[target_path] += (edited_path,)
        self.jobs[self._name] = None

    @property
    def _is_outside(self) -> str:
        return f"its source is in {self._job.source}, outside this project"

    def output(self) -> Output:
        # These are seeds, since a source may be another job's output, which then has a hand edit.
        units = []
        for path, file in self._files.items():
            origin = Origin(self._comes_from[path][0], 0, self._comes_from[path])
            units.append(Unit(path, file.data, origin, mode=file.mode, once=True))
        named = tuple(path for unit in units for path in unit.origin.sources)
        taken = [Place(path) for path in self._files]
        # Where two edits meet in a source, each copy has lines that the other one changes.
        moved = {
            place: homes
            for place, homes in self._moved.items()
            if len(self._comes_from[homes[0]]) == 1
        }
        return Output(units, coverage=Coverage(set(named)), taken=taken, moved=moved, named=named)

    def _source_of(self, change: Change) -> tuple[str, str]:
        """Return the path of a unit's one source: in the job's source, and in the target."""
        sources = change.origin.sources
        if len(sources) != 1:
            cause = f"{change.place} is not made from one file"
            raise user_error(cause, "undo the edit there, with apply --reset")
        source_path = self._source.find(sources[0])
        if source_path:
            target_path = self._checkout.path_of(self._source.locate(source_path))
            if target_path:
                return source_path, target_path
        raise user_error(self._is_outside, "make the change there")

    def _carried(self, change: Change, reset: Write, source_path: str, source_data: bytes) -> bytes:
        place = change.place
        record = self._ledger.records.get(place)
        generated = open_editor(place, reset.after, {}).actual(place, record) or b""
        edited = open_editor(place, reset.before, {}).actual(place, record) or b""
        if record is None or not (
            record.base.equals(generated) or means_flag(generated) in record.flags
        ):
            cause = f"{source_path} has changed too, so the edit cannot be told apart"
            raise user_error(cause, "make the change there, and run apply with --reset")
        is_binary_copy = canonical(source_data) == generated and as_text(source_data) is None
        if is_binary_copy:
            return edited

        source = Text.decode(source_data)
        edit = HandEdit(place, decode(generated), decode(edited), source_path, source.content)
        if self._job.provider:
            profiles = Profiles.of(self._checkout)
            if self._name == PERSONAL_JOB:
                profiles = Profiles(self._checkout.root, Tier.PERSONAL)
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


def _cannot_remove(change: Change) -> TransformError:
    """Refuse a unit that was deleted, or a list item that was rewritten. Either would come back."""
    cause = f"{change.place} was removed or replaced, which cannot be carried back"
    source = ", ".join(change.origin.sources) or "the source"
    return user_error(cause, f"make that change in {source}, and run apply")
