"""Files that an agent may not read: lines as in .gitignore, or entries of its settings."""

from collections.abc import Iterator

from transform.core.diagnostics import fault
from transform.core.nodes import Value
from transform.providers.documents.parse import at
from transform.providers.losses import Lose, some
from transform.providers.model import Ignored
from transform.providers.profile.schema import Ignores
from transform.providers.profile.slots import filled, matcher
from transform.sync.units import (
    Kind,
    Origin,
    Place,
    Unit,
    item_identity,
    item_unit,
    key_part,
    key_unit,
)


def read_entries(path: str, settings: Value, form: Ignores, lose: Lose) -> Iterator[Ignored]:
    if form.value:
        yield from _read_verdicts(path, settings, form, lose)
        return
    listed = at(settings, form.key) or ()
    if not isinstance(listed, list | tuple):
        raise fault(f'"{".".join(form.key)}" is not a list', "correct it")
    others = []
    for entry in listed:
        found = matcher(form.entry).fullmatch(str(entry))
        if not found or found["x"].startswith(("//", "~")):
            others.append(str(entry))
            continue
        origin = Place(path, Kind.ITEM, key_part([*form.key, item_identity(entry)]))
        yield Ignored(_from_glob(found["x"]) + "\n", origin)
    _lose_others(others, lose)


def _read_verdicts(path: str, settings: Value, form: Ignores, lose: Lose) -> Iterator[Ignored]:
    """At each level, one verdict may stand for all that would be listed below it."""
    tools = at(settings, form.key[:-1])
    verdicts = {tool: _by_pattern(verdict) for tool, verdict in _by_pattern(tools).items()}
    listed = tools.get(form.key[-1]) if isinstance(tools, dict) else None
    if isinstance(listed, dict):
        del verdicts[form.key[-1]]
        for glob in (glob for glob, verdict in listed.items() if verdict == form.value):
            line = "/".join(_from_loose(glob))
            yield Ignored(line + "\n", Place(path, Kind.KEY, key_part([*form.key, glob])))
    _lose_others([tool for tool, each in verdicts.items() if form.value in each.values()], lose)


def _by_pattern(verdict: Value) -> dict[str, Value]:
    return verdict if isinstance(verdict, dict) else {"*": verdict}


def _lose_others(denied: list[str], lose: Lose) -> None:
    if denied:
        cause = f"access widens: {some(denied)} is denied to this agent alone"
        lose("access-widens", cause, "deny it in the others")


def _from_glob(glob: str) -> str:
    line = glob[1:] if glob.startswith("./") else glob
    line = line[:-2] if line.endswith("/**") else line
    anywhere = line.startswith("**/") and "/" not in line[3:-1]
    return line[3:] if anywhere else line


def _from_loose(glob: str) -> list[str]:
    parts = glob.removeprefix("*/").split("/")
    return [*parts[:-1], ""] if len(parts) > 1 and parts[-1] == "*" else parts


def ignore_units(text: str, form: Ignores, origin: Origin, lose: Lose) -> Iterator[Unit]:
    if not form.key:
        yield Unit(form.path, text.encode(), origin, Kind.BLOCK, "ignore")
        return
    lines = [line.strip() for line in text.split("\n") if line.strip()[:1] not in ("", "#")]
    if exceptions := [line for line in lines if line.startswith("!")]:
        lose("key", f"{some(exceptions)} cannot be excepted", "it stays unreadable")
    for line in (line for line in lines if not line.startswith("!")):
        if form.value:
            for glob in _to_loose(line):
                yield key_unit(form.path, [*form.key, glob], form.value, origin)
        else:
            entry = filled(form.entry, _to_glob(line, rooted=form.entry != "<x>"))
            yield item_unit(form.path, form.key, entry, origin)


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
