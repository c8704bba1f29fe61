import json
import random

import pytest

import transform
from tests.core import credentials
from transform.core.secrets import MASK, mask, secret_lines, secret_lines_in_bytes
from transform.formats.structured import holds_settings

RANDOM = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
TOKEN = "ghp" + "_" + RANDOM


@pytest.mark.parametrize(
    "text",
    [
        f"use {TOKEN} here",
        f'"env": {{"API_KEY": "{RANDOM}"}}',
        f'"Authorization": "Bearer {RANDOM}"',
        f'"args": ["--token", "{RANDOM}"]',
        f"https://host.invalid/mcp?api_key={RANDOM}&x=1",
        f"postgres://user:{RANDOM}@host.invalid/db",
        f'"GITLAB_PROJECT_TOKEN": "{RANDOM}"',
        f'"args": ["-u", "admin:{RANDOM}"]',
        f"args:\n  - --api-key\n  - {RANDOM}\n",
        f"-----BEGIN PRIVATE KEY-----\n{RANDOM}\n{RANDOM}\n-----END PRIVATE KEY-----\n",
    ],
)
def test_credentials_are_found_and_masked(text):
    assert secret_lines(text, settings=False)
    assert RANDOM not in mask(text) and MASK in mask(text)
    assert mask(text).count("\n") == text.count("\n")


@pytest.mark.parametrize(
    "text",
    [
        '"API_KEY": "${API_KEY}"',
        '"token": "{env:GITHUB_TOKEN}"',
        "API_KEY=your-key-here",
        "token = os.environ.get('TOKEN')",
        "The key insight is that a password must be hashed.",
        "a task-management-and-planning-framework-for-everyone",
        "max_tokens: 100000000",
        '"TOKEN_FILE": "secrets/token-2024.txt"',
        '"AWS_ACCESS_KEY_ID_PATH": "/run/keys/a1B2c3D4e5F6g7H8"',
        '"bearer_token_env_var": "WIKI_TOKEN"',
        '"STRIPE_PUBLISHABLE_KEY": "pk_live_a1B2c3D4e5F6g7H8i9J0"',
        '"password": "Enter your password"',
        '"key": "ctrl+shift+p"',
        '"auth": "oauth2"',
        '"API_KEY": "op://vault/item/field"',
        '"commit": "0123456789abcdef0123456789abcdef01234567"',
        "token: ${{ secrets.GITHUB_TOKEN }}",
        "id-token: write",
        '"AWS_SECRETS_REGION": "us-east-1"',
        '"TOKEN_REFRESH_INTERVAL": "3600000"',
        '"args": ["--secrets-manager", "aws-prod1"]',
        '"API_KEY": "process.env.API_KEY"',
        '"CACHE_KEY": "a1B2c3D4e5F6g7H8"',
        "use re_compile_pattern_with_all_flags and sk-learn-compatible-estimators",
    ],
)
def test_references_and_prose_are_left_alone(text):
    assert mask(text) == text


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("CACHE_PASSWORD", "hunter"),
        ("PASSWORD_PROD", "hunter"),
        ("DB_PASSWORD", "hunter.two"),
        ("DB_PASSWORD", "Summer(hunter24)"),
        ("PROJECT_API_KEY", RANDOM),
        ("GITHUB_TOKEN_WORK", RANDOM),
        ("VAULT_SECRET_ID", RANDOM),
        ("AUTH_HEADER", f"Basic {RANDOM}"),
    ],
)
def test_the_name_of_a_setting_gives_it_away(name, value):
    assert secret_lines(json.dumps({name: value}), settings=True)


@pytest.mark.parametrize("text", ["HOST=db\nPASSWORD=hunter\n", "mode: max\nPassword: hunter22\n"])
def test_a_name_does_not_reach_into_the_line_above(text):
    assert secret_lines(text, settings=True) == [2]
    assert "hunter" not in mask(text)


@pytest.mark.parametrize("number", range(3))
def test_a_hundred_made_up_credentials(number):
    found = list(credentials.servers(random.Random(number)))
    missed = [form for form, _, text in found if not secret_lines(text, settings=True)]
    shown = [form for form, value, text in found if value in mask(text)]
    assert len(found) == 100 and len(missed) <= 1 and shown == missed, (missed, shown)


def test_a_token_with_a_shape_is_found_in_prose():
    rng = random.Random(0)
    for form in credentials.WITH_A_SHAPE:
        assert secret_lines(f"Use {credentials.filled(form, rng)}.", settings=False), form


@pytest.mark.parametrize("name", ["axiom", "axiom-later", "ultrapower", "copilot", "cursor-rules"])
def test_real_trees_hold_none(corpus, name):
    for path in corpus(name).rglob("*.*"):
        if path.is_file():
            text = path.read_text(errors="replace")
            assert not secret_lines(text, settings=holds_settings(path.name)), path


@pytest.mark.parametrize(("source", "copy"), [(0o600, 0o600), (0o640, 0o640), (0o700, 0o700)])
def test_a_copy_is_no_more_readable_than_its_source(project, source, copy):
    rules = "rules: [{from: a.json, to: b.json}, {from: a.json, to: c.json, write: keys}]"
    (project.write({"a.json": '{"a": 1}', "c.json": "{}"}) / "a.json").chmod(source)
    project.sync(project.mapping(rules))
    assert (project / "b.json").stat().st_mode & 0o777 == copy
    for path in [project / "c.json", *(project / ".transform/kit/units").iterdir()]:
        assert path.stat().st_mode & 0o777 == copy & 0o644


def test_a_copy_follows_a_source_that_is_closed_later(project):
    project.write({"a.md": "a\n"}).sync(project.mapping("rules: [{from: a.md, to: out/a.md}]"))
    (project / "a.md").chmod(0o600)
    project.sync()
    assert (project / "out/a.md").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    "example", [f"token = {TOKEN}", f"-----BEGIN RSA PRIVATE KEY-----\n{RANDOM}{RANDOM}"]
)
def test_a_document_may_repeat_only_what_is_committed(project, example):
    mapping = project.mapping("rules: [{from: a.md, to: b.md}]")
    project.write({"a.md": f"{example}\n"}).git("init")
    assert "literal credential" in project.refused(mapping)
    project.commit()
    project.sync(mapping)
    project.edit("a.md", "a1B2", "z9Y8")
    assert "literal credential" in project.refused(mapping)


@pytest.fixture
def servers(project):
    return project.mapping("rules: [{from: src/*, to: s.json, write: keys, at: servers}]")


def test_a_reference_is_never_expanded(project, servers, monkeypatch):
    monkeypatch.setenv("TOKEN", "canary")
    project.write({"src/a.json": '{"a": {"env": {"TOKEN": "${TOKEN}"}}}'}).sync(servers)
    assert "${TOKEN}" in project.read("s.json") and "canary" not in repr(project.snapshot())


def test_a_literal_is_copied_only_on_request(project, servers):
    project.write({"src/a.json": json.dumps({"a": {"env": {"T": TOKEN}}}, indent=1)})
    assert project.refused(servers).startswith("src/a.json:4: a literal credential")
    project.sync(servers, allow_secrets=True)
    assert TOKEN in project.read("s.json")


def test_a_literal_in_an_ignored_file_stays_out_of_the_shared_state(project, servers):
    project.write({"src/a.json": json.dumps({"a": TOKEN}), ".gitignore": "s.json\n"}).commit()
    project.sync(servers)
    holders = {path for path, (data, _) in project.snapshot().items() if TOKEN.encode() in data}
    assert holders == {"src/a.json", "s.json"}


def test_a_literal_typed_into_our_key_stays_out_of_the_state(project, servers):
    project.write({"src/a.json": '{"a": {"token": "${T}", "n": 1}}'}).sync(servers)
    project.edit("s.json", "${T}", TOKEN).edit("src/a.json", "1", "2").sync()
    holders = {path for path, (data, _) in project.snapshot().items() if TOKEN.encode() in data}
    assert holders == {"s.json"}


def test_private_files_are_skipped(project):
    mapping = project.mapping("rules: [{from: src/*, to: out/}]")
    names = ".env", "CLAUDE.local.md", "settings.local.json", ".env.example"
    plan = project.write({f"src/{name}": "x\n" for name in names}).sync(mapping)
    assert [path.name for path in (project / "out").iterdir()] == [".env.example"]
    assert len(plan.jobs[0].coverage.skipped) == 3


def test_a_literal_of_the_users_is_masked_or_the_patch_refused(project, servers):
    project.write({"src/a.json": '{"a": 1}', "s.json": json.dumps({"key": TOKEN}, indent=2)})
    plan = transform.plan(servers)
    for format in ("text", "json"):
        report = transform.format_plan(plan, format).decode()
        assert MASK in report and RANDOM not in report
    with pytest.raises(transform.TransformError, match="--allow-secrets"):
        transform.format_plan(plan, "diff")


def test_a_parse_error_shows_no_literal(project, servers):
    project.write({"src/a.yaml": f"{TOKEN}: 1\n{TOKEN}: 2\n"})
    assert project.refused(servers) == f'src/a.yaml:2: the key "{MASK}" appears twice; keep one'


def test_a_literal_in_a_variable_is_not_recorded(project):
    mapping = project.mapping("vars: {t: null}\nrules: [{generate: x, to: out}]")
    assert 'variable "t" holds a literal credential' in project.refused(mapping, vars={"t": TOKEN})


def test_a_literal_in_a_local_base_does_not_become_shared(project, servers):
    project.write({"src/a.json": json.dumps({"a": TOKEN}), ".gitignore": "s.json\n"}).commit()
    project.sync(servers)
    project.edit("s.json", TOKEN, "${T}").write({".gitignore": ""})
    assert "a literal credential would be copied" in project.refused()


def test_a_credential_is_found_far_into_a_large_text():
    text = "Plain words.\n" * 20_000 + f"password: {RANDOM}\n"
    assert secret_lines(text, settings=False) == [20_001]
    assert secret_lines_in_bytes(text.encode(), settings=False) == [20_001]
