// The match's countdown, for the side that is to act. Its running out is a line only once somebody says so.

import { button, dialog, fill, h, icon } from "./dom.js";
import { minutes, t } from "./words.js";

export class Countdown {
  constructor(ui) {
    Object.assign(this, { ui, session: ui.session, wasOut: false });
    this.face = h("span");
    this.element = button(".countdown", [icon("timer"), this.face], () => (this.left === null && this.timer.side ? this.turn(this.timer.side) : this.open()));
  }

  get timer() {
    return this.session.view.timer;
  }

  // Seconds, or null if it has not been turned over.
  get left() {
    return this.timer.left === null ? null : Math.max(0, Math.ceil(this.timer.left - this.session.age));
  }

  // With no side, it is put away.
  turn(side) {
    return this.session.act(() => this.session.note("timer", { side }));
  }

  open() {
    const choice = (label, side) => button("", label, () => (box.close(), this.turn(side)));
    const box = dialog(t("The timer"), h("div.actions",
      this.timer.sides.map((side) => choice(t("Start it for {side}", { side: this.session.nameOf(side) }), side)),
      this.left !== null && choice(t("Stop it"))));
  }

  update() {
    const { element, session, left, timer } = this;
    fill(this.face, left !== null && minutes(left));
    element.ariaLabel = left === null ? t("Timer") : t("Timer for {side}", { side: session.nameOf(timer.side) });
    element.disabled = !timer.sides.length;
    element.style.setProperty("--side", left === null ? "" : session.colourOf(timer.side));
    if ((left === 0) === this.wasOut) return;
    this.wasOut = left === 0;
    this.ui.renderDock();
  }

  question() {
    if (this.left !== 0) return null;
    const { session, ui, timer } = this;
    const record = (side) => session.pressed(async () => (await session.note("timer", {}), ui.composer.begin(timer.verb, side)));
    const sides = [timer.side, ...timer.sides.filter((side) => side !== timer.side)];
    return [
      h("h2", t("The timer has run out. Whose time was it?")),
      h("div.actions", sides.map((side, at) => button(at ? "" : ".primary", session.nameOf(side), record(side))), button(".quiet", t("Play on"), () => this.turn())),
    ];
  }
}
