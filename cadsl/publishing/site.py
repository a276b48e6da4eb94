"""Builds a whole site, as the content of each of its files."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cadsl.files import data_folder
from cadsl.judging.source import Source
from cadsl.publishing.editions import ChosenRules, Family, choose_editions
from cadsl.publishing.languages import Language, site_languages
from cadsl.publishing.match_pages import match_section
from cadsl.publishing.material import Gatherer, Material, WantedBook
from cadsl.publishing.sections import Section, SectionMaker, SiteInputs, cited_by
from cadsl.publishing.shelf import GameBooks
from cadsl.publishing.templating import asset
from cadsl.versions.loader import Loader
from cadsl.workers import ordered_map

ASSET_FOLDERS = ("assets", "reports", "rulebook")


class Site(NamedTuple):
    """`seldom_read` names the files of sections, and of rulebooks that are not in force."""

    files: dict[str, bytes]
    notes: list[str]
    inputs: SiteInputs
    seldom_read: set[str]
    languages: Sequence[Language] = ()


class _Press:
    def __init__(self, shelves: Sequence[GameBooks]) -> None:
        self.shelves = shelves

    def __call__(self, task: tuple[int, ChosenRules]) -> dict[str, bytes]:
        return self.shelves[task[0]].files_of(task[1])


def build_site(
    loader: Loader,
    games: Sequence[str],
    matches: Iterable[Source] = (),
    *,
    languages: Sequence[str] = (),
    title: str | None = None,
    current: Sequence[str] = (),
    editions: Sequence[str] = (),
    sections: Sequence[SectionMaker] = (),
    jobs: int | None = None,
    has_board: bool = False,
) -> Site:
    """The first of the `languages` lies at the top. With none, it is English and all others.

    If it `has_board`, its pages link to one, which `cadsl.browser` has to add.
    """
    families = {game: Family(loader, game) for game in games}  # first, so workers need not parse
    inputs = SiteInputs(loader, families, list(matches), jobs, has_board)
    reports = match_section(inputs)
    families |= {c.game: Family(loader, c.game) for c in reports.cites if c.game not in families}
    choose_editions(editions, current, families.values())
    made = [*(make(inputs) for make in sections), reports]
    materials = _materials(loader, families, cited_by(made), jobs)
    notes: list[str] = []
    spoken = site_languages(loader.library, [*families], languages, notes)
    shelves = [
        GameBooks(loader.library, families[game], materials, language, spoken, made, has_board)
        for language in spoken
        for game in language.translations
    ]
    tasks = [(at, wanted) for at, shelf in enumerate(shelves) for wanted in shelf.written]
    files = _assets()
    written = ordered_map(_Press(shelves), tasks, jobs=jobs, label="Writing", total=len(tasks))
    parts = [*zip(written, (wanted for _, wanted in tasks), strict=True)]
    parts += [(material.pictures, material.wanted.rules) for material in materials]
    in_force = {each for family in families.values() for each in family.chosen or [family.default]}
    often_read = {*files, *(name for part, of in parts if of in in_force for name in part)}
    for part in [*(part for part, _ in parts), *(section.files for section in made)]:
        files |= part
    seldom_read = files.keys() - often_read
    for shelf in shelves:
        files |= shelf.shared_files()
    for language in spoken:
        files[f"{language.folder}index.html"] = _front_page(language, shelves, made, title)
    notes += dict.fromkeys(note for shelf in shelves for note in shelf.notes())
    return Site(files, notes, inputs, seldom_read, spoken)


def _materials(
    loader: Loader, families: dict[str, Family], cited: list[ChosenRules], jobs: int | None
) -> list[Material]:
    """A rulebook's changes are told against the one before it, so that is needed too."""
    shown = [*(each for family in families.values() for each in family.editions()), *cited]
    shown += [each._replace(overlays=()) for each in shown]
    found: dict[ChosenRules, WantedBook] = {}
    for each in shown:
        step: ChosenRules | None = each
        while step and step not in found:
            family = families[step.game]
            found[step] = WantedBook(
                step, step in shown, not step.overlays or step in family.chosen
            )
            step = family.before(step)
    label = "Playing the examples"
    return [
        *ordered_map(Gatherer(loader), found.values(), jobs=jobs, label=label, total=len(found))
    ]


def _front_page(
    language: Language, shelves: list[GameBooks], sections: list[Section], title: str | None
) -> bytes:
    """A game that lacks the language is listed as the site's first language has it."""
    own = [shelf for shelf in shelves if shelf.language is language]
    listed = {shelf.game: shelf for shelf in [*shelves, *own] if shelf in own or shelf.at_top}
    return own[0].render(
        "home",
        "index.html",
        shelves=[*listed.values()],
        sections=sections,
        title=title,
    )


def _assets() -> dict[str, bytes]:
    top = data_folder("site")
    paths = [path for folder in ASSET_FOLDERS for path in sorted((top / folder).glob("*"))]
    names = [path.relative_to(top).as_posix() for path in paths if path.suffix in (".css", ".js")]
    return {name: asset(name).encode() for name in names}
