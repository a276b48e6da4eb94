// Reads pointers over an SVG: a tap, a hover, a drag of a thing or of the view, a pinch, a wheel.

import { apart } from "./geometry.js";

const SLOP = 7; // pixels that a tap may wander
const MOST_ZOOM = 5;

export class Viewport {
  constructor(svg, size, on) {
    Object.assign(this, { svg, size, on, scale: 1, centre: size.map((n) => n / 2), pointers: new Map() });
    svg.addEventListener("pointerdown", (event) => this.down(event));
    svg.addEventListener("pointermove", (event) => this.move(event));
    svg.addEventListener("pointerup", (event) => this.up(event, true));
    svg.addEventListener("pointercancel", (event) => this.up(event, false));
    svg.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && on.hover(null));
    svg.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY / 500), this.pointOf(event));
    }, { passive: false });
    this.apply();
  }

  pointOf({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    return [x, y];
  }

  zoom(factor, about = this.centre) {
    const scale = Math.min(MOST_ZOOM, Math.max(1, this.scale * factor));
    this.centre = this.centre.map((n, axis) => about[axis] + ((n - about[axis]) * this.scale) / scale);
    this.scale = scale;
    this.apply();
  }

  apply() {
    const seen = this.size.map((n) => n / this.scale);
    this.centre = this.centre.map((n, axis) => Math.min(this.size[axis] - seen[axis] / 2, Math.max(seen[axis] / 2, n)));
    this.svg.setAttribute("viewBox", [...this.centre.map((n, axis) => n - seen[axis] / 2), ...seen].join(" "));
    this.on.viewed(this.svg.getAttribute("viewBox"), this.scale);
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
    if (!before) return this.on.hover(this.pointOf(event));
    this.pointers.set(event.pointerId, now);
    this.press.moved ||= apart(this.press.at, now) > SLOP;
    if (!this.press.moved) return;
    if (this.press.held) return this.press.held.move(this.pointOf(event));
    const other = [...this.pointers.values()].find((at) => at !== now);
    if (other) {
      const about = this.pointOf({ clientX: other[0], clientY: other[1] });
      return this.zoom(apart(other, now) / Math.max(1, apart(other, before)), about);
    }
    const pixels = this.svg.getScreenCTM().a;
    this.centre = this.centre.map((n, axis) => n - (now[axis] - before[axis]) / pixels);
    this.apply();
  }

  up(event, completed) {
    if (!this.pointers.delete(event.pointerId) || this.pointers.size) return;
    const { moved, held } = this.press;
    this.press = null;
    if (moved) held?.end(completed ? this.pointOf(event) : null);
    else if (completed) this.on.tap(this.pointOf(event), event.pointerType !== "mouse");
  }
}
