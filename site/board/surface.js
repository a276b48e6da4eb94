// The board on the screen: what stands on it, what is lit, and what a tap is meant for.

import { button, fill, h, icon, svg, trusted } from "./dom.js";
import { Geometry, apart } from "./geometry.js";
import { Viewport } from "./viewport.js";
import { t } from "./words.js";

// Scales, in pixels to a unit of the picture. A cell is 42 units across.
const READABLE = 0.5;
const TAPPABLE = matchMedia("(pointer: coarse)").matches ? 0.85 : 0.58;
const SMALLEST_TOKEN = 0.4;

const PIECE_REACH = 20; // pixels
const CELL_REACH = 16; // pixels
const MOST_SNAP = 33; // units: less than from cell to cell, so that a tap on a cell's middle means that cell
const TOKEN = 18; // units

export class Surface {
  // `on` has tap(hit) and may have hover(hit); and, if things can be dragged, drop(id, hit).
  constructor(board, on) {
    this.geometry = new Geometry(board);
    this.things = new Map();
    this.layers = { areas: svg("g.areas"), lit: svg("path.lit"), paths: svg("g"), route: svg("g.route"), cursor: svg("path.cursor"), things: svg("g"), aim: svg("g.aim") };
    const { areas, lit, paths, route, cursor, things, aim } = this.layers;
    // The ground has a picture of its own, so that it is not painted again when something moves.
    const ground = trusted(svg("svg.drawn.ground", { "aria-hidden": "true" }), board.under);
    const over = trusted(svg("g"), board.over);
    this.svg = svg("svg.drawn", { role: "img", "aria-label": t("The board") }, areas, lit, paths, over, route, cursor, things, aim);
    this.readout = h("span.readout");
    this.ways = h("div.ways");
    this.zoomButton = button(".repeats", "", () => (this.isWhole ? this.closer() : this.viewport.frame([])));
    this.element = h("section.surface", { "aria-label": t("Board") }, this.svg, ground, this.ways, h("div.zoom", this.readout, this.zoomButton));
    this.showWays(board.ways);
    this.viewport = new Viewport(this.svg, board.size, {
      tap: (point) => on.tap(this.hit(point)),
      hover: (point) => this.hover(point && this.hit(point), on),
      viewed: (box, isWhole) => this.viewed([this.svg, ground], box, isWhole),
      grab: (point) => on.drop && this.grab(this.hit(point), on),
    });
  }

  viewed(pictures, box, isWhole) {
    for (const each of pictures) each.setAttribute("viewBox", box);
    // On a table a token is larger than what it stands for, so it keeps its size on the screen.
    const { scale } = this.viewport;
    this.tokenSize = this.geometry.measured ? 0.75 / scale : Math.max(1, SMALLEST_TOKEN / scale);
    this.svg.style.setProperty("--token", this.tokenSize);
    if (isWhole === this.isWhole) return;
    this.isWhole = isWhole;
    this.ways.classList.toggle("unneeded", isWhole);
    this.zoomButton.ariaLabel = isWhole ? t("Zoom in") : t("Show the whole board");
    fill(this.zoomButton, icon(isWhole ? "closer" : "whole"));
  }

  // Where a cell, a piece or a marker is in the picture.
  pointOf(token) {
    return /^-?\d+,-?\d+$/.test(token) ? this.geometry.centre(token) : this.things.get(token)?.point;
  }

  get markers() {
    return [...this.things.values()].filter((thing) => thing.marker).map((thing) => thing.id);
  }

  // Zooms to these cells and things. With `all`, it draws back as far as it must to show every one.
  focus(tokens, { all = false, roomy = false } = {}) {
    this.focused = tokens.map((token) => this.pointOf(token)).filter(Boolean);
    // A table is measured finely, so it bears a closer look.
    const closest = roomy ? READABLE : TAPPABLE * (this.geometry.measured ? 1.8 : 1);
    this.viewport.frame(this.focused, all ? 0 : READABLE, closest);
  }

  closer() {
    const { viewport } = this;
    const scale = Math.max(TAPPABLE, 1.6 * viewport.scale);
    viewport.frame([this.focused?.[0] ?? viewport.centre], scale, scale);
  }

  // Makes the cells round a tap large enough to correct it. The tapped point stays under the finger.
  magnify(point) {
    this.viewport.framed = null;
    if (this.viewport.scale < 0.65 * TAPPABLE) this.viewport.zoom(TAPPABLE, point);
  }

  // Each side's arrow stands at the end from which it sets out, however far the board is zoomed.
  showWays(ways) {
    const arrow = ({ name, colour, rightwards }) => {
      const label = rightwards ? t("{side} plays to the right", { side: name }) : t("{side} plays to the left", { side: name });
      return h(rightwards ? "span.rightwards" : "span.leftwards", { "--side": colour, role: "img", "aria-label": label }, h("bdi", name));
    };
    fill(this.ways, ways.map(arrow));
  }

  show(picture) {
    if (picture.ways) this.showWays(picture.ways);
    if (picture.areas !== this.areas) trusted(this.layers.areas, (this.areas = picture.areas));
    const before = this.things;
    this.things = new Map();
    for (const thing of picture.things) {
      const old = before.get(thing.id);
      const node = old?.node ?? svg(`g.thing.${thing.marker ? "marker" : "piece"}`, { "data-id": thing.id });
      if (old?.svg !== thing.svg) trusted(node, thing.svg).prepend(svg("circle.halo", { r: thing.marker ? 0 : 23 }));
      if (!old) this.layers.things[thing.marker ? "append" : "prepend"](node);
      put(node, thing.point);
      this.things.set(thing.id, { ...thing, node, cell: thing.cell.join(",") });
    }
    for (const [id, { node }] of before) if (!this.things.has(id)) node.remove();
  }

  // Rings the pieces: `ready` may act, `targets` may be named, and `chosen` is in hand.
  ring({ ready = [], targets = [], chosen = null }) {
    for (const [id, { node }] of this.things) {
      node.classList.toggle("ready", ready.includes(id));
      node.classList.toggle("target", targets.includes(id));
      node.classList.toggle("chosen", id === chosen);
    }
  }

  light(cells) {
    this.layers.lit.setAttribute("d", cells.map((cell) => this.geometry.outline(cell, 0.86)).join(""));
  }

  paths(markup) {
    trusted(this.layers.paths, markup);
  }

  route(cells) {
    const points = cells.map((cell) => this.geometry.centre(cell));
    const stop = (point, index) => put(svg("g", svg("circle", { r: 12 }), svg("text", { y: 5 }, String(index + 1))), point);
    this.layers.route.replaceChildren(svg("polyline", { points: points.join(" ") }), ...points.slice(1).map(stop));
  }

  // Marks what a second tap would confirm.
  aim(token) {
    const point = token && this.pointOf(token);
    fill(this.layers.aim, point && put(svg("g", svg("circle", { r: 22 })), point));
    this.readout.textContent = point ? (this.things.get(token)?.cell ?? token) : "";
  }

  // The `cell` at a point, and the `piece` and `marker` right under it.
  hit(point) {
    const cell = this.geometry.cellAt(point);
    const nearest = [...this.things.values()].sort((a, b) => apart(a.point, point) - apart(b.point, point));
    const on = (thing) => (this.geometry.measured ? apart(thing.point, point) < TOKEN * this.tokenSize : thing.cell === cell);
    const piece = nearest.find((thing) => !thing.marker && on(thing));
    const marker = nearest.find((thing) => thing.marker && (piece ? apart(thing.point, point) < TOKEN / 2 : on(thing)));
    return { point, cell, piece: piece?.id ?? null, marker: marker?.id ?? null };
  }

  nearest(point, tokens, reach) {
    const gaps = tokens.flatMap((token) => (this.pointOf(token) ? [{ token, gap: apart(this.pointOf(token), point) }] : []));
    return gaps.filter(({ gap }) => gap <= reach).sort((a, b) => a.gap - b.gap)[0]?.token ?? null;
  }

  pieceNear({ point }, pieces) {
    return this.nearest(point, pieces, PIECE_REACH / this.viewport.scale);
  }

  cellNear({ point }, cells) {
    return this.nearest(point, cells, Math.min(MOST_SNAP, CELL_REACH / this.viewport.scale));
  }

  hover(hit, on) {
    const key = hit?.cell ? `${hit.cell} ${hit.piece}` : null;
    if (key === this.hovered) return;
    this.hovered = key;
    this.mark(hit?.cell);
    on.hover?.(key && hit);
  }

  mark(cell) {
    this.readout.textContent = cell ?? "";
    this.layers.cursor.setAttribute("d", cell && !this.geometry.measured ? this.geometry.outline(cell) : "");
  }

  grab(hit, on) {
    const thing = this.things.get(hit.marker ?? hit.piece);
    if (!thing) return null;
    const { node } = thing;
    return {
      move: (point) => {
        node.classList.add("held");
        put(node, point);
        this.mark(this.geometry.cellAt(point));
      },
      end: (point) => {
        node.classList.remove("held");
        this.mark(null);
        put(node, thing.point);
        if (point) on.drop(thing.id, this.hit(point));
      },
    };
  }
}

function put(node, [x, y]) {
  node.style.transform = `translate(${x}px, ${y}px) scale(var(--token))`;
  return node;
}
