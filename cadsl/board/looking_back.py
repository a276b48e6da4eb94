"""The requests that look back at a match: its moments, its rules, and the files made from it."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Annotated
from urllib.parse import quote

from cadsl.board.live import LiveMatch
from cadsl.board.live_matches import LiveMatches
from cadsl.board.replies import Json, Reply, file_reply
from cadsl.board.verdicts import remarks
from cadsl.drawing.layout import layout
from cadsl.drawing.svg import to_svg
from cadsl.faults import InputError, Place, error, suggest
from cadsl.judging.card import verdict_card
from cadsl.judging.explain import explain
from cadsl.judging.explanation import Explanation
from cadsl.judging.other_season import two_answers
from cadsl.judging.replay import judge, open_log
from cadsl.judging.source import Source
from cadsl.logs import chain
from cadsl.publishing.markup import markdown
from cadsl.versions.loader import Loader
from cadsl.versions.parcel import Parcel

Then = Annotated[Sequence[str], range(501)]  # lines that were refused, for a download to keep


def get_log(matches: LiveMatches, id: str, then: Then = ()) -> Reply:
    with matches.open(id) as live:
        return _file(live, live.source(then).read().encode(), ".match", "text/plain")


def get_report(matches: LiveMatches, id: str, then: Then = ()) -> Reply:
    with matches.open(id) as live:
        source = live.source(then)._replace(name=_stem(live) + ".match")
    html = matches.slowly(partial(_report, source, _packed(live.today, live.stored.game)))
    return _file(live, html.encode(), ".html", "text/html")


def get_picture(matches: LiveMatches, id: str, line: int | None = None, then: Then = ()) -> Reply:
    from cadsl.drawing.png import to_png

    live, found = _explained(matches, id, line, then)
    return _file(live, to_png(verdict_card(found.answer, found.scene)), ".png", "image/png")


def get_drawing(matches: LiveMatches, id: str, line: int | None = None, then: Then = ()) -> Reply:
    """The picture as SVG, which needs no Pillow."""
    live, found = _explained(matches, id, line, then)
    drawn = to_svg(verdict_card(found.answer, found.scene), found.answer.headline)
    return _file(live, drawn.encode(), ".svg", "image/svg+xml")


def get_moment(matches: LiveMatches, id: str, line: int) -> Json:
    _, found = _explained(matches, id, line)
    svg = to_svg(layout(found.scene, numbers=True), f"The board at line {found.line}")
    return found.as_json() | {"svg": svg}


def get_differences(matches: LiveMatches, id: str, rules: str) -> Json:
    """Each incident is judged from its recorded position, as by `cadsl diff`."""
    with matches.open(id) as live:
        game, source = live.stored.game, Source(live.stored.id, live.text)
    found: Json = matches.slowly(
        partial(_differences, source, _packed(live.loader, game), game, rules)
    )
    return found


def _report(source: Source, loader: Loader) -> str:
    from cadsl.publishing.reports.match import report_of

    return report_of(source.read(), *source.open(loader)).html


def _differences(source: Source, loader: Parcel, game: str, rules: str) -> Json:
    from cadsl.comparison.logs import LogComparer, Selection
    from cadsl.comparison.views.diff import incident_entry

    compared = LogComparer(loader, game, (Selection(), Selection(rules)))(source)
    if compared.faults:
        raise InputError(compared.faults)
    incidents: list[Json] = []
    for each in compared.incidents:
        entry = incident_entry(each)
        headline = entry.text.removeprefix(f"{each.file}:{each.line}: ")
        incidents.append(
            {"line": each.line, "lines": each.lines, "kind": each.kind, "rule": each.rule}
            | {"headline": headline, "details": entry.details}
        )
    return {"incidents": incidents, "notes": compared.notes}


def get_verdict(matches: LiveMatches, id: str, rules: str = "", line: int | None = None) -> Json:
    """Play up to a line, judged from the start under another version. With neither, its replay."""
    with matches.open(id) as live:
        if not rules and line is None:
            return judge(*live.source().open(live.today)).as_json()
        end = len(live.lines) if line is None else max(line, live.log.position.line)
        given = [live.lines[number - 1] for number in sorted(live.givens) if number > end]
        text = chain.text_of([*live.lines[:end], *given])
    verdict = judge(*open_log(text, live.stored.id, live.loader, rules))
    found = {key: getattr(verdict, key) for key in ("verdict", "line", "rule", "reason")}
    own, other = two_answers(text, live.stored.id, live.loader, rules)
    return found | remarks(verdict) | {"answer": other.as_json(), "own_answer": own.as_json()}


def get_rule(matches: LiveMatches, id: str, rule: str) -> Json:
    with matches.open(id) as live:
        rules = live.rulebook.rules
        if rule not in rules:
            raise error(Place(id), f"There is no rule {rule!r}.", suggest(rule, rules))

        def html(text: str) -> str:
            return markdown(text, lambda to: f"#/match/{live.stored.id}/rule/{quote(to)}", top=3)

        found = rules[rule]
        return {
            "rule": rule,
            "title": found.title,
            "chapter": found.chapter,
            "html": html(found.text),
        } | {"readings": list(map(html, found.readings.values()))}


def _explained(
    matches: LiveMatches, id: str, line: int | None, then: Then = ()
) -> tuple[LiveMatch, Explanation]:
    with matches.open(id) as live:
        if line is None and not (live.finding or then) and live.play.inputs:
            line = live.play.inputs[-1].line
        source = live.source(then)
    return live, explain(*source.open(matches.loader), line=line)


def _packed(loader: Loader, game: str) -> Parcel:
    """So that it can be sent to another process. A stored match may outlive its game's files."""
    if isinstance(loader, Parcel):
        return loader
    return Parcel.of(loader, game) if game in loader.library.games() else Parcel({})


def _stem(live: LiveMatch) -> str:
    name = re.split(r"[/\\]", live.stored.name)[-1].removesuffix(".match")
    return re.sub(r"[^A-Za-z0-9_]+", "-", name).strip("-")[:60] or live.stored.id


def _file(live: LiveMatch, content: bytes, suffix: str, media_type: str) -> Reply:
    return file_reply(_stem(live) + suffix, media_type, content)
