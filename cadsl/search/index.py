"""Weighs the words of a rulebook, by BM25. The index is plain data, for the site too."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise
from math import log
from typing import NamedTuple

import snowballstemmer  # type: ignore[import-untyped]

from cadsl.language.prose import plain
from cadsl.language.rulebook import SEARCH_AIDS, Block, Rule, Rulebook
from cadsl.search.words import Vocabulary, folded, words_in

# What one use of a word counts for.
IN_TITLE, IN_QUESTION, IN_TEXT, IN_READING = 4, 1.5, 1, 0.4
PAIR = 0.4  # two terms side by side, on top of each alone
SATURATION, LENGTH = 1.4, 0.5  # BM25's k1 and b
SCALE = 100  # weights are whole numbers, so that Python and a browser rank alike

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\s*\n\s*(?:\n|- )\s*")


class Document(NamedTuple):
    """`asked` are the questions that it answers, and `asides` what is searched but not shown."""

    id: str
    title: str
    sentences: list[str]
    asked: Sequence[str] = ()
    asides: Sequence[str] = ()


class Index(NamedTuple):
    """`weights` gives a term's worth in each document that has it, by the document's number.

    `phrases` holds the terms of each document's title and questions.
    """

    vocabulary: Vocabulary
    documents: list[Document]
    rarity: dict[str, int]
    weights: dict[str, list[tuple[int, int]]]
    phrases: list[list[list[str]]]


def index_of(
    rulebook: Rulebook, language: str = "english", text: Callable[[Block], str] | None = None
) -> Index:
    """`language` is its name in English, and `text` gives a block in that language."""
    said = [(b, text(b) if text else b.text) for b in rulebook.blocks if b.kind in SEARCH_AIDS]
    asked: dict[str, list[str]] = {}
    for block, written in said:
        if block.kind == "asked":
            asked.setdefault(block.name, []).extend(re.split("[;?]", written))
    groups = [g for block, each in said if block.kind == "synonyms" for g in each.split(";")]
    documents = [_document(rule, asked.get(rule.id, [])) for rule in rulebook.rules.values()]
    texts = [text for d in documents for text in (d.id, d.title, *d.sentences, *d.asked, *d.asides)]
    vocabulary = _vocabulary([*texts, *groups], language)
    vocabulary.synonyms.update(_synonyms(groups, vocabulary))
    return _weighed(documents, vocabulary)


def sentences_in(text: str) -> list[str]:
    return [" ".join(each.split()) for each in _SENTENCE_END.split(plain(text)) if each.strip()]


def with_pairs(terms: list[str]) -> list[str]:
    return [*terms, *map(" ".join, pairwise(terms))]


def _document(rule: Rule, asked: list[str]) -> Document:
    asides = [*rule.readings.values(), rule.notation]
    return Document(rule.id, rule.title, sentences_in(rule.text), asked, [*map(plain, asides)])


def _vocabulary(texts: Iterable[str], language: str) -> Vocabulary:
    words = [word for word, _ in Counter(w for text in texts for w in words_in(text)).most_common()]
    known = language in snowballstemmer.algorithms()
    roots = snowballstemmer.stemmer(language).stemWords(words) if known else words
    stems: dict[str, str] = {}
    for word, root in zip(words, roots, strict=True):
        stems.setdefault(folded(word), folded(root))
    endings = Counter(word[len(stem) :] for word, stem in stems.items() if word.startswith(stem))
    stems |= {stem: stem for stem in stems.values() if stem not in stems}
    return Vocabulary(stems, sorted(each for each, uses in endings.items() if uses > 2), {})


def _synonyms(groups: Iterable[str], vocabulary: Vocabulary) -> dict[str, list[str]]:
    """Each group is `usual = other, other`. With nothing on the left, the others are dropped."""
    return {
        " ".join(vocabulary.stems_in(other)): vocabulary.stems_in(usual)
        for usual, _, others in (group.partition("=") for group in groups)
        for other in others.split(",")
    }


def _weighed(documents: list[Document], vocabulary: Vocabulary) -> Index:
    uses = [_uses(document, vocabulary) for document in documents]
    lengths = [sum(each.values()) for each in uses]
    usual = sum(lengths) / len(lengths) or 1
    rarity = {
        term: round(SCALE * log(1 + (len(uses) - held + 0.5) / (held + 0.5)))
        for term, held in Counter(term for each in uses for term in each).items()
    }
    weights: dict[str, list[tuple[int, int]]] = {term: [] for term in rarity}
    for number, (counts, length) in enumerate(zip(uses, lengths, strict=True)):
        damping = SATURATION * (1 - LENGTH + LENGTH * length / usual)
        for term, count in counts.items():
            worth = rarity[term] * count * (SATURATION + 1) / (count + damping)
            weights[term].append((number, round(worth * (PAIR if " " in term else 1))))
    phrases = [
        [list(dict.fromkeys(t)) for each in (d.title, *d.asked) if (t := vocabulary.terms_in(each))]
        for d in documents
    ]
    single = {term: each for term, each in rarity.items() if " " not in term}
    return Index(vocabulary, documents, single, weights, phrases)


def _uses(document: Document, vocabulary: Vocabulary) -> Mapping[str, float]:
    counts: dict[str, float] = {}
    for texts, worth in (
        ([document.title], IN_TITLE),
        (document.asked, IN_QUESTION),
        ([document.id, *document.sentences], IN_TEXT),
        (document.asides, IN_READING),
    ):
        for term in (term for text in texts for term in with_pairs(vocabulary.terms_in(text))):
            counts[term] = counts.get(term, 0) + worth
    return counts
