"""Run the benchmarks that are named, or all but the slowest."""

import sys
from importlib import import_module

ALL = (
    "convert",
    "rivals",
    "resync",
    "kits",
    "watch",
    "moves",
    "migration",
    "commands",
    "shapes",
    "reports",
    "search",
    "port",
    "layouts",
)

if __name__ == "__main__":
    for name in sys.argv[1:] or ALL:
        module = import_module(f"benchmarks.{name}")
        print(f"\n## {name}\n\n{module.__doc__}\n", flush=True)
        module.main()
