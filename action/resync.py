"""Offer what a re-sync wrote as one pull request, and never overwrite a person's commit."""

from typing import Any

from action.api import Repository
from action.runner import Inputs, warn
from transform.core.diagnostics import user_error
from transform.core.git import git
from transform.jobs.sources import pin_path
from transform.report.summary import plural
from transform.sync.plan import Plan

_SUBJECT = "Re-sync the coding agents' files"
_EMAIL = "transform@noreply.invalid"
_IDENTITY = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "transform"), ("EMAIL", _EMAIL))
}


def offer(inputs: Inputs, plan: Plan, markdown: str) -> str:
    """Returns the address of the open pull request, or "" if none is needed."""
    folder, branch = plan.target, inputs.branch
    base = git(folder, "branch", "--show-current").strip()
    if base in ("", branch):
        raise user_error("a re-sync starts from the branch that it is for", "check that branch out")
    repository = Repository(inputs.repository, inputs.token)
    head = f"{inputs.repository.partition('/')[0]}:{branch}"
    pulls = list(repository.listing("pulls", head=head, state="all"))
    pull = next((pull for pull in pulls if pull["state"] == "open"), None)
    tip = _fetch(folder, branch)
    if tip and not _is_replaceable(folder, tip, pulls):
        warn(f"{branch} has somebody's commits, so it stays. Merge or close its pull request.")
        return str(pull["html_url"]) if pull else ""
    if not (paths := _worth_offering(plan)):
        if pull:
            repository.call("PATCH", f"pulls/{pull['number']}", state="closed")
        return ""
    _push(folder, paths, branch, tip)
    title = _SUBJECT + f" ({plural(len(plan.conflicts), 'conflict')} left)" * bool(plan.conflicts)
    if pull is None:
        pull = repository.call("POST", "pulls", title=title, body=markdown, head=branch, base=base)
    elif (pull["title"], (pull["body"] or "").strip()) != (title, markdown.strip()):
        repository.call("PATCH", f"pulls/{pull['number']}", title=title, body=markdown)
    return str(pull["html_url"])


def _worth_offering(plan: Plan) -> list[str]:
    """Nothing, if a source has new commits that make no difference here."""
    writes = [write for write in plan.writes if not write.ignored]
    pins = {pin_path(job.name) for job in plan.jobs}
    if not plan.conflicts and all(write.optional or write.path in pins for write in writes):
        return []
    return [write.path for write in writes]


def _fetch(folder: str, branch: str) -> str:
    """The commit at the tip of the remote's branch, or ""."""
    ref = f"refs/heads/{branch}"
    if not git(folder, "ls-remote", "origin", ref):
        return ""
    git(folder, "fetch", "--quiet", "--no-tags", "origin", ref)
    return git(folder, "rev-parse", "FETCH_HEAD").strip()


def _is_replaceable(folder: str, tip: str, pulls: list[Any]) -> bool:
    """Ours, or kept by GitHub as part of a closed pull request."""
    is_ours = git(folder, "show", "--no-patch", "--format=%ce", tip).strip() == _EMAIL
    closed = all(pull["state"] == "closed" for pull in pulls)
    return is_ours or (closed and any(pull["head"]["sha"] == tip for pull in pulls))


def _push(folder: str, paths: list[str], branch: str, tip: str) -> None:
    """Commit these paths alone, through an index of our own, so that the checkout stays put."""
    index = git(folder, "rev-parse", "--path-format=absolute", "--git-path", "resync-index")
    env = {"GIT_INDEX_FILE": index.strip(), **_IDENTITY}
    git(folder, "read-tree", "HEAD", env=env)
    git(
        folder,
        "update-index",
        "--add",
        "--remove",
        "-z",
        "--stdin",
        stdin="\0".join([*paths, ""]),
        env=env,
    )
    tree = git(folder, "write-tree", env=env).strip()
    if tip and git(folder, "rev-parse", f"{tip}^{{tree}}").strip() == tree:
        return
    commit = git(folder, "commit-tree", tree, "-p", "HEAD", "-m", _SUBJECT, env=env).strip()
    ref = f"refs/heads/{branch}"
    git(folder, "push", "--quiet", f"--force-with-lease={ref}:{tip}", "origin", f"{commit}:{ref}")
