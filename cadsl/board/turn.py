"""Picks, of the questions that are open, the one that is put now, and says to whom."""

from collections.abc import Sequence

from cadsl.board.live import LiveMatch
from cadsl.board.naming import roll_sentence, words_of
from cadsl.board.replies import Json
from cadsl.checking.board_aids import seldom
from cadsl.judging import phrases
from cadsl.judging.words import Phrase, Words, joined
from cadsl_engine.state import SIDE

MAX_SAID = 2  # verbs in a question's sentence; more are left to its buttons


def addressed(live: LiveMatch, questions: Sequence[Json]) -> list[Json]:
    """Adds to each question who is `asked`, their `sides`, and what is `said` to them.

    An offer that is `seldom` taken, or that only `closes` a side's turn, asks nobody.
    """
    words, side_of = words_of(live), live.play.match.state.columns[SIDE]
    rare = {name for aid in words.rulebook.blocks if aid.kind == "seldom" for name in seldom(aid)}

    def sides(actors: Sequence[str]) -> list[str]:
        return [*dict.fromkeys(side_of.get(who) or who for who in actors)]

    said: str | None
    for question in questions:
        if roll := question.get("roll"):
            asked, said = [roll["who"]], roll_sentence(words, roll)
        else:
            offers = _usual_offers(live, question, rare)
            # What both sides may do gives way to what only one of them can.
            own = [each["who"] for each in offers if len(sides(each["who"])) == 1]
            whose = sides([who for each in own for who in each])
            actors = dict.fromkeys(who for each in offers for who in each["who"])
            asked = [who for who in actors if not whose or sides([who])[0] in whose]
            if not question["required"] and _only_repeats(live, offers):
                asked = []
            said = _choice_sentence(words, offers, asked if len(asked) == 1 else sides(asked))
        question.update(asked=asked, sides=sides(asked), said=said)
    return list(questions)


def leading(questions: Sequence[Json]) -> int | None:
    """Where only rare options are left, the first of them leads."""
    asking = (at for at, question in enumerate(questions) if question["asked"])
    return next(asking, 0 if questions else None)


def _usual_offers(live: LiveMatch, question: Json, rare: set[str]) -> list[Json]:
    optional, offers = not question["required"], question["offers"]
    for offer in offers:
        verb = live.program.verbs[offer["verb"]]
        by_a_side = verb.actor is not None and verb.actor.kind == "side"
        offer["closes"] = optional and by_a_side and not verb.slots
        offer["seldom"] = verb.name in rare or (optional and question["rule"] in rare)
    if not optional and all(offer["seldom"] for offer in offers):
        for offer in offers:
            offer["seldom"] = False
    return [offer for offer in offers if not (offer["seldom"] or offer["closes"])]


def _only_repeats(live: LiveMatch, offers: Sequence[Json]) -> bool:
    """Whether all that is offered is more of the last line, as by going on with a move."""
    verbs = live.program.verbs
    clocks = {verbs[name].word for name in live.program.timers}
    played = (entry for entry in reversed(live.play.inputs) if entry.word not in clocks)
    last = next(played, None)
    offered = {(who, verbs[offer["verb"]].word) for offer in offers for who in offer["who"]}
    routes = all(any(slot.many for slot in verbs[offer["verb"]].slots) for offer in offers)
    return routes and last is not None and offered == {(last.who, last.word)}


def _choice_sentence(words: Words, offers: Sequence[Json], who: Sequence[str]) -> str | None:
    verbs = words.rulebook.program.verbs
    able = [*dict.fromkeys(words.verb(verbs[offer["verb"]].word) for offer in offers)]
    if not 0 < len(able) <= MAX_SAID or not all(who):
        return None
    values = {"who": joined(who, phrases.OR), "verbs": joined([*map(Phrase, able)], phrases.OR)}
    return words.say(phrases.CAN, **values) + "."
