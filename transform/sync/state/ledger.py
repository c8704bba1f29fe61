"""What a job owns, and what it last wrote there."""

from collections.abc import Collection, Iterable, Mapping

from transform.core.paths import parent, suffix
from transform.formats import markdown
from transform.sync.records.base import Detail, checksum, rows_of
from transform.sync.records.record import Flags, ListingLine, Record
from transform.sync.state.ledger_files import LedgerFiles, jobs_with_ledgers
from transform.sync.target import TargetFolders
from transform.sync.units import KEYED, EditPolicy, Place, Unit, UnitKind
from transform.sync.workspace import Workspace


class Ledger:
    """A ledger holds one job's records. Planning changes them in memory, and then saves them."""

    def __init__(self, workspace: Workspace, job: str) -> None:
        self._files = LedgerFiles(workspace, job)
        self._has_new_base = False

        self.job = job
        self.exists = self._files.exists
        self.stored = self._files.records
        """These are the records as they were read, whatever this run makes of them."""
        self.records = dict(self.stored)
        self.excluded = set(self._files.excluded)
        """Somebody has git ignore these units by a personal rule. All clones learn their places."""
        self.garbled = self._files.garbled
        """A git merge has tangled the files of records with these names beyond reading."""

    def remember(
        self,
        place: Place,
        unit: Unit,
        content: bytes,
        flags: Flags,
        edits: EditPolicy,
        *,
        local: bool,
    ) -> None:
        """Make `content` the base of a unit."""
        detail = _detail_for(place, edits)
        old = self.records.get(place)
        if edits is EditPolicy.GUARD and unit.entries:
            frame, entries = _split_listing(content, unit.entries, detail)
            record = Record(versions=(frame,), flags=flags, local=local, entries=entries)
        else:
            version = rows_of(content, detail, earlier=old.versions if old else ())
            record = Record((version,), flags, local, _recorded_sources(unit))

        if old is not None and old != record and not old.base.equals(content):
            self._has_new_base = True
        self.records[place] = record

    def remember_seed(self, place: Place, unit: Unit, flags: Flags, *, local: bool) -> None:
        """Record a seed. It needs no base, since it is never merged."""
        self.records[place] = Record(flags=flags, local=local, sources=_recorded_sources(unit))

    def add_former_owners(self, place: Place, agents: Iterable[str]) -> None:
        """Note that a unit stands for what these agents had, so that they can get it back."""
        self.records[place] = self.records[place].with_former_owners(agents)

    def rename(self, old: Place, new: Place) -> None:
        self.records[new] = self.records.pop(old)

    def restore_paths(self, wanted: Collection[Place]) -> None:
        """Give records their paths back, where a search and replace has changed them."""
        if not self._files.changed_paths:
            return
        paths_by_checksum = {checksum(place.path.encode()): place.path for place in wanted}
        for place, original_checksum in self._files.changed_paths.items():
            if original_checksum in paths_by_checksum and place in self.records:
                self.rename(place, place._replace(path=paths_by_checksum[original_checksum]))

    def save(self, modes: Mapping[str, int], *, keep: bool) -> None:
        """Plan the writes that store the records. Without `keep`, an empty ledger is deleted.

        `modes` has a mode for each source that not everyone may read.
        """
        files = self._files
        is_unchanged = self.records == files.records and self.excluded == files.excluded
        if is_unchanged and keep and self.exists and not files.needs_rewriting:
            return
        optional = self._differs_only_in_form()
        files.store(self.records, self.excluded, modes, keep=keep, optional=optional)

    def _differs_only_in_form(self) -> bool:
        """Return whether the shared records still say the same, so that `check` need not fail."""
        if self._has_new_base or self._files.has_git_conflict or not self.exists:
            return False

        were_excluded = self._files.excluded
        has_new_exclusions = not self.excluded.issubset(were_excluded)
        has_lost_exclusions = not were_excluded.issubset(self.excluded | self.records.keys())
        if has_new_exclusions or has_lost_exclusions:
            return False

        flags = _shared_flags(self.records)
        # A unit that one person excludes gets its full record from whoever else writes it.
        for place in were_excluded:
            flags.pop(place, None)
        return flags == _shared_flags(self.stored)


def load_ledgers(workspace: Workspace) -> dict[str, Ledger]:
    """Return the ledger of every job that has one, by the job's name."""
    return {job: Ledger(workspace, job) for job in jobs_with_ledgers(workspace)}


def generated_files(ledgers: Iterable[Ledger], folders: TargetFolders) -> set[str]:
    """Return the locations of the files that were there only because of a job, before this run."""
    locations = {folders.locate(folders.config)}
    for ledger in ledgers:
        for place, record in ledger.stored.items():
            is_whole_file = place.kind in (UnitKind.FILE, UnitKind.SCAFFOLD) and not place.part
            if is_whole_file and not record.was_there_first:
                locations.add(folders.locate(place.path))
    return locations


def _detail_for(place: Place, edits: EditPolicy) -> Detail:
    if place.kind in KEYED or suffix(place.path).startswith(".json"):
        return Detail.TEXT if edits is EditPolicy.MERGE else Detail.NONE
    if markdown.is_markdown(place.path):
        return Detail.WITHOUT_MARKUP
    return Detail.NONE


def _recorded_sources(unit: Unit) -> tuple[str, ...]:
    """Return a unit's only source, or the folders of several, which a new file does not change."""
    sources = unit.origin.sources
    if len(sources) <= 1:
        return sources
    return tuple(sorted({f"{parent(source)}/" for source in sources}))


def _split_listing(
    content: bytes, sources_by_line: Mapping[str, str], detail: Detail
) -> tuple[str, frozenset[ListingLine]]:
    """Return the rows of a listing's frame, and its entries.

    Each entry is stored with its own source, so two branches that each add one do not conflict.
    """
    frame = []
    entries = set()
    for line in content.split(b"\n"):
        source = sources_by_line.get(line.decode())
        if source is None:
            frame.append(line)
        else:
            entries.add(ListingLine(source, rows_of(line, detail)))
    return rows_of(b"\n".join(frame), detail), frozenset(entries)


def _shared_flags(records: Mapping[Place, Record]) -> dict[Place, Flags]:
    return {place: record.flags for place, record in records.items() if not record.local}
