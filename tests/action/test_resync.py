import shutil

import pytest

import transform
from tests.action.conftest import SIGNER
from tests.report.plans import KIT, RULES, in_conflict
from tests.support import Project

BRANCH = "transform/resync"


@pytest.fixture
def upstream(project, tmp_path):
    """The kit's own repository. The project, in a subfolder of another, is pinned to it."""
    kit = Project(tmp_path / "kit")
    Project(tmp_path).write({path: text for path, text in KIT.items() if path.startswith("kit/")})
    kit.commit()
    (project / "app").mkdir()
    transform.apply(project.mapping(RULES), source=kit.root.as_uri(), target="app")
    project.commit()
    project.git("clone", "--bare", ".", tmp_path / "origin")
    return kit


@pytest.fixture
def origin(upstream, tmp_path, github):
    github.origin = Project(tmp_path / "origin")
    return github.origin


@pytest.fixture
def resync(project, origin, step, tmp_path, monkeypatch):
    """Each run has a fresh shallow clone, as on a runner."""

    def run(base="main", clone="--depth=1", **inputs):
        monkeypatch.chdir(tmp_path)
        shutil.rmtree(tmp_path / "clone", ignore_errors=True)
        project.git("clone", clone, "--branch", base, origin.root.as_uri(), tmp_path / "clone")
        Project(tmp_path / "clone").write({"app/build.log": "not ours"})
        monkeypatch.chdir(tmp_path / "clone")
        return step(None, mode="resync", target="app", **inputs)

    return run


def test_one_pull_request_follows_the_source(upstream, origin, resync, github):
    upstream.write({"README": "makes no difference\n"}).commit()
    assert resync().code == 0 and not github.writes and origin.git("branch") == "* main"

    upstream.write({"rules/a.md": None, "rules/b [1].md": "b\n"}).commit()
    assert resync().outputs["pull-request"] == "pull/0"
    changed = origin.git("diff", "--name-status", "main", BRANCH, "--", ":!app/.transform")
    assert changed == "D\tapp/out/a.md\nA\tapp/out/b [1].md"
    assert (github.pulls[0]["base"]["ref"], github.pulls[0]["head"]["ref"]) == ("main", BRANCH)

    tip = origin.git("rev-parse", BRANCH)
    resync()
    assert github.writes == ["POST"] and origin.git("rev-parse", BRANCH) == tip

    upstream.edit("style.md", "tabs", "spaces").commit()
    resync()
    assert github.writes == ["POST", "PATCH"] and "+Use spaces." in github.pulls[0]["body"]
    assert origin.git("rev-list", "--count", f"main..{BRANCH}") == "1"

    origin.git("branch", "--force", "main", BRANCH)
    assert resync().outputs["status"] == "clean" and github.pulls[0]["state"] == "closed"


def test_conflicts_are_listed_and_the_rest_is_offered(project, upstream, origin, resync, github):
    project.edit("app/AGENTS.md", "brief", "kind").commit()
    project.git("push", origin.root, "main")
    upstream.edit("style.md", "brief", "exact").edit("rules/a.md", "one", "1").commit()
    assert resync().code == 0
    assert github.pulls[0]["title"].endswith("(1 conflict left)")
    assert "Be exact." in github.pulls[0]["body"]
    assert "Be kind." in origin.git("show", f"{BRANCH}:app/AGENTS.md")
    assert origin.git("show", f"{BRANCH}:app/out/a.md").startswith("1\n")


def test_a_persons_commit_stays_until_its_pull_request_is_closed(
    project, upstream, origin, resync, github
):
    upstream.edit("rules/a.md", "one", "1").commit()
    resync()
    project.git("pull", origin.root, BRANCH)
    theirs = project.write({"app/out/a.md": "settled by hand\n"}).commit()
    project.git("push", origin.root, f"HEAD:{BRANCH}")
    upstream.edit("rules/a.md", "two", "2").commit()
    assert "somebody's commits" in resync().log and origin.git("rev-parse", BRANCH) == theirs

    github.pulls[0].update(
        state="closed",
    )
    github.pulls[0]["head"]["sha"] = theirs
    assert resync().outputs["pull-request"] == "pull/1"
    assert origin.git("show", f"{BRANCH}:app/out/a.md") == "1\n2\nthree"


def test_an_amended_commit_stays(project, upstream, origin, resync):
    upstream.edit("rules/a.md", "one", "1").commit()
    resync()
    project.git("pull", origin.root, BRANCH)
    project.write({"app/out/a.md": "settled by hand\n"}).git("commit", "-a", "--amend", "--no-edit")
    project.git("push", "--force", origin.root, f"HEAD:{BRANCH}")
    assert "somebody's commits" in resync().log
    assert origin.git("show", f"{BRANCH}:app/out/a.md") == "settled by hand"


@pytest.fixture
def offered(project, upstream, origin, resync):
    """The commit of an open pull request to main. There is also a branch with unfinished work."""
    project.git("switch", "--create", "feature")
    project.write({"UNFINISHED.txt": "draft\n"}).commit()
    project.git("push", origin.root, "feature")
    project.git("switch", "main")
    upstream.edit("rules/a.md", "one", "1").commit()
    resync()
    return origin.git("rev-parse", BRANCH)


def test_each_base_has_its_own_pull_request(offered, origin, resync, github):
    assert resync("feature").outputs["pull-request"] == "pull/1"
    assert github.pulls[1]["base"]["ref"] == "feature"

    origin.git("branch", "--force", "feature", f"{BRANCH}-feature")
    resync("feature")
    assert [pull["state"] for pull in github.pulls] == ["open", "closed"]
    assert origin.git("rev-parse", BRANCH) == offered


@pytest.mark.parametrize("other", [{"base": "feature", "branch": BRANCH}, {"job": "kit"}])
def test_the_branch_of_another_resync_is_not_taken(offered, origin, resync, github, other):
    done = resync(**other)
    assert done.code == 2 and 'its own "branch"' in done.log
    assert origin.git("rev-parse", BRANCH) == offered and github.writes == ["POST"]


def test_what_was_declined_is_not_offered_again(offered, project, upstream, origin, resync, github):
    github.pulls[0]["state"] = "closed"
    origin.git("branch", "--delete", "--force", BRANCH)
    project.write({"README": "main moves on\n"}).commit()
    project.git("push", origin.root, "main")
    upstream.write({"README": "so does the pin\n"}).commit()
    done = resync()
    assert done.code == 0 and "reopen it" in done.log
    assert len(github.pulls) == 1 and not origin.git("branch", "--list", BRANCH)

    upstream.edit("rules/a.md", "two", "2").commit()
    assert resync().outputs["pull-request"] == "pull/1"


def test_what_the_action_closed_is_offered_again(offered, upstream, resync, github):
    upstream.edit("rules/a.md", "1", "one").commit()
    resync()
    assert github.pulls[0]["state"] == "closed"
    upstream.edit("rules/a.md", "one", "1").commit()
    assert resync().outputs["pull-request"] == "pull/1"


def test_a_clone_keeps_its_depth(project, upstream, origin, resync, tmp_path):
    def push_commits():
        for _ in range(5):
            project.commit()
        project.git("push", origin.root, "main")

    push_commits()
    upstream.edit("rules/a.md", "one", "1").commit()
    resync()
    push_commits()
    resync()
    clone = Project(tmp_path / "clone")
    kinds = clone.git("cat-file", "--batch-all-objects", "--batch-check=%(objecttype)")
    assert kinds.split().count("commit") == 2

    resync(clone="--no-single-branch")
    assert clone.git("rev-parse", "--is-shallow-repository") == "false"


def test_github_signs_the_commit(offered, origin):
    assert origin.git("show", "--no-patch", "--format=%ce", offered) == SIGNER
    assert origin.git("rev-parse", f"{offered}^") == origin.git("rev-parse", "main")
    assert not origin.git("for-each-ref", "refs/transform")


@pytest.mark.parametrize(
    "token", [{"may_commit": False}, {"user": {"login": "robot", "type": "User"}}]
)
def test_a_token_for_which_github_does_not_sign_will_do(upstream, origin, resync, github, token):
    vars(github).update(token)
    for old, new in (("one", "1"), ("two", "2")):
        upstream.edit("rules/a.md", old, new).commit()
        assert resync().outputs["pull-request"] == "pull/0"
    assert origin.git("show", f"{BRANCH}:app/out/a.md") == "1\n2\nthree"
    assert not origin.git("for-each-ref", "refs/transform")


def test_a_server_that_takes_only_branches_gets_an_unsigned_commit(upstream, origin, resync):
    origin.git("config", "receive.hideRefs", "refs/transform")
    upstream.edit("rules/a.md", "one", "1").commit()
    done = resync()
    assert done.outputs["pull-request"] == "pull/0" and "not signed" in done.log


def test_a_refused_push_names_the_permission(upstream, origin, resync):
    origin.git("config", "receive.hideRefs", "refs")
    upstream.edit("rules/a.md", "one", "1").commit()
    done = resync()
    assert done.code == 2 and '"contents: write"' in done.log


def test_a_refused_pull_request_names_the_setting(upstream, resync, github):
    upstream.edit("rules/a.md", "one", "1").commit()
    github.read_only = True
    done = resync()
    assert done.code == 2 and "Allow GitHub Actions to create" in done.log
    assert "nothing is written" not in done.log


def test_a_conflict_with_nothing_to_offer_fails_the_run(project, github, step):
    in_conflict(project).commit()
    project.git("remote", "add", "origin", ".")
    done = step(None, mode="resync")
    assert done.code == 3 and "Be exact." in done.summary and not github.writes


def test_the_real_kit_is_previewed_and_then_followed(project, corpus, tmp_path, github, step):
    kit = Project(shutil.copytree(corpus("axiom"), tmp_path / "kit"))
    kit.commit()
    shutil.copytree(corpus("ultrapower"), project.root, dirs_exist_ok=True)
    job = {"mapping": "axiom-ultrapower", "source": f"{kit.root.as_uri()}#.agent"}
    assert step(mode="plan", **job).code == 0
    assert "files would change" in github.comments[0]["body"]

    transform.apply(**job)
    project.commit()
    project.git("clone", "--bare", ".", tmp_path / "origin")
    project.git("remote", "add", "origin", tmp_path / "origin")
    github.origin = Project(tmp_path / "origin")
    shutil.rmtree(kit / ".agent")
    shutil.copytree(corpus("axiom-later") / ".agent", kit / ".agent")
    kit.commit()
    assert step(None, mode="resync").code == 0
    assert len(github.pulls[0]["body"]) <= 65_536

    project.git("clone", "--branch", BRANCH, tmp_path / "origin", tmp_path / "merged")
    assert transform.check(target=tmp_path / "merged")
