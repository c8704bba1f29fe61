"""The main migration, on the fixtures and on the real trees."""

import random
import re
import shutil
import subprocess

import pytest
import yaml

import transform
from tests.support import FIXTURES, snapshot
from transform.formats.blocks import BlockSyntax
from transform.formats.front_matter import Page
from transform.formats.text import as_text

JOB = "axiom-ultrapower"
NEW_SKILLS = "reflect", "rollback", "status", "suspend", "knowledge", "export"
# Where a rewritten path or command may stand.
RENAMED = "|".join(yaml.safe_load(transform.mapping_text(JOB))["references"]["renamed"])
PATH = r"[\w.*<>{}$\\-]*[/\\][\w./*<>{}\[\]\\-]*|`[^`\s]*[.-]\w+`"
REFERENCE = re.compile(f"{PATH}|{RENAMED}|context-manager")


@pytest.fixture(params=["fixtures", "corpus"])
def source(request, project):
    """Return an Axiom tree, and make the matching ultrapower the project."""
    tree = FIXTURES.joinpath if request.param == "fixtures" else request.getfixturevalue("corpus")
    shutil.copytree(tree("ultrapower"), project.root, dirs_exist_ok=True)
    return tree("axiom") / ".agent"


def text_of(path):
    text = as_text(path.read_bytes())
    return text.content if text else ""


def lines_of(text):
    """Return the lines that have a word, without regard to heading depth."""
    lines = (" ".join(line.lstrip("# ").split()) for line in text.split("\n"))
    return [line for line in lines if re.search(r"\w", line)]


def arrived(line, lines):
    """Tell whether the line is among the lines, where its references may have been rewritten."""
    if line in lines:
        return True
    fixed_parts = [re.escape(part) for part in REFERENCE.split(line)]
    rewritten = re.compile(".+?".join(fixed_parts))
    return any(rewritten.fullmatch(other) for other in lines)


def test_every_line_arrives_or_is_listed_and_none_is_lost(project, source):
    before = project.snapshot()
    untouched = snapshot(source, times=True)
    plan = project.sync(JOB, source=source)
    assert snapshot(source, times=True) == untouched
    assert not plan.jobs[0].coverage.unmapped

    total = left_out = 0
    for path in plan.jobs[0].coverage.mapped:
        targets = {change.place.path for change in plan.changes if path in change.origin.sources}
        written = set()
        for target in targets:
            written.update(lines_of(text_of(project / target)))
        lines = text_of(source / path).split("\n")
        total += len(lines)
        for each in plan.jobs[0].coverage.left_out:
            if each.path == path:
                assert each.why
                count = each.end_line - each.start_line + 1
                lines[each.start_line - 1 : each.end_line] = [""] * count
                left_out += count
        body = Page.split("\n".join(lines)).body
        assert [line for line in lines_of(body) if not arrived(line, written)] == [], path
    assert left_out < total / 5 or source.is_relative_to(FIXTURES)  # those are mostly headers
    for path, (data, _) in before.items():
        if not path.endswith(".json"):
            # Each search consumes the iterator, so the old lines must also keep their order.
            remaining = iter((project / path).read_bytes().splitlines())
            assert all(line in remaining for line in data.splitlines()), path


def test_no_path_to_a_migrated_file_is_left_and_all_others_are_listed(project, source):
    plan = project.sync(JOB, source=source)
    listed = " ".join(found.cause for found in plan.diagnostics if found.code == "unresolved")
    mapped = plan.jobs[0].coverage.mapped
    for write in plan.writes:
        old = write.before.data.decode() if write.before else ""
        new = lines_of(text_of(project / write.path)) if write.path.endswith(".md") else []
        for line in set(new) - set(lines_of(old)):
            for path in re.findall(r"(?<![\w])\.agent(?![\w-])[\w./-]*(?<!\.)", line, re.ASCII):
                assert path.removeprefix(".agent/") not in mapped and path in listed, write.path


def test_the_patch_gives_the_same_tree(project, source, tmp_path):
    project.commit()
    patch = transform.format_plan(transform.plan(JOB, source=source), "diff")
    (tmp_path / "patch").write_bytes(patch)
    transform.apply(JOB, source=source)
    applied = project.snapshot()
    transform.undo()
    assert not project.git("status", "--short")
    project.git("apply", tmp_path / "patch")
    assert project.snapshot() == applied


def test_new_skills_are_valid(project, source, tool):
    for name in NEW_SKILLS:
        shutil.rmtree(project / f"skills/ax-{name}", ignore_errors=True)
    project.sync(JOB, source=source)
    for name in NEW_SKILLS:
        subprocess.run([tool("agentskills"), "validate", f"skills/ax-{name}"], check=True)
    assert "反思" in Page.split(project.read("skills/ax-reflect/SKILL.md")).meta()["description"]


def test_each_part_lands_where_ultrapower_reads_it(project, source):
    memory = project.read(".omc/axiom/active_context.md")
    project.sync(JOB, source=source.parent)
    installed = project.read("docs/CLAUDE.md")
    assert installed.index(f"transform:end {JOB}/adapter") < installed.rindex("<!-- OMC:END -->")
    assert project.read("agents/critic.md").rstrip().endswith("</Agent_Prompt>")
    assert "**Triggers:**" in project.read("skills/ax-reflect/SKILL.md")
    assert "| project-specific |" in project.read(".omc/knowledge/index.md")
    assert project.read(".omc/axiom/active_context.md").endswith(memory)
    state = Page.split(project.read(".omc/axiom/active_context.md")).meta()["task_status"]
    assert f"当前状态: {state}" in memory
    assert (project / ".omc/axiom/agent_config.md").exists()


def test_hooks_are_executable_and_a_fork_may_lack_files(project):
    project.copy("axiom/.agent", ".agents").write({".agents/workflows/export.md": None})
    plan = project.sync(JOB)
    assert project.snapshot()["scripts/hooks/pre-commit.sh"][1]
    assert 'the source has no "workflows/export.md"' in [d.cause for d in plan.diagnostics]


def test_another_tree_is_an_error(project):
    assert "is not a source for axiom-ultrapower" in project.copy("ultrapower").refused(JOB)


def span_to_edit(path, text, *, inside_block):
    """Return the first block, or what follows the last. Without blocks, return the whole body."""
    blocks = list(BlockSyntax(path).find(text).values())
    if not blocks:
        return len(Page.split(text).head), len(text)
    if inside_block:
        return blocks[0].start, blocks[0].end - 1
    return blocks[-1].end, len(text)


def scatter_edits(project, paths):
    """Insert a line in each of twenty files, and return the path of each such line."""
    rng = random.Random(3)
    edits = {}
    for number, path in enumerate(rng.sample(paths, 20)):
        text = project.read(path)
        start, end = span_to_edit(path, text, inside_block=number % 3 != 0)
        line_starts = [index + 1 for index in range(start, end) if text[index] == "\n"]
        offset = rng.choice(line_starts or [end])
        edit = f"Hand edit {number}.\n"
        edits[edit] = path
        project.write({path: text[:offset] + edit + text[offset:]})
    return edits


def test_hand_edits_and_a_later_upstream_both_arrive(project, corpus):
    shutil.copytree(corpus("ultrapower"), project.root, dirs_exist_ok=True)
    project.sync(JOB, source=corpus("axiom"))
    later = corpus("axiom-later")
    transform.apply(source=later, repoint=True)
    unedited = project.snapshot()
    changing = sorted(w.path for w in transform.undo().writes if w.role == "content" and w.after)
    edits = scatter_edits(project, [path for path in changing if path.endswith(".md")])

    plan = project.sync(source=later, repoint=True, on_conflict="skip")
    after = project.snapshot()
    conflicts = {change.place.path for change in plan.conflicts}
    assert all(edit.encode() in after[path][0] for edit, path in edits.items())
    assert plan.having("merge") and conflicts < set(edits.values())
    for path, (data, _) in unedited.items():
        if path not in conflicts and not path.startswith(".transform"):
            assert re.sub(rb"Hand edit \d+\.\n", b"", after[path][0]).split() == data.split(), path


def test_an_agent_that_may_not_write_is_not_told_to(project):
    project.copy("axiom", "s").copy("ultrapower")
    role = "# Role\n\n// turbo\n**File**: `docs/x.md`\n"
    project.write(
        {f"s/.agent/prompts/roles/{name}.md": role for name in ("critic", "sub_prd_writer")}
    )
    project.write({"agents/critic.md": "---\nname: critic\ndisallowedTools: Write, Edit\n---\n"})
    project.sync(JOB, source=project / "s", only="roles")
    assert "**File**" not in project.read("agents/critic.md")
    assert "`docs/x.md`" in project.read("agents/critic.md")
    assert "# Role\n\n**File**: `docs/x.md`" in project.read("agents/writer.md")


def test_the_test_that_counts_the_skills_learns_of_the_new_ones(project):
    test = "const expectedSkills = [\n  'own',\n];\nexpect(skills).toHaveLength(1);\n"
    project.copy("axiom", "s").copy("ultrapower").write({"src/__tests__/skills.test.ts": test})
    project.sync(JOB, source=project / "s")
    edited = project.read("src/__tests__/skills.test.ts")
    names = re.findall(r"'(.+)',", edited)
    assert {"own", "ax-export"} <= set(names) and f"toHaveLength({len(names)})" in edited


def test_a_second_run_without_records_changes_nothing(project, source):
    transform.apply(JOB, source=source, target=project.root, once=True)
    assert transform.plan(JOB, source=source, target=project.root, once=True).is_clean()
