// Lets a bot play any side or official. It plays on, slowly enough to be watched, until a person is needed.

import { dialog, h, tick } from "./dom.js";
import { t } from "./words.js";

const PAUSE = 300; // milliseconds between a bot's moves
const READING = 4000; // and for which it leaves a card to be read

export class Bots {
  constructor(ui) {
    Object.assign(this, { ui, session: ui.session, tried: null });
  }

  get sides() {
    return this.session.view.bots;
  }

  open() {
    const { session } = this;
    const take = (side) => (taken) => session.act(() => {
      this.tried = null;
      return session.note("bots", { sides: taken ? [...this.sides, side] : this.sides.filter((each) => each !== side) });
    });
    const everybody = [...Object.keys(session.game.sides), ...session.game.officials];
    dialog(t("Bots"), h("p", t("A bot plays and rolls for:")), everybody.map((side) => tick(session.nameOf(side), this.sides.includes(side), take(side))));
  }

  close() {
    this.closed = true;
  }

  // Whether the question that is put now is a bot's, and it has yet to answer.
  get due() {
    const { session } = this;
    const held = this.closed || this.tried === session.stamp || session.notice || session.view.clock?.unattended;
    return !held && (this.endsAlone || !!session.question?.sides.some((side) => this.sides.includes(side)));
  }

  // With no person playing, nobody else would give up the last options of a period.
  get endsAlone() {
    const { view, game, question } = this.session;
    return view.ending && !question.asked.length && Object.keys(game.sides).every((side) => this.sides.includes(side));
  }

  update() {
    clearTimeout(this.timer);
    const { session, ui } = this;
    if (!this.due || ui.timeline.active || ui.fetching || (ui.carded && ui.cardWanted)) return;
    this.timer = setTimeout(() => session.act(() => this.due && this.play()), ui.carded ? READING : PAUSE);
  }

  async play() {
    const { session } = this;
    const { stamp } = session;
    // Another device may have had it play first.
    const request = this.endsAlone ? ["give-up", {}] : ["bot", { sides: this.sides, play_on: true }];
    await session.write(...request).catch((problem) => {
      if (stamp === session.stamp) throw problem;
    });
    if (!session.notice) this.tried = stamp;
  }
}
