from support import run_cadsl
from tiny_game import with_verb, write_game


def test_a_rule_is_printed_as_of_a_version():
    before, after = (run_cadsl("rule", "duel", "--rules", f"season-{n}").stdout for n in (5, 6))
    assert "star" not in before
    assert "wins the duel outright" in after
    assert "season-6 (2023-02), amended" in after


def test_a_word_finds_its_rules():
    assert run_cadsl("rule", "reckless").stdout.startswith("tackle.reckless:")


def test_a_misspelt_rule_is_found_and_nonsense_is_refused():
    assert run_cadsl("rule", "ofside").stdout.startswith("offside:")
    done = run_cadsl("rule", "xyzzy")
    assert done.returncode == 2
    assert "No rule" in done.stderr


def test_check_passes_sound_rules_and_places_a_fault(tmp_path):
    assert run_cadsl("check", write_game(tmp_path)).returncode == 0
    done = run_cadsl("check", with_verb(tmp_path, "tally = taly"))
    assert done.returncode == 1
    assert "more.cadsl:5:17: Nothing is called 'taly' here. Did you mean 'tally'?" in done.stderr
