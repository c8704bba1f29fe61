"""Guess the folder that the paths in a file of settings start at, such as a site's `docs`."""

from collections import Counter
from collections.abc import Iterable

from transform.core.paths import join
from transform.references.routes import Navigator, located_at
from transform.references.words import PATH_SETTING

_USUAL_SITE_FOLDER = "docs"
_LEAST_VOTES = 2
_MOST_NAMESAKES = 20
"""A name that more files than this have says nothing about the base."""


def settings_bases(text: str, paths: Iterable[str], navigator: Navigator) -> list[str]:
    """Return the likely bases. The more of the file's `paths` one explains, the earlier it is."""
    votes: Counter[str] = Counter()
    for written in set(paths):
        namesakes = navigator.moves.before.ending_in(written)
        if len(namesakes) <= _MOST_NAMESAKES:
            votes.update(path.removesuffix(written).rstrip("/") for path in namesakes)

    named = [setting["path"] for setting in PATH_SETTING.finditer(text)]
    folders = [located_at(base, name) for name in named for base in (navigator.folder, "")]
    folders.append(join(navigator.folder, _USUAL_SITE_FOLDER))
    expected = navigator.enclosing + [
        each for each in folders if each in navigator.moves.before.folders
    ]
    bases = sorted(dict.fromkeys(expected), key=lambda base: -votes[base])
    voted = sorted(votes, key=lambda base: (-votes[base], base))[:1]
    return bases + [base for base in voted if votes[base] >= _LEAST_VOTES and base not in bases]
