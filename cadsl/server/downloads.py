"""The routes that look back at a match: its moments, its rules, and the files made from it."""

import re
from urllib.parse import quote

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse

from cadsl.comparison.comparer import Comparer, Terms
from cadsl.comparison.views.differences import incident_entry
from cadsl.drawing.layout import layout
from cadsl.drawing.png import to_png
from cadsl.drawing.svg import to_svg
from cadsl.faults import InputError, Place, error, suggest
from cadsl.judging.explain import explain
from cadsl.judging.explanation import Explanation
from cadsl.judging.replay import judge, open_log
from cadsl.judging.source import Source
from cadsl.logs import chain
from cadsl.logs.given import GIVEN
from cadsl.logs.lines import read_lines
from cadsl.publishing.markup import markdown
from cadsl.server.live import LiveMatch
from cadsl.server.questions import Json
from cadsl.server.wire import TheClub
from cadsl.workers import Parcel

router = APIRouter(prefix="/matches/{id}")


@router.get("/log")
def get_log(club: TheClub, id: str) -> Response:
    with club.match(id) as live:
        return _file(live, live.text.encode(), ".match", "text/plain")


@router.get("/report")
def get_report(club: TheClub, id: str) -> Response:
    from cadsl.publishing.reports.match import report_of

    with club.match(id) as live:
        text = live.text
        opened = open_log(text, _stem(live) + ".match", live.loader)
    # It takes seconds for a whole match, and play need not wait for it.
    return _file(live, report_of(text, *opened).html.encode(), ".html", "text/html")


@router.get("/picture")
def get_picture(club: TheClub, id: str, line: int | None = None) -> Response:
    with club.match(id) as live:
        picture = layout(_explained(live, line).scene, numbers=True)
        return _file(live, to_png(picture), ".png", "image/png")


@router.get("/moments/{line}")
def get_moment(club: TheClub, id: str, line: int) -> Response:
    with club.match(id) as live:
        found = _explained(live, line)
        svg = to_svg(layout(found.scene, numbers=True), f"The board at line {found.line}")
        return JSONResponse(found.as_json() | {"svg": svg})


@router.get("/differences")
def get_differences(club: TheClub, id: str, rules: str) -> Response:
    """Each incident is judged from its recorded position, as by `cadsl diff`."""
    with club.match(id) as live:
        game, terms = live.stored.game, (Terms(), Terms(rules))
        compare = Comparer(Parcel.of(live.loader, game), game, terms)
        compared = compare(Source(live.stored.id, live.text))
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
    return JSONResponse({"incidents": incidents, "notes": compared.notes})


@router.get("/verdict")
def get_verdict(club: TheClub, id: str, rules: str, line: int) -> Response:
    """Play up to a line, judged from the start under another version."""
    with club.match(id) as live:
        later = read_lines(live.text, live.stored.id)
        given = [each.text for each in later if each.number > line and each.tokens[:1] == [GIVEN]]
        text = chain.text_of([*live.lines[: max(line, live.log.position.line)], *given])
        verdict = judge(*open_log(text, live.stored.id, live.loader, rules))
        keys = ("verdict", "line", "rule", "reason")
        return JSONResponse({key: getattr(verdict, key) for key in keys})


@router.get("/rules/{rule}")
def get_rule(club: TheClub, id: str, rule: str) -> Response:
    with club.match(id) as live:
        rules = live.rulebook.rules
        if rule not in rules:
            raise error(Place(id), f"There is no rule {rule!r}.", suggest(rule, rules))

        def html(text: str) -> str:
            return markdown(text, lambda to: f"#/match/{live.stored.id}/rule/{quote(to)}", top=3)

        found = rules[rule]
        return JSONResponse(
            {"rule": rule, "title": found.title, "chapter": found.chapter, "html": html(found.text)}
            | {"readings": list(map(html, found.readings.values()))}
        )


def _explained(live: LiveMatch, line: int | None) -> Explanation:
    if line is None and not live.finding and live.play.inputs:
        line = live.play.inputs[-1].line
    return explain(*open_log(live.text, live.stored.id, live.loader), line=line)


def _stem(live: LiveMatch) -> str:
    name = re.split(r"[/\\]", live.stored.name)[-1].removesuffix(".match")
    return re.sub(r"[^A-Za-z0-9_]+", "-", name).strip("-")[:60] or live.stored.id


def _file(live: LiveMatch, content: bytes, suffix: str, media_type: str) -> Response:
    headers = {"content-disposition": f'attachment; filename="{_stem(live)}{suffix}"'}
    return Response(content, media_type=media_type, headers=headers)
