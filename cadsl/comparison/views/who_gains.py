"""The sentence of a summary that says who gains, or else that the figures cannot tell."""

from collections import Counter

from cadsl.comparison.gainers import HANDFUL, Stake, stakes
from cadsl.comparison.results import Kind
from cadsl.comparison.totals import Impact, Totals
from cadsl.comparison.views.diff import counted
from cadsl.comparison.views.rates import LEAST, logs_named, often, per_match, rate, rounded
from cadsl_engine.values import listed

NEARLY_ALL = 0.9  # of the choices gained or lost; with fewer, no one role is named


def by_chances(impact: Impact) -> str:
    gain, loss = stakes(impact.recorded.expectations, impact.topics)
    told = [_stake(impact, each) for each in (gain, loss) if each]
    if len(told) == 1:
        told.append(f"the other side {'loses' if gain else 'gains'} by it")
    if told:
        return f"A {told[0]}, and {'a ' * bool(gain and loss)}{told[1]}."
    expected = impact.recorded.expectations
    changes = per_match(impact)
    for measure in sorted(changes, key=lambda each: abs(changes[each]) < LEAST):
        if (topic := impact.topics[measure]).sign:
            change = float(expected.total.shifts[measure, ""].change / expected.cases[measure])
            fate = "gains" if change * topic.sign > 0 else "loses"
            which = "has the extra" if change > 0 else "would have had the"
            size = rate(topic, 100 * change, a_match=False)
            return f"The side that {which} {topic.many} {fate} ({size} in 100 such incidents)."
    return "These figures do not show who gains."


def by_places(impact: Impact) -> str:
    """Who would rise furthest in a league's table, and who would fall furthest."""
    now, then = ({row.side: row.position for row in table} for table in impact.tables)
    moves = sorted(now.keys() & then, key=lambda team: (then[team] - now[team], now[team]))
    told = [
        f"{team} would {way} from place {now[team]} to {then[team]}"
        for team, way, sign in ((moves[0], "rise", -1), (moves[-1], "fall", 1))
        if (then[team] - now[team]) * sign > 0
    ]
    return f"It changes the league's table: {listed(told or ['for now, no team changes places'])}."


def by_play(impact: Impact) -> str:
    """Where choices change or only bots have played: a team if one stands out, or else a role."""
    if said := _teams(impact) or _choices(impact):
        return said
    if impact.recorded.expectations.moved and not impact.changes_choices:
        return by_chances(impact)
    if impact.simulated and impact.simulated.pairs:
        return "These matches do not show who gains."
    return "Who gains is unknown too."


def choices_by_role(impact: Impact) -> tuple[Totals, Counter[str], Counter[str]]:
    """The logs to go by, and the lines in them that only the new rules allow, and only the old."""
    tally = impact.sample or impact.best_measured.recorded

    def of(wanted: Kind) -> Counter[str]:
        return Counter({role: n for (kind, role), n in tally.roles.items() if kind == wanted})

    return tally, of("legal"), of("illegal")


def _teams(impact: Impact) -> str:
    topic = impact.topics[impact.topics.weightiest]
    leads = impact.simulated.leads if impact.simulated else ()
    clear = [each for each in leads if each.margin and abs(each.change) > each.margin]
    clear.sort(key=lambda each: -abs(each.change))
    told = []
    for fate, sign in (("gain", topic.sign), ("loss", -topic.sign)):
        if lead := next((each for each in clear if each.change * sign > 0), None):
            size = f"{rounded(abs(lead.change))} a match"
            told.append(f"a {fate} for {lead.team} ({size})")
    if not told:
        return ""
    return f"Counting {topic.many} for and against, the bots' matches show {listed(told)}."


def _choices(impact: Impact) -> str:
    tally, gained, lost = choices_by_role(impact)

    def times(count: int) -> str:
        if impact.sample and (played := impact.simulated):
            # Each version played half of the sample, which has no pair that went alike.
            share = tally.matches / 2 * played.pairs / (played.pairs - played.alike)
            return f"about {often(count / share)}"
        if tally.of_matches:
            return f"about {often(float(count / tally.played))}"
        return f"{counted(count, 'time')} in {logs_named(tally)}"

    ones = [one for each in impact.outline.triggers if (one := impact.topics[each].one)]
    if ones and lost:
        return (
            f"It bears on a side that has {'an' if ones[0][0] in 'aeiou' else 'a'}"
            f" {listed(ones, 'or')}, and rules out what was played {times(lost.total())}."
        )
    told = []
    for fate, roles in (("gains", gained), ("loses", lost)):
        for role, count in roles.most_common(1):
            if not role or count < NEARLY_ALL * roles.total():
                role, count = "one side or the other", roles.total()
            told.append(f"{role} {fate} a choice (used {times(count)})")
    if not told:
        return ""
    unseen = "; only bots can show any that is gained" * (not gained and not impact.sample)
    said = ", and ".join(told)
    return f"{said[0].upper()}{said[1:]}{unseen}."


def _stake(impact: Impact, stake: Stake) -> str:
    first, last = stake.ratings[0], stake.ratings[-1]
    ratings = f"{first} to {last}" if stake.is_range else listed([*map(str, stake.ratings)], "or")
    change = rate(impact.topics[stake.measure], float(100 * stake.change), a_match=False)
    attribute = stake.attribute.replace("-", " ")
    who = f"with {attribute} {ratings}"
    if stake.is_all and stake.rolls >= HANDFUL:  # to name them would suggest that others differ
        who = f"who rolls for {attribute}" if first < last else f"{who}, the only rating seen,"
    return (
        f"{impact.outline.carriers.get(stake.attribute, 'piece')} {who}"
        f" {'gains' if stake.gain else 'loses'} most"
        f" ({change}{' for the other side' * (not stake.own)} in 100 {stake.purpose} rolls)"
    )
