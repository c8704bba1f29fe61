"""The library leaves its host process alone, and the command ends as any Python program does."""

import subprocess
import sys

WATCHED = """
import gc, os, signal, sys, warnings, transform

def state():
    return gc.isenabled(), sys.getrecursionlimit(), signal.getsignal(signal.SIGINT)

def lasting():
    return dict(os.environ), os.getcwd(), warnings.showwarning, gc.get_freeze_count()

before, seen = lasting(), {state()}
sys.addaudithook(lambda event, arguments: seen.add(state()))
transform.init("claude")
transform.apply("kit.yaml")
transform.port_python("a.py", "out")
transform.undo()
assert len(seen) == 1 and lasting() == before, seen
"""


def test_a_call_changes_nothing_process_wide(project):
    project.write({"CLAUDE.md": "Hi\n", "a.py": "x = 1\n"})
    project.mapping(
        "rules: [{from: a.py, to: b, steps: [{replace: {pattern: x, new: '{{ 1 }}'}}]}]"
    )
    subprocess.run([sys.executable, "-c", WATCHED], check=True)


def test_a_profiler_gets_to_write_its_file(project):
    subprocess.run([sys.executable, "-m", "cProfile", "-o", "f", "-m", "transform", "log"])
    assert (project / "f").stat().st_size
