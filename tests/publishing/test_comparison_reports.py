import json
import re

from markupsafe import Markup

from report_support import JACKPOT, diff_html, proposal_html
from site_support import link_faults
from support import run_cadsl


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
    done = run_cadsl("propose", "no-jackpot", JACKPOT, "--html", out, "--no-trial")
    html = out.read_text("utf-8")
    assert (done.returncode, html) == (0, proposal_html("no-jackpot", [JACKPOT]))
    figures = re.findall(r"[-+]?\d+\.\d{3}\b", done.stdout.partition("The exact chances")[2])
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
