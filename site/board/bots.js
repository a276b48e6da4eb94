// Lets a bot play any side or official, a line at a time so that it can be watched.

import { recall, remember } from "./api.js";
import { button, capital, h, menu } from "./dom.js";

const PAUSE = 350; // milliseconds between a bot's lines
const MOST_SKIPS = 12;

export class Bots {
  constructor(ui) {
    const { session } = ui;
    Object.assign(this, { ui, session, sides: recall(`bots ${session.id}`, []), tried: null });
    const tick = (side) => h("label.tick", h("input", { type: "checkbox", checked: this.sides.includes(side), onchange: (event) => this.take(side, event.target.checked) }), capital(session.nameOf(side)));
    this.element = menu("Bots", h("p.muted", "A bot plays and rolls for:"), [...Object.keys(session.game.sides), ...session.game.officials].map(tick));
  }

  take(side, taken) {
    this.sides = taken ? [...this.sides, side] : this.sides.filter((each) => each !== side);
    remember(`bots ${this.session.id}`, this.sides);
    this.tried = null;
    this.session.changed();
  }

  close() {
    this.sides = [];
  }

  isAsked(question) {
    return this.session.actorsIn(question).some((who) => this.sides.includes(this.session.sideOf(who)));
  }

  get ready() {
    const { session } = this;
    return this.tried !== session.view.head && !session.notice && !session.waiting && session.view.questions.some((each) => this.isAsked(each));
  }

  update() {
    clearTimeout(this.timer);
    if (!this.ready) return;
    this.timer = setTimeout(() => this.ready && this.session.act(() => this.play()), PAUSE);
  }

  play() {
    this.tried = this.session.view.head;
    return this.session.write("bot", { sides: this.sides });
  }

  // A person's option holds the bot up until it is used or given up.
  get obstacle() {
    const [first, ...rest] = this.session.pressing();
    const theirs = first && this.session.actorsIn(first).some((who) => !this.sides.includes(this.session.sideOf(who)));
    return theirs && first.decline && rest.some((each) => this.isAsked(each)) ? first : null;
  }

  handOver() {
    const giveUp = async () => {
      this.ui.composer.reset();
      for (let left = MOST_SKIPS; left && this.obstacle; left -= 1) {
        if (!(await this.session.send(this.obstacle.decline)) || (await this.play())) return;
      }
    };
    return this.obstacle && button(".primary", "Over to the bot", this.ui.pressed(giveUp));
  }
}
