"""A state machine: people who edit, sync, kill runs and use git at random, in one project.

Each line that they type is unique. It must stay in the tree, on a branch or in a stash until they
delete it themselves.
"""

import itertools
import re
import shutil
from contextlib import suppress
from functools import partial

import transform
from tests.sync.crashes import crashed
from transform.sync.target import TargetFolders
from transform.sync.writing.recovery import rollback

MAPPING = """
    rules:
      - {from: "src/{name}.md", to: "out/{{ name }}.md"}
      - {from: "src/{name}.md", to: NOTES.md, write: block, id: "{{ name }}", before: END}
"""
AGENTS = "claude,codex,cursor"
SCOPED = '---\nglobs: ["src/**"]\n---\n'
PRIVATE = {
    "src/secret.md": "",
    ".agents/rules/secret.md": SCOPED,
    ".claude/rules/mine.md": "",
    ".claude/skills/tool/cache.txt": "",
    "AGENTS.override.md": "",
}
REFUSALS = transform.TransformError, transform.ConflictError


class Team:
    def __init__(self, project, rng):
        self.project, self.rng, self.numbers = project, rng, itertools.count()
        self.typed, self.log = set(), []
        self.is_interrupted = False
        project.write(
            {
                ".gitignore": "".join(f"/{path}\n" for path in PRIVATE),
                "NOTES.md": f"{self.line()}\nEND\n",
                "CLAUDE.md": self.lines(3),
                ".claude/rules/style.md": '---\npaths: ["lib/**"]\n---\n' + self.lines(3),
                ".claude/skills/tool/SKILL.md": "---\nname: tool\ndescription: d\n---\nUse it.\n",
                ".cursor/rules/tests.mdc": "---\nalwaysApply: true\n---\n" + self.lines(3),
                "lib/code.txt": "code\n",
            }
        )
        for name in ("keep", "a", "b"):
            project.write({f"src/{name}.md": "".join(f"{name} old {n}\n" for n in range(6))})
        self.write_private()
        project.sync(project.mapping(MAPPING))
        project.commit()

    def step(self):
        weights = {
            self.edit_source: 5,
            self.edit_rule: 5,
            self.edit_output: 5,
            self.remove_or_rename_source: 2,
            self.write_private: 1,
            self.apply: 8,
            self.set_up: 2,
            self.adopt: 2,
            self.kill: 3,
            self.undo: 2,
            self.commit: 2,
            self.merge_a_branch: 3,
            self.stash: 2,
            self.replace_everywhere: 1,
            self.convert_line_ends: 1,
            self.check_out_sparsely: 1,
            self.lose_the_ledger: 1,
        }
        (action,) = self.rng.choices(list(weights), list(weights.values()))
        self.do(action)

    def do(self, action):
        self.log.append(action.__name__)
        action()
        self.check_nothing_is_lost()
        self.check_nothing_private_is_shared()

    def finish(self):
        """After all that, a run that may overwrite must still get through."""
        self.do(self.apply)
        self.project.sync(on_conflict="overwrite")
        assert transform.check(), self.log

    # What people do

    def edit_source(self):
        self.insert(f"src/{self.rng.choice('abc')}.md", f"old {next(self.numbers)}")

    def edit_rule(self):
        path = f".agents/rules/{self.rng.choice('pqr')}.md"
        if not (self.project / path).exists():
            self.project.write({path: self.rng.choice(["", SCOPED]) + "Rule\n"})
        self.insert(path, self.line())

    def edit_output(self):
        paths = [path for path in self.files() if re.fullmatch(r"(?!src/|\.agents/).*\.mdc?", path)]
        self.insert(self.rng.choice(paths), self.line())

    def remove_or_rename_source(self):
        folder, names = self.rng.choice([("src", "abc"), (".agents/rules", "pqr")])
        old, new = (self.project / f"{folder}/{self.rng.choice(names)}.md" for _ in range(2))
        if old.exists() and not new.exists():
            old.rename(new)
        elif old.exists():
            self.typed -= set(re.findall(r"typed \d+\.", old.read_text()))
            old.unlink()

    def write_private(self):
        path = self.rng.choice(list(PRIVATE))
        self.project.write({path: f"{PRIVATE[path]}PRIVATE {next(self.numbers)}\n"})

    def apply(self):
        self.run(transform.apply, on_conflict=self.rng.choice(["stop", "skip", "markers"]))

    def set_up(self):
        self.run(self.rng.choice(self.set_ups()))

    def set_ups(self):
        return [partial(transform.init, AGENTS), partial(transform.convert, "agents", AGENTS)]

    def adopt(self):
        with suppress(*REFUSALS):
            conflicts = [it for it in transform.plan().conflicts if it.job == "convert-agents"]
            if conflicts:
                self.run(partial(transform.adopt, self.rng.choice(conflicts).place.path))

    def kill(self):
        run = self.rng.choice([partial(transform.apply, on_conflict="skip"), *self.set_ups()])

        def run_or_be_refused():
            with suppress(*REFUSALS):
                run()

        self.is_interrupted |= crashed(run_or_be_refused, self.rng.randrange(70))
        if self.rng.random() < 0.5:
            self.edit_output()

    def undo(self):
        with suppress(transform.TransformError):
            transform.undo()

    def commit(self):
        self.recover()
        self.project.commit()

    def merge_a_branch(self):
        self.commit()
        branch = f"branch-{next(self.numbers)}"
        for switch in (("--create", branch), ("main",)):
            self.project.git("switch", *switch)
            for _ in range(self.rng.randint(1, 2)):
                self.rng.choice([self.edit_source, self.edit_rule, self.edit_output])()
            self.run(transform.apply, on_conflict="skip")
            self.project.commit()
        self.project.git("merge", branch, check=False)
        self.resolve()
        self.project.git("commit", "--allow-empty", "--message=merge")
        self.project.git("branch", "--delete", branch)

    def stash(self):
        self.recover()
        self.project.git("stash")
        self.run(transform.apply, on_conflict="skip")
        self.project.commit()
        if self.project.git("stash", "list"):
            self.project.git("stash", "pop", check=False)
            self.resolve()
            self.project.git("stash", "clear")

    def resolve(self):
        """Where apply does not get rid of git's conflicts, keep both sides by hand."""
        self.run(transform.apply, on_conflict="skip")
        for path, data in self.files().items():
            has_conflict = re.search(rb"(?m)^<<<<<<< (?!yours)", data) or not is_paired(data)
            if has_conflict and not path.startswith(".transform/"):
                self.project.write({path: with_both_sides(data)})
        self.run(transform.apply, on_conflict="skip")
        self.project.git("add", "--all")

    def replace_everywhere(self):
        old, new = self.rng.sample([b" old ", b" new "], 2)
        for path, data in self.files().items():
            self.project.write({path: data.replace(old, new)})

    def convert_line_ends(self):
        self.commit()
        end = self.rng.choice([b"\n", b"\r\n"])
        for path, data in self.files().items():
            if path != ".gitignore":
                self.project.write({path: data.replace(b"\r\n", b"\n").replace(b"\n", end)})
        self.project.commit()

    def check_out_sparsely(self):
        self.commit()
        before = self.outcome()
        folders = ["src", "out", ".agents", ".claude", ".cursor", ".transform"]
        # Git deletes the ignored files of a folder that leaves the cone.
        ignored = {path: data for path, data in self.files().items() if path in PRIVATE}
        self.project.git("sparse-checkout", "set", "lib", *self.rng.sample(folders, 3))
        self.project.write(ignored)
        assert self.outcome() in (before, "sparse"), self.log
        self.run(transform.apply, on_conflict="skip")
        self.project.git("sparse-checkout", "disable")

    def lose_the_ledger(self):
        self.recover()
        shutil.rmtree(self.project / ".transform", ignore_errors=True)
        self.run(transform.apply, on_conflict="skip")

    # How they do it

    def run(self, command, **options):
        with suppress(*REFUSALS):
            if self.is_interrupted:
                command(**options)
                self.is_interrupted = False
            self.project.sync(run=command, **options)

    def recover(self):
        if self.is_interrupted:
            with suppress(*REFUSALS):
                transform.apply(on_conflict="skip")
            self.is_interrupted = False

    def outcome(self):
        try:
            return sorted((write.path, write.after) for write in transform.plan().writes)
        except transform.TransformError as error:
            return "sparse" if "sparse" in str(error) else str(error)

    def line(self):
        line = f"typed {next(self.numbers)}."
        self.typed.add(line)
        return line

    def lines(self, count):
        return "".join(f"{self.line()}\n" for _ in range(count))

    def insert(self, path, line):
        if path in PRIVATE:
            self.typed.discard(line)
            return
        text = self.project.read(path) if (self.project / path).exists() else ""
        lines = text.splitlines(keepends=True)
        rules = [number for number, each in enumerate(lines) if each.strip() == "---"]
        first = rules[1] + 1 if len(rules) > 1 else 0
        lines.insert(self.rng.randint(first, len(lines)), line + ("\r\n" if "\r" in text else "\n"))
        self.project.write({path: "".join(lines)})

    def files(self):
        snapshot = self.project.snapshot()
        return {path: snapshot[path][0] for path in sorted(snapshot) if "-tmp-" not in path}

    # What must hold

    def check_nothing_is_lost(self):
        """After a kill, the tree counts as the next run's recovery will leave it."""
        files = self.files()
        for write in rollback(TargetFolders(str(self.project.root))):
            files[write.path] = write.after.data if write.after else b""
        text = b"".join(files.values()).decode()
        assert {line for line in self.typed if line not in text} == set(), self.log

    def check_nothing_private_is_shared(self):
        snapshot = self.project.snapshot()
        holders = {path for path, (data, _) in snapshot.items() if b"PRIVATE" in data}
        assert holders <= PRIVATE.keys(), self.log


def with_both_sides(data):
    """Drop git's markers, and any of our own that this leaves without a partner."""
    text = re.sub(rb"(?m)^(?:<{7} .*|={7}\r?|>{7} .*)\n", b"", data)
    return text if is_paired(text) else re.sub(rb"(?m)^<!-- transform:.*\n", b"", text)


def is_paired(text):
    names = re.findall(rb"transform:(?:begin|end) (\S+)", text)
    return names[::2] == names[1::2] and len(set(names)) * 2 == len(names)
