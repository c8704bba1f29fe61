"""See to it that a clone has the job and its sources, although git ignores where they go."""

from collections.abc import Container, Iterable

from transform.core.diagnostics import user_error
from transform.core.files import File
from transform.core.ignore import IGNORE_FILE, GitIgnore
from transform.core.paths import join, parent
from transform.providers.documents.instruction_text import text_of
from transform.providers.init.state import InitState, left_alone
from transform.providers.losses import short_list
from transform.providers.view.model import is_within
from transform.sync.target import CONFIG, STATE
from transform.sync.units import Place

_COMMENT = "# The agents' files are made from these.\n"
_FIX = f"take that out of {IGNORE_FILE}"


def have_git_share(state: InitState) -> None:
    """Another tool may have had git ignore the neutral layout as its output, which now ends.

    Otherwise someone meant it, and what would move there stays where it is.
    """
    if state.tree.is_home:
        return
    homes = _homes(state)
    ignored = {home: homes[home] for home in sorted(state.tree.ignored(homes))}
    needed = [CONFIG, f"{STATE}/{state.choices.job}/ledger", f"{STATE}/.gitattributes"]
    for home, originals in ignored.items():
        if originals and not state.layouts:
            top = _topmost_ignored(state.tree.checkout.gitignore, home)
            cause = f"git ignores {top}, where it would go"
            for place in originals:
                state.blocked.setdefault(
                    place, left_alone(place.path, cause, f'{_FIX}, and "--share" it')
                )
        else:
            _refuse_private_text(state, home)
            needed.append(home)
    if exceptions := _exceptions(state, needed):
        gap = "\n" if state.text(IGNORE_FILE).strip() else ""
        state.append(IGNORE_FILE, gap + _COMMENT + exceptions, ())


def _homes(state: InitState) -> dict[str, list[Place]]:
    """Return each source that a clone needs, with the files that it stands for from now on."""
    homes: dict[str, list[Place]] = {}
    for unit in state.output.units:
        homes.setdefault(unit.path, []).extend(map(Place, unit.origin.sources))
    for path in state.texts:
        if not state.disk.has(path):
            homes.setdefault(path, [])
    for home, places in state.originals.items():
        if public := [place for place in places if place.path not in state.private]:
            homes[home] = public
    for place, handover in state.output.handed_over.items():
        if place.path not in state.private:
            homes.setdefault(handover.source, [Place(place.path)])
    for path, shared in state.moved_texts.items():
        if path not in state.private:
            homes.setdefault(shared, []).append(Place(path))
    return homes


def _refuse_private_text(state: InitState, home: str) -> None:
    """Refuse to have git track a shared instruction file in which someone has written."""
    if not home.endswith(state.shared_file) or not state.disk.has(home, folders=False):
        return
    public = {path for config in state.found for path in config.coverage.mapped}
    public -= state.tree.ignored(public)
    known = {line.strip() for path in public for line in text_of(state.disk, path).split("\n")}
    for number, line in enumerate(state.text(home).split("\n"), 1):
        if line.strip() and line.strip() not in known:
            cause = "has to be tracked from now on, and this line is in no file that git tracks"
            raise user_error(cause, f"delete the file if it is generated, or {_FIX}", home, number)


def _exceptions(state: InitState, paths: list[str]) -> str:
    """Return the lines that make git see these paths, and nothing else that it ignores."""
    root = state.tree.root
    lines: list[str] = []
    gitignore = state.tree.checkout.gitignore
    while ignored := sorted(gitignore.ignored(paths)):
        tops = sorted({_topmost_ignored(gitignore, path, lines) for path in ignored})
        if any(f"!/{top}\n" in lines for top in tops):
            raise user_error(f"git ignores {short_list(ignored)}", _FIX, ignored[0])
        for top in tops:
            lines.append(f"!/{top}\n")
            if _holds_others(state, top.rstrip("/"), paths):
                lines.append(f"/{top}*\n")
        planned = File(f"{state.text(IGNORE_FILE)}\n{''.join(lines)}".encode())
        gitignore = GitIgnore(root, {join(root, IGNORE_FILE): planned})
    return "".join(lines)


def _topmost_ignored(gitignore: GitIgnore, path: str, exceptions: Container[str] = ()) -> str:
    """Return the outermost ignored folder above a path, with its slash, or else the path."""
    top = path
    while path := parent(path):
        if f"!/{path}/\n" not in exceptions and gitignore.ignored([f"{path}/"]):
            top = f"{path}/"
    return top


def _holds_others(state: InitState, folder: str, paths: Iterable[str]) -> bool:
    if state.disk.folder(folder) is None or is_within(folder, STATE):
        return False
    others = set(state.disk.walk(folder)) - set(paths)
    return bool(state.disk.ignored(others))
