"""The little of GitHub's REST API that the action needs."""

import json
import os
from collections.abc import Iterator
from http import HTTPStatus
from itertools import count
from typing import Any, NamedTuple
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from transform.core.diagnostics import Diagnostic, TransformError

_PAGE_SIZE = 100
_TIMEOUT_SECONDS = 30
_MAX_QUOTED_BYTES = 300
_HEADERS = {"Accept": "application/vnd.github+json", "Content-Type": "application/json"}
_GRANT_PERMISSIONS = (
    'give the job "pull-requests: write", and for a re-sync turn on "Allow GitHub Actions to'
    " create and approve pull requests\" in the repository's settings"
)


class ApiError(TransformError):
    def __init__(self, cause: str, status: int = 0) -> None:
        # GitHub answers "not found" about what a token may not see.
        lacks_permission = status in (HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND)
        fix = _GRANT_PERMISSIONS if lacks_permission else "run again"
        super().__init__([Diagnostic(cause, fix)])
        self.status = status


class Repository(NamedTuple):
    name: str
    token: str

    def call(self, method: str, path: str, **body: str) -> Any:
        return self._request(method, f"repos/{self.name}/{path}", body)

    def paginate(self, path: str, **filters: str) -> Iterator[Any]:
        """Yield the records of every page of a list."""
        for page in count(1):
            query = urlencode({**filters, "per_page": _PAGE_SIZE, "page": page})
            records = self.call("GET", f"{path}?{query}")
            yield from records
            if len(records) < _PAGE_SIZE:
                return

    def is_token_holder(self, user: dict[str, str]) -> bool:
        try:
            login: str = self._request("GET", "user", {})["login"]
        except ApiError as error:
            if error.status != HTTPStatus.FORBIDDEN:
                raise
            # A workflow's or an app's token belongs to a bot, and may not ask whose it is.
            return user["type"] == "Bot"
        return user["login"] == login

    def _request(self, method: str, path: str, body: dict[str, str]) -> Any:
        url = f"{os.environ['GITHUB_API_URL']}/{path}"
        data = json.dumps(body).encode() if body else None
        request = Request(url, data=data, headers=_HEADERS, method=method)
        request.add_unredirected_header("Authorization", f"Bearer {self.token}")
        try:
            with urlopen(request, timeout=_TIMEOUT_SECONDS) as response:
                return json.load(response)
        except HTTPError as error:
            answer = error.read(_MAX_QUOTED_BYTES).decode(errors="replace")
            answer = " ".join(answer.split())
            cause = f"GitHub answered {method} {path} with {error.code}: {answer}"
            raise ApiError(cause, error.code) from None
        except OSError as error:
            raise ApiError(f"GitHub cannot be reached: {error}") from None
