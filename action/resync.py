"""Offer what a re-sync wrote as one pull request, and never overwrite a person's commit."""

import re
from typing import Any

from action.api import Repository
from action.branch import SUBJECT, Branch, branch_for
from action.runner import ActionInputs, short_digest, warn
from transform.core.diagnostics import user_error
from transform.core.git import git
from transform.jobs.sources import pin_path
from transform.report.wording import plural
from transform.sync.plan import Plan, Role
from transform.sync.target import TargetFolders

_MARKER = re.compile(r"<!-- transform re-sync (?P<scope>\w+) \w+ -->")

PullRequest = dict[str, Any]


def offer_pull_request(inputs: ActionInputs, plan: Plan, markdown: str) -> str:
    """Open, update or close our pull request. Return its URL, or "" if none is open."""
    folder = plan.target
    base = git(folder, "branch", "--show-current").strip()
    if not base or base == inputs.branch:
        raise user_error("a re-sync starts from the branch that it is for", "check that branch out")
    branch = Branch.fetch(folder, inputs.branch or branch_for(folder, base))

    repository = Repository(inputs.repository, inputs.token)
    owner, _, _ = inputs.repository.partition("/")
    pulls = list(repository.paginate("pulls", head=f"{owner}:{branch.name}", state="all"))
    pull = _find_open(pulls)
    if pull and _is_for_another_resync(pull, base, inputs.scope):
        cause = f"{branch.name} is in use by {pull['html_url']}, for another base, target or job"
        raise user_error(cause, 'give this step its own "branch"')
    if not branch.is_ours() and not _is_kept_by_github(branch.tip, pulls):
        warn(f"{branch.name} has somebody's commits, so it stays. Merge or close its pull request.")
        return str(pull["html_url"]) if pull else ""

    paths = _paths_to_commit(plan)
    if not paths:
        if pull:
            # Without its marker, it does not count as declined.
            body = _MARKER.sub("", _body(pull))
            repository.call("PATCH", f"pulls/{pull['number']}", state="closed", body=body)
        return ""

    marker = f"<!-- transform re-sync {inputs.scope} {_change_id(plan)} -->"
    if not pull and (declined := _find_declined(pulls, base, marker)):
        warn(f"{declined['html_url']} had these changes, and was closed. To have them, reopen it.")
        return ""

    branch.replace(paths, repository)
    title = _title(plan)
    body = f"{marker}\n{markdown}".strip()
    if pull is None:
        pull = repository.call("POST", "pulls", title=title, body=body, head=branch.name, base=base)
    elif (pull["title"], _body(pull)) != (title, body):
        repository.call("PATCH", f"pulls/{pull['number']}", title=title, body=body)
    return str(pull["html_url"])


def _find_open(pulls: list[PullRequest]) -> PullRequest | None:
    for pull in pulls:
        if pull["state"] == "open":
            return pull
    return None


def _find_declined(pulls: list[PullRequest], base: str, marker: str) -> PullRequest | None:
    for pull in pulls:
        if not pull["merged_at"] and pull["base"]["ref"] == base and marker in _body(pull):
            return pull
    return None


def _is_for_another_resync(pull: PullRequest, base: str, scope: str) -> bool:
    marker = _MARKER.match(_body(pull))
    if marker and marker["scope"] != scope:
        return True
    return bool(pull["base"]["ref"] != base)


def _is_kept_by_github(commit: str, pulls: list[PullRequest]) -> bool:
    """Tell whether a commit outlives its branch, as part of a closed pull request."""
    all_closed = all(pull["state"] == "closed" for pull in pulls)
    return all_closed and any(pull["head"]["sha"] == commit for pull in pulls)


def _body(pull: PullRequest) -> str:
    return str(pull["body"] or "").strip()


def _title(plan: Plan) -> str:
    if plan.conflicts:
        return f"{SUBJECT} ({plural(len(plan.conflicts), 'conflict')} left)"
    return SUBJECT


def _paths_to_commit(plan: Plan) -> list[str]:
    """Return the paths that were written, or none if a source's new commits change nothing here."""
    writes = [write for write in plan.writes if not write.ignored]
    folders = TargetFolders(plan.target)
    pins = {pin_path(job.name, folders) for job in plan.jobs}
    is_only_bookkeeping = all(write.optional or write.path in pins for write in writes)
    if is_only_bookkeeping and not plan.conflicts:
        return []
    return [write.path for write in writes]


def _change_id(plan: Plan) -> str:
    """Return an id for what is offered, which a new pin or a commit to other files leaves as is."""
    contents = [
        (write.path, write.after and (write.after.data, write.after.executable))
        for write in plan.writes
        if write.role is Role.CONTENT and not write.ignored
    ]
    conflicts = [str(conflict.place) for conflict in plan.conflicts]
    return short_digest(repr((contents, conflicts)).encode())
