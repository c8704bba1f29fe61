from hypothesis import given
from hypothesis import strategies as st

from transform.legacy.tokens import bigrams, fold, indexable, original_offsets


@given(st.lists(st.text("授权𠮷あ한", min_size=1)))
def test_bigrams_overlap_and_end_in_the_last_character(runs):
    expected = []
    for run in runs:
        expected += [run[start : start + 2] for start in range(len(run))]
    assert bigrams(runs).split() == expected


def test_what_is_indexed():
    assert indexable("callAgent死锁").split() == ["callAgent", "call", "Agent", "死锁", "锁"]


@given(st.lists(st.sampled_from(["a", "e\u0301", "é", "ﬁ", "ｶﾞ", "\\u914d", "\u1112\u1161", "İ"])))
def test_offsets_lead_back_to_the_original(pieces):
    text = "".join(pieces) + "|end"
    assert len(fold(text).lower()) == len(fold(text))
    assert original_offsets(text, [fold(text).index("|")]) == [text.index("|")]
