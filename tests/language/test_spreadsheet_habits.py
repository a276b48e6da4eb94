"""What an organiser who writes spreadsheet formulas types into a first house rule."""

import pytest

import cadsl

HEAD = 'proposal form "In form"\n\namend shot.modifiers because "Why not.":\n'
SHOT = "game: counter-attack\nplayer H9 at 14,0 shooting 4\nball: H9\nH9 shoot 19,0\nH9 rolls 3\n"


def judged(folder, line):
    rule = folder / "form.cadsl"
    rule.write_text(f"{HEAD}    {line}\n")
    return cadsl.replay_text(SHOT, overlays=[str(rule)])


def test_a_bonus_may_have_a_plus_sign(tmp_path):
    verdict = judged(tmp_path, 'add to shot-modifiers: "in form": +1 if holder.yellows == 0')
    assert "in form 1, die 3 = 8" in verdict.answer.numbers[0]


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ('add to shot-modifiers: "x": IF(holder.yellows > 0, -1, 0)', "if TEST then A else B"),
        ("on Goal(scorer): scorer.yellows = 0", "belongs to a Player, but .* is a Side"),
        ("state Player.goals: Int = 0", "'goals' is already declared at .*chapters"),
    ],
)
def test_a_slip_is_found_in_the_organisers_own_file(tmp_path, line, advice):
    with pytest.raises(cadsl.InputError, match=advice) as problem:
        judged(tmp_path, line)
    assert problem.value.faults[0].place.file.endswith("form.cadsl")
