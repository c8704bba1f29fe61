"""Writes the table in docs/conformance.md, from the recorded observations."""

import re
import tempfile
from pathlib import Path

from conformance.program import load_program
from conformance.suite import observations, report
from conformance.suite.run import Suite, judged_programs

PAGE = Path(__file__).parents[2] / "docs" / "conformance.md"
_TABLE = re.compile(r"^\| Program .*\n(?:\|.*\n)*", re.MULTILINE)


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="conformance-") as folder:
        suite = Suite(Path(folder))
        results = {
            name: suite.judge(load_program(name), observations.load(name))
            for name in judged_programs()
        }
    page = PAGE.read_text(encoding="utf-8")
    page = _TABLE.sub(report.table(results) + "\n", page, count=1)
    PAGE.write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()
