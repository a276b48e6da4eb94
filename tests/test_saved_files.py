"""Rule files and cards, as editors and web pages hand them over."""

import cadsl
from cadsl.league.cards import card_files
from cadsl.versions.library import Library
from tiny_game import race, write_game

LONGER = """\
proposal longer "Longer"
amend track because "Too slow.":
    param stride = 4
    example "Four squares":
        runner R1 at 0,0
        R1 run 4,0
        claim tally 0
"""


def test_a_rule_file_copied_with_no_break_spaces_is_read(tmp_path):
    game = write_game(tmp_path)
    (game / "longer.cadsl").write_text(LONGER.replace(" ", "\xa0"), encoding="utf-8")
    report = cadsl.check(game)
    assert (report.faults, report.examples) == ((), 1)
    assert race(game, "R1 run 4,0", overlays=["longer"]).verdict == "legal"


def test_an_extension_in_capitals_is_still_a_rule_file(tmp_path):
    game, outside = write_game(tmp_path), tmp_path / "Longer.CADSL"
    outside.write_text(LONGER)
    assert race(game, "R1 run 4,0", overlays=[str(outside)]).verdict == "legal"
    outside.rename(game / outside.name)
    assert race(game, "R1 run 4,0", overlays=["longer"]).verdict == "legal"


def test_sets_of_cards_are_found_in_any_case_but_not_a_systems_hidden_files(tmp_path):
    cards = write_game(tmp_path) / "cards"
    cards.mkdir()
    for name in ("Reds.CSV", "blues.csv", "._blues.csv", "blues.xlsx"):
        (cards / name).touch()
    assert set(card_files(Library([tmp_path]), "race")) == {"reds", "blues"}


def test_check_names_the_encoding_that_it_assumed(tmp_path):
    game = write_game(tmp_path)
    (game / "longer.cadsl").write_text(LONGER.replace("Too slow", "Tr\xe8s lent"), "cp1252")
    (warning,) = cadsl.check(game).warnings
    assert "Windows-1252" in warning.cause
