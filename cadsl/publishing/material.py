"""All that the engine has to work out for one rulebook, before any page is written."""

from typing import Any, NamedTuple

from cadsl.drawing.scene import Scene
from cadsl.faults import Fault, InputError
from cadsl.language.loader import Loader
from cadsl.language.rulebook import AIDS, Block, Rulebook
from cadsl.publishing.editions import Wanted
from cadsl.publishing.figures import Figure, Image, Studio, empty_board
from cadsl.tools import aids
from cadsl.tools.check import examples_of


class Material(NamedTuple):
    """`aids` has what each aid's reader made of it; `left_out` names those that no longer fit."""

    rulebook: Rulebook
    figures: dict[str, list[Figure]]
    board: Image
    aids: list[tuple[Block, Any]]
    left_out: list[Block]
    pictures: dict[str, bytes]


class Gatherer:
    """Each worker has one, and so draws a picture once however many versions show it."""

    def __init__(self, loader: Loader) -> None:
        self.loader = loader
        self.studio = Studio()

    def __call__(self, wanted: Wanted) -> Material:
        rulebook = self.loader.load(*wanted)
        faults: list[Fault] = []
        empty = empty_board(rulebook)
        figures = self._figures(rulebook, empty, faults)
        read, left_out = [], []
        for aid in (block for block in rulebook.blocks if block.kind in AIDS):
            try:
                read.append((aid, aids.READERS[aid.kind](rulebook, aid)))
            except InputError as problem:
                faults += problem.faults if aids.answers_for(rulebook, aid) else ()
                left_out.append(aid)
        if faults:
            raise InputError(faults)
        board = self.studio.board(empty)
        images = [board, *(figure.image for each in figures.values() for figure in each)]
        pictures = {image.path: self.studio.files[image.path] for image in images}
        return Material(rulebook, figures, board, read, left_out, pictures)

    def _figures(
        self, rulebook: Rulebook, empty: Scene, faults: list[Fault]
    ) -> dict[str, list[Figure]]:
        """An overlay shows its own examples, and of the others those that still hold under it."""
        own = {example for _, example in examples_of(rulebook)}
        figures: dict[str, list[Figure]] = {name: [] for name in rulebook.rules}
        for name, rule in rulebook.rules.items():
            for example in rule.examples:
                try:
                    figures[name].append(self.studio.figure(rulebook, rule, example, empty))
                except InputError as problem:
                    faults += problem.faults if example in own else ()
        return figures
