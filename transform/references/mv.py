"""What `transform mv` wants: files and folders under new paths, as the shell's `mv` reads them."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from transform.core.diagnostics import suggest, user_error
from transform.core.paths import basename, join, parent
from transform.references.follower import Follower
from transform.references.migration import FileEdit, Migration, refuse_a_home
from transform.references.project import ProjectFiles
from transform.references.search import NameSearch
from transform.sync.guards.private import IGNORED
from transform.sync.units import Coverage, Inputs, Origin, Output


class MoveCommand(NamedTuple):
    """Its paths start at the target."""

    sources: Sequence[str]
    destination: str
    is_a_folder: bool
    """Whether the destination was written as a folder, which need not exist."""
    has_run_before: Callable[[], bool]

    def generate(self, inputs: Inputs) -> Output:
        refuse_a_home(inputs.target)
        migration = Migration(inputs)
        wanted: dict[str, str] = {}
        for source in self.sources:
            with inputs.findings.collecting(source):
                wanted.update(self._files_of(source, migration.project, inputs))
        inputs.findings.raise_errors()

        output = Output(coverage=Coverage(set(wanted)))
        for path in sorted(migration.blocked(wanted)):
            output.blocked[wanted.pop(path)] = Origin(sources=(path,))
        if not wanted:
            return output
        follower = Follower(migration.moves(wanted))
        edits = {path: FileEdit(to, Origin(sources=(path,))) for path, to in wanted.items()}
        search = NameSearch(follower.moves, follower.names.old_names)
        output.units += migration.units(edits, follower.follow, search, spared=())
        return output

    def _files_of(
        self, source: str, project: ProjectFiles, inputs: Inputs
    ) -> Iterator[tuple[str, str]]:
        """Yield each file that a source stands for, with its new path."""
        has_many = len(self.sources) > 1
        is_a_folder = self.is_a_folder or inputs.target.folder(self.destination) == self.destination
        to = (
            join(self.destination, basename(source))
            if is_a_folder or has_many
            else self.destination
        )
        if has_many and not is_a_folder and project.exists(self.destination):
            raise user_error(f"cannot go into {self.destination}, which is a file", "name a folder")
        if source in project.files:
            yield source, project.real_path(to)
            return

        files = project.below(source)
        _refuse_what_is_no_file(source, project)
        if not files and self._is_done(source, to, project):
            inputs.findings.note("moved", f"is at {self.destination} already", file=source)
        elif not files:
            raise _nothing_to_move(source, project, inputs)
        elif f"{to}/".startswith(f"{source}/") and to != source:
            raise user_error("cannot move into itself", "name its files, or another folder")
        for path in files:
            yield path, project.real_path(to + path.removeprefix(source))

    def _is_done(self, source: str, to: str, project: ProjectFiles) -> bool:
        """A namesake in the new folder shows that a source has moved. A new name shows nothing."""
        if basename(to) == basename(source) and project.exists(to):
            return True
        return project.exists(self.destination) and self.has_run_before()


def _refuse_what_is_no_file(source: str, project: ProjectFiles) -> None:
    for paths, what in ((project.links, "a symbolic link"), (project.repositories, "a repository")):
        for path in sorted(paths):
            if f"{path}/".startswith(f"{source}/") or source.startswith(f"{path}/"):
                cause = f"is {what}, and transform moves only plain files"
                raise user_error(cause, 'move it with "git mv" first', path)


def _nothing_to_move(source: str, project: ProjectFiles, inputs: Inputs) -> Exception:
    if project.exists(source):
        is_ignored = inputs.target.ignored([source])
        cause = IGNORED if is_ignored else "holds no file that git would track"
        return user_error(cause, "move it by hand")
    beside = [path for path in project.files if parent(path) == parent(source)]
    fix = suggest(source, beside)
    return user_error("is not there", fix if fix.startswith("did you") else "check the path")
