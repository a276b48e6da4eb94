"""The reports on several values of one number, side by side."""

from collections.abc import Iterator

from cadsl.comparison.totals import Impact
from cadsl.comparison.views.blocks import Bullet, NumberTable, Paragraph, ReportBlock, Title
from cadsl.comparison.views.diff import signed
from cadsl.comparison.views.rates import LEAST, per_match
from cadsl.comparison.views.summary import summary, warnings
from cadsl.judging.chat import MAX_MESSAGE, inert


def variants_report(title: str, impacts: dict[int, Impact]) -> Iterator[ReportBlock]:
    yield Title(title, 1)
    reports, values = [*impacts.values()], tuple(map(str, impacts))
    if all(each.stand_in or each.before.hash == each.after.hash for each in reports):
        reports = [each.best_measured for each in reports]
    tally, topics = (
        max((each.recorded for each in reports), key=lambda t: t.whole),
        reports[0].topics,
    )
    if any(each.changes_choices for each in reports):
        yield Paragraph("It changes what players may choose, so records cannot measure it.")
    elif tally.matches:
        changes = [per_match(each) for each in reports]
        moved = {name for own in changes for name in own if abs(own[name]) >= LEAST}
        measures = sorted(moved.union(topics.spoken), key=lambda name: (topics[name].rank, name))
        rows = [(topics[m].title, *(signed(own.get(m, 0)) for own in changes)) for m in measures]
        rows.append(("Incidents in play", *(f"{each.recorded.in_play:,}" for each in reports)))
        rows.append(("Outcomes that flip", *(f"{each.recorded.flips:,}" for each in reports)))
        yield NumberTable(
            ("Change per match" if tally.of_matches else "Change in all", *values), rows
        )
    played = [{e.measure: e for e in r.simulated.effects} if r.simulated else {} for r in reports]
    if measures := list(dict.fromkeys(name for own in played for name in own)):
        cells = [
            {
                name: signed(e.change, 2) + (f" ± {e.high - e.change:.2f}" if e.high else "")
                for name, e in own.items()
            }
            for own in played
        ]
        rows = [(topics[name].title, *(own.get(name, "") for own in cells)) for name in measures]
        yield NumberTable(("Per match played by bots", *values), rows)
    for value, impact in impacts.items():
        yield Bullet(f"At {value}", (*summary(impact)[1:], *warnings(impact)))


def variants_message(title: str, impacts: dict[int, Impact]) -> str:
    """Each value gets an equal share of one message."""
    room = (MAX_MESSAGE - 200) // len(impacts) - 20
    lines = [f"**{inert(title, 160)}**", ""]
    for value, impact in impacts.items():
        said = [*warnings(impact), *summary(impact)[1:]]
        while len(said) > 1 and len(" ".join(said)) > room:
            said.pop()
        lines.append(f"- **{value}:** {inert(' '.join(said), room)}")
    return "\n".join(lines)
