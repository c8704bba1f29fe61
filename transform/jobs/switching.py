"""Take over the sources that another tool has installed from."""

from functools import partial

from transform.core.diagnostics import Findings, located, user_error
from transform.core.files import read_file
from transform.formats.text import decode
from transform.jobs.kits import Addition
from transform.jobs.request import OneOff
from transform.kits.clashes import skills_named
from transform.kits.items import KitSelection
from transform.kits.locks import Locked, is_as_installed, read_lock
from transform.sync.units import Inputs, Output, Place


def from_lock_file(given: Addition, findings: Findings) -> tuple[list[Addition], OneOff]:
    """Return what to add, and the step that clears the way for it."""
    locked = _read_lock(given, findings)
    additions = [_addition(each, given) for each in locked]
    return additions, OneOff("switch", partial(_make_way, locked))


def _read_lock(given: Addition, findings: Findings) -> list[Locked]:
    if any(given.selection) or given.name or given.mapping:
        fix = "add it as it is, and then change each kit"
        raise user_error("a lock file says itself what is taken", fix, given.source)
    with located(given.source):
        file = read_file(given.source, given.source)
        if file is None:
            raise user_error("there is no such file", "check the path")
        locked = read_lock(given.source, decode(file.data), findings)
    if not locked:
        cause = "; ".join(["names no source in git", *(warning.cause for warning in findings)])
        raise user_error(cause, "add each source by its address", given.source)
    return locked


def _addition(locked: Locked, given: Addition) -> Addition:
    source = locked.url + (f"@{locked.ref}" if locked.ref else "")
    source += f"#{locked.folder}" if locked.folder else ""
    return given._replace(source=source, selection=KitSelection(locked.items), commit=locked.commit)


def _make_way(locked: list[Locked], inputs: Inputs) -> Output:
    """Take out the skills that nobody has edited. Their lock file names no commit to start at."""
    tree = inputs.target
    output = Output()
    for source in locked:
        for name, checksum in source.checksums.items():
            for folder in skills_named(tree, name):
                if tree.real_path(folder) == folder and is_as_installed(tree, folder, checksum):
                    files = [path for path in tree.walk(folder) if not inputs.owner(Place(path))]
                    output.taken += [Place(path) for path in sorted(files)]
    return output
