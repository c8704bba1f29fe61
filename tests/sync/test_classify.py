import pytest

from transform.sync.planning.classify import classify
from transform.sync.records.base import Base, Detail, rows_of
from transform.sync.units import EditPolicy


@pytest.mark.parametrize(
    ("base", "actual", "desired", "merging", "guarding"),
    [
        (b"a", b"b", b"b", "unchanged", "unchanged"),
        (None, b"b", b"b", "adopt", "adopt"),
        (None, None, b"b", "create", "create"),
        (None, b"a", b"b", "conflict", "conflict"),
        (b"a", b"a", b"b", "update", "update"),
        (b"a", b"a", None, "delete", "delete"),
        (b"a", b"b", b"a", "keep-edit", "conflict"),
        (b"a", b"b", b"c", "merge", "conflict"),
        (b"a", None, b"b", "keep-deleted", "create"),
        (b"a", b"b", None, "release", "release"),
    ],
)
def test_the_decision_table(base, actual, desired, merging, guarding):
    base = base and Base((rows_of(base, Detail.NONE),))
    assert classify(base, actual, desired, EditPolicy.MERGE) == merging
    assert classify(base, actual, desired, EditPolicy.GUARD) == guarding


@pytest.mark.parametrize("base", [Base(), Base((rows_of(b"\0", Detail.NONE),))])
def test_a_lost_or_binary_base_cannot_be_merged_from(base):
    assert classify(base, b"a", b"b", EditPolicy.MERGE) == "conflict"
