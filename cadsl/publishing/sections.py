"""How anything besides the rulebooks joins a site: as a section of its front page, with files."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from cadsl.judging.source import Source
from cadsl.publishing.editions import ChosenRules, Family
from cadsl.versions.loader import Loader


class Section(NamedTuple):
    """`files` are keyed by their paths from the top of the site.

    The front page includes `template`, which sees this as `section`, and `root` to begin its links
    with. One that is `first` stands above the rulebooks. The rulebooks that it `cites` are built
    too. `about` gives, for a game and one of its editions, a page that the edition links to.
    """

    template: str
    values: Mapping[str, Any]
    files: Mapping[str, bytes]
    cites: Sequence[ChosenRules] = ()
    about: Mapping[tuple[str, str], str] = {}
    first: bool = False


class SiteInputs(NamedTuple):
    loader: Loader
    families: Mapping[str, Family]
    matches: Sequence[Source]
    jobs: int | None
    has_board: bool = False


SectionMaker = Callable[[SiteInputs], Section]


def cited_by(sections: Iterable[Section]) -> list[ChosenRules]:
    return sorted({wanted for section in sections for wanted in section.cites})
