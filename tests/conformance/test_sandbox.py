import os
import socket
import subprocess
from functools import partial

import pytest

from conformance import sandbox
from conformance.errors import HarnessError, NoSandbox
from tests.support import REPOSITORY

LOOPBACK = [(1, "lo")]


@pytest.fixture
def namespaces():
    if reason := sandbox.why_unavailable():
        pytest.skip(reason)


@pytest.mark.parametrize(
    ("interfaces", "pid", "complaint"),
    [([*LOOPBACK, (2, "eth0")], 1, "eth0"), (LOOPBACK, 20, "PID namespace")],
)
def test_nothing_starts_outside_the_sandbox(tmp_path, monkeypatch, interfaces, pid, complaint):
    with monkeypatch.context() as patch, pytest.raises(NoSandbox, match=complaint):
        patch.setattr(socket, "if_nameindex", lambda: interfaces)
        patch.setattr(os, "getpid", lambda: pid)
        sandbox.start(["/bin/true"], tmp_path, {}, subprocess.DEVNULL)


def test_only_loopback_is_seen_inside(namespaces):
    assert sandbox.call_inside(socket.if_nameindex, 60) == LOOPBACK
    network = partial(os.readlink, "/proc/self/ns/net")
    assert sandbox.call_inside(network, 60) != network()


def test_a_failing_command_shows_its_output(namespaces, tmp_path):
    with pytest.raises(HarnessError, match="42"):
        sandbox.run_inside(["/bin/sh", "-c", "echo $((6 * 7)); exit 1"], tmp_path, {})


def test_a_machine_without_unshare_gives_a_reason(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "unshare is missing" in sandbox.why_unavailable.__wrapped__()


def test_a_machine_that_forbids_namespaces_gives_a_reason(tmp_path, monkeypatch):
    (tmp_path / "unshare").write_text("#!/bin/sh\necho 'unshare: not permitted' >&2; exit 1\n")
    (tmp_path / "unshare").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "not permitted" in sandbox.why_unavailable.__wrapped__()


def test_only_known_modules_start_processes():
    """`install` runs package managers, `home` transform, `axiom` its result, and the others git."""
    starters = {
        file.stem
        for file in REPOSITORY.glob("conformance/**/*.py")
        for call in ("subprocess.run(", "Popen(", "check_output(", "os.system(", "os.exec", "spawn")
        if call in file.read_text(encoding="utf-8")
    }
    assert starters == {"sandbox", "harness", "projects", "ignore", "install", "home", "axiom"}
