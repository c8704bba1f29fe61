"""Run all the finders of references over a text."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from transform.core.diagnostics import located
from transform.formats.markdown import Spans
from transform.references.imports import dotted_names, statements_about, with_new_imports
from transform.references.links import link_mentions
from transform.references.lookalikes import Lookalikes
from transform.references.mentions import Mention, replaced, without_overlaps
from transform.references.modules import Modules
from transform.references.moves import MovedFiles
from transform.references.names import NameFinder
from transform.references.paths import PathFinder, paths_with_spaces
from transform.references.routes import Navigator
from transform.references.wiki import WikiLinks
from transform.sync.guards.words import refuse_lost_words, words_of


class Followed(NamedTuple):
    text: str
    unresolved: list[Mention]
    """Their offsets count in the text that was given."""


class Follower:
    def __init__(
        self,
        moves: MovedFiles,
        commands: Mapping[str, str | None] = {},
        renamed: Mapping[str, str] = {},
    ) -> None:
        """`commands` and `renamed` hold new names that do not follow from the moves."""
        self.moves = moves
        self.names = NameFinder(moves.files, commands, renamed)
        self._wiki_links = WikiLinks(moves)
        self._lookalikes = Lookalikes(moves)
        self._modules = Modules(moves)
        self._with_spaces = paths_with_spaces(moves)

    def follow(self, text: str, path: str, to: str, declared: Iterable[Mention] = ()) -> Followed:
        """Return the text of the file `path` as it must read at `to`.

        `declared` holds mentions that a mapping has settled. They outrank all but links.
        """
        declared = list(declared)
        followed = self._follow(text, path, to, declared)
        if not self.moves.are_copies and followed.text != text:
            declared_words = words_of(" ".join(text[start:end] for start, end, _ in declared))
            with located(path):
                refuse_lost_words(text, followed.text, self._old_words, declared_words)
        return followed

    @cached_property
    def _old_words(self) -> set[str]:
        """The words that the Kept guard lets go. A path may lose those of its text's new folder."""
        moved = self.moves.files
        return words_of(" ".join([*moved, *moved.values(), *self.names.old_names]))

    def _follow(self, text: str, path: str, to: str, declared: list[Mention]) -> Followed:
        mentions = self._mentions(text, path, to, declared)
        unresolved = [mention for mention in mentions if mention.new is None]
        if not self._modules or self.moves.are_copies or not path.endswith((".py", ".pyi")):
            return Followed(replaced(text, mentions), unresolved)
        edited, stuck = with_new_imports(replaced(text, mentions), path, to, self._modules)
        if stuck:
            unresolved = without_overlaps(unresolved + statements_about(text, stuck))
        return Followed(edited, unresolved)

    def _mentions(self, text: str, path: str, to: str, declared: list[Mention]) -> list[Mention]:
        navigator = Navigator(self.moves, path, to)
        found = [*link_mentions(text, navigator), *self._wiki_links.mentions(text, path, to)]
        found = without_overlaps([*found, *declared, *self.names.commands(text, navigator)])
        finder = PathFinder(text, navigator, self._with_spaces)
        found += finder.mentions(covered=_spans(found))
        if self._modules and not self.moves.are_copies:
            found += dotted_names(text, path, finder.words, self._modules)
        found = without_overlaps([*found, *self.names.words(text, navigator)])
        left = without_overlaps(self._lookalikes.mentions(text, navigator, covered=_spans(found)))
        return sorted(found + left, key=lambda mention: mention.start)


def _spans(mentions: list[Mention]) -> Spans:
    return Spans([(mention.start, mention.end) for mention in mentions])
