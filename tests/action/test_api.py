import time

import pytest

from action.api import ApiError, Repository
from tests.action.conftest import BOT, FORBIDDEN, NAME, TOKEN

REPOSITORY = Repository(NAME, TOKEN)
SECONDARY = {"message": "You have exceeded a secondary rate limit."}


def used_up_for(seconds):
    reset = str(int(time.time()) + seconds)
    return 403, {}, ("x-ratelimit-remaining", "0"), ("x-ratelimit-reset", reset)


def comment():
    return REPOSITORY.call("POST", "issues/7/comments", body="text")


@pytest.mark.parametrize(
    ("answers", "waits"),
    [
        ([(403, SECONDARY, ("Retry-After", "7"))], [7]),
        ([(403, SECONDARY), (403, SECONDARY)], [60, 120]),
        ([(429, {})], [60]),
    ],
)
def test_a_rate_limit_is_waited_out(github, answers, waits):
    github.failures["POST"] = list(answers)
    assert comment()["body"] == "text" and github.waits == waits


def test_a_used_up_quota_is_waited_out_if_it_is_soon_renewed(github):
    github.failures["POST"] = [used_up_for(100)]
    assert comment()["body"] == "text" and 0 < github.waits[0] <= 100

    github.failures["POST"] = [used_up_for(1800)]
    with pytest.raises(ApiError, match=r"run again in \d\d minutes"):
        comment()
    assert len(github.waits) == 1


@pytest.mark.parametrize(
    ("answer", "advice", "waits"),
    [
        ((403, SECONDARY), "run again in 1 minute", 2),
        (FORBIDDEN, "pull-requests: write", 0),
        ((401, {}), '"token"', 0),
        ((502, {}), "run again", 0),
    ],
)
def test_the_advice_fits_the_refusal(github, answer, advice, waits):
    github.failures["POST"] = [answer] * 3
    with pytest.raises(ApiError, match=advice):
        comment()
    assert len(github.waits) == waits


def test_a_read_is_repeated_after_an_outage(github):
    comment()
    github.failures["GET"] = [(502, {})]
    assert len(list(REPOSITORY.paginate("issues/7/comments"))) == 1


def test_a_rate_limit_does_not_make_a_persons_token_a_bots(github):
    github.user = {"login": "robot", "type": "User"}
    github.failures["GET"] = [(403, SECONDARY)]
    assert not REPOSITORY.is_token_holder(BOT)
