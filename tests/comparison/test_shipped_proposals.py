"""Every shipped proposal: each sentence of its summary against its JSON, and its first screen."""

import re
from fractions import Fraction
from functools import cache

import pytest

from cadsl.bots.simulation import Start
from cadsl.comparison.bot_matches import Plan
from cadsl.comparison.request import Workers
from cadsl.comparison.views.as_json import proposal_json
from cadsl.comparison.views.summary import chat_message
from cadsl.publishing.reports.comparison import proposal_page
from comparison_support import comparison_of
from report_support import REPLAYS, tallied
from support import ROOT

SHIPPED = {path.stem: path.parts[-3] for path in sorted(ROOT.glob("rules/*/proposals/*.cadsl"))}
WHO = {
    "back-heel": "The side that is attacking gains",
    "carrier-keeps-ties": "dribbling.* gains most .* tackling.* loses most",
    "four-four-three": "The side that is attacking gains .* the side that is not attacking loses",
    "no-jackpot": "gains most .* loses most",
    "off-balance": "nobody gains or loses",
    "persistent-fouling": "The side that has the extra yellow cards loses",
    "poacher": "no card has the trait “poacher”.* nobody gains or loses",
    "roll-under": "gains most .* loses most",
    "sin-bin": "It bears on a side that has a yellow card",
    "steal-on-nine": "with tackling [4-6][^(]* gains most",
}
NUMBER = r"[-+]?\d[\d,.]*(?<![,.])"


@cache
def measured(name):
    """On the start of two matches, or on a game's disputes. Bots play one half, for speed."""
    comparison = comparison_of(name, SHIPPED[name])
    if comparison.game != "counter-attack":
        logs = sorted((REPLAYS / comparison.game).glob("*.match"))
        tally = tallied(comparison, [log for log in logs if "bots" not in log.name], keep=1)
        return comparison.impact(tally)
    if comparison.impact(tallied(comparison, [])).changes_choices:
        start = Start.fixture(comparison.books[0])
        plan = Plan(2, 1, (start._replace(text="half: 2\n" + start.text),))
        return comparison.report(tallied(comparison, []), plan, Workers(1), asked=True, trial=False)
    whole = [log.read_text("utf-8") for log in sorted((REPLAYS / "league").glob("*.match"))[2:4]]
    lines = None if name == "persistent-fouling" else 450  # it begins with a side's third foul
    logs = ["".join(log.splitlines(keepends=True)[:lines]) for log in whole]
    return comparison.impact(tallied(comparison, logs, keep=1))


def number(text):
    return float(text.replace(",", ""))


class Reader:
    """Each method that has a pattern for its docstring checks the words that match it."""

    def __init__(self, impact):
        self.json, self.topics = proposal_json(impact), impact.topics
        self.bots = self.json["simulated"] or {}
        self.share = self.json["matches"] if self.json["per_match"] else 1
        shifts = self.json["expected"].items()
        self.changes = {m: float(Fraction(s["change"])) / self.share for m, s in shifts}

    def unchecked(self, sentence):
        for method in vars(Reader).values():
            if callable(method) and method.__doc__:
                pattern = re.compile(method.__doc__.replace("#", f"({NUMBER})"))
                for found in pattern.finditer(sentence):
                    method(self, *found.groups())
                sentence = pattern.sub("", sentence)
        return re.sub(r"\b(and|with|[Aa]|Expect about)\b|[ ,.:]", "", sentence)

    def measure(self, words):
        (found,) = (name for name, topic in self.topics.declared.items() if words in topic[:2])
        return found

    def often(self, words):
        count, _, every = words.partition(" every ")
        count = {"once": 1, "twice": 2}.get(count.split()[0]) or number(count.split()[0])
        return pytest.approx(count / number(every.split()[0] if every else "1"), rel=0.17)

    def felt(self, odds, outcome, incidents, matches):
        r"""It would change the odds about ([^,(]+)(?:, and an outcome about (.+))? \(# incidents? in # matches played by bots\)"""  # noqa: E501
        assert number(incidents) == self.json["in_play"]
        assert number(matches) == self.json["matches_by_bots"] == self.json["matches"]
        assert number(incidents) / self.share == self.often(odds)
        if outcome:
            assert float(Fraction(self.json["expected_flips"])) / self.share == self.often(outcome)

    def flips(self, incidents, logs, flips):
        """It could make a difference to # incidents in # logs, and .* dice # outcomes? flips?"""
        wanted = [self.json[key] for key in ("in_play", "matches", "flips")]
        assert [*map(number, (incidents, logs, flips))] == wanted

    def never(self, matches, why):
        """It never came into play in # matches played by bots: (.+)"""
        assert (self.json["in_play"], self.json["matches"]) == (0, number(matches))
        assert self.json["reached"] or not why.startswith("wherever")

    def no_effect(self):
        """So it would have had no effect there.*|It (?:would bear on the|could still matter).*"""
        assert not any([self.json["flips"], self.json["possible_flips"], *self.changes.values()])

    def stake(self, attribute, ratings, everyone, fate, size, way, what, other, purpose):
        r"""\w+ (?:with|who rolls for) ([a-z ]+?)(?: (\d[\d, tor]*?))?(, the only rating seen,)? (gains|loses) most \(# (more|fewer) (.+?)( for the other side)? in 100 (.+?) rolls\)"""  # noqa: E501
        named = [*map(int, re.findall(r"\d+", ratings or ""))]
        named = range(named[0], named[1] + 1) if " to " in (ratings or "") else named
        measure, side = self.measure(what), "against" if other else "for"
        rows = {
            row["rating"]: row
            for row in self.json["by_attribute"]
            if (row["purpose"], row["attribute"]) == (purpose, attribute.replace(" ", "-"))
        }
        sums = {
            rating: sum(
                Fraction(each["change"])
                for each in row["expected"]
                if (each["measure"], each["side"]) == (measure, side)
            )
            for rating, row in rows.items()
        }
        own = [rating for rating in rows if rating in named or not ratings]
        assert not everyone or len(rows) == 1
        change = sum(sums[n] for n in own) / sum(rows[n]["opportunities"] for n in own)
        sign = 1 if way == "more" else -1
        assert float(100 * change) == pytest.approx(sign * number(size), rel=0.05)
        assert (sign * self.topics[measure].sign * (-1 if other else 1) > 0) == (fate == "gains")
        assert all(sign * sums[n] > 0 for n in own)
        assert max(rows, key=lambda n: sign * sums[n] / rows[n]["opportunities"]) in own

    def other_side(self):
        """the other side (?:gains|loses) by it"""
        assert self.json["opportunities_changed"]

    def burden(self, what, size):
        r"""The side that has the extra (.+) loses \(# more .+ in 100 such incidents\)"""
        each = self.changes[self.measure(what)] * self.share / self.json["opportunities_changed"]
        assert 100 * each == pytest.approx(number(size), rel=0.05)
        assert self.changes[self.measure(what)] > 0 > self.topics[self.measure(what)].sign
        rolls = (each for row in self.json["by_attribute"] for each in row["expected"])
        assert {each["change"] for each in rolls} <= {"0"}

    def unmoved(self, nearly, headings):
        """(next to )?no direct change in ([a-z, ]+)"""
        for heading in re.split(", | or ", headings):
            for measure in self.topics.headings[heading]:
                assert abs(self.changes.get(measure, 0)) <= (0.02 if nearly else 0)

    def interval(self, low, fewer, high, way, what):
        r"""On average, 100 such matches have between # (fewer )?and # (more|fewer) (.+) \(95% .+"""
        sign = 1 if way == "more" else -1
        said = sorted([number(low) * (-1 if fewer else sign), number(high) * sign])
        change = self.changes[self.measure(what)]
        margin = self.json["per_match"][self.measure(what)]["margin"]
        assert 0 <= 100 * (change - margin) - said[0] < 1
        assert 0 <= said[1] - 100 * (change + margin) < 1

    def one(self, more, what, fewer, every):
        """one (more )?([a-z -]+?)( fewer)? (?:every # matches|a match)"""
        assert bool(more) != bool(fewer)
        every = number(every or "1") * (1 if more else -1)
        assert 1 / self.changes[self.measure(what)] == pytest.approx(every, abs=0.5)

    def rate(self, size, way, what, every):
        """(?:In all these logs together, expect )?# (more|fewer) ([a-z -]+?)(?: a match| every # matches|(?=,|[.]| and))"""  # noqa: E501
        size = number(size) * (1 if way == "more" else -1)
        change = self.changes[self.measure(what)] * number(every or "1")
        assert change == pytest.approx(size, rel=0.05, abs=0.5 * bool(every))

    def exact(self, few):
        """These chances are exact for the choices that were made, but (?:# .* too few|players).*"""
        assert number(few) == self.json["in_play"] < 5 if few else self.json["in_play"] >= 5

    def left_out(self, count):
        """These chances are exact .*, but leave out # incidents?, and so may mislead"""
        assert number(count) == self.json["opportunities_unreckoned"]

    def played(self, pairs):
        """It changes what players may choose, .*, and bots played # pairs .* and without"""
        assert (self.json["changes_choices"], self.bots["pairs"]) == (True, number(pairs))

    def used(self, word, often):
        """using “(.+)” about ([^.]+(?:[.][0-9].+ match)?)"""
        times = self.bots["new_actions"][word] / self.bots["pairs"]
        assert times == self.often(often)

    def unclear(self, pairs):
        """# pairs of matches are too few to tell an effect on .+ from luck"""
        assert number(pairs) == self.bots["pairs"] < 30

    def only_bots(self):
        """People may play it otherwise than bots do"""
        assert self.bots

    def in_a_match(self, count):
        differed = 1 - self.bots["alike"] / self.bots["pairs"]
        return count / (self.json["choices"]["matches"] / 2) * differed

    def choices(self, role, fate, often):
        r"""[Tt](he side that [a-z ]+) (gains|loses) a choice \(used about (.+?)\)"""
        roles = self.json["choices"]["gained" if fate == "gains" else "lost"]
        assert roles[f"t{role}"] >= 0.9 * sum(roles.values())
        assert self.in_a_match(roles[f"t{role}"]) == self.often(often)

    def ruled_out(self, often):
        """It bears on a side that has a yellow card, and rules out what was played about (.+)[.]"""
        assert self.in_a_match(sum(self.json["choices"]["lost"].values())) == self.often(often)


@pytest.mark.parametrize("name", SHIPPED)
def test_each_sentence_is_borne_out_by_the_figures(name):
    impact = measured(name)
    reader = Reader(impact)
    what, *rest = said = reader.json["summary"]
    assert " ".join(impact.outline.about[0].split()).startswith(what)
    assert [reader.unchecked(sentence) for sentence in rest] == [""] * len(rest), rest
    assert re.search(WHO[name], " ".join(rest))
    assert 3 <= len(said) <= 5
    assert "…" not in chat_message(impact)


def test_the_whole_summary_is_on_a_phones_first_screen(page):
    page.set_viewport_size({"width": 390, "height": 664})  # of 844, less the browser's own bars
    for name, game in SHIPPED.items():
        impact = measured(name)
        page.set_content(proposal_page(comparison_of(name, game), impact).html)
        for sentence in proposal_json(impact)["summary"]:
            box = page.get_by_text(sentence, exact=True).first.bounding_box()
            assert box["y"] + box["height"] <= 664, (name, sentence)
        assert page.evaluate("document.documentElement.scrollWidth") == 390, name
