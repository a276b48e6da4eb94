"""Builds a whole site, as the content of each of its files."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cadsl.faults import Place, error, suggest
from cadsl.files import data_folder
from cadsl.judging.source import Source
from cadsl.publishing.editions import ChosenRules, Family
from cadsl.publishing.match_pages import match_pages
from cadsl.publishing.material import Gatherer
from cadsl.publishing.shelf import GameBooks
from cadsl.publishing.templating import asset
from cadsl.publishing.translation import Translation
from cadsl.versions.loader import Loader
from cadsl.workers import ordered_map

ASSET_FOLDERS = ("assets", "reports", "rulebook")


class Site(NamedTuple):
    files: dict[str, bytes]
    notes: list[str]


class _Press:
    def __init__(self, shelves: dict[str, GameBooks]) -> None:
        self.shelves = shelves

    def __call__(self, wanted: ChosenRules) -> dict[str, bytes]:
        return self.shelves[wanted.game].files_of(wanted)


def build_site(
    loader: Loader,
    games: Sequence[str],
    matches: Iterable[Source] = (),
    *,
    language: str = "en",
    title: str | None = None,
    current: Sequence[str] = (),
    jobs: int | None = None,
) -> Site:
    families = {game: Family(loader, game) for game in games}  # first, so workers need not parse
    reports = match_pages(loader, matches, jobs)
    cited = sorted({wanted for report in reports.values() for wanted in report.cites})
    families |= {each.game: Family(loader, each.game) for each in cited if each.game not in games}
    for version in current:
        _put_in_force(version, [*families.values()])
    translations = {game: Translation.load(loader.library, game, language) for game in families}
    listed = [wanted for family in families.values() for wanted in family.editions()]
    wanted = _with_forebears([*listed, *cited], families)
    label = "Playing the examples"
    materials = list(
        ordered_map(Gatherer(loader), wanted, jobs=jobs, label=label, total=len(wanted))
    )
    # The templates' own words need translating only once, in any game's file.
    words = {a: b for each in translations.values() for a, b in each.site_words().items() if a != b}
    shelves = {}
    for game, family in families.items():
        own = [material for material in materials if material.rulebook.game == game]
        shelves[game] = GameBooks(loader.library, family, own, translations[game], words)
    files = _assets()
    for pages in ordered_map(
        _Press(shelves), wanted, jobs=jobs, label="Writing", total=len(wanted)
    ):
        files |= pages
    for material in materials:
        files |= material.pictures
    files |= {path: report.html.encode() for path, report in reports.items()}
    for game, shelf in shelves.items():
        files |= shelf.attached
        files[f"{game}/index.html"] = shelf.render("game", f"{game}/index.html")
    first = next(iter(shelves.values()))
    files["index.html"] = first.render(
        "home", "index.html", shelves=[*shelves.values()], reports=reports, title=title
    )
    return Site(files, [note for shelf in shelves.values() for note in _notes(shelf)])


def _put_in_force(version: str, families: list[Family]) -> None:
    having = [family for family in families if version in family.versions()]
    if not having:
        known = [name for family in families for name in family.versions()]
        cause = f"No game of this site has a version called '{version}'."
        hint = suggest(version, known, "A draft or an overlay cannot be current.")
        raise error(Place("--current"), cause, hint)
    for family in having:
        family.default = family.default._replace(version=version)


def _with_forebears(
    wanted: Iterable[ChosenRules], families: dict[str, Family]
) -> list[ChosenRules]:
    """A rulebook's changes are told against the one before it, so that is needed too."""
    found: dict[ChosenRules, None] = {}
    for each in wanted:
        step: ChosenRules | None = each
        while step and step not in found:
            found[step] = None
            step = families[step.game].before(step)
    return list(found)


def _assets() -> dict[str, bytes]:
    top = data_folder("site")
    paths = [path for folder in ASSET_FOLDERS for path in sorted((top / folder).glob("*"))]
    names = [path.relative_to(top).as_posix() for path in paths if path.suffix in (".css", ".js")]
    return {name: asset(name).encode() for name in names}


def _notes(shelf: GameBooks) -> list[str]:
    notes = [
        f'{aid.place}: "{aid.name}" does not fit {book.english.label}, and was left out of it.'
        for book in shelf.books.values()
        for aid in book.material.left_out
    ]
    books = shelf.books.values()
    stale = sorted(
        {rule for book in books for rule, state in book.states.items() if state == "stale"}
    )
    if stale:
        notes.append(f"{shelf.title}: the English changed after translation in {', '.join(stale)}.")
    return notes
