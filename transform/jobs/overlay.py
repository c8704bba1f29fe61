"""The personal overlay: .agents/local/ is converted like .agents/, into files that git ignores."""

from collections.abc import Mapping

from transform.core.diagnostics import Findings, located
from transform.core.files import File
from transform.core.ignore import IGNORE_FILE, literal_path, literal_pattern
from transform.core.paths import inside, join
from transform.core.tree import Tree
from transform.formats.blocks import BlockSyntax
from transform.formats.text import Text, spliced, with_final_newline
from transform.jobs.config import Job
from transform.sync.plan import JobSummary, Role, Write
from transform.sync.planning.planner import JobOutput, Planner
from transform.sync.state.ledger import Ledger
from transform.sync.target import EXCLUDE, OVERLAY, PERSONAL_JOB
from transform.sync.units import Inputs, Origin, Output, Unit, digest
from transform.sync.view import View
from transform.sync.workspace import Workspace

_NEUTRAL = "agents"


def team_jobs(jobs: Mapping[str, Job]) -> dict[str, Job]:
    """Return the jobs whose agents get the overlay too."""
    return {
        name: job for name, job in jobs.items() if job.provider == _NEUTRAL and job.source == "."
    }


def team_tree(workspace: Workspace) -> Tree:
    """Return the target as it will be, without what the overlay has put there."""
    view = View(workspace, Ledger(workspace, PERSONAL_JOB).records, Findings())
    return Tree(workspace.folders.root, view, checkout=workspace.folders.checkout)


class PersonalOverlay:
    """It is planned after all jobs, for the agents that the neutral layout is converted for."""

    def __init__(self, workspace: Workspace, planner: Planner, findings: Findings) -> None:
        self.written: set[str] = set()
        self._workspace = workspace
        self._folders = workspace.folders
        self._planner = planner
        self._findings = findings

    def plan(self, jobs: Mapping[str, Job]) -> JobSummary | None:
        """Plan its files, or their removal once it is gone. Most projects have neither."""
        planner, folders = self._planner, self._folders
        teams = list(team_jobs(jobs).values())
        is_wanted = bool(teams) and self._is_there()
        if not is_wanted and not planner.ledger(PERSONAL_JOB).stored:
            return None

        tree = Tree(folders.root, planner.view_for(PERSONAL_JOB, ()), checkout=folders.checkout)
        output = Output()
        if is_wanted:
            with self._findings.collecting():
                output = self._generate(tree, teams)
        is_first_run = not planner.ledger(PERSONAL_JOB).exists
        self.written = planner.plan(JobOutput(PERSONAL_JOB, output, tree if is_wanted else None))
        ledger = planner.ledger(PERSONAL_JOB)
        ledger.save(tree.restricted, keep=False)
        self._keep_out_of_git({place.path for place in ledger.records})
        return JobSummary(PERSONAL_JOB, ".", output.coverage, is_first_run=is_first_run)

    def _is_there(self) -> bool:
        checkout = self._folders.checkout
        if checkout.is_home or not self._workspace.names(OVERLAY):
            return False
        tracked = [path for path in checkout.gitignore.tracked if path.startswith(f"{OVERLAY}/")]
        tracked = [path for path in tracked if path != f"{OVERLAY}/{IGNORE_FILE}"]
        if tracked:
            cause = "is tracked by git, so its folder is not taken for one person's"
            fix = f'run "git rm -r --cached {OVERLAY}"'
            self._findings.warn("private", cause, fix, min(tracked))
        return not tracked

    def _generate(self, tree: Tree, teams: list[Job]) -> Output:
        from transform.providers.convert.personal import convert_personal

        agents = [name for job in teams for name in job.to]
        accept = [text for job in teams for text in job.accept]
        inputs = Inputs(tree, tree, self._findings, is_recorded=True)
        output = convert_personal(agents, accept, inputs, self._planner.paths_besides(PERSONAL_JOB))
        # Unlike git's own list, this still holds if the project's .gitignore says otherwise.
        own = Unit(f"{OVERLAY}/{IGNORE_FILE}", b"*\n", Origin(PERSONAL_JOB), once=True)
        output.units.append(own)
        return output

    def _keep_out_of_git(self, paths: set[str]) -> None:
        """List the files in git's own folder, which changes no tracked byte."""
        folders = self._folders
        if folders.git_root is None:
            return
        # All worktrees share that file, so each has a block of its own.
        name = f"{PERSONAL_JOB}/{digest(folders.local.rpartition('/.git/')[2].encode())[:8]}"
        before = self._workspace.read(EXCLUDE)
        with located(f".git{EXCLUDE}"):
            text = Text.decode(before.data) if before else Text()
            old = BlockSyntax(EXCLUDE).find(text.content).get(name)
            lines = self._lines(paths, old.body.split("\n") if old else [], folders.git_root)
            content = _with_block(text.content, name, lines)
        if content != text.content:
            after = File(text.encode(content), before.mode) if before else File(content.encode())
            self._workspace.write(Write(EXCLUDE, before, after, Role.LOCAL, ignored=True))
            cause = "lists the personal files, so that git ignores them in this clone"
            self._findings.note("ignored", cause, file=f".git{EXCLUDE}")

    def _lines(self, paths: set[str], old_lines: list[str], git_root: str) -> str:
        """A file stays listed while it is there, since what the user added is personal too."""
        project = inside(git_root, self._folders.root) or ""
        top = f"/{project}/" if project else "/"
        paths |= {literal_path(line).removeprefix(top) for line in old_lines if line}
        paths -= self._planner.paths_besides(PERSONAL_JOB)
        outputs = [path for path in sorted(paths) if not path.startswith(f"{OVERLAY}/")]
        staying = filter(self._workspace.read, outputs)
        return "".join(f"{literal_pattern(join(project, path))}\n" for path in staying)


def _with_block(text: str, name: str, lines: str) -> str:
    syntax = BlockSyntax(EXCLUDE)
    block = syntax.frame(name, lines, hidden_from_prettier=False) if lines else ""
    if old := syntax.find(text).get(name):
        return spliced(text, [(old.start, old.end, block)])
    return with_final_newline(text) + block if text and block else text + block
