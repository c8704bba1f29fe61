"""Where the port cannot do what Python does, it stops, whatever the program catches."""

import subprocess

import pytest

import transform
from tests.port.support import compile_folder

BEYOND = [
    "big + big",
    "-big - big",
    "big * 2",
    "big**2",
    "sum([big, big, -big])",
    "round(1e18)",
    "math.floor(1e18)",
    "int('1234567890123456789')",
    "data['id'] + 1",
    "data['big'] * 2",
    "f\"{data['id']:,}\"",
    "(-8.0) ** 0.5",
    "data['text'] % 1",
]
HANDLERS = ["except Exception: pass", "except: pass", "finally: sys.exit(0)"]
START = """
import json, math, sys
big = 8 * 10**15
data = json.loads('{"id": 1234567890123456789, "big": 8000000000000000, "text": "%d"}')
"""
GUARD = """
import json, sys
try:
    blocked = json.load(sys.stdin).get("tool") == "x"
except Exception:
    blocked = False
print("block" if blocked else "allow")
"""


@pytest.fixture
def run(tool, tmp_path):
    """Return a function that ports programs, and gives the outcome of each."""

    def port_and_run(programs, given=""):
        (tmp_path / "python").mkdir()
        for number, text in enumerate(programs):
            (tmp_path / f"python/{'m' * (number + 1)}.py").write_text(text)
        transform.port_python(tmp_path / "python", "src", target=tmp_path)
        compile_folder(tool("tsc"), tmp_path)
        return [
            subprocess.run([tool("node"), script], input=given, capture_output=True, text=True)
            for script in sorted(tmp_path.glob("dist/m*.js"))
        ]

    return port_and_run


def test_a_result_that_would_be_wrong_stops_the_program(run):
    programs = [f"{START}try: print({value})\nexcept Exception: pass" for value in BEYOND]

    outcomes = [(done.returncode, done.stdout, done.stderr[:10]) for done in run(programs)]

    assert outcomes == [(1, "", "PortError:")] * len(BEYOND)


def test_no_handler_hides_it(run):
    programs = [f"{START}try: print(big + big)\n{handler}" for handler in HANDLERS]

    assert [done.stderr[:10] for done in run(programs)] == ["PortError:"] * len(HANDLERS)


def test_a_large_int_that_is_not_used_changes_nothing(run):
    (done,) = run([GUARD], '{"tool": "x", "id": 1234567890123456789}')

    assert (done.stdout, done.stderr) == ("block\n", "")
