"""The requests that look back at a match: its moments, its rules, and the files made from it."""

import re
from urllib.parse import quote

from cadsl.board.live import LiveMatch
from cadsl.board.live_matches import LiveMatches
from cadsl.board.replies import Json, Reply, file_reply
from cadsl.drawing.layout import layout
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


def get_log(matches: LiveMatches, id: str) -> Reply:
    with matches.open(id) as live:
        return _file(live, live.text.encode(), ".match", "text/plain")


def get_report(matches: LiveMatches, id: str) -> Reply:
    from cadsl.publishing.reports.match import report_of

    with matches.open(id) as live:
        text = live.text
        opened = open_log(text, _stem(live) + ".match", live.loader)
    # It takes seconds for a whole match, and play need not wait for it.
    return _file(live, report_of(text, *opened).html.encode(), ".html", "text/html")


def get_picture(matches: LiveMatches, id: str, line: int | None = None) -> Reply:
    from cadsl.drawing.png import to_png

    with matches.open(id) as live:
        picture = layout(_explained(live, line).scene, numbers=True)
        return _file(live, to_png(picture), ".png", "image/png")


def get_moment(matches: LiveMatches, id: str, line: int) -> Json:
    with matches.open(id) as live:
        found = _explained(live, line)
        svg = to_svg(layout(found.scene, numbers=True), f"The board at line {found.line}")
        return found.as_json() | {"svg": svg}


def get_differences(matches: LiveMatches, id: str, rules: str) -> Json:
    """Each incident is judged from its recorded position, as by `cadsl diff`."""
    from cadsl.comparison.logs import LogComparer, Selection
    from cadsl.comparison.views.diff import incident_entry
    from cadsl.workers import Parcel

    with matches.open(id) as live:
        game, terms = live.stored.game, (Selection(), Selection(rules))
        compare = LogComparer(Parcel.of(live.loader, game), game, terms)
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
    return {"incidents": incidents, "notes": compared.notes}


def get_verdict(matches: LiveMatches, id: str, rules: str, line: int) -> Json:
    """Play up to a line, judged from the start under another version."""
    with matches.open(id) as live:
        later = read_lines(live.text, live.stored.id)
        given = [each.text for each in later if each.number > line and each.tokens[:1] == [GIVEN]]
        text = chain.text_of([*live.lines[: max(line, live.log.position.line)], *given])
        verdict = judge(*open_log(text, live.stored.id, live.loader, rules))
        keys = ("verdict", "line", "rule", "reason")
        return {key: getattr(verdict, key) for key in keys}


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


def _explained(live: LiveMatch, line: int | None) -> Explanation:
    if line is None and not live.finding and live.play.inputs:
        line = live.play.inputs[-1].line
    return explain(*open_log(live.text, live.stored.id, live.loader), line=line)


def _stem(live: LiveMatch) -> str:
    name = re.split(r"[/\\]", live.stored.name)[-1].removesuffix(".match")
    return re.sub(r"[^A-Za-z0-9_]+", "-", name).strip("-")[:60] or live.stored.id


def _file(live: LiveMatch, content: bytes, suffix: str, media_type: str) -> Reply:
    return file_reply(_stem(live) + suffix, media_type, content)
