import json
from threading import Event

import jsonschema
import pytest

import transform
from tests.support import REPOSITORY

SCHEMA = json.loads((REPOSITORY / "docs/report.schema.json").read_text())
RULES = 'rules: [{from: "docs/*.md", to: out/}]'
LOSSY = {".claude/commands/go.md": "---\ndescription: Go\nodd-key: 1\n---\n\nGo.\n"}


@pytest.fixture
def kit(project):
    """It has one file that no rule takes, and one reference that leads nowhere."""
    project.write({"kit/docs/a.md": "See [b](gone.md).\n", "kit/left.txt": "x\n"})
    project.mapping(RULES)
    return project


@pytest.mark.parametrize("command", ["plan", "apply", "check"])
def test_a_named_thing_fails_the_run_and_nothing_is_written(kit, command):
    before = kit.snapshot()
    done = kit.cli(command, "kit.yaml", "--source", "kit", "--fail-on", "loss, unmapped")
    assert done.returncode == 1 and kit.snapshot() == before
    assert "left.txt" in done.stdout
    assert done.stdout.endswith("1 unmapped source file (--fail-on), so nothing is written.\n")


def test_what_is_not_named_does_not_fail(kit):
    assert kit.sync("kit.yaml", source="kit", fail_on="loss").applied
    assert transform.check(fail_on=["loss"])
    assert not transform.check(fail_on=[transform.FailOn.UNRESOLVED])


def test_the_library_decides_before_it_writes(kit):
    options = {"source": "kit", "fail_on": "unmapped,unresolved"}
    assert "1 unmapped source file, 1 unresolved reference" in kit.refused("kit.yaml", **options)
    with pytest.raises(transform.FailOnError) as raised:
        transform.apply("kit.yaml", **options)
    assert not raised.value.plan.applied
    assert transform.plan("kit.yaml", **options).failures == {"unmapped": 1, "unresolved": 1}


@pytest.mark.parametrize("extra", [[], ["--watch"]])
def test_a_misspelt_word_gets_a_suggestion(kit, extra):
    done = kit.cli("apply", "kit.yaml", "--source", "kit", "--fail-on", "unmaped", *extra)
    assert done.returncode == 2 and 'did you mean "unmapped"?' in done.stderr


@pytest.mark.parametrize("format", ["text", "markdown", "html", "json", "github"])
def test_each_format_says_all_that_failed_although_nothing_is_to_write(kit, format):
    left = [f"left-{number}.txt" for number in range(60)]
    referring = [f"docs/page-{number}.md" for number in range(60)]
    kit.write({f"kit/{path}": "See [b](gone.md).\n" for path in left + referring})
    kit.sync("kit.yaml", source="kit")

    failing = "--fail-on", "unmapped", "--fail-on", "unresolved"
    done = kit.cli("check", *failing, "--format", format, "--show", ".")
    report = done.stdout + done.stderr
    assert done.returncode == 1
    assert "Failed on 61 unmapped source files, 1 unresolved reference" in report
    assert [path for path in left + referring if path not in report] == []
    if format == "json":
        jsonschema.validate(json.loads(report), SCHEMA)
        assert json.loads(report)["status"] == "failed"
    if format == "github":
        assert "::warning" not in report and report.count("::error") == 62


@pytest.mark.parametrize("way", ["stop", "skip"])
def test_a_failure_outranks_a_conflict(kit, way):
    before = kit.write({"out/a.md": "Mine.\n", "kit/docs/b.md": "New.\n"}).snapshot()
    options = ["--fail-on", "unmapped", "--on-conflict", way, "--format", "json"]
    done = kit.cli("apply", "kit.yaml", "--source", "kit", *options)
    report = json.loads(done.stdout)
    assert (done.returncode, report["status"], report["applied"]) == (1, "failed", False)
    assert "1 conflict" in report["verdict"] and kit.snapshot() == before


@pytest.mark.parametrize("source", [".", "kit"])
def test_accepted_losses_do_not_count(project, source):
    files = LOSSY | {".claude/commands/notes.txt": "No command.\n"}
    project.write({f"{source}/{path}": text for path, text in files.items()})
    losses = transform.convert("claude", "gemini", source=source).losses
    assert transform.plan(fail_on="loss,unmapped").failures == {"unmapped": 1, "loss": len(losses)}

    transform.convert("claude", "gemini", accept=[loss.id for loss in losses])
    assert project.cli("check", "--fail-on", "loss,unmapped").returncode == 0


def test_a_watch_writes_nothing_while_it_fails(project):
    project.write({".agents/commands/a.md": "One.\n"})
    transform.convert("agents", "claude")
    project.write({".agents/commands/notes.txt": "No command.\n"})
    stop = Event()
    outcomes = transform.watch(stop=stop, fail_on="unmapped")
    assert next(outcomes).failures

    project.write({".agents/commands/a.md": "Two.\n"})
    assert next(outcomes).failures
    stop.set()
    assert "One." in project.read(".claude/commands/a.md")
