import pytest

from cadsl.bots import play_match
from cadsl.checking.check import examples_of, run_example
from support import shipped

TRAINING = ["outnumbered", "away-goal", "attack-v-defence", "top-v-bottom"]


@pytest.mark.parametrize("overlay", ["core", *TRAINING])
def test_an_overlay_works_on_the_base_text_as_on_the_latest_season(overlay):
    rulebook = shipped().load("counter-attack", "season-3", [overlay])
    examples = examples_of(rulebook)
    assert examples
    assert [fault for each in examples for fault in run_example(rulebook, *each)] == []


@pytest.mark.parametrize("bot", ["tactical", "random"])
@pytest.mark.parametrize(("overlay", "minutes"), [*zip(TRAINING, [90, 90, 30, 60], strict=True)])
def test_bots_play_a_training_game_to_its_own_whistle(overlay, minutes, bot):
    played = play_match(shipped().load("counter-attack", "season-3", [overlay]), 1, bot=bot)
    assert played.stuck is None
    assert played.match.fact("status") == "over"
    assert minutes <= int(played.match.fact("clock").partition(":")[0]) < minutes + 10
    assert sum(event[0] == "HalfOver" for event in played.match.events) == 1
