"""Each source line arrives or is listed, and what the target has already is not said twice."""

import json
import random

import pytest

import transform


def run(project, source, steps, target=None, write="block"):
    project.write({"s/a.md": source} | ({"T.md": target} if target else {}))
    mapping = project.mapping(f"rules: [{{from: a.md, to: T.md, write: {write}, steps: {steps}}}]")
    plan = project.sync(mapping, source=project / "s")
    return plan, [each[1:] for each in plan.jobs[0].coverage.left_out]


def test_lines_are_numbered_as_in_the_source_whatever_the_steps_did(project):
    source = (
        "---\nname: a\n---\n# A\n\n// turbo\n\nGo.\nOld.\n\n## Install\n\nCopy it.\n\n## B\nEnd.\n"
    )
    steps = r"""[
        replace: {old: "# A", new: "# A\nMore\nlines"}, headings: {shift: 1},
        drop_lines: {pattern: ^// turbo, why: a hint}, sections: {drop: Install, why: notes},
        replace: {old: "Old.\n", new: ""}]"""
    plan, left_out = run(project, source, steps)
    assert [each[:2] for each in left_out] == [(1, 3), (6, 6), (9, 9), (11, 13)]
    assert [each[2] for each in left_out][1::2] == ["a hint", "notes"]
    assert "## A\nMore\nlines\n\nGo.\n\n### B\n" in project.read("T.md")
    report = json.loads(transform.format_plan(plan, "json"))
    assert report["jobs"][0]["left_out"][1] == {
        "path": "a.md",
        "start_line": 6,
        "end_line": 6,
        "why": "a hint",
    }
    assert b"s/a.md:11-13: left out: notes" in transform.format_plan(plan)


@pytest.mark.parametrize("seed", range(20))
def test_a_line_is_listed_exactly_if_it_does_not_arrive(project, seed):
    chance = random.Random(seed)
    forms = ["# x{}.", "## y{}.", "x{}.", "y{}.", "z{}.", ""]
    lines = [chance.choice(forms).format(number) for number in range(30)]
    steps = [
        "headings: {shift: 1}",
        "sections: {drop: 'y*', optional: true}",
        "drop_lines: {pattern: '^z', why: z, optional: true}",
        r"replace: {pattern: '^x.*\n', new: '', optional: true}",
        r"replace: {pattern: '^y', new: 'new\ny', optional: true}",
    ]
    _, left_out = run(
        project, "\n".join(["top", *lines, ""]), f"[{', '.join(chance.sample(steps, 4))}]"
    )
    written = project.read("T.md")
    for number, line in enumerate(lines, 2):
        is_listed = any(first <= number <= last for first, last, _ in left_out)
        assert not line or is_listed != (line.lstrip("# ") in written), line


def test_near_copies_go_and_new_sections_arrive(project):
    target = "# T\n## Boot\nRead the context file, then greet the user.\n"
    target += "## Gates\n### CI\nRun `npm test`.\n"
    source = (
        "# S\n## 1. Start (Boot)\nRead the context file first, then greet the user.\nBe brief.\n"
        "## 2. Gates\n### 2.1 CI\nRun `flutter test`.\n### 2.2 Size\nSplit large tasks.\n"
    )
    plan, left_out = run(project, source, "[drop_existing: near]", target)
    assert "# S\n## 2. Gates\n### 2.2 Size\nSplit large tasks.\n" in project.read("T.md")
    assert left_out == [
        (2, 4, 'it is a near copy of "Boot" in T.md, which lacks: Be brief.'),
        (6, 7, 'it contradicts "CI" in T.md, which lacks: Run `flutter test`.'),
    ]
    assert [(each.code, each.file) for each in plan.diagnostics] == [("contradiction", "T.md")]


def test_a_reference_in_a_line_that_is_left_out_is_not_listed(project):
    plan, _ = run(
        project, "# A\nSee [x](gone.md).\n", "[drop_existing: true]", "# A\nSee [x](gone.md).\n"
    )
    assert not plan.unresolved


def test_front_matter_without_its_opening_line_is_no_heading(project):
    _, left_out = run(project, "name: a\ndescription: b\n---\n\n# A\n", "[headings: {shift: 1}]")
    assert "description" not in project.read("T.md")
    assert left_out[0][:2] == (1, 3)


def test_a_step_sees_the_front_matter_of_its_target(project):
    step = """[replace: {old: Write, new: "{{ target_meta().get('verb') }}"}]"""
    run(project, "Write it.\n", step, "---\nverb: Say\n---\n")
    assert "Say it." in project.read("T.md")


def test_a_rule_edits_a_file_of_the_target(project):
    project.write({"s/a.md": "A\n", "s/b.md": "B\n", "count.ts": "// mine\r\nexpect(0)\r\n"})
    mapping = project.mapping(r"""
        rules:
          - {from: "*.md", to: skills/}
          - to: count.ts
            write: edit
            steps: [replace: {pattern: '\d+', new: "{{ written | matching('skills/*') | length }}"}]
    """)
    project.sync(mapping, source=project / "s")
    assert project.read("count.ts") == "// mine\r\nexpect(2)\r\n"
    project.write({"s/c.md": "C\n"}).sync()
    assert "expect(3)" in project.read("count.ts")
    assert "again on each run" in project.edit("kit.yaml", 'new: "', 'new: "{{ match }}').refused()


def test_a_target_that_is_migrated_already_takes_one_screen(project):
    project.write(
        {f"{folder}/{n}.md": f"{folder}\n" * 50 for folder in ("s", "out") for n in range(40)}
    )
    mapping = project.mapping('rules: [{from: "*.md", to: out/}]')
    done = project.cli("plan", mapping, "--source", "s")
    assert done.returncode == 3 and done.stdout.count("\n") < 24
    assert "seems to be migrated already: it has 40 files" in done.stdout


def test_a_procedure_loses_no_single_step(project):
    first = "## Step 1: Look\nList all of the tags.\n"
    source = f"{first}## Step 2: Reset\nGo back to it.\n"
    _, left_out = run(project, source, "[drop_existing: near]", first.replace("all of ", ""))
    assert not left_out
