"""The little of GitHub's REST API that the action needs."""

import json
import os
from collections.abc import Iterator, Mapping
from http import HTTPStatus
from itertools import count
from math import ceil
from time import sleep, time
from typing import Any, NamedTuple
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from transform.core.diagnostics import Diagnostic, TransformError
from transform.report.wording import plural

_PAGE_SIZE = 100
_TIMEOUT_SECONDS = 30
_MAX_QUOTED_BYTES = 300
_RETRIES = 2
_MAX_WAIT_SECONDS = 180
_RATE_LIMIT_WAIT_SECONDS = 60
_OUTAGE_WAIT_SECONDS = 5
_HEADERS = {"Accept": "application/vnd.github+json", "Content-Type": "application/json"}
_GRANT_PERMISSIONS = (
    'give the job "pull-requests: write", and for a re-sync turn on "Allow GitHub Actions to'
    " create and approve pull requests\" in the repository's settings"
)


class ApiError(TransformError):
    def __init__(self, cause: str, fix: str) -> None:
        super().__init__([Diagnostic(cause, fix)])


class Forbidden(ApiError):
    """The token may not do this."""


class Transient(ApiError):
    """The same request may succeed after `wait` seconds."""

    def __init__(self, cause: str, fix: str, wait: float) -> None:
        super().__init__(cause, fix)
        self.wait = wait


class Repository(NamedTuple):
    name: str
    token: str

    def call(self, method: str, path: str, **body: object) -> Any:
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
        except Forbidden:
            # A workflow's or an app's token belongs to a bot, and may not ask whose it is.
            return user["type"] == "Bot"
        return user["login"] == login

    def _request(self, method: str, path: str, body: Mapping[str, object]) -> Any:
        for retry in range(_RETRIES):
            try:
                return self._request_once(method, path, body)
            except Transient as error:
                if error.wait > _MAX_WAIT_SECONDS:
                    raise
                sleep(min(error.wait * 2**retry, _MAX_WAIT_SECONDS))
        return self._request_once(method, path, body)

    def _request_once(self, method: str, path: str, body: Mapping[str, object]) -> Any:
        url = f"{os.environ['GITHUB_API_URL']}/{path}"
        data = json.dumps(body).encode() if body else None
        request = Request(url, data=data, headers=_HEADERS, method=method)
        request.add_unredirected_header("Authorization", f"Bearer {self.token}")
        try:
            with urlopen(request, timeout=_TIMEOUT_SECONDS) as response:
                return json.load(response)
        except HTTPError as error:
            raise _refusal(method, path, error) from None
        except OSError as error:
            raise _outage(method, f"GitHub cannot be reached: {error}") from None


def _refusal(method: str, path: str, response: HTTPError) -> ApiError:
    answer = " ".join(response.read(_MAX_QUOTED_BYTES).decode(errors="replace").split())
    cause = f"GitHub answered {method} {path} with {response.code}: {answer}"
    if wait := _rate_limit_wait(response, answer):
        fix = f"run again in {plural(ceil(wait / 60), 'minute')}, or run fewer jobs with one token"
        return Transient(cause, fix, wait)
    if response.code >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return _outage(method, cause)
    if response.code == HTTPStatus.UNAUTHORIZED:
        return ApiError(cause, 'give the input "token" one that is valid')
    # GitHub answers "not found" about what a token may not see.
    if response.code in (HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND):
        return Forbidden(cause, _GRANT_PERMISSIONS)
    return ApiError(cause, "correct what it names, and run again")


def _rate_limit_wait(response: HTTPError, answer: str) -> float:
    """Return the seconds until a rate limit ends, or 0 if the refusal has another cause."""
    if response.code not in (HTTPStatus.FORBIDDEN, HTTPStatus.TOO_MANY_REQUESTS):
        return 0
    headers = response.headers
    if headers.get("retry-after", "").isdigit():
        return max(int(headers["retry-after"]), 1)
    if headers.get("x-ratelimit-remaining") == "0":
        return max(int(headers["x-ratelimit-reset"]) - time(), 1)
    if response.code == HTTPStatus.TOO_MANY_REQUESTS or "rate limit" in answer:
        return _RATE_LIMIT_WAIT_SECONDS
    return 0


def _outage(method: str, cause: str) -> ApiError:
    if method == "POST":  # it may have been carried out, and a second would be a duplicate
        return ApiError(cause, "run again")
    return Transient(cause, "run again", _OUTAGE_WAIT_SECONDS)
