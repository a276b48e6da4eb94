"""The match reports of a site, and where each one lies."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from cadsl.faults import Fault, InputError
from cadsl.judging.source import Source
from cadsl.publishing.reports.match import match_report
from cadsl.publishing.reports.page import Listing, Report
from cadsl.publishing.sections import Section, SiteInputs
from cadsl.publishing.urls import slug
from cadsl.versions.loader import Loader
from cadsl.workers import ordered_map

FOLDER = "matches"


class _Reporter:
    def __init__(self, loader: Loader, has_board: bool) -> None:
        self.loader, self.has_board = loader, has_board

    def __call__(self, source: Source) -> Report | list[Fault]:
        try:
            return match_report(source, self.loader, root="../", has_board=self.has_board)
        except InputError as problem:
            return [*problem.faults]


def match_section(inputs: SiteInputs) -> Section:
    reports = match_pages(inputs.loader, inputs.matches, inputs.jobs, inputs.has_board)
    files = {path: report.html.encode() for path, report in reports.items()}
    cites = sorted({wanted for report in reports.values() for wanted in report.cites})
    listed = sorted(reports.items(), key=lambda pair: _when(pair[1].listing))
    values = {
        "matches": [pair for pair in listed if pair[1].listing.is_match],
        "disputes": [pair for pair in listed if not pair[1].listing.is_match],
    }
    return Section("rulebook/matches.html", values, files, cites)


def _when(listing: Listing) -> tuple[str, int]:
    """Only a date with the year first can be put in order. Others keep that of their files."""
    date = re.match(r"\d{4}-\d\d-\d\d", listing.date)
    number = re.search(r"\d{1,6}", listing.round)
    return date[0] if date else "", int(number[0]) if number else 0


def match_pages(
    loader: Loader, sources: Iterable[Source], jobs: int | None, has_board: bool = False
) -> dict[str, Report]:
    """By path, in the order given. If any log cannot be read, every such fault is raised."""
    distinct = {Path(source.name).absolute(): source for source in sources}
    made = list(
        ordered_map(
            _Reporter(loader, has_board),
            distinct.values(),
            jobs=jobs,
            label="Reporting",
            total=len(distinct),
        )
    )
    if faults := [fault for each in made if isinstance(each, list) for fault in each]:
        raise InputError(faults)
    paths = report_paths(distinct.values()).values()
    return {path: each for path, each in zip(paths, made, strict=True) if isinstance(each, Report)}


def report_paths(sources: Iterable[Source]) -> dict[Path, str]:
    """Logs of one name, such as each winter's `final.match`, are told apart by their folders."""
    files = dict.fromkeys(Path(source.name).absolute() for source in sources)
    counts, taken = Counter(file.stem for file in files), set[str]()
    names = [f"{f.parent.name} {f.stem}" if counts[f.stem] > 1 else f.stem for f in files]
    return {f: f"{FOLDER}/{slug(name, taken)}.html" for f, name in zip(files, names, strict=True)}
