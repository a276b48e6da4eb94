"""Links from a site's pages to its board."""

from cadsl.language.rulebook import Rulebook
from cadsl.logs import chain
from cadsl.logs.lines import read_lines
from cadsl.logs.links import PAGE, fragment_of
from cadsl.logs.reader import rule_names
from cadsl.publishing.translation import ENGLISH


def board_page(language: str) -> str:
    return PAGE if language == ENGLISH else f"{PAGE}?lang={language}"


def example_link(rulebook: Rulebook, title: str, log: str, language: str) -> str:
    """An example names no rules, but for any switches that it turns on."""
    lines = read_lines(log)
    switches = [name for line in lines if line.key == "with" for name in rule_names(line)]
    overlays = dict.fromkeys([*rulebook.overlays, *switches])
    # A pin is the hash of a version with its very overlays, and only the book's is at hand.
    rules = rulebook.pinned if len(overlays) == len(rulebook.overlays) else rulebook.reference
    headers = [f"title: {title}", f"game: {rulebook.game}", f"rules: {rules}"]
    headers += [f"with: {', '.join(overlays)}"] * bool(overlays)
    return board_page(language) + fragment_of(
        chain.text_of([*headers, *(n.text.strip() for n in lines if n.key != "with")])
    )
