"""Input whose cost once grew with the square of its size, or without a limit."""

import pytest

import cadsl
from cadsl.faults import MAX_FAULTS
from cadsl.league import cards as reader
from cadsl_engine import walker
from support import shipped, verdict_of
from tiny_game import race, write_game

RULE = 'chapter "More"\nrule extra "Extra":\n    text: More.\n'
HEADING = "number,name,pace,dribbling,heading,high-pass,resilience,shooting,tackling\n"
UNNUMBERED = ",Ada,1,1,1,1,1,1,1\n"


def many(line):
    return "".join(line.format(number) for number in range(MAX_FAULTS * 2))


@pytest.mark.parametrize(
    "text",
    [
        many("slip{}\n"),
        RULE + "    procedure p():\n        if yes:\n" + many("            tally = lost{}\n"),
        RULE + "    also:\n" + many("        [There](nowhere{}).\n"),
        'proposal idea "Idea"\n' + many('repeal absent{} because "Gone."\n'),
    ],
    ids=["syntax", "names", "links", "amendments"],
)
def test_the_checker_stops_once_it_has_enough_faults(tmp_path, text):
    causes = [fault.cause for fault in cadsl.check(write_game(tmp_path, more=text)).faults]
    assert len(causes) == MAX_FAULTS + 1
    assert causes.count("Stopped after 100 faults.") == 1


def test_a_tactic_with_more_faults_than_that_still_blocks_no_verdict(tmp_path):
    tactic = 'tactics "Bots"\nrule keen "Keen":\n    text: Keen.\n    tactic run(all: [Runner]):\n'
    game = write_game(
        tmp_path,
        bots=tactic + many("        propose(Square(1, 1)) scoring spare.worth + {}\n"),
        more=RULE + 'rule spare "Spare":\n    text: Spare.\n    param worth = 1\n',
        idea='proposal idea "Idea"\nrepeal spare because "Unused."\n',
    )
    assert race(game, "R1 run 1,1", overlays=["idea"]).verdict == "legal"


def test_a_verb_cannot_take_values_without_end(tmp_path):
    verb = f"    verb test(runner: Runner{many(', at{}: Square')}) in moves\n"
    (fault,) = cadsl.check(write_game(tmp_path, more=RULE + verb)).faults
    assert (fault.place.line, fault.cause) == (4, "This takes over 50 values.")


def cards(tmp_path, text):
    (tmp_path / "team.csv").write_text(text)
    return reader.read_cards(tmp_path / "team.csv", shipped().load("counter-attack").program).cards


def test_an_empty_column_of_numbers_is_looked_through_once(tmp_path, monkeypatch):
    looks, look = [], reader.Sheet.cell
    monkeypatch.setattr(reader.Sheet, "cell", lambda *given: looks.append(1) or look(*given))
    assert cards(tmp_path, HEADING + UNNUMBERED * 500)[-1].number == 500
    assert len(looks) < 500 * 100


def test_a_spreadsheets_empty_rows_and_columns_count_towards_no_limit(tmp_path):
    text = (HEADING + UNNUMBERED).replace("\n", "," * 16_000 + "\n") + ",,,\n" * 20_000
    assert [card.name for card in cards(tmp_path, text)] == ["Ada"]


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        (UNNUMBERED * 10_001, ":10002:1: This sheet has over 10,000 rows."),
        ("x," * 1_001, ":2:1: This row has over 1,000 columns."),
        (UNNUMBERED.replace("1", "9") * 500, "Stopped after 100 faults."),
    ],
    ids=["rows", "columns", "faults"],
)
def test_a_sheet_past_a_limit_is_refused(tmp_path, rows, said):
    with pytest.raises(cadsl.InputError, match=said):
        cards(tmp_path, HEADING + rows)


def test_saying_who_may_be_placed_does_not_search_the_pitch_for_each(monkeypatch):
    def tries(players):
        log = "".join(f"player A{n} at -16,{n - 6}\n" for n in range(2, 2 + players))
        log += "player H9 at -2,0\nrestart: kick-off\nball: 0,0\nattacking: home\nH9 rolls 4"
        calls.clear()
        verdict = verdict_of(log)
        placed = {who for each in verdict.pending if each.verb == "place" for who in each.who}
        assert len(placed) == players + 1
        return len(calls)

    calls, accepts = [], walker.accepts
    monkeypatch.setattr(walker, "accepts", lambda *given: calls.append(1) or accepts(*given))
    assert tries(10) < 2 * tries(1)
