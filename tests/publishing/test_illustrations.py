"""What is drawn for a rule shows in that rule's pictures."""

import pytest

from cadsl.publishing.figures import Studio, empty_board
from support import shipped


@pytest.mark.parametrize("game", ["counter-attack", "d20-football"])
def test_each_illustration_is_in_a_picture_of_one_of_its_rules(game):
    rulebook, studio = shipped().load(game), Studio()
    empty, pictures = empty_board(rulebook), {}

    def shown(name):
        if name not in pictures:
            rule = rulebook.rules[name]
            images = [
                studio.figure(rulebook, rule, each, empty).image for each in rule.examples[:2]
            ]
            images = images or [studio.illustration(rulebook, name, empty)]
            pictures[name] = b"".join(studio.files[image.path] for image in images if image)
        return pictures[name].decode()

    drawn = [each for each in rulebook.program.drawing if each.rules]
    assert drawn
    for each in drawn:
        key = f">{each.title or each.name.replace('-', ' ')}</text>"
        assert any(key in shown(rule) for rule in each.rules), each.name


def test_the_thirds_the_area_and_the_goals_have_a_picture_and_the_teams_have_none():
    rulebook = shipped().load("counter-attack")
    empty, rules = empty_board(rulebook), ("pitch.ends", "pitch.area", "pitch.goal", "teams")
    assert [bool(Studio().illustration(rulebook, r, empty)) for r in rules] == [True] * 3 + [False]
