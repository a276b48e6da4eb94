"""The command line."""

import gc

# Imports and replays make many objects and few cycles, so frequent collections are wasted.
COLLECT_AFTER = 100_000


def main() -> None:
    gc.set_threshold(COLLECT_AFTER)
    from cadsl.cli.app import run

    try:
        run()
    finally:
        gc.freeze()  # spares the interpreter's last collection, a tenth of a verdict's time
