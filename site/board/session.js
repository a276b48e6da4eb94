// One match as this tab knows it. Whatever changes it goes through `act`, one thing at a time.

import { call } from "./api.js";

const REST = 250; // milliseconds that a pointer must rest before odds, which are slow, are counted

export class Session {
  constructor(view, game) {
    Object.assign(this, { game, id: view.id, log: [], queue: Promise.resolve(), waiting: 0, listeners: [] });
    // `notice` interrupts play: { refusal, lines }, { needs, retry }, { problem } or { stale }.
    this.notice = null;
    this.adopt(view);
  }

  adopt(view) {
    this.view = view;
    this.log.splice(view.log.from - 1, Infinity, ...view.log.lines);
  }

  changed() {
    for (const listener of this.listeners) listener();
  }

  act(task) {
    this.waiting += 1;
    this.onBusy?.(true);
    this.queue = this.queue.then(async () => {
      try {
        await this.glance;
        await task();
      } catch (problem) {
        await this.fail(problem);
      }
      this.waiting -= 1;
      this.changed();
      this.onBusy?.(this.waiting > 0);
    });
    return this.queue;
  }

  async fail(problem) {
    if (!problem.faults) console.error(problem);
    this.notice = { problem };
    if (problem.status !== 409) return;
    const now = await this.get("").catch(() => null);
    if (now) this.adopt(now);
    this.notice = { stale: true };
  }

  get(path) {
    return call(`/matches/${this.id}${path}`);
  }

  post(path, body) {
    return call(`/matches/${this.id}/${path}`, { head: this.view.head, ...body });
  }

  // Asks without changing anything. Only the latest wish is asked for, and never during an act.
  async peek(body, use, seen = false) {
    const wish = (this.wish = {});
    const look = async (odds) => {
      await Promise.all([this.glance, this.queue]);
      if (wish !== this.wish || this.waiting) return null;
      const { head } = this.view;
      this.glance = this.post("answer", { ...body, preview: true, odds }).catch(() => ({}));
      const { preview } = await this.glance;
      const fresh = preview && wish === this.wish && head === this.view.head;
      if (fresh) use(preview);
      return fresh && preview.rolls.length > 0;
    };
    if (!seen && !(await look(false))) return;
    await new Promise((rested) => setTimeout(rested, REST));
    await look(true);
  }

  // Gives whether anything was stored.
  async write(path, body) {
    const reply = await this.post(path, body);
    // Lines that the server rolled are sent again as they fell.
    const retry = () => (reply.lines.length ? this.send(reply.lines, body.keep_illegal) : this.write(path, body));
    this.notice = reply.refusal ? { refusal: reply.refusal, lines: reply.lines } : reply.needs && { needs: reply.needs, retry };
    if (reply.stored) this.adopt(reply.match);
    return reply.stored;
  }

  send(lines, keep = false) {
    return this.write("lines", { lines, keep_illegal: keep });
  }

  async give(needs, value, retry) {
    if (await this.send([`${needs.line} ${value}`])) await retry?.();
  }

  sideOf(actor) {
    return this.view.pieces[actor]?.side ?? actor;
  }

  colourOf(actor) {
    return this.game.tray.find(({ side }) => side === this.sideOf(actor))?.colour ?? "";
  }

  nameOf(actor) {
    return this.view.sides[actor] ?? this.view.pieces[actor]?.name ?? actor;
  }

  // Those whom a question is put to. A timer's verb is left to the timer.
  offersIn(question) {
    return (question.offers ?? []).filter(({ verb }) => !(verb in this.game.timers));
  }

  actorsIn(question) {
    return question.roll ? [question.roll.who] : this.offersIn(question).flatMap((offer) => offer.who);
  }

  // The open questions, less those in which a side can only say that it has no more to do.
  pressing() {
    const bare = ({ verb }) => this.game.verbs[verb].actor?.kind === "side" && !this.game.verbs[verb].slots.length;
    return this.view.questions.filter((each) => each.required || each.roll || !each.offers.every(bare));
  }

  sidesIn(question) {
    return [...new Set(this.actorsIn(question).map((who) => this.sideOf(who)))];
  }

  // The question that says whose turn it is. One that is put to both sides gives way to one side's own.
  leading() {
    const open = this.pressing();
    const own = (sides) => sides.length === 1 && this.sidesIn(open[0]).includes(sides[0]);
    return open.find((question) => own(this.sidesIn(question))) ?? open[0];
  }

  verbsOf(who) {
    return this.view.questions.flatMap((each) => this.offersIn(each)).filter((offer) => offer.who.includes(who)).map((offer) => offer.verb);
  }
}
