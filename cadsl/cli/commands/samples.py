"""`cadsl samples`."""

from cadsl.cli.output import say
from cadsl.files import data_folder


def command() -> None:
    """Print the paths of the sample logs that come with cadsl.

    Example: cadsl replay "$(cadsl samples | grep jackpot)"
    """
    for path in sorted(data_folder("replays").rglob("*.match")):
        say(str(path))
