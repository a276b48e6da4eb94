"""Spells a scene in plain characters, for terminals and chat."""

from cadsl.drawing.geometry import encloses, ticks
from cadsl.drawing.scene import HEXES, MARKINGS, TABLE, Area, Scene, Spot, in_view

TABLE_GRID = (14, 12)  # the most columns and rows into which a table's view is cut
_AREA_SIGNS = ":%~^&"
_PATH, _TRAIL, _BARE = "=", "+", "."


def to_text(scene: Scene) -> list[str]:
    """The rows of the board under their columns' numbers, and then a key."""
    grid = _Grid(scene)
    width = max(
        [5, *(len(text) for text in grid.cells.values()), *(len(str(x)) + 1 for x in grid.xs)]
    )
    gutter = max(len(str(y)) for y in grid.ys)
    rows = [" " * (gutter + 1) + "".join(f"{x:^{width}}" for x in grid.xs)]
    # A hex takes two rows of text, with the odd columns' half a hex higher.
    halves = (1, 0) if scene["view"]["kind"] == HEXES else (None,)
    for y in reversed(grid.ys):
        for half in halves:
            texts = [grid.cells[x, y] if half in (None, x & 1) else "" for x in grid.xs]
            number = "" if half else y
            rows.append(f"{number:>{gutter}} " + "".join(f"{text:^{width}}" for text in texts))
    key = ", ".join(f"{sign} {name}" for sign, name in grid.key.items())
    return [row.rstrip() for row in rows] + [key] * bool(key)


class _Grid:
    def __init__(self, scene: Scene) -> None:
        self.view = view = scene["view"]
        (left, bottom), (right, top) = view["low"], view["high"]
        table = view["kind"] == TABLE
        self.xs = ticks(left, right, (right - left) // TABLE_GRID[0] if table else 1)
        self.ys = ticks(bottom, top, (top - bottom) // TABLE_GRID[1] if table else 1)
        self.key: dict[str, str] = {}
        self.cells = {(x, y): "" for x in self.xs for y in self.ys}
        self._signs(scene)
        fills = [area for area in scene["ground"] if area["style"] == "fill" and not table]
        ground = {(x, y) for area in fills for x, y in area["cells"]}
        for cell, text in self.cells.items():
            self.cells[cell] = text or _BARE * (cell in ground or not fills)
        standing: dict[tuple[int, int], list[str]] = {}
        for piece in scene["pieces"]:
            if piece["at"] and in_view(view, piece["at"]):
                standing.setdefault(self._cell(piece["at"]), []).append(piece["id"])
        for cell, pieces in standing.items():
            self.cells[cell] = pieces[0] + "+" * (len(pieces) > 1)
        for marker in scene["markers"][:1]:
            if marker["at"] and in_view(view, marker["at"]):
                cell = self._cell(marker["at"])
                self.cells[cell] = f"({self.cells[cell] if cell in standing else ' '})"
                self.key = {"( )": marker["name"], **self.key}
        for cell in {self._cell(spot) for spot in scene["highlights"] if in_view(view, spot)}:
            if not self.cells[cell].startswith("("):
                self.cells[cell] = f"[{self.cells[cell] or ' '}]"
                self.key["[ ]"] = "named by the line"

    def _signs(self, scene: Scene) -> None:
        for path in scene["paths"]:
            if path["name"]:
                (x, y), (to_x, to_y) = path["points"][0], path["points"][-1]
                # A table has no cells for a path to touch, so its line is traced.
                parts = range(1, 21) if self.view["kind"] == TABLE else (20,)
                along = [(x + (to_x - x) * n // 20, y + (to_y - y) * n // 20) for n in parts]
                self._mark([*path["cells"], *along], _PATH, path["name"])
        moves = [spot for path in scene["paths"] if path["of"] for spot in path["points"]]
        self._mark(moves, _TRAIL, "a move")
        for area in scene["areas"]:
            sign = next((each for each in _AREA_SIGNS if each not in self.key), None)
            if sign and area["style"] not in ("fill", "outline", *MARKINGS):
                self._mark(self._covered(area), sign, area["name"])

    def _covered(self, area: Area) -> list[Spot]:
        return [*area["cells"], *((x, y) for x, y, _ in area["discs"])] + [
            (x, y)
            for x, y in self.cells
            if any(encloses([polygon], (x, y)) for polygon in area["polygons"])
            or any((x - a) ** 2 + (y - b) ** 2 <= radius**2 for a, b, radius in area["discs"])
        ]

    def _mark(self, spots: list[Spot], sign: str, name: str) -> None:
        for cell in {self._cell(spot) for spot in spots if in_view(self.view, spot)}:
            self.cells[cell] += sign * (sign not in self.cells[cell])
            self.key[sign] = name

    def _cell(self, spot: Spot) -> tuple[int, int]:
        return _nearest(self.xs, spot[0]), _nearest(self.ys, spot[1])


def _nearest(numbers: range, value: int) -> int:
    place = (value - numbers.start + numbers.step // 2) // numbers.step
    return numbers[min(max(place, 0), len(numbers) - 1)]
