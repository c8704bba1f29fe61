"""One comment on a pull request, kept up to date."""

from typing import Any

from action.api import ApiError, Repository
from action.runner import ActionInputs, read_event, warn


def update_comment(inputs: ActionInputs, markdown: str, *, create: bool) -> None:
    """Put the report in our comment. If there is none yet, add one only with `create`."""
    pull = read_event().get("pull_request")
    if not inputs.comment or not pull:
        return
    if _is_from_a_fork(pull):
        return  # a fork's token cannot write, and its text is a stranger's

    repository = Repository(pull["base"]["repo"]["full_name"], inputs.token)
    marker = f"<!-- transform report {inputs.scope} -->"
    try:
        _write_comment(repository, pull["number"], marker, markdown, create=create)
    except ApiError as error:
        warn(f"The report is in the job summary only. {error}")


def _is_from_a_fork(pull: dict[str, Any]) -> bool:
    head = pull["head"]["repo"]
    if not head:  # the fork was deleted
        return True
    return bool(head["full_name"] != pull["base"]["repo"]["full_name"])


def _write_comment(
    repository: Repository, pull_number: int, marker: str, markdown: str, *, create: bool
) -> None:
    body = f"{marker}\n{markdown}"
    comments_path = f"issues/{pull_number}/comments"
    for comment in repository.paginate(comments_path):
        is_ours = comment["body"].startswith(marker) and repository.is_token_holder(comment["user"])
        if is_ours:
            if comment["body"].strip() != body.strip():
                repository.call("PATCH", f"issues/comments/{comment['id']}", body=body)
            return
    if create:
        repository.call("POST", comments_path, body=body)
