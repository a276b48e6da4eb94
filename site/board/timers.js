// The match clock and the countdown. They run in this browser; only their readings are lines.

import { recall, remember } from "./api.js";
import { button, capital, dialog, h, spaced } from "./dom.js";
import { entry } from "./notices.js";

const reading = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

export function timers(ui) {
  const all = Object.entries(ui.session.game.timers).map(([verb, seconds]) => (seconds ? new Countdown(ui, verb, seconds) : new Clock(ui, verb)));
  const update = () => all.forEach((timer) => timer.update());
  const ticking = setInterval(update, 250);
  return { element: h("div.timers", all.map((timer) => timer.element)), update, close: () => clearInterval(ticking) };
}

class Clock {
  constructor(ui, verb) {
    Object.assign(this, { ui, verb, session: ui.session, key: `clock ${ui.session.id}` });
    // It showed `seconds` at the time `since`, which is null while it stands still.
    this.state = recall(this.key, { seconds: 0, since: null, wanted: false });
    this.face = button(".face", "", () => this.edit(), { title: "Set the clock" });
    this.toggle = button("", "", () => this.run(!this.state.wanted));
    this.element = h("div.timer", this.face, this.toggle);
  }

  get seconds() {
    const { seconds, since } = this.state;
    return seconds + (since ? (Date.now() - since) / 1000 : 0);
  }

  set(seconds, wanted = this.state.wanted) {
    this.state = { seconds, wanted, since: wanted && !this.session.view.clock.stopped ? Date.now() : null };
    remember(this.key, this.state);
  }

  run(wanted) {
    this.set(this.seconds, wanted);
    this.update();
    if (!wanted && !this.session.view.clock.stopped && this.seconds >= this.session.view.clock.seconds + 1) this.record(Math.floor(this.seconds));
  }

  record(seconds) {
    const { session } = this;
    return session.act(async () => {
      const { lines } = await session.post("answer", { verb: this.verb, values: [[String(Math.floor(seconds / 60))], [String(seconds % 60)]] });
      if (await session.send(lines)) this.set(Math.max(seconds, this.seconds));
      else this.set(this.seconds, false);
    });
  }

  edit() {
    const use = (text) => {
      const [minutes, seconds = 0] = text.split(":").map(Number);
      box.close();
      this.set(this.session.view.clock.seconds);
      this.record(60 * minutes + seconds);
    };
    const box = dialog("Set the clock", entry("The clock's reading", { value: reading(this.seconds), required: true, pattern: "\\d{1,3}(:[0-5]\\d)?" }, "Record it", use));
  }

  update() {
    const { session, state } = this;
    const { seconds: recorded, stopped } = session.view.clock;
    const putBack = stopped && recorded < this.recorded;
    this.recorded = recorded;
    if (putBack || recorded > this.seconds) this.set(recorded);
    else if (!!state.since !== (state.wanted && !stopped)) this.set(this.seconds);
    this.face.textContent = reading(this.seconds);
    this.face.classList.toggle("running", !!this.state.since);
    this.toggle.textContent = !this.state.wanted ? "Start" : stopped ? "Held" : "Pause";
    // Each new minute is written down, but never under someone's hand.
    const minute = 60 * Math.floor(this.seconds / 60);
    const idle = !session.waiting && !session.notice && !this.ui.composer.active && !document.hidden;
    if (this.state.since && minute > recorded && idle) this.record(minute);
    if (session.notice?.stale || session.notice?.problem) this.set(this.seconds, this.state.wanted && !session.notice.stale);
  }
}

class Countdown {
  constructor(ui, verb, seconds) {
    Object.assign(this, { ui, verb, seconds, session: ui.session, ends: null });
    this.element = button(".countdown", "", () => this.press());
  }

  get open() {
    return this.session.view.questions.flatMap((each) => each.offers ?? []).filter(({ verb }) => verb === this.verb).flatMap(({ who }) => who);
  }

  press() {
    const { session, side } = this;
    if (this.ends && this.ends <= Date.now()) session.act(() => this.ui.composer.begin(this.verb, side));
    const first = session.leading();
    const slow = first && session.sideOf(session.actorsIn(first)[0]);
    this.side = this.open.includes(slow) ? slow : this.open[0];
    this.ends = this.ends ? null : Date.now() + 1000 * this.seconds;
    this.update();
  }

  update() {
    if (!this.open.includes(this.side)) this.ends = null;
    const left = this.ends ? Math.max(0, Math.ceil((this.ends - Date.now()) / 1000)) : this.seconds;
    const name = this.ends ? capital(this.session.nameOf(this.side)) : "Timer";
    this.element.textContent = left ? `${name} ${reading(left)}` : `Record: ${name} ${spaced(this.session.game.verbs[this.verb].word)}`;
    this.element.disabled = !this.open.length;
    this.element.classList.toggle("out", !left);
    this.element.style.setProperty("--left", this.ends ? `${(100 * left) / this.seconds}%` : "0%");
  }
}
