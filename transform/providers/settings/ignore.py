"""Files that an agent may not read: lines as in .gitignore, or entries of its settings."""

from collections.abc import Iterator

from transform.core.diagnostics import user_error
from transform.core.nodes import Value
from transform.providers.documents.parse import at
from transform.providers.losses import ReportLoss, short_list
from transform.providers.model import IgnorePatterns
from transform.providers.profile.schema import IgnoreFormat
from transform.providers.profile.slots import filled, matcher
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


def read_entries(
    path: str, settings: Value, fmt: IgnoreFormat, report_loss: ReportLoss
) -> Iterator[IgnorePatterns]:
    if fmt.value:
        yield from _read_verdicts(path, settings, fmt, report_loss)
        return
    listed = at(settings, fmt.key) or ()
    if not isinstance(listed, list | tuple):
        raise user_error(f'"{".".join(fmt.key)}" is not a list', "correct it")
    others = []
    for entry in listed:
        found = matcher(fmt.entry).fullmatch(str(entry))
        if not found or found["x"].startswith(("//", "~")):
            others.append(str(entry))
            continue
        origin = Place(path, UnitKind.ITEM, key_part([*fmt.key, item_identity(entry)]))
        yield IgnorePatterns(_from_glob(found["x"]) + "\n", origin)
    _lose_others(others, report_loss)


def _read_verdicts(
    path: str, settings: Value, fmt: IgnoreFormat, report_loss: ReportLoss
) -> Iterator[IgnorePatterns]:
    """At each level, one verdict may stand for all that would be listed below it."""
    tools = at(settings, fmt.key[:-1])
    verdicts = {tool: _by_pattern(verdict) for tool, verdict in _by_pattern(tools).items()}
    listed = tools.get(fmt.key[-1]) if isinstance(tools, dict) else None
    if isinstance(listed, dict):
        del verdicts[fmt.key[-1]]
        for glob in (glob for glob, verdict in listed.items() if verdict == fmt.value):
            line = "/".join(_from_loose(glob))
            yield IgnorePatterns(line + "\n", Place(path, UnitKind.KEY, key_part([*fmt.key, glob])))
    _lose_others(
        [tool for tool, each in verdicts.items() if fmt.value in each.values()], report_loss
    )


def _by_pattern(verdict: Value) -> dict[str, Value]:
    return verdict if isinstance(verdict, dict) else {"*": verdict}


def _lose_others(denied: list[str], report_loss: ReportLoss) -> None:
    if denied:
        cause = f"access widens: {short_list(denied)} is denied to this agent alone"
        report_loss("access-widens", cause, "deny it in the others")


def _from_glob(glob: str) -> str:
    line = glob[1:] if glob.startswith("./") else glob
    line = line[:-2] if line.endswith("/**") else line
    anywhere = line.startswith("**/") and "/" not in line[3:-1]
    return line[3:] if anywhere else line


def _from_loose(glob: str) -> list[str]:
    parts = glob.removeprefix("*/").split("/")
    return [*parts[:-1], ""] if len(parts) > 1 and parts[-1] == "*" else parts


def ignore_units(
    text: str, fmt: IgnoreFormat, origin: Origin, report_loss: ReportLoss
) -> Iterator[Unit]:
    if not fmt.key:
        yield Unit(fmt.path, text.encode(), origin, UnitKind.BLOCK, "ignore")
        return
    lines = [line.strip() for line in text.split("\n") if line.strip()[:1] not in ("", "#")]
    if exceptions := [line for line in lines if line.startswith("!")]:
        report_loss("key", f"{short_list(exceptions)} cannot be excepted", "it stays unreadable")
    for line in (line for line in lines if not line.startswith("!")):
        if fmt.value:
            for glob in _to_loose(line):
                yield key_unit(fmt.path, [*fmt.key, glob], fmt.value, origin)
        else:
            entry = filled(fmt.entry, _to_glob(line, rooted=fmt.entry != "<x>"))
            yield item_unit(fmt.path, fmt.key, entry, origin)


def _to_glob(line: str, *, rooted: bool) -> str:
    glob = line + "**" * line.endswith("/")
    if "/" not in line[:-1]:
        return f"**/{glob}"
    return glob if glob.startswith("**/") else "/" * rooted + glob.lstrip("/")


def _to_loose(line: str) -> list[str]:
    """Patterns whose `*` crosses folders. A name without a dot may be a file or a folder."""
    glob = line.strip("/").removeprefix("**/").replace("**/", "*").replace("**", "*")
    anywhere = ("/" not in line[:-1] or line.startswith("**/")) and not glob.startswith("*")
    may_be_folder = not any(sign in glob.rpartition("/")[2] for sign in ".*")
    ends = ["/*"] if line.endswith("/") else ["", *["/*"] * may_be_folder]
    return [start + glob + end for start in ["", *["*/"] * anywhere] for end in ends]
