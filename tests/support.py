"""A project on disk, and the promises that every scenario is held to."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

import transform

REPOSITORY = Path(__file__).parent.parent
FIXTURES = REPOSITORY / "fixtures"


def snapshot(root, *, times=False):
    """Every file below a folder, outside .git: its bytes (or link) and whether it is executable."""
    found = {}
    for folder, folders, files in os.walk(root):
        folders[:] = [name for name in folders if name != ".git"]
        for path in (Path(folder, name) for name in files + folders):
            status = path.lstat()
            if path.is_symlink():
                found[path.relative_to(root).as_posix()] = os.readlink(path), False
            elif path.is_file():
                entry = path.read_bytes(), bool(status.st_mode & 0o100)
                found[path.relative_to(root).as_posix()] = entry + (status.st_mtime_ns,) * times
    return found


def block(name, body):
    return f"<!-- transform:begin {name} -->\n\n{body}\n<!-- transform:end {name} -->\n"


def actions(plan):
    """What happens to each place, apart from those that stay as they are."""
    return {str(c.place): c.action for c in plan.changes if c.action != "unchanged"}


class Project:
    def __init__(self, root):
        self.root = Path(root)

    def __truediv__(self, path):
        return self.root / path

    def write(self, files):
        """Text is written byte for byte, as UTF-8. None deletes."""
        for path, content in files.items():
            if content is None:
                (self / path).unlink()
            else:
                (self / path).parent.mkdir(parents=True, exist_ok=True)
                (self / path).write_bytes(content.encode() if isinstance(content, str) else content)
        return self

    def copy(self, fixture, to="."):
        shutil.copytree(FIXTURES / fixture, self / to, dirs_exist_ok=True, symlinks=True)
        return self

    def read(self, path):
        return (self / path).read_bytes().decode()

    def edit(self, path, old, new):
        assert old in self.read(path)
        return self.write({path: self.read(path).replace(old, new, 1)})

    def snapshot(self, **options):
        return snapshot(self.root, **options)

    def mapping(self, body, name="kit"):
        """Write a mapping from all that follows its version and name, and return its path."""
        self.write({f"{name}.yaml": f"version: 1\nname: {name}\n{dedent(body).lstrip()}"})
        return self / f"{name}.yaml"

    def sync(self, *arguments, run=None, **options):
        """Apply, asserting that the preview was true and that a second run changes nothing.

        `run` is another function of the API that takes `target` and `dry_run`.
        """
        run = run or transform.apply
        before = self.snapshot(times=True)
        preview = run(*arguments, target=self.root, dry_run=True, **options)
        assert self.snapshot(times=True) == before, "the dry run wrote something"

        applied = run(*arguments, target=self.root, **options)
        assert (applied.writes, applied.changes) == (preview.writes, preview.changes)
        after = self.snapshot(times=True)
        touched = {path for path in {*before, *after} if before.get(path) != after.get(path)}
        assert touched == {write.path for write in preview.writes if write.path[0] != "/"}
        for write in preview.writes:
            if write.path in after:
                assert after[write.path][:2] == (write.after.data, write.after.executable)

        again = run(*arguments, target=self.root, **options)
        assert not again.writes and self.snapshot(times=True) == after, (
            f"not idempotent: {[write.path for write in again.writes]}"
        )
        return applied

    def refused(self, *arguments, run=None, **options):
        """The message of a run that must fail and write nothing."""
        before = self.snapshot(times=True)
        with pytest.raises((transform.TransformError, transform.ConflictError)) as raised:
            (run or transform.apply)(*arguments, target=self.root, **options)
        assert self.snapshot(times=True) == before
        return str(raised.value)

    def cli(self, *arguments, env=None, cwd=".", input=""):
        """Run the command as its own process."""
        return subprocess.run(
            [sys.executable, "-m", "transform", *map(str, arguments)],
            cwd=self / cwd,
            env={**os.environ, **(env or {})},
            input=input,
            capture_output=True,
            encoding="utf-8",
        )

    def git(self, *arguments, check=True):
        command = ["git", "-c", "init.defaultBranch=main", *map(str, arguments)]
        done = subprocess.run(command, cwd=self.root, capture_output=True, encoding="utf-8")
        assert done.returncode == 0 or not check, done.stdout + done.stderr
        return done.stdout.strip()

    def commit(self):
        """Commit everything, in a new repository if need be, and return the commit."""
        self.git("init")
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", "change")
        return self.git("rev-parse", "HEAD")
