// The match clock. It belongs to the match: the page only shows it, and says when a new minute has come.

import { button, dialog, entry, h } from "./dom.js";
import { minutes, t } from "./words.js";

export class Clock {
  constructor(session) {
    this.session = session;
    this.element = button(".clock", "", () => this.open());
  }

  get seconds() {
    const { shown, running } = this.session.view.clock;
    return shown + (running ? this.session.age : 0);
  }

  order(action, seconds) {
    return this.session.act(() => this.session.note("clock", { action, seconds }));
  }

  update() {
    const { session, element, seconds } = this;
    const { running, seconds: recorded } = session.view.clock;
    element.textContent = minutes(seconds);
    element.ariaLabel = t("Clock: {time}", { time: minutes(seconds) });
    element.classList.toggle("running", running);
    const minute = Math.floor(seconds / 60);
    if (!running || 60 * minute <= recorded || minute === this.ticked || document.hidden) return;
    this.ticked = minute;
    this.order("tick");
  }

  setter(action, done) {
    const use = (text) => {
      const [whole, seconds = 0] = text.split(/[:.]/).map(Number);
      done?.();
      this.ticked = null;
      this.order("set", 60 * whole + seconds);
    };
    const more = { placeholder: minutes(this.seconds), required: true, pattern: "\\d{1,3}([:.][0-5]\\d)?", inputmode: "decimal" };
    return entry(t("The time on the clock"), more, action, use);
  }

  open() {
    const { started, stopped } = this.session.view.clock;
    const toggle = () => (box.close(), this.order(started ? "pause" : "start"));
    const box = dialog(t("The clock"),
      started && stopped && h("p", t("The rules hold the clock for now. It runs on by itself when they let it.")),
      h("div.actions", button(".primary", started ? t("Pause") : t("Start"), toggle)),
      this.setter(t("Set it"), () => box.close()));
  }

  // What to ask when the clock was left running with nobody playing.
  question() {
    const { unattended } = this.session.view.clock;
    return unattended && [
      h("h2", t("The clock was left running. What should it show?")),
      h("div.actions", button(".primary", t("{time}, as when play stopped", { time: minutes(unattended.from) }), () => this.order("start"))),
      this.setter(t("Set it")),
    ];
  }
}
