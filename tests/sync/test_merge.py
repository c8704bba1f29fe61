import random
import subprocess

import pytest

from transform.sync.editors.merge import ABSENT, merge_lines, merge_values


def edited(lines, rng, tag):
    lines = list(lines)
    for number in range(rng.randint(0, 3)):
        start = rng.randint(0, len(lines))
        added = [f"{rng.choice([tag, 'both'])} {number} {n}\n" for n in range(rng.randint(0, 2))]
        lines[start : start + rng.randint(0, 2)] = added
    return "".join(lines)


def test_merges_agree_with_git(tmp_path):
    rng, outcomes = random.Random(1), set()
    for _ in range(300):
        lines = [f"line {number}\n" for number in range(rng.randint(0, 25))]
        texts = {"yours": edited(lines, rng, "a"), "base": "".join(lines)}
        texts["source"] = edited(lines, rng, "b")
        for name, text in texts.items():
            (tmp_path / name).write_text(text)
        git = subprocess.run(["git", "merge-file", "-p", *texts], cwd=tmp_path, capture_output=True)
        merged = merge_lines(**texts)
        assert bool(merged.conflict_hunks) == bool(git.returncode), texts
        assert merged.conflict_hunks or merged.content == git.stdout, texts
        outcomes.add(bool(merged.conflict_hunks))
    assert outcomes == {True, False}


def test_a_last_line_without_its_end_does_not_join_a_marker():
    merged = merge_lines("a", "b", "c")
    assert merged.content == b"<<<<<<< yours\nb\n=======\nc\n>>>>>>> source\n"


@pytest.mark.parametrize(
    ("base", "yours", "source", "merged"),
    [
        ({"a": 1, "b": 1}, {"a": 2, "b": 1}, {"a": 1, "b": 3}, {"a": 2, "b": 3}),
        ({"a": 1, "b": 1}, {"b": 1}, {"a": 1, "b": 1, "c": 1}, {"b": 1, "c": 1}),
        ({"a": 1}, {"a": True}, {"a": 1, "b": 1}, {"a": True, "b": 1}),
        ({"a": [1]}, {"a": [1, 2]}, {"a": [1, 3]}, None),
        ({"a": 1}, {}, {"a": 2}, None),
        (ABSENT, {"a": 1}, {"b": 1}, None),
    ],
)
def test_values_merge_key_by_key(base, yours, source, merged):
    value, conflict_hunks = merge_values(base, yours, source)
    assert (None if conflict_hunks else value) == merged


def test_a_conflict_is_masked_by_what_stands_around_it():
    base, yours, source = (f"args:\n- --token\n- hunter{n}hunter\n" for n in "123")
    merged = merge_lines(base, yours, source)
    assert "hunter" not in repr(merged.conflict_hunks) and b"hunter2" in merged.content
