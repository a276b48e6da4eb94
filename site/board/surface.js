// The board on the screen: what stands on it, what is lit, and what lies under a pointer.

import { button, fromServer, h, svg } from "./dom.js";
import { Geometry, apart } from "./geometry.js";
import { Viewport } from "./viewport.js";

const REACH = 19; // from a piece's centre, in the picture's units
const MARKER_REACH = 10;

export class Surface {
  // `on` has tap(hit, touch) and hover(hit); and, if things can be dragged, drop(id, hit).
  constructor(board, on) {
    this.geometry = new Geometry(board);
    this.things = new Map();
    this.layers = { areas: svg("g"), lit: svg("path.lit"), paths: svg("g"), route: svg("g.route"), cursor: svg("path.cursor"), things: svg("g") };
    const { areas, lit, paths, route, cursor, things } = this.layers;
    // The ground has a picture of its own, so that it is not painted again when something moves.
    const ground = fromServer(svg("svg.drawn.ground", { "aria-hidden": "true" }), board.under);
    const over = fromServer(svg("g"), board.over);
    this.svg = svg("svg.drawn", { role: "img", "aria-label": "The board" }, areas, lit, paths, over, route, cursor, things);
    this.readout = h("span.readout");
    const viewport = new Viewport(this.svg, board.size, {
      tap: (point, touch) => on.tap(this.hit(point), touch),
      hover: (point) => this.hover(point && this.hit(point), on),
      viewed: (box, scale) => {
        ground.setAttribute("viewBox", box);
        // On a table a token is larger than what it stands for, so it keeps its size on the screen.
        this.tokenSize = this.geometry.measured ? 1 / scale : 1;
        this.svg.style.setProperty("--token", this.tokenSize);
      },
      grab: (point) => on.drop && this.grab(this.hit(point), on),
    });
    this.pointOf = (event) => viewport.pointOf(event);
    const zoom = (sign, label, factor) => button("", sign, () => viewport.zoom(factor), { "aria-label": label });
    const controls = h("div.zoom", this.readout, zoom("+", "Zoom in", 1.5), zoom("−", "Zoom out", 1 / 1.5));
    this.element = h("section.surface", { "aria-label": "Board" }, this.svg, ground, controls);
  }

  show(picture) {
    if (picture.areas !== this.areas) fromServer(this.layers.areas, (this.areas = picture.areas));
    const before = this.things;
    this.things = new Map();
    for (const thing of picture.things) {
      const old = before.get(thing.id);
      const node = old?.node ?? svg(`g.thing.${thing.marker ? "marker" : "piece"}`, { "data-id": thing.id });
      if (old?.svg !== thing.svg) fromServer(node, thing.svg).prepend(svg("circle.halo", { r: thing.marker ? 0 : 22 }));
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
    fromServer(this.layers.paths, markup);
  }

  // The first `fixed` steps are chosen; the rest follow the pointer.
  route(cells, fixed) {
    const points = cells.map((cell) => this.geometry.centre(cell));
    const stop = ([x, y], index) =>
      svg(index < fixed ? "g.fixed" : "g", { transform: `translate(${x} ${y})` }, svg("circle", { r: 12 }), svg("text", { y: 5 }, String(index + 1)));
    this.layers.route.replaceChildren(svg("polyline", { points: points.join(" ") }), ...points.slice(1).map(stop));
  }

  hit(point) {
    const cell = point && this.geometry.cellAt(point);
    if (!cell) return { cell: null, piece: null, marker: null };
    const nearest = [...this.things.values()].sort((a, b) => apart(a.point, point) - apart(b.point, point));
    const on = (thing) => (this.geometry.measured ? apart(thing.point, point) < REACH * this.tokenSize : thing.cell === cell);
    const piece = nearest.find((thing) => !thing.marker && on(thing));
    const marker = nearest.find((thing) => thing.marker && (piece ? apart(thing.point, point) < MARKER_REACH : on(thing)));
    return { cell, piece: piece?.id ?? null, marker: marker?.id ?? null };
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
        this.mark(this.hit(point).cell);
      },
      end: (point) => {
        node.classList.remove("held");
        if (point) on.drop(thing.id, this.hit(point));
        else put(node, thing.point);
      },
    };
  }
}

function put(node, [x, y]) {
  node.style.transform = `translate(${x}px, ${y}px) scale(var(--token))`;
}
