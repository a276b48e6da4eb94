// Keeps part of an SVG in view, and reads pointers over it: a tap, a hover, a drag, a pinch, a wheel.

import { apart } from "./geometry.js";

const SLOP = 8; // pixels that a tap may wander
const MOST = 2.5; // pixels to a unit of the picture
const MARGIN = 62; // units left round whatever is framed

export class Viewport {
  constructor(svg, size, on) {
    Object.assign(this, { svg, size, on, scale: 0, centre: size.map((n) => n / 2), pointers: new Map(), framed: null });
    // Or a phone gives a tap near the edge to the nearest button instead.
    svg.addEventListener("click", () => {});
    svg.addEventListener("pointerdown", (event) => this.down(event));
    svg.addEventListener("pointermove", (event) => this.move(event));
    svg.addEventListener("pointerup", (event) => this.up(event, true));
    svg.addEventListener("pointercancel", (event) => this.up(event, false));
    svg.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && on.hover(null));
    svg.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoom(this.scale * Math.exp(-event.deltaY / 500), this.pointOf(event));
    }, { passive: false });
    new ResizeObserver(() => this.resized()).observe(svg.parentElement);
  }

  // A view that was not framed keeps its corner, so that a cell stays under the finger that is about to confirm it.
  resized() {
    if (this.framed) return this.frame(...this.framed);
    if (this.corner) this.centre = this.pixels.map((n, axis) => this.corner[axis] + n / this.scale / 2);
    this.apply();
  }

  get pixels() {
    const { width, height } = this.svg.getBoundingClientRect();
    return [width || 1, height || 1];
  }

  // The scale at which the whole picture is seen.
  get whole() {
    return Math.min(...this.pixels.map((n, axis) => n / this.size[axis]));
  }

  pointOf({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    return [x, y];
  }

  zoom(wanted, about = this.centre) {
    const scale = Math.max(this.whole, Math.min(MOST, wanted));
    this.centre = this.centre.map((n, axis) => about[axis] + ((n - about[axis]) * this.scale) / scale);
    [this.scale, this.framed] = [scale, null];
    this.apply();
  }

  // Shows the points at a scale between `least` and `most`. If they cannot all be seen, the first is.
  frame(points, least, most) {
    this.framed = [points, least, most];
    const { pixels, whole } = this;
    const ends = [0, 1].map((axis) => points.map((point) => point[axis])).map((all) => [Math.min(...all) - MARGIN, Math.max(...all) + MARGIN]);
    const fitting = Math.min(most, ...ends.map(([low, high], axis) => pixels[axis] / (high - low)));
    const scale = points.length ? Math.max(whole, least, fitting) : whole;
    const inView = ends.every((pair, axis) => pair.every((end) => Math.abs(end - this.centre[axis]) <= pixels[axis] / this.scale / 2));
    // The view holds still for as long as it serves.
    if (!points.length || !inView || this.scale < 0.85 * scale) {
      this.scale = scale;
      this.centre = this.size.map((side, axis) => {
        const half = pixels[axis] / scale / 2;
        if (!points.length || side <= 2 * half) return side / 2;
        const [first, slack] = [points[0][axis], Math.max(0, half - 2 * MARGIN)];
        return within(within((ends[axis][0] + ends[axis][1]) / 2, first - slack, first + slack), half, side - half);
      });
    }
    this.apply();
  }

  apply() {
    const { pixels, whole, size } = this;
    const isWhole = this.scale <= whole * 1.001;
    this.scale = Math.max(this.scale, whole);
    this.centre = this.centre.map((n, axis) => (isWhole ? size[axis] / 2 : within(n, 0, size[axis])));
    const seen = pixels.map((n) => n / this.scale);
    this.corner = this.centre.map((n, axis) => n - seen[axis] / 2);
    this.on.viewed([...this.corner, ...seen].join(" "), isWhole);
  }

  down(event) {
    if (event.button !== 0) return;
    this.svg.setPointerCapture(event.pointerId);
    const at = [event.clientX, event.clientY];
    this.pointers.set(event.pointerId, at);
    this.press?.held?.end(null);
    this.press = this.pointers.size === 1 ? { at, moved: false, held: this.on.grab(this.pointOf(event)) } : { moved: true };
  }

  move(event) {
    const [before, now] = [this.pointers.get(event.pointerId), [event.clientX, event.clientY]];
    if (!before) return event.pointerType === "mouse" && this.on.hover(this.pointOf(event));
    this.pointers.set(event.pointerId, now);
    this.press.moved ||= apart(this.press.at, now) > SLOP;
    if (!this.press.moved) return;
    if (this.press.held) return this.press.held.move(this.pointOf(event));
    const other = [...this.pointers.values()].find((at) => at !== now);
    if (other) {
      const about = this.pointOf({ clientX: other[0], clientY: other[1] });
      return this.zoom((this.scale * apart(other, now)) / Math.max(1, apart(other, before)), about);
    }
    this.centre = this.centre.map((n, axis) => n - (now[axis] - before[axis]) / this.scale);
    this.framed = null;
    this.apply();
  }

  up(event, completed) {
    if (!this.pointers.delete(event.pointerId) || this.pointers.size) return;
    const { moved, held } = this.press;
    this.press = null;
    if (moved) held?.end(completed ? this.pointOf(event) : null);
    else if (completed) this.on.tap(this.pointOf(event));
  }
}

const within = (n, low, high) => Math.min(high, Math.max(low, n));
