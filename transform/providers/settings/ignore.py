"""Files that an agent may not read: lines as in .gitignore, or entries of its settings."""

from collections.abc import Iterator
from dataclasses import dataclass

from transform.core.diagnostics import user_error
from transform.core.models import Strings
from transform.core.nodes import Value
from transform.formats.text import trimmed
from transform.providers.losses import ReportLoss, Translation, short_list
from transform.providers.model import Entry, Fields
from transform.providers.profile.schema import Profile
from transform.providers.profile.slots import fill_slots, slot_pattern
from transform.providers.settings.base import Gathering, SettingFormat, SettingKind, SettingsFile
from transform.providers.values import dotted, value_or_none, without_repeats
from transform.sync.units import (
    Origin,
    Place,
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
            verdicts = _verdicts(lines, fmt).items()
            return [key_unit(fmt.path, [*fmt.key, glob], value, origin) for glob, value in verdicts]
        units = []
        usual_root = "" if fmt.entry == "<x>" else "/"
        for line in lines:
            glob = _to_glob(line.removeprefix("!"), usual_root if fmt.root is None else fmt.root)
            spelling = fmt.exception if line.startswith("!") else fmt.entry
            units.append(item_unit(fmt.path, fmt.key, fill_slots(spelling, glob), origin))
        return units

    def caveat(self, entry: IgnorePatterns, fmt: IgnoreFormat) -> str:
        return fmt.caveat

    def check_inherited(
        self, entry: IgnorePatterns, fmt: IgnoreFormat, agent: Profile, report_loss: ReportLoss
    ) -> None:
        _report_caveat(fmt, report_loss)

    def combine(self, entries: list[IgnorePatterns]) -> list[IgnorePatterns]:
        """Join all patterns, since an agent with a file of lines gets them as one block."""
        combined = IgnorePatterns(
            text="".join(without_repeats(entry.text for entry in entries)),
            place=entries[0].place,
            combined_from=without_repeats(entry.place.path for entry in entries),
        )
        return [combined]

    def report_no_file(self, report_loss: ReportLoss) -> None:
        cause = "access widens: there is no list of files to ignore"
        report_loss("access-widens", cause, "the agent can read them")

    def gather(self, run: Gathering[IgnorePatterns]) -> None:
        """Share lines only if asked to. What one agent does not index, another could not read."""
        known: set[str] = set()
        new_lines: dict[str, str] = {}  # each with the file that it comes from
        for version in run.versions():
            owner, entry = version
            lines = entry.text.splitlines()
            if owner is run.neutral:
                known.update(lines)
            elif run.is_asked_for(version):
                new_lines |= {
                    line: entry.place.path for line in lines if line and line not in known
                }
        homes = [fmt.path for fmt in self.formats(run.neutral)]
        if new_lines and homes:
            text = "".join(f"{line}\n" for line in new_lines)
            run.append(homes[0], text, without_repeats(new_lines.values()))


def _report_caveat(fmt: IgnoreFormat, report_loss: ReportLoss) -> None:
    if fmt.caveat:
        fix = "keep secrets out of the project's folder"
        report_loss("access-widens", f"access widens: {fmt.caveat}", fix)


def _read_items(file: SettingsFile, fmt: IgnoreFormat) -> Iterator[IgnorePatterns]:
    items = value_or_none(file.content, fmt.key) or []
    if not isinstance(items, list):
        raise user_error(f"{dotted(fmt.key)} is not a list", "correct it")
    other_denials = []
    for item in items:
        match = slot_pattern(fmt.entry).fullmatch(str(item))
        if match is None or match["x"].startswith(("//", "~")):
            other_denials.append(str(item))
            continue
        place = Place(file.path, UnitKind.ITEM, key_part([*fmt.key, item_identity(item)]))
        yield IgnorePatterns(text=_from_glob(match["x"]) + "\n", place=place)
    file.consume(fmt.key)
    _report_other_denials(other_denials, file.report_loss)


def _read_keys(file: SettingsFile, fmt: IgnoreFormat) -> Iterator[IgnorePatterns]:
    """Read a verdict for each pattern, which stands among the verdicts for other tools."""
    *outer_keys, reading_tool = fmt.key
    other_denials = []
    for tool, verdicts in _by_pattern(value_or_none(file.content, outer_keys)).items():
        if tool == reading_tool and isinstance(verdicts, dict):
            yield from _read_verdicts(verdicts, file.path, fmt)
        elif fmt.value in _by_pattern(verdicts).values():
            other_denials.append(tool)
            file.consume(tuple(outer_keys) if tool == "*" else (*outer_keys, tool))
    _report_other_denials(other_denials, file.report_loss)


def _read_verdicts(verdicts: Fields, path: str, fmt: IgnoreFormat) -> Iterator[IgnorePatterns]:
    has_denial = False
    for glob, verdict in verdicts.items():
        place = Place(path, UnitKind.KEY, key_part([*fmt.key, glob]))
        if verdict == fmt.value:
            has_denial = True
            yield IgnorePatterns(text=f"{_from_loose_glob(glob)}\n", place=place)
        elif has_denial and verdict == fmt.exception:
            yield IgnorePatterns(text=f"!{_from_loose_glob(glob)}\n", place=place)


def _by_pattern(verdict: Value) -> Fields:
    """At each level, a single verdict may stand for all that would be listed below it."""
    return verdict if isinstance(verdict, dict) else {"*": verdict}


def _report_other_denials(denied: list[str], report_loss: ReportLoss) -> None:
    if denied:
        cause = f"access widens: {short_list(denied)} is denied to this agent alone"
        report_loss("access-widens", cause, "deny it in the others", denied)


def _from_glob(glob: str) -> str:
    if glob.startswith("!"):
        return "!" + _from_glob(glob[1:])
    line = glob
    if line.startswith("./"):
        line = line.removeprefix(".")
    if line.endswith("/**"):
        line = line.removesuffix("**")
    name = line.removeprefix("**/")
    if "/" not in name[:-1]:
        return name  # a bare name matches at any depth already
    return line


def _from_loose_glob(glob: str) -> str:
    line = glob.removeprefix("*/")
    if line.endswith("/*"):
        return line.removesuffix("*")
    return line


def _patterns(text: str, fmt: IgnoreFormat, report_loss: ReportLoss) -> list[str]:
    """Return the lines to write, with those for whole folders after any exception.

    In git, no exception reaches into a folder that is ignored. Here a later pattern would.
    """
    lines = [line.strip() for line in text.split("\n")]
    lines = [line for line in lines if line and not line.startswith("#")]
    exceptions = [line for line in lines if line.startswith("!")]
    refused = [line for line in exceptions if not fmt.exception or _may_be_a_folder(line)]
    if refused:
        cause = f"{short_list(refused)} cannot be excepted"
        report_loss("key", cause, "it stays unreadable", refused)
    lines = [line for line in lines if line not in refused]
    if len(refused) == len(exceptions):
        return lines
    return sorted(lines, key=_may_be_a_folder)


def _may_be_a_folder(line: str) -> bool:
    last_name = line.rpartition("/")[2]
    return "." not in last_name and "*" not in last_name


def _verdicts(lines: list[str], fmt: IgnoreFormat) -> dict[str, str]:
    verdicts = {}
    for line in lines:
        for glob in _to_loose_globs(line.removeprefix("!")):
            verdicts[glob] = fmt.exception if line.startswith("!") else fmt.value
    return verdicts


def _to_glob(line: str, root: str) -> str:
    glob = line + "**" if line.endswith("/") else line
    if "/" not in line[:-1]:
        return f"**/{glob}"
    if glob.startswith("**/"):
        return glob
    return root + glob.lstrip("/")


def _to_loose_globs(line: str) -> list[str]:
    """Return patterns in which `*` also matches `/`."""
    glob = line.strip("/").removeprefix("**/").replace("**/", "*").replace("**", "*")
    starts = [""]
    is_at_any_depth = "/" not in line[:-1] or line.startswith("**/")
    if is_at_any_depth and not glob.startswith("*"):
        starts.append("*/")
    if line.endswith("/"):
        ends = ["/*"]
    elif _may_be_a_folder(line):
        ends = ["", "/*"]
    else:
        ends = [""]
    return [start + glob + end for start in starts for end in ends]
