import transform
from tests.report.plans import conflicts, first_plan, in_conflict, made_up, rendered, synced
from transform.core.diagnostics import Diagnostic
from transform.report import format_errors


def annotations(plan, **style):
    """Return the lines from the first annotation on."""
    return ("::" + rendered(plan, "github", **style).partition("\n::")[2]).splitlines()


def test_a_conflict_is_at_its_line_in_the_file(project):
    plan = transform.plan(target=in_conflict(project).root)
    (first,) = annotations(plan)
    line = project.read("AGENTS.md").split("\n").index("Be kind.") + 1
    assert first.startswith(f"::error file=AGENTS.md,line={line},title=Conflict::")
    assert "%0ABe kind.%0A=======%0ABe exact.%0A" in first
    assert rendered(plan, "github").startswith("1 conflict, so nothing is written.\n")


def test_drift_is_at_the_first_line_that_changes_with_paths_from_the_git_root(project):
    synced(project).edit("kit/rules/a.md", "three", "100%")
    project.git("init", "..")
    first = annotations(transform.plan())[0]
    assert first.startswith("::error file=project/out/a.md,line=3,title=Out of sync::")
    assert first.endswith("%0A-three%0A+100%25")


def test_a_command_is_at_its_key_once_it_is_written(project):
    first_plan(project)
    assert annotations(transform.apply("kit.yaml", source="kit")) == [
        "::warning file=.mcp.json,line=4,title=Will run::dbtool serve",
    ]


def test_a_hand_edit_is_an_error_only_if_strict(project):
    plan = transform.plan(target=synced(project).edit("out/a.md", "one", "1").root)
    assert annotations(plan)[0].startswith("::notice file=out/a.md,line=1,title=Hand edit::")
    assert annotations(plan, strict=True)[0].startswith("::error file=out/a.md")


def test_names_and_messages_cannot_start_another_command(project):
    project.write({"a,b::c%.md": ""})
    errors = [
        Diagnostic("bad\n::stop-commands::x\r::y", "", "a,b::c%.md", 2),
        Diagnostic("elsewhere", "", "../kit/x.md", 4),
    ]
    assert format_errors(errors, "github", ".").decode().split("\n")[1:3] == [
        r"::error file=a%2Cb%3A%3Ac%25.md,line=2,title=Error::bad%0A::stop-commands::x\r::y",
        "::error title=Error::../kit/x.md:4: elsewhere",
    ]


def test_a_flood_of_one_kind_leaves_room_for_the_others():
    lines = annotations(made_up({"a.md": (None, "x\n")}, changes=conflicts(500)))
    assert len(lines) == 52 and "more of this kind" in lines[50] and "Out of sync" in lines[51]


def test_an_error_in_another_target_is_annotated_in_its_file(project):
    project.write({"app/a.py": "def (\n"}).commit()
    done = project.cli("port", "app/a.py", "--to", "src", "--target", "app", "--format", "github")
    assert "file=app/a.py,line=1" in done.stdout
