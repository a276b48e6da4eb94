"""Tells an example in the words that a verdict would use."""

from cadsl.judging import phrases
from cadsl.judging.words import Phrase, Words
from cadsl.logs.play import Claim
from cadsl.publishing.figures import ExampleLine, Figure
from cadsl_engine.inputs import DECLINES, ROLLS, Input


class Storyteller:
    def __init__(self, words: Words) -> None:
        self.words = words
        self._retold: dict[str, str] = {}

    def story(self, figure: Figure) -> list[ExampleLine]:
        """The steps that have something to tell. Claims that stand together are one step."""
        steps: list[ExampleLine] = []
        for step in figure.steps:
            told = self._told(step)
            if steps and step.kind == steps[-1].kind == "claim":
                told = steps.pop().told + told
            steps += [step._replace(told=told)] if told else []
        return steps

    def _told(self, step: ExampleLine) -> tuple[str, ...]:
        words, entry = self.words, step.entry
        if isinstance(entry, Claim):  # a named one would only repeat an event
            return () if entry.named else (words.fact(entry.fact, entry.value),)
        told = tuple(map(self._retell, step.told))
        refused = step.kind == "illegal" and isinstance(entry, Input) and entry
        if refused and refused.who and refused.word not in (ROLLS, DECLINES):
            verb = Phrase(words.verb(refused.word))
            return words.say(phrases.WANTS_TO, who=refused.who, verb=verb), *told
        return told

    def _retell(self, sentence: str) -> str:
        if sentence not in self._retold:
            self._retold[sentence] = self.words.retell(sentence)
        return self._retold[sentence]
