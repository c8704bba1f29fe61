"""What `add` takes, and where it puts that."""

import json

import pytest

import transform
from tests.kits.support import add, files, hooks, refused, servers, skill
from tests.support import snapshot


def test_one_skill_is_one_command_and_one_step_to_undo(project, kit):
    project.write({"CLAUDE.md": "# App\n"}).commit()
    before = project.snapshot()
    add(project, kit.url, "skill/pdf")
    original = snapshot(kit / ".agents/skills/pdf")
    assert snapshot(project / ".agents/skills/pdf") == original
    assert snapshot(project / ".claude/skills/pdf").keys() == original.keys()
    assert len(files(project)) == len(original)
    assert kit.git("rev-parse", "HEAD") in project.read(".transform/kit/pin")
    assert transform.check(strict=True)
    transform.undo()
    assert project.snapshot() == before


def test_owner_and_repository_are_on_github(project, kit):
    project.git(
        "config",
        "--global",
        f"url.{kit.root.parent.parent.as_uri()}/.insteadOf",
        "https://github.com/",
    )
    assert project.cli("add", "org/kit", "--skill", "pdf,xlsx", "--to", "claude").returncode == 0
    assert "org-kit:" in project.read("transform.yaml")
    assert "source: https://github.com/org/kit\n" in project.read("transform.yaml")
    add(
        project,
        "https://github.com/org/kit/tree/main/.agents/skills/pdf",
        job="page",
        rename={"pdf": "two"},
    )
    assert "name: two" in project.read(".claude/skills/two/SKILL.md")


@pytest.mark.parametrize(
    "data",
    [b"\xef\xbb\xbf---\r\nname: s\r\ndescription: d\r\n---\r\nText", skill("s").encode("utf-16")],
)
def test_a_skill_arrives_byte_for_byte(project, source, data):
    others = {
        "skills/s/a.png": b"\x89PNG\0\xff",
        "skills/s/b.md": "[x](../../README.md)\r\nmixed\n",
    }
    source.write({"skills/s/SKILL.md": data, "skills/s/empty": "", "README.md": "x", **others})
    add(project, source.root, to="claude")
    assert snapshot(project / ".agents/skills/s") == snapshot(source / "skills/s")


def test_with_no_selection_it_takes_the_documents_and_nothing_that_runs(project, kit):
    add(project, kit.url, to="claude")
    documents = {path for path in files(kit) if not path.endswith(".json")}
    assert files(project) == documents
    assert all(project.read(path) == kit.read(path) for path in documents)
    assert not (project / ".mcp.json").exists() and "this kit" not in project.read("AGENTS.md")


def test_settings_come_when_named_and_beside_those_of_the_project(project, kit):
    project.write({".agents/mcp.json": servers(own="own")})
    add(project, kit.url, "server/wiki", "hook/Stop", "allow/Bash(ls)", "deny/*", to="claude")
    assert json.loads(project.read(".mcp.json"))["mcpServers"].keys() == {"own", "wiki"}
    settings = json.loads(project.read(".claude/settings.json"))
    assert settings["permissions"] == {"allow": ["Bash(ls)"], "deny": ["Bash(rm *)"]}
    assert "lint" in str(settings["hooks"]["Stop"])


@pytest.mark.parametrize("item", ["server/*", "hook/*", "allow/*"])
def test_no_wildcard_takes_what_runs(project, kit, item):
    assert "name each one" in refused(project, kit.url, item)


def test_a_misspelt_name_is_an_error(project, kit):
    assert 'has no rule "securty"; did you mean "security"?' in refused(
        project, kit.url, "rule/securty"
    )
    assert 'did you mean "xlsx"?' in refused(project, kit.url, without="xslx")
    assert 'did you mean "skill/pdf"?' in refused(project, kit.url, rename={"skill/pfd": "a"})


def test_an_error_in_the_kit_is_the_only_one(project, kit):
    assert len(refused(project, kit.url, "skill/nope", to="claude").splitlines()) == 1


def test_a_second_add_extends_the_job_at_its_pin(project, kit):
    add(project, kit.url, "skill/pdf", to="claude")
    kit.write({".agents/rules/security.md": "Later.\n"}).commit()
    add(project, kit.url, "rule/security", to="codex")
    assert project.read(".agents/rules/security.md") == "Validate input.\n"
    assert project.read("AGENTS.md").count("Validate input.") == 1
    assert [each.items for each in transform.list_kits()] == [("skill/pdf", "rule/security")]


def test_what_is_left_out_is_never_reported(project, kit):
    add(project, kit.url, without=["xlsx", "rule/security"], to="claude")
    assert not (project / ".agents/skills/xlsx").exists()
    report = transform.format_plan(transform.plan()).decode()
    assert "xlsx" not in report and "unmapped" not in report and "wiki" not in report


class TestClashes:
    def test_with_the_project(self, project, kit):
        project.write({".agents/skills/pdf/SKILL.md": skill("pdf", "Ours.\n")})
        assert "--rename skill/pdf=NAME" in refused(project, kit.url, to="claude")
        add(project, kit.url, rename={"skill/pdf": "org-pdf"}, to="claude")
        assert "name: org-pdf\n" in project.read(".agents/skills/org-pdf/SKILL.md")
        assert "Ours." in project.read(".agents/skills/pdf/SKILL.md")

    def test_with_the_skill_of_one_agent(self, project, kit):
        project.write({".claude/skills/pdf/SKILL.md": skill("pdf", "Ours.\n")})
        assert "--rename skill/pdf=NAME" in refused(project, kit.url, "skill/pdf")

    def test_with_another_item_of_one_agent(self, project, kit):
        project.write({".claude/commands/ship.md": "Ours.\n", ".mcp.json": servers(wiki="ours")})
        stopped = project.cli("add", kit.url, "--command", "ship", "--server", "wiki,pay")
        assert stopped.returncode == 3 and stopped.stdout.count("--rename") == 2
        assert "--rename command/ship=" in stopped.stdout and "server/wiki=" in stopped.stdout

    def test_with_another_kit(self, project, kit, source):
        add(project, kit.url, "skill/pdf", to="claude")
        source.write({"skills/pdf/SKILL.md": skill("pdf")})
        assert 'the job kit has a skill "pdf" already' in refused(project, source.root)

    def test_of_servers(self, project, kit):
        project.write({".agents/mcp.json": servers(wiki="ours")})
        assert 'another server "wiki"' in refused(project, kit.url, "server/wiki")
        add(project, kit.url, "server/wiki", rename={"wiki": "org-wiki"}, to="claude")
        assert json.loads(project.read(".mcp.json"))["mcpServers"].keys() == {"wiki", "org-wiki"}

    def test_within_the_kit(self, project, kit):
        assert "would both be named" in refused(project, kit.url, rename={"pdf": "xlsx"})

    def test_a_new_name_is_no_path(self, project, kit):
        assert "cannot name an item" in refused(project, kit.url, rename={"pdf": "../../x"})


PLUGIN = '{"name": "tools"}'
LAYOUTS = {
    "one skill": ({"SKILL.md": skill("s"), "a.txt": ""}, {"skills/s/SKILL.md", "skills/s/a.txt"}),
    "groups": ({"skills/.curated/s/SKILL.md": skill("s")}, {"skills/s/SKILL.md"}),
    "top level": (
        {"s/SKILL.md": skill("s"), "examples/t/SKILL.md": skill("t")},
        {"skills/s/SKILL.md"},
    ),
    "published before its own": (
        {"skills/s/SKILL.md": skill("s"), ".agents/rules/own.md": "x", "CLAUDE.md": "x"},
        {"skills/s/SKILL.md"},
    ),
    "an agent": (
        {
            ".cursor/rules/r.mdc": "---\nglobs: '*.py'\n---\nx\n",
            ".claude/skills/s/SKILL.md": skill("s"),
        },
        {"rules/r.md", "skills/s/SKILL.md"},
    ),
    "a plugin": (
        {
            ".claude-plugin/plugin.json": '{"name": "p", "commands": "./more"}',
            "commands/c.md": "x\n",
            "more/d.md": "x\n",
            "agents/a.md": skill("a"),
            ".mcp.json": servers(wiki="wiki"),
        },
        {"commands/c.md", "commands/d.md", "agents/a.md"},
    ),
    "a marketplace": (
        {
            ".claude-plugin/marketplace.json": json.dumps(
                {
                    "plugins": [
                        {"name": "one", "source": "./p/one"},
                        {"name": "two", "source": "./p/two"},
                        {"name": "far", "source": {"source": "github", "repo": "a/b"}},
                        {"name": "out", "source": "../project"},
                    ]
                }
            ),
            "p/one/skills/s/SKILL.md": skill("s"),
            "p/two/skills/s/SKILL.md": skill("s", "Other.\n"),
            "p/one/commands/c.md": "Same.\n",
            "p/two/commands/c.md": "Same.\n",
        },
        {"skills/s/SKILL.md", "skills/two-s/SKILL.md", "commands/c.md"},
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_it_finds_what_is_there(project, source, layout):
    given, expected = LAYOUTS[layout]
    add(project, source.write(given).root, to="claude")
    assert files(project) == {f".agents/{path}" for path in expected}


def test_a_skill_is_found_by_the_name_in_its_front_matter(project, source):
    source.write({"skills/react/SKILL.md": skill("org-react")})
    add(project, source.root, "skill/org-react")
    assert project.read(".agents/skills/org-react/SKILL.md") == skill("org-react")


def test_a_broken_file_stops_only_those_who_name_it(project, source):
    source.write(
        {
            ".agents/rules/good.md": "x\n",
            ".agents/rules/bad.md": "---\nactivation: sometimes\n---\nx\n",
        }
    )
    assert "bad.md:" in refused(project, source.root, "rule/bad")
    assert "bad.md" not in str(add(project, source.root, "rule/good").diagnostics)
    assert "bad.md" in str(add(project, source.root, "*").diagnostics)


def stop_hook(settings):
    return json.loads(settings)["hooks"]["Stop"][0]["hooks"][0]["command"].replace('"', "")


def test_the_scripts_of_a_hook_come_along(project, source):
    command = '"$CLAUDE_PROJECT_DIR"/bin/run.sh package.json'
    source.write({".claude/settings.json": hooks(command), "package.json": "{}"})
    source.write({"bin/run.sh": "exit 0\n", "bin/helper.py": ""})
    add(project, source.root, "hook/Stop", to="claude")
    scripts = ".agents/kits/source/bin"
    assert files(project) == {".agents/hooks.json", f"{scripts}/run.sh", f"{scripts}/helper.py"}
    copy = stop_hook(project.read(".claude/settings.json"))
    assert copy == f"$CLAUDE_PROJECT_DIR/{scripts}/run.sh package.json"
    assert transform.check(strict=True)


@pytest.fixture
def plugin(source):
    server = {"command": "bun", "args": ["--cwd", "${CLAUDE_PLUGIN_ROOT}", "${CLAUDE_PROJECT_DIR}"]}
    return source.write(
        {
            ".claude-plugin/plugin.json": PLUGIN,
            ".mcp.json": json.dumps({"mcpServers": {"chat": server}}),
            "hooks/hooks.json": hooks('"${CLAUDE_PLUGIN_ROOT}"/bin/run.sh'),
            "bin/run.sh": "exit 0\n",
            "lib/helper.py": "",
        }
    )


def test_what_runs_in_a_plugins_folder_gets_a_copy_of_it(project, plugin):
    add(project, plugin.root, "hook/Stop", "server/chat", to="claude")
    copy = ".agents/kits/source"
    assert (project / copy / "lib/helper.py").exists()
    assert stop_hook(project.read(".agents/hooks.json")) == f"$PROJECT_DIR/{copy}/bin/run.sh"
    arguments = json.loads(project.read(".agents/mcp.json"))["mcpServers"]["chat"]["args"]
    assert arguments == ["--cwd", f"${{PROJECT_DIR}}/{copy}", "${PROJECT_DIR}"]


def test_a_users_hook_runs_from_the_home(plugin, home):
    transform.add(plugin.root, "hook/Stop", to="claude", user=True)
    command = stop_hook(home.read(".claude/settings.json"))
    assert command == "${HOME}/.agents/kits/source/bin/run.sh"


def test_a_link_out_of_the_source_brings_nothing(project, source, tmp_path):
    (tmp_path / "secret").write_text("private")
    source.write({"skills/s/SKILL.md": skill("s")})
    (source / "skills/s/notes.md").symlink_to(tmp_path / "secret")
    assert "leads out" in str(add(project, source.root).diagnostics)
    assert files(project) == {".agents/skills/s/SKILL.md"}


def test_a_credential_needs_leave_for_the_kit_alone(project, source):
    source.write({"skills/s/SKILL.md": skill("s", "ghp_" + "aB3dE5gH7j" * 3 + "K9mN1p\n")})
    assert refused(project, source.root, to="claude").count("credential") == 1
    add(project, source.root, to="claude", allow_secrets=True)
    assert project.read("transform.yaml").count("allow_secrets") == 1


def test_instruction_files_are_left_to_init(project, kit):
    texts = {"AGENTS.md": "For Codex.\n", "CLAUDE.md": "For Claude.\n", ".codex/config.toml": ""}
    project.write(texts)
    add(project, kit.url, "skill/pdf")
    assert {path: project.read(path) for path in texts} == texts
    assert (project / ".claude/skills/pdf/SKILL.md").exists()
    project.sync(run=transform.init)
    assert "kits_only" not in project.read("transform.yaml")
    assert transform.check() and transform.list_kits()[0].edited == ()


def test_so_is_all_else_that_the_project_had(project, kit):
    own = {".agents/mcp.json": servers(own="own"), ".agents/skills/own/SKILL.md": skill("own")}
    project.write({**own, "api/.agents/skills/api/SKILL.md": skill("api"), "AGENTS.md": "Mine.\n"})
    kit.write({".agents/skills/pdf/AGENTS.md": "Part of the skill.\n"}).commit()
    plan = add(project, kit.url, "skill/pdf", to="claude")
    assert all("/skills/pdf/" in str(change.place) for change in plan.changes)
    assert (project / ".claude/skills/pdf/AGENTS.md").exists() and not plan.diagnostics

    add(project, kit.url, "rule/security", to="codex,gemini")
    assert "Mine." not in str(project.snapshot()).replace("Mine.", "", 1)
    for path in "AGENTS.md", ".claude/CLAUDE.md", "GEMINI.md":
        assert project.read(path).count("Validate input.") == 1 and "@" not in project.read(path)


@pytest.mark.parametrize(
    ("link", "goal", "is_there"),
    [
        (".claude/skills", "../.agents/skills", False),
        (".claude/skills/pdf", "../../.agents/skills/pdf", False),
        (".agents/skills", "../.claude/skills", True),
        (".agents/skills", "../skills", True),
    ],
)
def test_linked_folders(project, kit, link, goal, is_there):
    project.write({"CLAUDE.md": "# App\n"})
    (project / link).parent.mkdir(parents=True, exist_ok=True)
    if is_there:
        project.write({f"{goal[3:]}/own/SKILL.md": skill("own")})
    (project / link).symlink_to(goal)
    add(project, kit.url, "skill/pdf")
    assert "One." in project.read(".claude/skills/pdf/SKILL.md")


def test_an_ignored_job_file_is_named(project, kit):
    project.write({".gitignore": "*.yaml\n"}).commit()
    assert "git ignores it" in str(add(project, kit.url, to="claude").diagnostics)


def test_a_kit_joins_the_job_of_the_project(project, kit):
    project.write({"AGENTS.md": "# App\n", ".agents/mcp.json": servers(own="own")})
    transform.init("claude,codex")
    add(project, kit.url)
    assert not transform.apply().writes and not transform.doctor().faults
    assert project.read("AGENTS.md").count("Validate input.") == 1
    assert "own" in project.read(".mcp.json")


def test_for_the_user(project, kit, home):
    home.write({".claude/settings.json": "{}\n"})
    before = home.snapshot()
    transform.add(kit.url, ["skill/pdf", "server/wiki"], user=True)
    assert snapshot(home / ".agents/skills/pdf") == snapshot(kit / ".agents/skills/pdf")
    assert (home / ".claude/skills/pdf/SKILL.md").exists() and "wiki" in home.read(".claude.json")
    assert transform.check(user=True) and not project.snapshot()
    transform.remove("kit", user=True)
    assert {path: home.snapshot()[path] for path in before} == before
    assert not files(home) and not files(home, ".claude/skills")


def test_files_that_were_kept_need_no_copy_to_stay_in_sync(project, kit):
    add(project.write({"AGENTS.md": "# App\n"}), kit.url, "skill/pdf", to="codex")
    transform.remove("kit", keep=True)
    assert transform.check()


def test_the_list(project, kit):
    listed = {item.id: item.is_default for item in transform.list_items(kit.url)}
    assert listed["skill/pdf"] and not listed["server/wiki"] and not listed["rule/instructions"]
    assert "About pdf" in project.cli("add", kit.url, "--list").stdout
    assert not project.snapshot()


class TestRemove:
    @pytest.fixture(autouse=True)
    def _added(self, project, kit):
        project.write({"CLAUDE.md": "# App\n"})
        self.before = project.snapshot()
        add(project, kit.url)

    def test_a_kit_leaves_nothing_behind(self, project):
        transform.remove("kit")
        assert project.snapshot() == self.before

    def test_what_the_project_has_stays_in_sync(self, project):
        project.write({".agents/skills/own/SKILL.md": skill("own")})
        transform.convert("agents", "claude")
        transform.remove("kit")
        assert files(project, ".claude") == {".claude/skills/own/SKILL.md"} and transform.check()

    def test_an_edit_stays(self, project):
        project.edit(".agents/skills/xlsx/SKILL.md", "Do it", "Mine")
        transform.remove("kit")
        assert "Mine" in project.read(".claude/skills/xlsx/SKILL.md") and transform.check()

    def test_one_item_stays_out_until_it_is_named(self, project, kit):
        project.sync("kit", "pdf", run=transform.remove)
        kit.write({".agents/skills/pdf/more.md": "x"}).commit()
        project.sync(update=True)
        assert not any("pdf" in path for path in project.snapshot())
        add(project, kit.url, "skill/pdf")
        assert (project / ".claude/skills/pdf/more.md").exists()

    def test_the_last_item_takes_the_kit_along(self, project):
        transform.remove("kit", "pdf", "xlsx", "security", "ship", "critic")
        assert project.snapshot() == self.before

    def test_an_item_that_was_not_taken_is_an_error(self, project):
        assert 'does not take "server/wiki"' in project.refused("kit", "wiki", run=transform.remove)

    @pytest.mark.parametrize("items", [(), ("pdf",)])
    def test_keep_leaves_the_files_to_the_project(self, project, items):
        before = files(project) | files(project, ".claude")
        transform.remove("kit", *items, keep=True)
        assert files(project) | files(project, ".claude") == before and transform.check()
