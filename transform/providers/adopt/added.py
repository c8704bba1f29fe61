"""Find the files that someone has added to a generated skill."""

from collections.abc import Container, Sequence

from transform.core.paths import SKILL_FILE, basename, parent
from transform.core.secrets import PRIVATE_FILE
from transform.core.tree import Tree
from transform.providers.view.model import is_within
from transform.sync.state.ledger import Ledger


def added_files(
    tree: Tree, ledger: Ledger, owned: Container[str], paths: Sequence[str]
) -> dict[str, str]:
    """Return each such file with the path that it is to have in the job's source.

    A path that lies in a skill stands for all of that skill. With no path, every skill counts.
    A file that git ignores has to be named.
    """
    found = {}
    for place, record in ledger.records.items():
        is_a_skill = [basename(path) for path in (place.path, *record.sources)] == [SKILL_FILE] * 2
        folder = parent(place.path)
        is_asked_for = not paths or any(
            is_within(path, folder) or is_within(folder, path) for path in paths
        )
        if not is_a_skill or not is_asked_for or not tree.has(place.path):
            continue
        for path in tree.walk(folder):
            if path not in owned and not PRIVATE_FILE.search(path):
                found[path] = parent(record.sources[0]) + path.removeprefix(folder)
    ignored = tree.ignored(found) - set(paths)
    return {path: found[path] for path in sorted(found) if path not in ignored}
