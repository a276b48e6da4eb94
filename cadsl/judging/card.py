"""The verdict card: an answer, laid out round the board on which it was given."""

from cadsl.drawing.card import CardWords, card
from cadsl.drawing.scene import Scene
from cadsl.drawing.shapes import Picture
from cadsl.drawing.svg import to_svg
from cadsl.judging.verdict import Answer


def verdict_card(answer: Answer, scene: Scene) -> Picture:
    """It says what the answer rests on too, since a card is passed on without its log."""
    words = CardWords(
        tone=answer.tone,
        label=" · ".join(
            filter(None, [answer.label, answer.at_line if answer.tone != "good" else None])
        ),
        headline=answer.headline,
        details=answer.reasons,
        numbers=answer.numbers,
        rule=answer.under_rule or "",
        small_print=[*answer.caveats[:4], *answer.otherwise[:2], answer.rules],
    )
    return card(scene, words)


def card_svg(answer: Answer, scene: Scene) -> str:
    """This needs neither Pillow nor a font."""
    return to_svg(verdict_card(answer, scene), answer.headline)
