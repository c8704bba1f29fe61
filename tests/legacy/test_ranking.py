import json
import os
from fnmatch import fnmatch
from pathlib import Path

import pytest

import transform
from tests.legacy.support import paths
from tests.support import REPOSITORY


def labelled(name):
    if name == "sample":
        file = Path(REPOSITORY, os.environ["TRANSFORM_CORPUS"], "codestable-v1-queries.json")
        return json.loads(file.read_bytes())
    return json.loads(Path(__file__).with_name("queries.json").read_bytes())[name]


def is_relevant(path, case):
    return any(fnmatch(path, pattern) for pattern in case["relevant"])


@pytest.mark.parametrize("name", ["sample", "tuning", "held_out"])
def test_a_relevant_file_comes_first(corpus, name):
    root = corpus("codestable-v1") / ".codestable"
    cases = labelled(name)
    relevant_first = 0
    for case in cases:
        found = paths(root, case["query"], limit=3)
        assert any(is_relevant(path, case) for path in found), case["query"]
        if is_relevant(found[0], case):
            relevant_first += 1
    assert relevant_first >= 0.9 * len(cases)


def test_misses_are_flagged_and_good_keyword_hits_are_not(corpus):
    root = corpus("codestable-v1") / ".codestable"
    flagged_misses = []
    for name in ("held_out", "hard_held_out"):
        for case in labelled(name):
            results = transform.search(case["query"], root=root)
            if not results.hits:
                continue
            if not is_relevant(results.hits[0].path, case):
                flagged_misses.append(results.doubt is not None)
            elif name == "held_out":
                assert results.doubt is None, case["query"]
    assert sum(flagged_misses) >= 0.85 * len(flagged_misses) > 0


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        ("cache eviction", "cache " * 20),
        ("cache eviction" + " word" * 99, "cache" + " word" * 99 + " eviction"),
        ("# Cache eviction\n", "# Notes\ncache eviction\n"),
        ("A **cache eviction** is", "A __ cache eviction is"),
        ("status: current\ncache eviction", "status: retired\ncache eviction"),
    ],
)
def test_what_ranks_higher(project, better, worse):
    assert paths(project.write({"a.md": worse, "b.md": better}), "cache eviction")[0] == "b.md"


def test_a_symbol_is_found_among_many_files_with_its_letters(project):
    project.write({f"{n}.md": "c " * 9 for n in range(60)} | {"z.md": "C++ " + "x " * 9})
    assert paths(project, "c++")[0] == "z.md"


def test_a_rare_word_is_found_among_many_common_ones(project):
    project.write({f"{n}.md": "common " * 9 for n in range(60)} | {"rare.md": "rare " + "x " * 99})
    assert paths(project, "common rare")[0] == "rare.md"
    assert len(paths(project, "common", limit=50)) == 50
