"""The process around the command line. Only here may process-wide settings change."""

import gc
import os


def main() -> None:
    # A run makes many small records and hardly any cycles, so looking for those only costs time.
    gc.disable()
    # Pydantic's search for plugins would read every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")

    from transform import cli  # imported only now, so that the imports run without the collector

    try:
        cli.main()
    finally:
        gc.freeze()  # the interpreter collects as it exits, even with the collector off


if __name__ == "__main__":
    main()
