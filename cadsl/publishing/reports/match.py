"""The report of one log: a whole match, or a short incident."""

from collections.abc import Sequence
from itertools import takewhile
from pathlib import PurePath

from cadsl.drawing.stage import markers, side_colours
from cadsl.drawing.symbols import contrast
from cadsl.faults import InputError
from cadsl.judging.pinning import with_pin
from cadsl.judging.replay import judge, reporting
from cadsl.judging.source import Source
from cadsl.language.rulebook import Rulebook
from cadsl.logs import chain
from cadsl.logs.links import link_to
from cadsl.logs.reader import Log
from cadsl.publishing.reports import figures
from cadsl.publishing.reports.commentary import ToldLine, findings, steps
from cadsl.publishing.reports.film import film
from cadsl.publishing.reports.lineups import lineups
from cadsl.publishing.reports.moments import Course
from cadsl.publishing.reports.page import Citations, Listing, Report
from cadsl.publishing.reports.record import Record, fold, tally
from cadsl.publishing.templating import render
from cadsl.publishing.urls import rule_url
from cadsl.versions.loader import Choice, Loader
from cadsl_engine.inputs import ROLLS


def match_report(
    source: Source,
    loader: Loader,
    version: Choice | None = None,
    overlays: Sequence[Choice] = (),
    *,
    root: str | None = None,
    has_board: bool = False,
) -> Report:
    """`root` leads to the top of the site that will hold it. With none it stands alone."""
    source = source._replace(text=source.read())
    log, rulebook, notes = source.open(loader, version, overlays)
    published = root is not None and _is_published(rulebook, loader)
    link = link_to(with_pin(source.read(), log, rulebook)) if has_board else None
    return report_of(source.read(), log, rulebook, notes, root=root, linked=published, link=link)


def report_of(
    text: str,
    log: Log,
    rulebook: Rulebook,
    notes: tuple[str, ...] = (),
    *,
    root: str | None = None,
    linked: bool = False,
    link: str | None = None,
) -> Report:
    """Unless it is `linked` to the site's rulebook, the page carries the rules that it cites.

    `link` opens the log on the site's board.
    """
    verdict = judge(log, rulebook, notes, keep_going=True)
    with reporting(log, rulebook):
        record, cite = Record(log, rulebook, verdict), Citations(rulebook, root if linked else None)
        course, told = Course(record), steps(record, text)
        opening = _opening(record)
        board, colours = film(record, opening), side_colours(rulebook.program)
        scores = [(each.title, tally(record.end, each)) for each in record.declared("score")]
        title, answer, listing = _title(record, course), verdict.answer, _listing(record, linked)
        summary = [rulebook.title, rulebook.editions[rulebook.version].title]
        summary += [rulebook.editions[name].title for name in rulebook.overlays]
        summary += ["played by bots"] * verdict.by_bots
        html = render(
            "reports/match.html",
            root=root,
            has_board=link is not None,
            link=link,
            title=title,
            summary=summary,
            lede=_lede(record, told[0]),
            record=record,
            verdict=verdict,
            answer=answer,
            when=[each for each in (listing.date, listing.round) if each],
            findings=findings(record),
            course=course,
            scores=scores,
            steps=told,
            opening=opening,
            board=board,
            rows=figures.rows(record, course),
            race=figures.race(record, course),
            chart=figures.attempt_map(record, course, board.scene),
            lineups=lineups(record, course),
            colours={side: (colours[side], contrast(colours[side])) for side in record.sides},
            cite=cite,
            file=PurePath(log.file).name,
            head=chain.head(text),
        )
    return Report(title, " · ".join(summary), html, cite.cites, listing)


def _listing(record: Record, linked: bool) -> Listing:
    about, verdict = record.log.about, record.verdict
    number = about.get("round", "")
    said = verdict.headline if verdict.line or not record.whole else ""
    return Listing(
        about.get("date", ""),
        f"Round {number}" if number.isdecimal() else number,
        said,
        record.whole,
        verdict.answer.rule_title or "",
        rule_url(record.rulebook, rule) if linked and (rule := verdict.answer.rule) else "",
    )


def _is_published(rulebook: Rulebook, loader: Loader) -> bool:
    """A stored match keeps its own rule files, which may have changed or gone since."""
    try:
        return loader.load(rulebook.game, rulebook.version, rulebook.overlays).hash == rulebook.hash
    except InputError:
        return False


def _opening(record: Record) -> int:
    """The verdict's line; or else an incident's last choice, or where a match gets under way."""
    if record.verdict.line:
        return record.step_of(record.verdict.line)
    if not record.whole:
        return record.step_of(max((e.line for e in record.inputs if e.word != ROLLS), default=0))
    match = record.blank()
    for step, events in enumerate(record.events):
        fold(match, events)
        if all(marker["at"] for marker in markers(match)):
            return step
    return 0


def _title(record: Record, course: Course) -> str:
    log, names, score = record.log, list(map(record.name, record.sides)), course.scores[-1]
    if record.whole and len(score) == 2:
        return f"{names[0]} {score[0]}\u2013{score[1]} {names[1]}"
    named = " v ".join(names) if any(side in record.verdict.names for side in record.sides) else ""
    stem = PurePath(log.file).stem.replace("-", " ").capitalize()
    written = next((log.lines[line].text.strip() for line in log.titles), "")
    file = stem if log.file.lower().endswith(".match") else ""
    return log.about.get("title") or written or file or named or "An incident"


def _lede(record: Record, position: ToldLine) -> str:
    """The comment with which an incident's log begins."""
    remarks = takewhile(lambda line: line.startswith("#"), (text for _, text in position.above))
    return "" if record.whole else " ".join(line.lstrip("# ") for line in remarks)
