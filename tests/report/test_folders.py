from hypothesis import given
from hypothesis import strategies as st

from transform.report.folders import fold_paths

PATHS = st.sets(st.lists(st.sampled_from("abc"), min_size=1, max_size=4).map("/".join))


def test_the_fullest_folder_stays_closed():
    paths = ["top.md", "few/a", "few/b", *(f"deep/many/{n}" for n in range(9))]
    assert list(fold_paths(paths, 5)) == ["deep/many/", "few/a", "few/b", "top.md"]


@given(PATHS, st.integers(6, 20))
def test_every_path_is_in_one_row_within_the_limit(paths, limit):
    rows = fold_paths(paths, limit)
    assert sorted(path for inside in rows.values() for path in inside) == sorted(paths)
    assert all(path.startswith(name) for name, inside in rows.items() for path in inside)
    assert len(rows) <= limit
