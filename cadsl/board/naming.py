"""What the board calls things, in the words that verdicts use."""

from contextlib import suppress
from itertools import groupby

from cadsl.board.live import LiveMatch, once_a_head
from cadsl.board.replies import Json
from cadsl.faults import InputError
from cadsl.judging import phrases
from cadsl.judging.rejudging import worded_like
from cadsl.judging.words import Words
from cadsl.language.rulebook import Rulebook
from cadsl_engine.answers import usage
from cadsl_engine.program import Verb
from cadsl_engine.state import NAME


def presented(live: LiveMatch) -> Rulebook:
    """The match's rules. Those from before wording and the board's aids borrow today's."""
    rulebook = live.rulebook
    with suppress(InputError):
        if not rulebook.program.wording:
            today = live.today.load(rulebook.game)
            rare = (block for block in today.blocks if block.kind == "seldom")
            return worded_like(rulebook, today)._replace(blocks=(*rulebook.blocks, *rare))
    return rulebook


@once_a_head
def words_of(live: LiveMatch) -> Words:
    names = live.play.match.state.columns[NAME]
    return Words(presented(live), {key: name for key, name in names.items() if key != name})


def verb_label(words: Words, verb: Verb) -> str:
    """For a button: its noun if it has one, and its fixed words where others share its first."""
    alike = [each for each in words.rulebook.program.verbs.values() if each.word == verb.word]
    fixed = _fixed_words(verb)
    if fixed and any(_fixed_words(each) != fixed for each in alike):
        spelled = (word if word in fixed else "…" for word in usage(verb).split())
        parts = [verb.word, *(word for word, _ in groupby(spelled))]
        return " ".join(words.translations.get(part, part) for part in parts).replace("-", " ")
    label = words.noun(verb.word) or words.verb(verb.word)
    return words.translations.get(label, label)


def roll_sentence(words: Words, roll: Json) -> str:
    official = roll["who"] in words.rulebook.program.roster.officials
    pattern = phrases.NEXT_DIE if official else phrases.NEXT_ROLL
    return words.say(pattern, who=roll["who"], roll=roll_detail(roll))


def roll_detail(roll: Json) -> str:
    return f"for the {roll['purpose']}"


def _fixed_words(verb: Verb) -> list[str]:
    return [word for word in usage(verb).split() if word.islower()]
