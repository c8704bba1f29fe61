"""A stand-in for GitHub: its API on loopback, and the files that a runner provides."""

import json
import re
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest
import yaml

from action.__main__ import main
from tests.support import REPOSITORY

ACTION = yaml.safe_load((REPOSITORY / "action.yml").read_bytes())
NAME, TOKEN = "team/app", "test-token"
BOT = {"login": "github-actions[bot]", "type": "Bot"}
SIGNER = "github@example.invalid"
FORBIDDEN = 403, {"message": "Resource not accessible by integration"}


class GitHub:
    def __init__(self):
        self.comments, self.pulls, self.writes = [], [], []
        self.user, self.read_only = BOT, False
        self.origin = None
        self.may_commit = True
        self.failures = {}
        """For a method, the status, body and headers with which its next requests are answered."""
        self.waits = []

    def answer(self, method, path, query, body):
        if self.failures.get(method):
            return self.failures[method].pop(0)
        if path == "/user":
            return FORBIDDEN if self.user is BOT else (200, self.user)
        if path == f"/repos/{NAME}/git/commits":
            return self.commit(**body) if self.may_commit else FORBIDDEN
        found = re.fullmatch(rf"/repos/{NAME}/(pulls|issues/(?:7/)?comments)(?:/(\d+))?", path)
        records = self.pulls if found[1] == "pulls" else self.comments
        if method == "GET":
            if "head" in query:
                records = [pull for pull in records if pull["head"]["label"] == query["head"]]
            size, page = int(query["per_page"]), int(query["page"])
            return 200, records[(page - 1) * size : page * size]
        if self.read_only:
            return FORBIDDEN
        self.writes.append(method)
        if method == "PATCH":
            records[int(found[2])].update(body)
            return 200, records[int(found[2])]
        number = len(records)
        made = {"id": number, "number": number, "user": self.user, **body}
        if records is self.pulls:
            made |= {"state": "open", "merged_at": None, "html_url": f"pull/{number}"}
            made["base"] = {"ref": body["base"]}
            made["head"] = {"ref": body["head"], "label": f"team:{body['head']}", "sha": ""}
        records.append(made)
        return 201, made

    def commit(self, message, tree, parents):
        """As GitHub does, it signs for a bot alone, and knows only the trees that were pushed."""
        text = f"tree {tree}\nparent {parents[0]}\n"
        text += "".join(f"{role} GitHub <{SIGNER}> 0 +0000\n" for role in ("author", "committer"))
        self.origin.git("cat-file", "-e", tree)
        self.origin.write({"new-commit": f"{text}\n{message}"})
        sha = self.origin.git("hash-object", "-w", "-t", "commit", "new-commit")
        return 201, {"sha": sha, "verification": {"verified": self.user is BOT}}


@pytest.fixture
def github(monkeypatch):
    state = GitHub()
    monkeypatch.setattr("action.api.sleep", state.waits.append, raising=False)

    class Handler(BaseHTTPRequestHandler):
        def respond(self):
            url, length = urlsplit(self.path), int(self.headers.get("Content-Length", 0))
            body = json.loads(self.rfile.read(length) or "{}")
            status, answer, *headers = 401, {}
            if self.headers["Authorization"] == f"Bearer {TOKEN}":
                status, answer, *headers = state.answer(
                    self.command, url.path, dict(parse_qsl(url.query)), body
                )
            self.send_response(status)
            for name, value in headers:
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(json.dumps(answer).encode())

        do_GET = do_POST = do_PATCH = respond

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        monkeypatch.setenv("GITHUB_API_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield state
        server.shutdown()


@pytest.fixture
def step(github, tmp_path, monkeypatch, capfd):
    """Runs the action's last step for a pull request from `head`, or with None on a schedule."""
    files = {name: tmp_path / name for name in ("OUTPUT", "STEP_SUMMARY", "EVENT_PATH")}
    for name, path in files.items():
        monkeypatch.setenv(f"GITHUB_{name}", str(path))
    monkeypatch.setenv("RUNNER_TEMP", str(tmp_path))

    def run(head=NAME, through=main, **inputs):
        sides = {"base": {"repo": {"full_name": NAME}}, "head": {"repo": {"full_name": head}}}
        for path in files.values():
            path.write_text("")
        event = {"pull_request": {"number": 7, **sides}} if head else {}
        files["EVENT_PATH"].write_text(json.dumps(event))
        defaults = {name: about["default"] for name, about in ACTION["inputs"].items()}
        monkeypatch.setenv(
            "INPUTS", json.dumps({**defaults, "repository": NAME, "token": TOKEN, **inputs})
        )
        return SimpleNamespace(
            code=through(),
            log=capfd.readouterr().out,
            summary=files["STEP_SUMMARY"].read_text(encoding="utf-8"),
            outputs=dict(line.split("=", 1) for line in files["OUTPUT"].read_text().splitlines()),
        )

    return run
