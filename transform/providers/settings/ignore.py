"""Files that an agent may not read: lines as in .gitignore, or entries of its settings."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from transform.core.diagnostics import user_error
from transform.core.models import Regex, Strings
from transform.formats.text import trimmed
from transform.providers.losses import ReportLoss, Translation, short_list
from transform.providers.model import Access, Entry
from transform.providers.profile.schema import Profile
from transform.providers.profile.slots import fill_slots, slot_pattern
from transform.providers.settings.base import Gathering, SettingFormat, SettingKind, SettingsFile
from transform.providers.settings.path_globs import (
    from_glob,
    from_loose_glob,
    may_be_a_folder,
    to_glob,
    to_loose_globs,
    to_sandbox_paths,
)
from transform.providers.settings.wildcards import covers
from transform.providers.values import dotted, value_or_none, without_repeats
from transform.sync.units import (
    Origin,
    Place,
    Placement,
    Unit,
    UnitKind,
    item_identity,
    item_unit,
    key_part,
    key_unit,
)


class IgnoreFormat(SettingFormat):
    """A list of files that the agent may not read."""

    key: Strings = ()
    """The path of keys to the patterns in a settings file. Without it, the file holds lines."""
    entry: str = "<x>"
    """How an item of that list spells the pattern `<x>`."""
    root: str | None = None
    """What stands before a pattern that starts at the root. With an `entry`, that is a slash."""
    value: str = ""
    """With it, each pattern is a key that has this value, and its `*` also matches `/`."""
    sandbox: bool = False
    """Whether those keys are the paths that a sandbox closes, to every command."""
    spares: Regex = ""
    """A regular expression for the lines that it must not get. Each is then a loss."""
    is_extra: bool = False
    """Whether it only strengthens another list, and so skips the lines that have an exception."""
    exception: str = ""
    """What makes a file readable again: the spelling of an item, or else the value of a key."""
    caveat: str = ""
    """How the agent can still get at the files."""

    @property
    def is_plain_text(self) -> bool:
        return not self.key


@dataclass(frozen=True, kw_only=True)
class IgnorePatterns(Entry):
    text: str
    """Lines in the syntax of .gitignore."""
    combined_from: tuple[str, ...] = ()

    @property
    def identity(self) -> str:
        return self.text

    @property
    def shown(self) -> tuple[str, str]:
        return "", " ".join(self.listed)

    @property
    def listed(self) -> list[str]:
        lines = [line.strip() for line in self.text.split("\n")]
        return [line for line in lines if line and not line.startswith("#")]

    @property
    def access(self) -> Access:
        return Access.LIMITS

    @property
    def source_paths(self) -> tuple[str, ...]:
        return self.combined_from or (self.place.path,)


class IgnoreLists(SettingKind[IgnoreFormat, IgnorePatterns]):
    name = "ignore"
    plural = "ignore lists"
    format = IgnoreFormat
    is_a_safeguard = True

    def read(self, file: SettingsFile, fmt: IgnoreFormat) -> Iterator[IgnorePatterns]:
        if fmt.is_plain_text:
            text = trimmed(file.content)
            if text:
                yield IgnorePatterns(text=text, place=Place(file.path))
        elif fmt.value:
            yield from _read_keys(file, fmt)
        else:
            yield from _read_items(file, fmt)

    def write(
        self, entry: IgnorePatterns, fmt: IgnoreFormat, translation: Translation, origin: Origin
    ) -> list[Unit]:
        _report_caveat(fmt, translation.report_loss)
        if fmt.is_plain_text:
            return [Unit(fmt.path, entry.text.encode(), origin, UnitKind.BLOCK, "ignore")]
        lines = _patterns(entry.text, fmt, translation.report_loss)
        if fmt.value:
            placement = Placement(default_key="" if fmt.sandbox else "*")
            return [
                key_unit(fmt.path, [*fmt.key, glob], value, origin)._replace(placement=placement)
                for glob, value in _verdicts(lines, fmt).items()
            ]
        units = []
        usual_root = "" if fmt.entry == "<x>" else "/"
        for line in lines:
            glob = to_glob(line.removeprefix("!"), usual_root if fmt.root is None else fmt.root)
            spelling = fmt.exception if line.startswith("!") else fmt.entry
            units.append(item_unit(fmt.path, fmt.key, fill_slots(spelling, glob), origin))
        return units

    def caveat(self, entry: IgnorePatterns, fmt: IgnoreFormat) -> str:
        return fmt.caveat

    def check_inherited(
        self, entry: IgnorePatterns, fmt: IgnoreFormat, agent: Profile, report_loss: ReportLoss
    ) -> None:
        _report_caveat(fmt, report_loss)

    def combine(
        self, entries: list[IgnorePatterns], settings: Mapping[str, Sequence[Entry]]
    ) -> list[IgnorePatterns]:
        """Join all patterns, since an agent with a file of lines gets them as one block."""
        combined = IgnorePatterns(
            text="".join(without_repeats(entry.text for entry in entries)),
            place=entries[0].place,
            combined_from=without_repeats(entry.place.path for entry in entries),
        )
        return [combined]

    def report_no_file(self, entry: IgnorePatterns, report_loss: ReportLoss) -> None:
        cause = "access widens: there is no list of files to ignore"
        report_loss("access-widens", cause, "the agent can read them")

    def gather(self, run: Gathering[IgnorePatterns]) -> None:
        """Share lines only if asked to. What one agent does not index, another could not read."""
        known: set[str] = set()
        new_lines: dict[str, str] = {}  # each with the file that it comes from
        texts = []
        for version in run.versions():
            owner, entry = version
            lines = entry.text.splitlines()
            if owner is run.neutral:
                known.update(lines)
            elif run.is_asked_for(version):
                texts.append(entry.text)
                new_lines |= {
                    line: entry.place.path for line in lines if line and line not in known
                }
            elif not known.issuperset(entry.listed):
                run.leave(version, "the files that may not be read")
        homes = [fmt.path for fmt in self.formats(run.neutral)]
        if new_lines and homes:
            text = "".join(f"{line}\n" for line in new_lines)
            if not known and len(set(texts)) == 1:
                text = texts[0]  # with its empty lines, as its copies have it
            run.append(homes[0], text, without_repeats(new_lines.values()))


def _report_caveat(fmt: IgnoreFormat, report_loss: ReportLoss) -> None:
    if fmt.caveat:
        fix = "keep secrets out of the project's folder"
        report_loss("access-widens", f"access widens: {fmt.caveat}", fix)


def _read_items(file: SettingsFile, fmt: IgnoreFormat) -> Iterator[IgnorePatterns]:
    items = value_or_none(file.content, fmt.key) or []
    if not isinstance(items, list):
        raise user_error(f"{dotted(fmt.key)} is not a list", "correct it")
    for item in items:
        match = slot_pattern(fmt.entry).fullmatch(str(item))
        if match is not None and not match["x"].startswith(("//", "~")):
            place = Place(file.path, UnitKind.ITEM, key_part([*fmt.key, item_identity(item)]))
            yield IgnorePatterns(text=from_glob(match["x"]) + "\n", place=place)


def _read_keys(file: SettingsFile, fmt: IgnoreFormat) -> Iterator[IgnorePatterns]:
    verdicts = file.content
    for key in fmt.key:  # at each level, a single verdict may stand for all below it
        verdicts = verdicts.get(key) if isinstance(verdicts, dict) else None
    if not isinstance(verdicts, dict):
        return
    has_denial = False
    for glob, verdict in verdicts.items():
        place = Place(file.path, UnitKind.KEY, key_part([*fmt.key, glob]))
        if fmt.sandbox:
            line = from_glob(glob if glob.startswith("**/") else f"/{glob}")
        else:
            line = from_loose_glob(glob)
        if verdict == fmt.value:
            has_denial = True
            yield IgnorePatterns(text=f"{line}\n", place=place)
        elif has_denial and verdict == fmt.exception:
            yield IgnorePatterns(text=f"!{line}\n", place=place)


def _patterns(text: str, fmt: IgnoreFormat, report_loss: ReportLoss) -> list[str]:
    """Return the lines to write, with those for whole folders after any exception.

    In git, no exception reaches into a folder that is ignored. Here a later pattern would.
    """
    lines = [line.strip() for line in text.split("\n")]
    lines = [line for line in lines if line and not line.startswith("#")]
    exceptions = [line for line in lines if line.startswith("!")]
    if fmt.is_extra:
        lines = [line for line in lines if not _bears_on(exceptions, line)]
        names = [line for line in lines if may_be_a_folder(line) and not line.endswith("/")]
        return lines + [f"{name}/" for name in names]
    if spared := [line for line in lines if fmt.spares and re.search(fmt.spares, line)]:
        cause = f"access widens: {short_list(spared)} is left out of its sandbox"
        fix = "builds need such files, and too many of them keep the agent from starting"
        report_loss("access-widens", cause, fix, spared)
        lines = [line for line in lines if line not in spared]
    refused = [line for line in exceptions if not fmt.exception or may_be_a_folder(line)]
    if refused:
        cause = f"{short_list(refused)} cannot be excepted"
        report_loss("key", cause, "it stays unreadable", refused)
    lines = [line for line in lines if line not in refused]
    if len(refused) == len(exceptions):
        return lines
    return sorted(lines, key=may_be_a_folder)


def _bears_on(exceptions: list[str], line: str) -> bool:
    name = line.rpartition("/")[2]
    return line in exceptions or any(
        covers(name, each[1:].rpartition("/")[2]) for each in exceptions
    )


def _verdicts(lines: list[str], fmt: IgnoreFormat) -> dict[str, str]:
    to_globs = to_sandbox_paths if fmt.sandbox else to_loose_globs
    verdicts = {}
    for line in lines:
        for glob in to_globs(line.removeprefix("!")):
            verdicts[glob] = fmt.exception if line.startswith("!") else fmt.value
    return verdicts
