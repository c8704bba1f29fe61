import os
import shutil

import pytest

import transform
from tests.support import snapshot
from transform.api import testing
from transform.report.cases import cases_text

RULES = """
    vars: {out: out}
    rules: [{from: "docs/*", to: "{{ out }}/"}]
"""


@pytest.fixture
def cases(project):
    project.mapping(RULES)
    return project.write(
        {"cases/one/source/docs/a.md": "A\n", "cases/one/expected/out/a.md": "A\n"}
    )


def run(**options):
    (result,) = transform.test_mapping("kit.yaml", "cases", **options)
    return result


def report(result):
    return cases_text([result], color=False)


def test_a_case_leaves_no_trace(cases, tmp_path):
    (tmp_path / "scratch").mkdir()
    before = cases.snapshot(times=True)
    done = cases.cli("test", "kit.yaml", "cases", env={"TMPDIR": str(tmp_path / "scratch")})
    assert (done.returncode, done.stdout, done.stderr) == (
        0,
        "ok       one\n\n1 case passed.\n",
        "",
    )
    assert cases.snapshot(times=True) == before
    assert os.listdir(os.environ["XDG_STATE_HOME"]) == os.listdir(tmp_path / "scratch") == []


def test_the_repository_around_the_cases_plays_no_part(cases):
    cases.write({".gitignore": "*.md\nout/\n", "transform.yaml": "version: 1\njobs: {}\n"}).commit()
    assert run().passed
    assert not (cases / ".git/transform").exists()


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"out/a.md": "B\n"}, "out/a.md differs\n@@ -1,1 +1,1 @@\n-B\n+A\n"),
        ({"out/a.md": "A"}, "out/a.md differs"),
        ({"out/a.md": "\ufeffA\n"}, "its BOM"),
        ({"out/a.md": None}, "out/a.md is not expected"),
        ({"node_modules/b.md": "B\n"}, "node_modules/b.md is expected, but missing"),
    ],
)
def test_any_difference_fails(cases, files, said):
    cases.write({f"cases/one/expected/{path}": text for path, text in files.items()})
    done = cases.cli("test", "kit.yaml", "cases")
    assert done.returncode == 1 and said in done.stdout and "1 of 1 case failed" in done.stdout


def test_only_the_executable_bit_of_a_mode_counts(cases):
    (cases / "cases/one/expected/out/a.md").chmod(0o600)
    assert run().passed
    (cases / "cases/one/source/docs/a.md").chmod(0o700)
    assert not run().passed and "mode 644 to 755" in report(run())


def test_line_ends_count_only_in_binary_files(cases):
    cases.write({"cases/one/expected/out/a.md": "A\r\n"})
    assert run().passed
    cases.write({"cases/one/source/docs/b": b"\0\n", "cases/one/expected/out/b": b"\0\r\n"})
    assert [write.path for write in run().differences] == ["out/b"]


def test_update_touches_only_what_differs_in_expected(cases):
    cases.write(
        {
            "cases/one/source/docs/b.md": "B\n",
            "cases/one/source/docs/c.md": "C\n",
            "cases/one/expected/old/deep/x.md": "X\n",
            "mine.md": "Mine\n",
        }
    )
    (cases / "cases/one/expected/out/b.md").symlink_to(cases / "mine.md")
    before = cases.snapshot(times=True)
    done = cases.cli("test", "kit.yaml", "cases", "--update")
    after = cases.snapshot(times=True)

    changes = {"old/deep/x.md": "removed", "out/b.md": "changed", "out/c.md": "added"}
    touched = {path for path in {*before, *after} if before.get(path) != after.get(path)}
    assert done.returncode == 0 and touched == {f"cases/one/expected/{path}" for path in changes}
    assert all(f"{verb} expected/{path}" in done.stdout for path, verb in changes.items())
    assert not (cases / "cases/one/expected/old").exists()
    assert run().passed and not run(update=True).updated


def test_update_keeps_expected_if_the_run_is_refused(cases):
    cases.write({"cases/one/target/out/a.md": "Mine\n"})
    before = cases.snapshot()
    done = cases.cli("test", "kit.yaml", "cases", "--update")
    assert done.returncode == 1 and "cases/one/target/out/a.md: conflict" in done.stdout
    assert cases.snapshot() == before


def test_update_refuses_an_expected_that_is_a_link(cases):
    shutil.rmtree(cases / "cases/one/expected")
    (cases / "cases/one/expected").symlink_to("source")
    with pytest.raises(transform.TransformError, match="is a link"):
        run(update=True)


def test_a_second_run_that_writes_fails_the_case(cases, monkeypatch):
    def apply_and_disturb(folders, *arguments, dry_run):
        if dry_run:
            with open(f"{folders.root}/../source/docs/a.md", "a") as source:
                source.write("More\n")
        return apply_in(folders, *arguments, dry_run=dry_run)

    apply_in = testing.apply_in
    monkeypatch.setattr(testing, "apply_in", apply_and_disturb)
    result = run(update=True)
    assert not result.passed and "a second run would update out/a.md" in report(result)


@pytest.mark.parametrize(
    ("files", "folder", "said"),
    [
        ({}, "nowhere", "nowhere: is not a folder"),
        ({"empty/README.md": ""}, "empty", "empty: holds no case; put"),
        ({}, "cases/one", "cases/one: is a single case; name the folder above it"),
        ({"cases/two/source/a": ""}, "cases", "cases/two: has no expected/; run with --update"),
        ({"cases/two/expected/a": ""}, "cases", "cases/two: has no source/"),
        ({"cases/one/targets/a": ""}, "cases", 'cases/one: a case has no folder "targets"; did'),
        ({"cases/one/case.yaml": "\nvar: {}"}, "cases", 'cases/one/case.yaml:2: unknown key "var"'),
        ({"cases/one/case.yaml": "error: x"}, "cases", "cases/one: expects both"),
        ({"kit.yaml": "version: 1\nname: kit\nrulez: []"}, "cases", "kit.yaml:3: unknown key"),
    ],
)
def test_bad_input_is_never_a_pass(cases, files, folder, said):
    done = cases.write(files).cli("test", "kit.yaml", folder)
    assert (done.returncode, done.stdout) == (2, "") and f"error: {said}" in done.stderr


def test_a_case_sets_variables(cases):
    cases.write({"cases/one/case.yaml": "vars: {out: other}"})
    assert [write.path for write in run().differences] == ["other/a.md", "out/a.md"]


@pytest.mark.parametrize(
    ("path", "error", "passes"),
    [("a.md", "matched no", True), ("a.md", "other", False), ("docs/a.md", "matched no", False)],
)
def test_a_case_expects_an_error(project, path, error, passes):
    project.mapping(RULES)
    project.write({f"cases/one/source/{path}": "A\n", "cases/one/case.yaml": f"error: {error}"})
    assert run().passed is passes


@pytest.mark.parametrize(
    ("warnings", "problems"),
    [("['source/docs/a.md:1']", 0), ("null", 0), ("[]", 1), ("[gone.md, other]", 1)],
)
def test_a_case_expects_warnings(cases, warnings, problems):
    cases.write({"cases/one/source/docs/a.md": "[b](gone.md)\n"})
    cases.write({"cases/one/case.yaml": f"warnings: {warnings}"})
    assert len(run(update=True).problems) == problems


def test_fail_on_holds_for_each_case(cases):
    cases.write({"cases/one/source/left.txt": ""})
    assert run().passed
    done = cases.cli("test", "../kit.yaml", ".", "--fail-on", "unmapped", cwd="cases")
    assert done.returncode == 1 and "  one/source/left.txt: is unmapped" in done.stdout


def test_without_a_source_the_project_is_its_own(cases):
    (cases / "cases/one/source").rename(cases / "cases/one/target")
    assert run(update=True).passed
    assert set(snapshot(cases / "cases/one/expected")) == {"docs/a.md", "out/a.md"}


def test_in_place_the_target_is_laid_over_the_source(cases):
    cases.mapping('rules: [{from: "docs/*.md", to: out/, move: true}]')
    cases.write({"cases/one/source/docs/b.md": "B\n", "cases/one/target/docs/a.md": "Over\n"})
    assert run(update=True).passed
    expected = {path: data for path, (data, _) in snapshot(cases / "cases/one/expected").items()}
    assert expected == {
        "out/a.md": b"Over\n",
        "out/b.md": b"B\n",
    }


def test_a_mapping_that_takes_its_own_output_for_the_users_fails_the_case(cases):
    cases.mapping("""
        rules:
          - from: docs/a.md
            to: out/a.md
            write: block
            steps: [replace: {old: A, new: "{{ 'again' if exists(to) else 'first' }}"}]
    """)
    result = run(update=True)
    assert not result.passed and "in a second run: conflict" in report(result)
