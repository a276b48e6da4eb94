"""Ranks the rules for a question. site/rulebook/ranking.js gives the same order."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from cadsl.faults import Place, error, suggest
from cadsl.language.rulebook import Rule, Rulebook
from cadsl.search.index import Index, index_of, with_pairs

MAX_QUESTION = 200  # characters
LIKENESS = 2  # what it adds when a title or a declared question is all that was asked
WEAKEST = 3  # a rule that lacks some of the words needs this share of the best score: a third


class Found(NamedTuple):
    """`answer` is the rule's sentence that fits best, unless the rule was named by its id."""

    rule: Rule
    answer: str | None


def find(
    rulebook: Rulebook, words: str, index: Callable[[Rulebook], Index] = index_of
) -> list[Found]:
    """The rule with this id; or else those that fit the words, the best first."""
    if exact := rulebook.rules.get(words.strip().lower()):
        return [Found(exact, None)]
    gone = [change for change in rulebook.repealed if change.rule == words]
    if not gone and (found := ranked(index(rulebook), words)):
        return [Found(rulebook.rules[rule], answer) for rule, answer in found]
    cause = f"No rule of {rulebook.label} has the id or the words '{words}'."
    hint = suggest(words, rulebook.rules, "Run 'cadsl rule' to list them all.")
    raise error(Place(rulebook.game), cause, f"{gone[0].version} repealed it." if gone else hint)


def ranked(index: Index, question: str) -> list[tuple[str, str]]:
    """Each rule's id, and its sentence that answers."""
    terms = index.vocabulary.terms_in(question[:MAX_QUESTION])
    wanted = {term for term in terms if term in index.rarity}
    scores, held = Counter[int](), Counter[int]()
    for term in set(with_pairs(terms)):
        for number, weight in index.weights.get(term, ()):
            scores[number] += weight
            held[number] += term in wanted

    def rarity(terms: set[str]) -> int:
        return sum(index.rarity[term] for term in terms)

    def likeness(phrase: list[str]) -> int:
        shared = rarity(wanted.intersection(phrase))
        return shared and LIKENESS * shared**3 // (rarity(wanted) * rarity(set(phrase)))

    def answer(number: int) -> str:
        # The title's words are in most of its sentences, so only the others tell them apart.
        document = index.documents[number]
        asked = wanted.difference(index.vocabulary.terms_in(document.title))
        return max(
            document.sentences,
            key=lambda each: rarity(asked.intersection(index.vocabulary.terms_in(each))),
            default="",
        )

    for number in scores:
        scores[number] += max(map(likeness, index.phrases[number]), default=0)
    order = sorted(scores, key=lambda number: (-scores[number], number))
    return [
        (index.documents[number].id, answer(number))
        for number in order
        if held[number] == len(wanted) or WEAKEST * scores[number] >= scores[order[0]]
    ]
