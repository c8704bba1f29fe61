"""Offer what a re-sync wrote as one pull request, and never overwrite a person's commit."""

from typing import Any

from action.api import Repository
from action.runner import ActionInputs, warn
from transform.core.diagnostics import user_error
from transform.core.git import git
from transform.jobs.sources import pin_path
from transform.report.wording import plural
from transform.sync.plan import Plan
from transform.sync.target import TargetFolders

_SUBJECT = "Re-sync the coding agents' files"
_NAME = "transform"
_EMAIL = "transform@noreply.invalid"
_IDENTITY = {
    "GIT_AUTHOR_NAME": _NAME,
    "GIT_AUTHOR_EMAIL": _EMAIL,
    "GIT_COMMITTER_NAME": _NAME,
    "GIT_COMMITTER_EMAIL": _EMAIL,
}

PullRequest = dict[str, Any]


def offer_pull_request(inputs: ActionInputs, plan: Plan, markdown: str) -> str:
    """Open, update or close our pull request. Return its URL, or "" if none is open."""
    folder = plan.target
    branch = inputs.branch
    base = git(folder, "branch", "--show-current").strip()
    if not base or base == branch:
        raise user_error("a re-sync starts from the branch that it is for", "check that branch out")

    repository = Repository(inputs.repository, inputs.token)
    owner, _, _ = inputs.repository.partition("/")
    pulls = list(repository.paginate("pulls", head=f"{owner}:{branch}", state="all"))
    pull = _find_open(pulls)

    tip = _fetch_tip(folder, branch)
    if tip and not _may_replace(folder, tip, pulls):
        warn(f"{branch} has somebody's commits, so it stays. Merge or close its pull request.")
        return str(pull["html_url"]) if pull else ""

    paths = _paths_to_commit(plan)
    if not paths:
        if pull:
            repository.call("PATCH", f"pulls/{pull['number']}", state="closed")
        return ""

    _commit_and_push(folder, paths, branch, tip)
    title = _title(plan)
    if pull is None:
        pull = repository.call("POST", "pulls", title=title, body=markdown, head=branch, base=base)
    elif not _is_up_to_date(pull, title, markdown):
        repository.call("PATCH", f"pulls/{pull['number']}", title=title, body=markdown)
    return str(pull["html_url"])


def _find_open(pulls: list[PullRequest]) -> PullRequest | None:
    for pull in pulls:
        if pull["state"] == "open":
            return pull
    return None


def _title(plan: Plan) -> str:
    if plan.conflicts:
        return f"{_SUBJECT} ({plural(len(plan.conflicts), 'conflict')} left)"
    return _SUBJECT


def _is_up_to_date(pull: PullRequest, title: str, markdown: str) -> bool:
    body: str = pull["body"] or ""
    return pull["title"] == title and body.strip() == markdown.strip()


def _paths_to_commit(plan: Plan) -> list[str]:
    """Return the paths that were written, or none if a source's new commits change nothing here."""
    writes = [write for write in plan.writes if not write.ignored]
    folders = TargetFolders(plan.target)
    pins = {pin_path(job.name, folders) for job in plan.jobs}
    is_only_bookkeeping = all(write.optional or write.path in pins for write in writes)
    if is_only_bookkeeping and not plan.conflicts:
        return []
    return [write.path for write in writes]


def _fetch_tip(folder: str, branch: str) -> str:
    """Return the commit at the tip of the remote's branch, or "" if there is no such branch."""
    ref = f"refs/heads/{branch}"
    if not git(folder, "ls-remote", "origin", ref):
        return ""
    git(folder, "fetch", "--quiet", "--no-tags", "origin", ref)
    return git(folder, "rev-parse", "FETCH_HEAD").strip()


def _may_replace(folder: str, tip: str, pulls: list[PullRequest]) -> bool:
    """Tell whether a commit is ours, or GitHub keeps it as part of a closed pull request."""
    committer = git(folder, "show", "--no-patch", "--format=%ce", tip).strip()
    if committer == _EMAIL:
        return True
    all_closed = all(pull["state"] == "closed" for pull in pulls)
    return all_closed and any(pull["head"]["sha"] == tip for pull in pulls)


def _commit_and_push(folder: str, paths: list[str], branch: str, tip: str) -> None:
    """Replace the branch with one commit on top of HEAD, unless it has that tree already."""
    tree = _write_tree(folder, paths)
    if tip and git(folder, "rev-parse", f"{tip}^{{tree}}").strip() == tree:
        return
    commit = git(folder, "commit-tree", tree, "-p", "HEAD", "-m", _SUBJECT, env=_IDENTITY).strip()
    ref = f"refs/heads/{branch}"
    git(folder, "push", "--quiet", f"--force-with-lease={ref}:{tip}", "origin", f"{commit}:{ref}")


def _write_tree(folder: str, paths: list[str]) -> str:
    """Return the tree of HEAD with only these paths updated."""
    # With an index of our own, the checkout stays as it is.
    index = git(folder, "rev-parse", "--path-format=absolute", "--git-path", "resync-index")
    env = {"GIT_INDEX_FILE": index.strip()}
    listing = "".join(f"{path}\0" for path in paths)
    git(folder, "read-tree", "HEAD", env=env)
    git(folder, "update-index", "--add", "--remove", "-z", "--stdin", stdin=listing, env=env)
    return git(folder, "write-tree", env=env).strip()
