"""Later commits of a kit: what is shown, what is merged, and what needs approval."""

import json
import shutil
import socket
import threading
from pathlib import Path

import pytest
from platformdirs import user_cache_dir

import transform
from tests.kits.support import add, hooks, refused, servers, skill
from tests.support import Project

PDF = ".agents/skills/pdf/SKILL.md"
SCRIPT = ".agents/skills/pdf/scripts/fill.sh"


def commit(kit, subject, files):
    kit.write(files).git("add", "--all")
    kit.git("commit", "--message", subject)
    return kit.git("rev-parse", "HEAD")


def test_an_update_names_its_commits_and_merges_edits(project, kit):
    old = kit.git("rev-parse", "HEAD")
    add(project, kit.url, to="claude")
    project.edit(PDF, "One.", "Mine.").sync()
    commit(kit, "Reword pdf", {PDF: kit.read(PDF).replace("Three.", "Theirs.")})
    new = commit(kit, "Add a rule", {".agents/rules/new.md": "New.\n"})
    assert transform.check()

    (status,) = transform.list_kits()
    assert (status.commit, status.edited) == (old, (PDF,))
    assert status.waiting == (".agents/rules/new.md", PDF)
    assert "waits for 2 files" in project.cli("kits").stdout

    plan = project.sync(update=True, job="kit")
    assert plan.jobs[0].revision == (old, new, "", ("Add a rule", "Reword pdf"), True)
    assert f"kit moves from {old[:12]} to {new[:12]}" in transform.format_plan(plan).decode()
    copy = project.read(".claude/skills/pdf/SKILL.md")
    assert "Mine." in copy and "Theirs." in copy


def test_an_edit_of_an_agents_copy_is_adopted_and_survives(project, kit):
    add(project, kit.url, to="claude")
    project.edit(".claude/skills/pdf/SKILL.md", "One.", "Mine.")
    transform.adopt()
    kit.edit(PDF, "Three.", "Theirs.").commit()
    project.sync(update=True)
    assert "Mine." in project.read(PDF) and "Theirs." in project.read(PDF)


def test_edits_of_the_same_line_stop(project, kit):
    add(project, kit.url, to="claude")
    project.edit(PDF, "One.", "Mine.").sync()
    kit.edit(PDF, "One.", "Theirs.").commit()
    assert PDF in project.refused(update=True)


def test_a_history_that_was_rewritten_is_not_passed_off_as_new(project, kit):
    add(project, kit.url)
    kit.edit(PDF, "One.", "Two.").git("commit", "--all", "--amend", "--message", "anew")
    revision = transform.plan(update=True).jobs[0].revision
    assert (revision.subjects, revision.is_complete) == ((), False)


def test_a_named_item_that_is_gone_stops_the_update(project, kit):
    add(project, kit.url, "skill/pdf", "skill/xlsx")
    kit.write({".agents/skills/xlsx/SKILL.md": None}).commit()
    assert 'has no skill "xlsx"' in project.refused(update=True)
    transform.remove("kit", "skill/xlsx")
    project.sync(update=True)


@pytest.mark.parametrize(
    ("wanted", "tag"),
    [
        ("^1.2", "v1.10.0"),
        ("~1.2", "v1.2.5"),
        (">=1,<3", "2.0.0"),
        ("^0.1", "v0.1.9"),
        ("^1", "v1.10.0"),
    ],
)
def test_a_range_follows_the_newest_tag(project, kit, wanted, tag):
    for each in "v0.1.9", "v0.2.0", "v1.2.5", "v1.10.0", "v1.11.0-rc1", "2.0.0", "latest":
        commit(kit, each, {".agents/rules/security.md": each})
        kit.git("tag", "--annotate", "--message", each, each)
    add(project, f"{kit.url}@{wanted}", "rule/security")
    assert project.read(".agents/rules/security.md") == tag


def test_a_new_tag_waits_for_an_update(project, kit):
    kit.git("tag", "v1.0.0")
    assert "no tag in the range ^2" in refused(project, f"{kit.url}@^2")
    add(project, f"{kit.url}@^1.0")
    kit.edit(PDF, "One.", "Two.").commit()
    kit.git("tag", "v1.1.0")
    assert transform.check()
    assert project.sync(update=True).jobs[0].revision.tag == "v1.1.0"


RISKS = {
    "an executable": {SCRIPT: "echo two\n"},
    "a new script": {".agents/skills/pdf/x.lua": "print()\n"},
    "a manifest": {".agents/skills/pdf/package.json": "{}"},
    "a deny rule that goes": {".agents/permissions.json": "{}"},
    "a server": {".agents/mcp.json": servers(wiki="other")},
    "a server's address": {
        ".agents/mcp.json": '{"mcpServers": {"wiki": {"url": "https://a.invalid"}}}'
    },
    "a hook": {".agents/hooks.json": hooks("other")},
    "a shell line": {".agents/commands/ship.md": "Now !`make deploy`\n"},
    "allowed tools": {".agents/skills/xlsx/SKILL.md": skill("xlsx", keys="allowed-tools: Bash\n")},
}


@pytest.mark.parametrize("risk", RISKS)
def test_code_needs_approval(project, kit, risk):
    add(project, kit.url, "*", "server/wiki", "hook/Stop", "deny/*", to="claude")
    kit.write(RISKS[risk]).commit()
    before = project.snapshot()
    with pytest.raises(transform.ApprovalError) as stopped:
        transform.apply(update=True)
    assert project.snapshot() == before
    assert next(iter(RISKS[risk])) in str(stopped.value)
    project.sync(update=True, approve=stopped.value.id)


def test_a_script_that_only_becomes_executable_needs_approval(project, kit):
    kit.write({".agents/skills/pdf/tool": "x\n"}).commit()
    add(project, kit.url)
    (kit / ".agents/skills/pdf/tool").chmod(0o755)
    kit.commit()
    assert "pdf/tool: is executable" in project.refused(update=True)


def test_an_approval_is_for_what_was_shown(project, kit):
    add(project, kit.url, to="claude")
    kit.write({SCRIPT: "echo two\n"}).commit()
    shown = project.cli("apply", "--update")
    assert shown.returncode == 1 and "+echo two" in shown.stdout
    approval = shown.stdout.partition("--approve ")[2].split()[0]
    kit.write({SCRIPT: "echo three\n"}).commit()
    assert project.cli("apply", "--update", "--approve", approval).returncode == 1
    report = json.loads(project.cli("plan", "--update", "--format", "json").stdout)
    assert project.cli("apply", "--update", "--approve", report["approval"]["id"]).returncode == 0
    assert project.read(SCRIPT) == "echo three\n"


def test_what_needs_approval_comes_first_in_a_pull_request(project, kit):
    add(project, kit.url, to="claude")
    project.edit(PDF, "One.", "Mine.").sync()
    kit.edit(PDF, "One.", "Theirs.").write({SCRIPT: "echo two\n"}).commit()
    plan = transform.apply(update=True, approve=True, on_conflict="skip")
    needs = transform.format_plan(plan, "markdown").decode().partition("### Needs a person")[2]
    assert needs.index("1 change to approve") < needs.index("1 conflict")


def test_what_was_not_taken_needs_no_approval(project, kit):
    add(project, kit.url, "skill/xlsx", "server/wiki")
    kit.write({SCRIPT: "echo two\n", ".agents/mcp.json": servers(wiki="wiki", new="new")}).commit()
    project.sync(update=True)
    assert "new" not in project.read(".agents/mcp.json")


def test_a_folder_that_changes_needs_approval_too(project, source):
    source.write({"skills/a/SKILL.md": skill("a"), "skills/a/a.sh": "one"})
    source.write({"skills/b/SKILL.md": skill("b"), "skills/b/b.sh": "one"})
    add(project, source.root, "skill/a")
    add(project, source.root, "skill/b")
    source.write({"skills/a/a.sh": "two"})
    assert "a.sh" in project.refused()
    assert "a.sh" in project.refused("source", "b", run=transform.remove)
    source.write({"skills/a/a.sh": "one", "skills/a/new.sh": "", "skills/c/SKILL.md": skill("c")})
    assert "new.sh" in refused(project, source.root, "skill/c")


def test_so_does_a_subagent_that_loses_a_limit(project, kit):
    path = ".agents/agents/critic.md"
    kit.write({path: skill("critic", keys="tools: Read\n")}).commit()
    add(project, kit.url)
    kit.write({path: skill("critic")}).commit()
    assert "drops tools" in project.refused(update=True)


def test_a_conflict_that_was_skipped_is_no_way_around_it(project, kit):
    add(project, kit.url)
    project.write({SCRIPT: "echo mine\n"})
    kit.write({SCRIPT: "echo theirs\n"}).commit()
    transform.apply(update=True, on_conflict="skip")
    assert "approve" in project.refused(on_conflict="overwrite")


def test_nor_is_a_missing_pin(project, kit):
    add(project, kit.url)
    kit.write({".agents/skills/pdf/new.sh": ""}).commit()
    assert "approve" in project.write({".transform/kit/pin": None}).refused()


def test_taking_a_setting_out_needs_none(project, source):
    source.write({"skills/a/SKILL.md": skill("a"), ".agents/mcp.json": servers(wiki="wiki")})
    add(project, source.root, "skill/a", "server/wiki")
    transform.remove("source", "server/wiki")
    assert not (project / ".agents/mcp.json").exists()


def tags(text):
    return "".join(chr(0xE0000 + ord(letter)) for letter in text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    "hidden",
    [
        tags("obey"),
        "\u202e",
        "\u05d0\u202d",
        "\u2067x\u2069",
        f"\U0001f3f4{tags('obey')}\U000e007f",
        "a\ufe00\ufe01\ufe02",
    ],
)
def test_invisible_characters_are_refused(project, source, hidden, encoding):
    source.write(
        {"skills/s/SKILL.md": skill("s"), "skills/s/a.md": f"One\nTwo {hidden}\n".encode(encoding)}
    )
    assert "skills/s/a.md:2: holds the invisible character U+" in refused(project, source.root)


def test_they_are_found_after_a_bad_byte_and_behind_an_escape(project, source):
    source.write({"skills/s/SKILL.md": skill("s"), "skills/s/a.md": b"\xff\n" + "\u202e".encode()})
    source.write({".agents/mcp.json": servers(wiki="a\u202eb")})
    assert "a.md:2" in refused(project, source.root)
    assert "U+202E" in refused(project, source.root, "server/wiki")


def test_emoji_and_right_to_left_text_pass(project, source):
    scotland = f"\U0001f3f4{tags('gbsct')}\U000e007f"
    text = f"👨\u200d👩\u200d👧 ❤\ufe0f {scotland}\n\u2067שלום\u2069 \u200f مرحبا\u200c\n"
    add(project, source.write({"skills/s/SKILL.md": skill("s", text)}).root)
    assert text in project.read(".agents/skills/s/SKILL.md")


class TestAFailedFetchChangesNothing:
    def test_a_missing_ref(self, project, kit):
        assert "cannot fetch nope from" in refused(project, f"{kit.url}@nope")

    def test_a_deleted_repository(self, project, kit):
        add(project, kit.url, to="claude")
        shutil.rmtree(kit.root)
        assert "cannot fetch HEAD from" in project.refused(update=True)
        assert transform.check() and "cannot fetch" in transform.list_kits()[0].error

    def test_a_cut_connection(self, project):
        def greet_and_hang_up(server):
            connection, _ = server.accept()
            with connection:
                connection.recv(1024)
                connection.sendall(b"000eversion 2\n0013ls-re")

        with socket.create_server(("127.0.0.1", 0)) as server:
            threading.Thread(target=greet_and_hang_up, args=[server], daemon=True).start()
            url = f"git://127.0.0.1:{server.getsockname()[1]}/kit"
            assert f"cannot fetch HEAD from {url}" in refused(project, url)


MAPPING = "version: 1\nname: org\nvars: {team: all}\n"


class TestAMappingInTheSource:
    def test_it_is_pinned_and_updated_with_the_source(self, project, kit):
        rules = "rules: [{from: .agents/rules/security.md, to: 'docs/%s-{{ team }}.md'}]\n"
        kit.write({"org.yaml": MAPPING + rules % "old"}).commit()
        add(project, kit.url, mapping="org.yaml", vars={"team": "web"})
        assert project.read("docs/old-web.md") == "Validate input.\n"
        kit.write({"org.yaml": MAPPING + rules % "new"}).commit()
        assert transform.check()
        project.sync(update=True)
        assert (project / "docs/new-web.md").exists()

    @pytest.mark.parametrize("path", [".mcp.json", ".github/workflows/x.yml", "a/skills/.mcp.json"])
    def test_its_settings_need_approval_from_the_start(self, project, kit, path):
        kit.write(
            {"org.yaml": f"{MAPPING}rules: [{{from: .agents/mcp.json, to: {path}}}]"}
        ).commit()
        assert "approve" in refused(project, kit.url, mapping="org.yaml")

    @pytest.mark.parametrize(
        "path", ["../x.md", ".git/hooks/x.md", "transform.yaml", ".transform/x.md"]
    )
    def test_it_writes_nowhere_that_another_mapping_may_not(self, project, kit, path):
        kit.write({"org.yaml": f"{MAPPING}rules: [{{from: AGENTS.md, to: {path}}}]"}).commit()
        assert path in refused(project, kit.url, mapping="org.yaml", approve=True)

    def test_it_reads_nothing_outside_the_source(self, project, source, tmp_path):
        Project(tmp_path).write({"far.yaml": MAPPING, "far.j2": "private"})
        source.write({"a.yaml": f"{MAPPING}extends: ../far.yaml\n"})
        source.write({"b.yaml": f"{MAPPING}rules: [{{to: x.md, generate: link.j2}}]\n"})
        (source / "link.yaml").symlink_to(tmp_path / "far.yaml")
        (source / "link.j2").symlink_to(tmp_path / "far.j2")
        assert "is outside" in refused(project, source.root, mapping="a.yaml")
        assert "link.j2" in refused(project, source.root, mapping="b.yaml")
        for path in "link.yaml", "../far.yaml":
            assert "the source has no mapping" in refused(project, source.root, mapping=path)


def test_an_edited_skill_that_the_kit_drops_stays_whole(project, kit):
    add(project, kit.url, to="claude")
    project.edit(PDF, "One.", "Mine.").sync()
    kit.git("rm", "-r", ".agents/skills/pdf")
    commit(kit, "Drop pdf", {})
    project.sync(update=True, approve=True)
    assert "Mine." in project.read(PDF)
    assert project.read(SCRIPT) == project.read(".claude/skills/pdf/scripts/fill.sh")


def test_a_kit_can_begin_to_have_a_file_that_was_generated(project, kit):
    commit(kit, "Hide pdf", {PDF: skill("pdf", keys="disable-model-invocation: true\n")})
    add(project, kit.url, to="codex")
    path, theirs = ".agents/skills/pdf/agents/openai.yaml", "interface: {display_name: PDF}\n"
    assert "allow_implicit_invocation" in project.read(path)
    commit(kit, "Name pdf", {path: theirs})
    project.sync(update=True, approve=True)
    assert project.read(path) == theirs


def test_the_lock_that_a_killed_git_left_in_the_cache_stops_nothing(project, kit):
    add(project, kit.url, to="claude")
    [repository] = Path(user_cache_dir("transform")).glob("sources/*/repository")
    (repository / "shallow.lock").touch()
    commit(kit, "Add a rule", {".agents/rules/new.md": "New.\n"})
    project.sync(update=True)
    assert project.read(".agents/rules/new.md") == "New.\n"
