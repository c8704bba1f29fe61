"""The process around the command line. Only here may process-wide settings change."""

import gc
import os


def main() -> None:
    # A run makes many small records and hardly any cycles, so looking for those only costs time.
    gc.disable()
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # looking for them reads every package
    from transform import cli

    try:
        cli.main()
    finally:
        gc.freeze()  # the interpreter collects as it exits, even with the collector off


if __name__ == "__main__":
    main()
