"""The sentence of a summary that says who gains, or else that the figures cannot tell."""

from collections import Counter

from cadsl.comparison.gainers import Stake, stakes
from cadsl.comparison.results import Kind
from cadsl.comparison.totals import Impact, Totals
from cadsl.comparison.views.diff import counted
from cadsl.comparison.views.rates import LEAST, logs_named, per_match, rate, rounded
from cadsl_engine.values import listed

NEARLY_ALL = 0.9  # of the choices gained or lost; with fewer, no one role is named


def by_chances(impact: Impact) -> str:
    gain, loss = stakes(impact.recorded.expectations, impact.topics)
    told = [_stake(impact, each) for each in (gain, loss) if each]
    if len(told) == 1:
        told.append(f"the other side {'loses' if gain else 'gains'} by it")
    if told:
        return f"A {told[0]}, and {'a ' * bool(gain and loss)}{told[1]}."
    for measure, change in per_match(impact).items():
        if (topic := impact.topics[measure]).sign and abs(change) >= LEAST:
            fate = "gains" if change * topic.sign > 0 else "loses"
            which = "has the extra" if change > 0 else "goes without those"
            return f"The side that {which} {topic.many} {fate}, and no roll favours any rating."
    return "No roll favours any rating, so these figures do not show who gains."


def by_play(impact: Impact) -> str:
    """Where choices change or only bots have played: a team if one stands out, or else a role."""
    if said := _teams(impact) or _choices(impact):
        return said
    if impact.simulated and impact.simulated.pairs:
        return "No side does better beyond luck, so these matches do not show who gains."
    return "Who gains is unknown too."


def choices_by_role(impact: Impact) -> tuple[Totals, Counter[str], Counter[str]]:
    """The logs to go by, and the lines in them that only the new rules allow, and only the old."""
    tally = impact.sample or impact.recorded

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
    where = logs_named(tally)
    if impact.sample:
        where = f"{counted(tally.matches // 2, 'pair')} of the bots' matches"
    ones = [one for each in impact.outline.triggers if (one := impact.topics[each].one)]
    if ones and lost:
        return (
            f"It bears on a side that has {'an' if ones[0][0] in 'aeiou' else 'a'}"
            f" {listed(ones, 'or')}, and rules out {counted(lost.total(), 'choice')} in {where}."
        )
    told = []
    for fate, roles in (("gains", gained), ("loses", lost)):
        for role, count in roles.most_common(1):
            if not role or count < NEARLY_ALL * roles.total():
                role, count = "one side or the other", roles.total()
            told.append(f"{role} {fate} {counted(count, 'choice')}")
    if not told:
        return ""
    unseen = "; only bots can show any that are gained" * (not gained and not impact.sample)
    said = ", and ".join(told)
    return f"{said[0].upper()}{said[1:]}, in {where}{unseen}."


def _stake(impact: Impact, stake: Stake) -> str:
    first, last = stake.ratings[0], stake.ratings[-1]
    ratings = f"{first} to {last}" if stake.is_range else listed([*map(str, stake.ratings)], "or")
    change = rate(impact.topics[stake.measure], float(100 * stake.change), a_match=False)
    return (
        f"{impact.outline.carriers.get(stake.attribute, 'piece')} with"
        f" {stake.attribute.replace('-', ' ')} {ratings} {'gains' if stake.gain else 'loses'} most"
        f" ({change}{' for the other side' * (not stake.own)} in 100 {stake.purpose} rolls)"
    )
