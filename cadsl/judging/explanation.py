"""Why one line came out as it did, as data. It is rendered elsewhere."""

from typing import Any, NamedTuple

from cadsl.drawing.scene import Scene
from cadsl.judging.verdict import Answer, Grounds, Otherwise, Passage, Reading
from cadsl_engine.answers import Opening


class Cited(NamedTuple):
    id: str
    title: str
    text: str


class Cast(NamedTuple):
    """A die that fell, with the named terms of its sum. `needed` is None if it had no target."""

    line: int
    rule: str
    who: str
    purpose: str
    face: str
    die: int
    terms: tuple[tuple[str, int], ...]
    total: int
    needed: tuple[str, ...] | None


class Entitled(NamedTuple):
    """A roll that a rule called for.

    `due` is forced, unless declined or if wanted; `status` is rolled, declined, due or missed.
    """

    who: str
    rule: str
    purpose: str
    wording: str
    due: str
    status: str


class Explanation(NamedTuple):
    """`story` is the line among those that belong with it, such as a move and its dice.

    `rules` has the deciding rule first. `pending` is filled only where play stops. The `scene`
    shows the board as `board_line` found it, with arrows for what moves in the story.
    """

    file: str
    game: str
    version: str
    overlays: tuple[str, ...]
    hash: str
    line: int
    text: str
    verdict: str
    reason: str | None
    story: tuple[Passage, ...]
    rules: tuple[Cited, ...]
    rolls: tuple[Entitled, ...]
    sums: tuple[Cast, ...]
    declined: tuple[Opening, ...]
    pending: tuple[Opening, ...]
    readings: tuple[Reading, ...]
    notes: tuple[str, ...]
    board_line: int
    board: tuple[str, ...]
    scene: Scene
    grounds: Grounds
    answer: Answer
    otherwise: tuple[Otherwise, ...] = ()

    @property
    def headline(self) -> str:
        return self.answer.headline

    def as_json(self) -> dict[str, Any]:
        """What `cadsl explain --json` prints. Scene and grounds are left out: they may change."""
        kept = {k: v for k, v in self._asdict().items() if k not in ("scene", "grounds")}
        fields = {name: _plain(value) for name, value in kept.items()}
        rule = self.rules[0].id if self.rules else None
        return fields | {"rule": rule, "headline": self.headline, "answer": self.answer.as_json()}


def _plain(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        return {name: _plain(each) for name, each in value._asdict().items()}
    return [_plain(each) for each in value] if isinstance(value, tuple) else value
