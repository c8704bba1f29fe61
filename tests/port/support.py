"""Compile ported code as strictly as a TypeScript project would, and run it."""

import os
import subprocess
import sys
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

from tests.support import snapshot
from transform.core.diagnostics import Findings
from transform.port.model.symbols import PythonSource
from transform.port.translator import translate

_STRICT = "--strict --target es2022 --lib es2022 --module nodenext --declaration --skipLibCheck"


def compile_folder(tsc, root, source="src", out="dist"):
    (root / "package.json").write_text('{"type": "module"}\n')
    types = Path(tsc).resolve().parents[2] / "@types"
    options = ["--types", "node", "--typeRoots", types, "--rootDir", source, "--outDir", out]
    command = [tsc, *_STRICT.split(), *options, *sorted((root / source).rglob("*.ts"))]
    done = subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout


class Outcome(NamedTuple):
    status: int
    lines: list[str]
    files: dict


def outcome(program, folder, *arguments, input=""):
    """Run Python or JavaScript in a new folder, in a time zone that is not UTC."""
    folder.mkdir()
    runner = [sys.executable, "-B", "-Xutf8", "-Wignore"] if program.suffix == ".py" else ["node"]
    done = subprocess.run(
        [*runner, program, *arguments],
        cwd=folder,
        env={**os.environ, "TZ": "Asia/Kolkata"},
        input=input.encode(),
        capture_output=True,
    )
    assert not done.stderr, done.stderr.decode()
    return Outcome(done.returncode, done.stdout.decode().split("\n"), snapshot(folder))


def script(root, code, **options):
    """Return what an ES module prints when it is run in `root`."""
    command = ["node", "--input-type=module", "--eval", code]
    done = subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def translated(text, **options):
    """Return the TypeScript for one module, and the messages about it."""
    findings = Findings()
    source = PythonSource("m.py", "m.py", dedent(text).lstrip("\n"), "m.ts", **options)
    (typescript,) = translate([source], "runtime.ts", findings)
    return typescript, [str(finding) for finding in findings]
