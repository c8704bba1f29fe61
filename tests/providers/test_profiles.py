import re
import subprocess
import sys
from collections import Counter

import pytest

import transform
from tests.providers.support import (
    convert,
    holders,
    meta,
    page,
    refused,
)
from tests.support import FIXTURES, REPOSITORY
from transform.providers.profiles import Profiles

PROFILES = Profiles(str(REPOSITORY)).all()
RULE = {".agents/rules/a.md": page("globs: a/**")}


@pytest.mark.parametrize("profile", [p for p in PROFILES if p.is_writable], ids=lambda p: p.name)
def test_every_rule_and_skill_survives_each_profile(project, profile):
    project.write({"there/.keep": ""})
    options = {"source": FIXTURES / "providers/agents", "target": "there", "once": True}
    transform.convert("agents", profile.name, **options)
    back = transform.convert(profile.name, "agents", source="there", dry_run=True)
    text = b"".join(write.after.data for write in back.writes).decode()
    expected = [
        "Prefer named",
        "A migration",
        "During an",
        "Write commit",
        "returns JSON",
        "make test",
    ]
    assert [text.count(part) for part in expected] == [1] * 6
    assert ("lines by topic" in text) == bool(profile.skills)


def test_all_providers_at_once(project):
    names = [p.name for p in PROFILES if p.is_writable]
    project.copy("providers/agents").sync("agents", names, run=transform.convert)
    assert holders(project, "Write commit subjects") == [
        ".agents/rules/commits.md",
        ".aiassistant/rules/commits.md",
        ".amazonq/rules/commits.md",
        ".claude/CLAUDE.md",
        ".idx/airules.md",
        ".trae/rules/commits.md",
        "AGENTS.md",
        "replit.md",
        "skills/commits/SKILL.md",
    ]


def test_no_two_providers_have_the_same_sign():
    signs = Counter(sign for profile in PROFILES for sign in profile.signs)
    assert [sign for sign, count in signs.items() if count > 1] == []


def test_a_layout_calls_only_providers_that_exist():
    called = {name for profile in PROFILES for name in profile.calls.values()}
    assert called <= {profile.name for profile in PROFILES}


def test_profiles_are_short_and_named_in_no_python():
    code = "".join(
        path.read_text().lower() for path in REPOSITORY.glob("transform/providers/**/*.py")
    )
    for profile in PROFILES:
        assert (REPOSITORY / profile.file).read_text().count("\n") < 130
        if profile.name not in ("agents", "continue", "factory"):  # also plain words
            assert not re.search(rf"\b{profile.name}\b", code)


def test_a_project_adds_a_provider(project):
    profile = (
        "title: Mine\nrules:\n  path: .mine/{name}.txt.md\n  globs: on\n  modes: {scoped: {}}\n"
    )
    convert(project, {**RULE, ".agents/providers/mine.yaml": profile}, "agents", "mine")
    assert meta(project, ".mine/a.txt.md") == {"on": ["a/**"]}


def test_a_project_overrides_a_provider(project):
    profile = 'extends: cursor\nrules: {path: ".cursor/rules/team/{name}.mdc"}\n'
    convert(project, {**RULE, ".agents/providers/cursor.yaml": profile}, "agents", "cursor")
    assert meta(project, ".cursor/rules/team/a.mdc")["globs"] == "a/**"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title: x\nrulez: {}\n", 'mine.yaml:2: unknown key "rulez"; did you mean "rules"'),
        (
            "title: x\nrules:\n  path: a.md\n",
            'mine.yaml:3: "a.md" does not say where the name goes',
        ),
        ("title: x\nrules: 1\n", 'mine.yaml:2: "rules" has the wrong form'),
        ("title: x\nrole: boss\n", "mine.yaml:2: \"role\" cannot be 'boss'"),
        ("role: agent\n", 'the key "title" is missing'),
        ("extends: mine\n", "extends itself"),
        ("title: x\nrules: {path: '../{name}.md', globs: g, modes: {scoped: {}}}\n", "not inside"),
    ],
)
def test_a_wrong_profile_is_explained(project, text, message):
    assert message in refused(
        project, {**RULE, ".agents/providers/mine.yaml": text}, "agents", "mine"
    )


def test_the_table_in_the_docs_is_current():
    assert transform.check(target=REPOSITORY, job="provider-table"), "run: transform apply"


def test_convert_imports_nothing_heavy(project):
    project.write(RULE)
    code = "import sys, transform; transform.convert('agents', 'cursor'); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert not {"jinja2", "rich", "tomlkit"} & set(done.stdout.split())
