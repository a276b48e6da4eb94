import json
import re
from fractions import Fraction

import pytest
from markupsafe import Markup

from cadsl.comparison.bot_matches import Effect, Simulated
from cadsl.comparison.results import Shift
from cadsl.comparison.totals import Totals
from cadsl.faults import InputError
from cadsl.publishing.editions import Family
from cadsl.publishing.proposal_pages import proposal_pages
from cadsl.publishing.reports.charts import Bar, interval_bars, shift_bars
from report_support import JACKPOT, REPLAYS, diff_html, proposal_html, source_of
from site_support import link_faults
from support import run_cadsl, shipped


def boards_of(html):
    return re.findall(r'<div class="board">(.*?</svg>)', html, re.S)


def test_a_flipped_incident_is_drawn_as_it_ends_under_each_version():
    html = diff_html("season-5", "season-6", [JACKPOT])
    saved, scored = boards_of(html)
    keeper = r'data-id="A1" transform="(.*?)"'
    assert re.findall(keeper, saved) != re.findall(keeper, scored)
    assert re.findall('viewBox=".*?"', saved) == re.findall('viewBox=".*?"', scored)
    assert all('stroke="#ffe45c"' in board for board in (saved, scored))  # the shot's path
    assert "<mark>Goal for home, scored by H8.</mark>" in html
    assert link_faults({"diff.html": html.encode()}) == []


def test_a_diff_says_when_it_draws_only_some_incidents():
    html = diff_html("season-5", "season-6", [JACKPOT, JACKPOT.read_text("utf-8")], keep=1)
    assert len(boards_of(html)) == 2
    assert "the 1 most telling of 2" in html


def test_a_diff_needs_no_logs():
    html = diff_html("season-5", "season-6", [])
    assert "<del>six-sided die.</del>" in html
    assert boards_of(html) == []


def test_a_proposal_page_holds_the_figures_of_the_text(tmp_path):
    out = tmp_path / "proposal.html"
    done = run_cadsl("propose", "no-jackpot", JACKPOT, "--html", out)
    html = out.read_text("utf-8")
    assert (done.returncode, html) == (0, proposal_html("no-jackpot", [JACKPOT]))
    figures = re.findall(r"[-+]?\d+\.\d{3}\b", done.stdout)
    assert len(figures) >= 4
    assert figures == re.findall(r'class="number">([-+]?\d+\.\d{3})<', html)
    assert "One lucky face should not outweigh a whole card." in Markup(html).striptags()
    assert link_faults({"proposal.html": html.encode()}) == []


def test_html_comes_as_well_as_json_and_never_replaces_a_log(tmp_path):
    out, arguments = tmp_path / "diff.html", ("diff", "season-5", "season-6", JACKPOT)
    done = run_cadsl(*arguments, "--json", "--html", out)
    assert json.loads(done.stdout)
    assert len(boards_of(out.read_text("utf-8"))) == 2
    refused = run_cadsl(*arguments, "--html", tmp_path / "final.match")
    assert (refused.returncode, refused.stdout, [*tmp_path.iterdir()]) == (2, "", [out])


def test_bars_are_in_proportion_about_the_middle():
    tally = Totals()
    for name, before, after in (("Up", 10, 11), ("Down", 5, 4), ("Same", 3, 3)):
        tally.expectations.total.add((name, ""), Shift(Fraction(before), Fraction(after)))
    assert shift_bars(tally) == [Bar("Up", "+10.0%", 50, 25), Bar("Down", "-20.0%", 0, 50)]
    effects = Effect("Sure", 10, 13, 3, 2, 4), Effect("Luck", 5, 5, 0, -1, 1)
    assert interval_bars(Simulated(1, 9, 0, (*effects, Effect("Never", 0, 0, 0, 0, 0)))) == [
        Bar("Sure", "+30.0%", 75, 25, 87.5, True),
        Bar("Luck", "0", 25, 50, 50, False),
    ]


@pytest.mark.parametrize(
    ("name", "said"), [("no-jakpot", "Did you mean 'no-jackpot'"), ("no-jackpot", "no match of")]
)
def test_a_site_needs_a_known_proposal_and_matches_of_its_game(name, said):
    families = [Family(shipped(), "counter-attack")]
    logs = [source_of(REPLAYS / "d20-football" / "foul.match")]
    with pytest.raises(InputError, match=said):
        proposal_pages(shipped(), families, [name], logs, 1)
