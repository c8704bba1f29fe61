"""Make the references in a mapping's texts follow its rules, and what it declares."""

import posixpath
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from transform.core.paths import basename, inside, join
from transform.formats import markdown
from transform.mapping.declared_paths import DeclaredPaths
from transform.mapping.schema import References
from transform.references.follower import Followed, Follower
from transform.references.moves import CopiedFiles, MovedFiles
from transform.sync.units import Inputs


class Rewriter(NamedTuple):
    follower: Follower
    declared: DeclaredPaths

    @classmethod
    def for_copies(
        cls, settings: References, roots: Sequence[str], copied: Mapping[str, str], inputs: Inputs
    ) -> "Rewriter":
        """`roots` are the names of the source folder that the mapping's `root` gives."""
        source = inputs.source
        source_in_target = inside(inputs.target.root, source.root)
        is_apart = source_in_target is None
        if roots and not settings.roots:
            settings = settings.model_copy(update={"roots": roots})
        own_name = basename(source.root) if source_in_target is None else source_in_target
        implied_roots = [own_name] if own_name else []
        declared = DeclaredPaths(settings, implied_roots, copied, source, is_source_apart=is_apart)

        def left_in_the_target(path: str) -> str | None:
            if source_in_target is None:
                return None
            unmoved = posixpath.normpath(join(source_in_target, path))
            return unmoved if not unmoved.startswith("..") and inputs.target.has(unmoved) else None

        copies = CopiedFiles(copied, source.has, declared.destination, left_in_the_target)
        return cls(Follower(copies, settings.commands, settings.renamed), declared)

    @classmethod
    def in_place(cls, settings: References, moves: MovedFiles, inputs: Inputs) -> "Rewriter":
        declared = DeclaredPaths(settings, (), {}, inputs.source, is_source_apart=False)
        return cls(Follower(moves, settings.commands, settings.renamed), declared)

    @property
    def moved(self) -> Mapping[str, str]:
        """The target path of each source file that a rule moves or copies."""
        return self.follower.moves.files

    def follow(self, text: str, path: str, to: str) -> Followed:
        declared = self.declared.mentions(text, is_markdown=markdown.is_markdown(path))
        return self.follower.follow(text, path, to, declared)
