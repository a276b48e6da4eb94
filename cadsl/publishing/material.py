"""All that the engine has to work out for one rulebook, before any page is written.

An overlay or a proposal gets examples and odds only where it amends the rules. The rest would
nearly all repeat its version's, and cost more than all else in a build.
"""

from typing import Any, NamedTuple

from cadsl.checking import aids
from cadsl.checking.check import examples_of
from cadsl.checking.trials import switched
from cadsl.drawing.scene import Scene
from cadsl.faults import Fault, InputError
from cadsl.language.rulebook import AIDS, Block, Example, Rulebook
from cadsl.publishing.editions import ChosenRules
from cadsl.publishing.figures import Figure, Image, Studio, empty_board
from cadsl.versions.loader import Loader

LESSONS = ("lesson", "picture")

Figures = dict[tuple[str, str], list[Figure]]  # by rule, and by any switch that they turn on


class WantedBook(NamedTuple):
    """One that is not `published` only serves to tell what the next one changed.

    An overlay that is not `whole` has pages only for what it changes.
    """

    rules: ChosenRules
    published: bool
    whole: bool


class Material(NamedTuple):
    """`aids` has what each aid's reader made of it; `left_out` names those that no longer fit."""

    wanted: WantedBook
    rulebook: Rulebook
    figures: Figures
    board: Image
    aids: list[tuple[Block, Any]]
    left_out: list[Block]
    pictures: dict[str, bytes]
    illustrations: dict[str, Image]  # of rules that have no example


class Gatherer:
    """Each worker has one, and so draws a picture once however many versions show it."""

    def __init__(self, loader: Loader) -> None:
        self.loader = loader
        self.studio = Studio()

    def __call__(self, wanted: WantedBook) -> Material:
        rulebook = self.loader.load(*wanted.rules)
        if not wanted.published:
            return Material(wanted, rulebook, {}, Image("", 0, 0), [], [], {}, {})
        faults: list[Fault] = []
        empty = empty_board(rulebook)
        figures = self._figures(rulebook, empty, faults)
        read, left_out = list[tuple[Block, Any]](), []
        for aid in _aids(rulebook, wanted.whole):
            try:
                if aid.kind == "picture":
                    read.append(
                        (aid, self.studio.moment(rulebook, aids.moment(rulebook, aid), empty))
                    )
                elif aid.kind != "odds" or _shows_odds(rulebook, aid):
                    read.append((aid, aids.READERS[aid.kind](rulebook, aid)))
            except InputError as problem:
                faults += problem.faults if aids.answers_for(rulebook, aid) else ()
                left_out.append(aid)
        if faults:
            raise InputError(faults)
        board = self.studio.board(empty)
        bare = [r for r in rulebook.rules if (r, "") not in figures and illustrated(rulebook, r)]
        drawn = {r: image for r in bare if (image := self.studio.illustration(rulebook, r, empty))}
        images = [
            board,
            *drawn.values(),
            *(figure.image for each in figures.values() for figure in each if figure.is_pictured),
        ]
        images += [figure.image for aid, figure in read if aid.kind == "picture"]
        pictures = {image.path: self.studio.files[image.path] for image in images}
        return Material(wanted, rulebook, figures, board, read, left_out, pictures, drawn)

    def _figures(self, rulebook: Rulebook, empty: Scene, faults: list[Fault]) -> Figures:
        """An overlay shows its own examples, and of inherited ones those that still hold."""
        own = {example for _, example in examples_of(rulebook)}
        figures: Figures = {}
        for name, rule in rulebook.rules.items():
            for example in rule.examples if illustrated(rulebook, name) else ():
                try:
                    figure = self.studio.figure(rulebook, rule, example, empty)
                    figures.setdefault((name, _other_side(rulebook, example)), []).append(figure)
                except InputError as problem:
                    faults += problem.faults if example in own else ()
        return figures


def _other_side(rulebook: Rulebook, example: Example) -> str:
    """The switch that an example turns on, if any: it then shows what these rules do not say."""
    theirs = switched(rulebook, aids.read_block(example.log, example.place)).program.switches
    return next((name for name, on in rulebook.program.switches.items() if theirs[name] != on), "")


def _aids(rulebook: Rulebook, whole: bool) -> list[Block]:
    """How to play is its version's page, unless an overlay has something of its own to teach."""
    found = [block for block in rulebook.blocks if block.kind in AIDS]
    teaches = whole or any(a.kind in LESSONS and a.version in rulebook.overlays for a in found)
    return [aid for aid in found if teaches or aid.kind not in LESSONS]


def illustrated(rulebook: Rulebook, rule: str) -> bool:
    changes = rulebook.rules[rule].changes
    return not rulebook.overlays or any(each.version in rulebook.overlays for each in changes)


def _shows_odds(rulebook: Rulebook, aid: Block) -> bool:
    if not rulebook.overlays or aid.version in rulebook.overlays:
        return True
    rule = rulebook.rules.get(aids.odds_rule(rulebook, aid) or "")
    near = rulebook.rules.keys() & {rule.id, *rule.uses} if rule else ()
    return any(illustrated(rulebook, name) for name in near)
