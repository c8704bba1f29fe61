from hypothesis import given
from hypothesis import strategies as st

from transform.formats import lines

sides = st.lists(st.integers(0, 6), max_size=30)


def rebuilt(old, new):
    result = list(old)
    for gone, come in reversed(list(lines.differences(old, new))):
        result[gone.start : gone.stop] = new[come.start : come.stop]
    return result


@given(sides, sides)
def test_the_differences_turn_one_side_into_the_other(old, new):
    assert rebuilt(old, new) == new


def test_long_texts_are_split_at_landmarks():
    old = [number if number % 3 else "" for number in range(9000)]
    new = ["changed" if line == 100 else line for line in old if line != 8000]
    assert rebuilt(old, new) == new and len(list(lines.differences(old, new))) == 2


def test_only_a_newline_ends_a_line():
    assert lines.split_lines("a\x0cb\u2028c\nd") == ["a\x0cb\u2028c\n", "d"]


def test_batches_hold_every_line_once():
    text = "".join(f"line {number}\n" for number in range(30_000))
    batches = list(lines.batches(text))
    assert len(batches) > 2
    assert "\n".join(batches) == text


@given(st.text("ab\n", max_size=12), st.integers(0, 12), st.integers(0, 12))
def test_compact_lines_are_the_lines_of_their_text(text, first, length):
    expected = lines.split_lines(text)
    compact = lines.Lines(text.encode())
    first = min(first, len(expected))
    stop = min(first + length, len(expected))
    assert compact.between(first, stop).decode() == "".join(expected[first:stop])
    assert len(compact.hashes) == len(compact) == len(expected)
    assert len(set(compact.hashes)) == len(set(expected))
