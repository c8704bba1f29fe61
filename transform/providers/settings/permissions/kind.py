"""Permissions as a kind of setting."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace

from transform.providers.losses import ReportLoss, Translation
from transform.providers.model import Entry
from transform.providers.settings.base import EntryVersion, Gathering, SettingKind, SettingsFile
from transform.providers.settings.ignore import IgnoreLists
from transform.providers.settings.path_globs import to_glob
from transform.providers.settings.permissions.model import (
    EDIT,
    EVERYTHING,
    READ,
    SHELL,
    WRITE,
    Permission,
    PermissionFormat,
    ToolPattern,
    Verdict,
)
from transform.providers.settings.permissions.reading import read_permissions
from transform.providers.settings.permissions.writing import (
    permission_units,
    report_left_out,
    spelled,
)
from transform.providers.settings.wildcards import covers
from transform.sync.units import Origin, Unit

# Some agents hold the files that these commands name against the rules for paths.
_READING = "awk cat cut diff grep head less more rg sed sort strings tail"
_WRITING = "cp ln mkdir mv rm rmdir sed tee touch"

_Version = EntryVersion[Permission]


class Permissions(SettingKind[PermissionFormat, Permission]):
    name = "permissions"
    plural = "permissions"
    format = PermissionFormat
    is_a_safeguard = True
    may_be_own = True

    def read(self, file: SettingsFile, fmt: PermissionFormat) -> list[Permission]:
        return read_permissions(file, fmt)

    def write(
        self, entry: Permission, fmt: PermissionFormat, translation: Translation, origin: Origin
    ) -> list[Unit]:
        formats = self.formats(translation.target)
        return permission_units(entry, fmt, formats, origin, translation.report_loss)

    def caveat(self, entry: Permission, fmt: PermissionFormat) -> str:
        return entry.weakness or self.fault(entry, fmt)

    def fault(self, entry: Permission, fmt: PermissionFormat) -> str:
        if fmt.open and entry.text.startswith(f"{WRITE}("):
            return "only Edit(...) counts for a path"
        has_a_pattern = entry.rule.tool in fmt.disregards and entry.rule.pattern != EVERYTHING
        if has_a_pattern and entry.verdict in fmt.verdicts:
            return "the agent disregards a pattern in that list"
        return ""

    def places_for(
        self, entry: Permission, formats: Sequence[PermissionFormat]
    ) -> list[PermissionFormat]:
        """Return the best place for the agent's CLI, and one for its editor if that has any."""
        by_fitness = sorted(
            formats, key=lambda fmt: (not spelled(entry, fmt), not fmt.takes(entry.rule.tool))
        )
        for_the_cli = [fmt for fmt in by_fitness if not fmt.editor_only][:1]
        for_the_editor = [fmt for fmt in by_fitness if fmt.editor_only and spelled(entry, fmt)][:1]
        return for_the_cli + for_the_editor or by_fitness[:1]

    def report_no_file(self, entry: Permission, report_loss: ReportLoss) -> None:
        report_left_out(entry, "the agent has no rule like it", report_loss)

    def combine(
        self, entries: list[Permission], settings: Mapping[str, Sequence[Entry]]
    ) -> list[Permission]:
        """Tell each rule of the others that bear on it."""
        lines = [line for each in settings.get(IgnoreLists.name, ()) for line in each.listed]
        unreadable = ["/" + to_glob(line, root="") for line in lines if not line.startswith("!")]
        stricter = [entry for entry in entries if entry.verdict is not Verdict.ALLOW]
        closed = [entry.rule for entry in stricter if entry.rule.tool in (READ, EDIT)]
        combined = {}
        for entry in entries:
            if entry.verdict is Verdict.ALLOW:
                exceptions = tuple(each for each in stricter if each.rule.meets(entry.rule))
                known = replace(
                    entry, exceptions=exceptions, reaches=_reached(entry.rule, unreadable, closed)
                )
            else:
                known = replace(entry, is_unreadable=_is_among(entry.rule, unreadable))
            combined[entry.identity] = known
        return list(combined.values())

    def gather(self, run: Gathering[Permission]) -> None:
        """Share what restricts, unless another agent says otherwise. What allows, only if asked."""
        versions = run.versions()
        by_identity: dict[Hashable, list[_Version]] = defaultdict(list)
        for version in versions:
            by_identity[version.entry.identity].append(version)
        for same in by_identity.values():
            is_wanted = same[0].owner is run.neutral or any(map(run.is_asked_for, same))
            entry = same[0].entry
            if not entry.is_understood and not (is_wanted and entry.is_verbatim):
                continue
            if is_wanted or _is_safe_to_share(same, versions):
                run.settle(same)
            else:
                run.leave(same[0], f"some {entry.verdict} rules")


def _reached(allowed: ToolPattern, unreadable: Sequence[str], closed: Sequence[ToolPattern]) -> str:
    """Return a path that an allow rule could open. `closed` are the paths of stricter rules."""
    unread = [*unreadable, *(rule.pattern for rule in closed if rule.tool == READ)]
    if allowed.tool in (READ, EDIT):
        paths = unread if allowed.tool == EDIT else unreadable
        return next((path for path in paths if allowed.meets(allowed._replace(pattern=path))), "")
    if unread and _takes_files(allowed, _READING):
        return unread[0]
    paths = [*unread, *(rule.pattern for rule in closed)]
    return paths[0] if paths and _takes_files(allowed, _WRITING) else ""


def _takes_files(allowed: ToolPattern, commands: str) -> bool:
    with_arguments = (ToolPattern(SHELL, f"{name} *") for name in commands.split())
    return "*" in allowed.pattern and any(map(allowed.meets, with_arguments))


def _is_among(rule: ToolPattern, unreadable: Sequence[str]) -> bool:
    globs = [path.removesuffix("/**").replace("**/", "*") for path in unreadable]
    within = f"{rule.pattern}/"
    return rule.tool == EDIT and any(covers(f"{glob}/*", within) for glob in globs)


def _is_safe_to_share(same: list[_Version], versions: list[_Version]) -> bool:
    """Whether a rule restricts, is no default for a whole tool, and overrides no agent's own."""
    entry = same[0].entry
    if entry.verdict is Verdict.ALLOW or entry.rule.pattern == EVERYTHING:
        return False
    if any(version.entry.overridden_by for version in same):
        return False
    owners = [version.owner for version in same]
    others = [other for owner, other in versions if owner not in owners]
    looser = [
        other.rule
        for other in others
        if entry.verdict in other.verdict.stricter and not _is_a_default(other)
    ]
    return not any(map(entry.rule.meets, looser))


def _is_a_default(entry: Permission) -> bool:
    """To ask about all that a tool does says nothing of any one call."""
    return entry.verdict is Verdict.ASK and entry.rule.pattern == EVERYTHING
