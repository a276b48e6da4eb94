// One match as this page knows it. Whatever changes it goes through `act`, one thing at a time.

import { call, watch } from "./api.js";
import { capital } from "./words.js";

const STALE = 409;
const ASLEEP = 5; // seconds
const SETTLE = 400; // milliseconds after another device's line in which a press was meant for the screen before

export class Session {
  constructor(view, game, listener) {
    Object.assign(this, { game, id: view.id, listener, log: [], queue: Promise.resolve(), waiting: 0, connected: true });
    // `stamp` counts changes other than readings of the clock. `plays` leaves out values that were given, too.
    Object.assign(this, { stamp: 0, plays: 0, interrupted: -Infinity });
    // `notice` interrupts play: { needs, retry }, { problem } or { stale }.
    this.notice = null;
    this.adopt(view);
    this.close = watch(this.id, (news) => this.hear(news));
  }

  adopt(view) {
    const [known, asked] = [this.log.length, this.asked];
    this.view = view;
    this.log.splice(view.log.from - 1, Infinity, ...view.log.lines);
    this.asked = JSON.stringify(view.questions.map((each) => each.offers ?? each.roll.who));
    const words = this.log.slice(known).map(({ text }) => text.trim().split(" ")[0]).filter((word) => word !== this.clockWord);
    if (words.length || asked !== this.asked) this.stamp += 1;
    if (words.some((word) => word !== "given") || asked !== this.asked) this.plays += 1;
    for (const line of view.log.lines) line.marks = [];
    for (const mark of view.turn.marks) this.log[mark.line - 1]?.marks.push(mark);
    this.adopted = Date.now();
  }

  // Seconds since the match was described, for the clocks to count on from.
  get age() {
    return (Date.now() - this.adopted) / 1000;
  }

  get clockWord() {
    return this.game.verbs[this.view.clock?.verb]?.word;
  }

  hear(news) {
    const back = news && !this.connected;
    this.connected = !!news;
    if (back && this.notice?.problem?.status === 0) this.notice = null;
    // After a sleep or a break the clocks have to be read again, though nothing was played.
    const isNew = () => this.age > ASLEEP || news.head !== this.view.head || news.notes !== this.view.notes;
    if (news && isNew()) this.act(() => isNew() && this.catchUp());
    else this.listener();
  }

  async catchUp() {
    const { stamp } = this;
    this.adopt(await this.get(`?since=${this.view.head}`));
    if (stamp !== this.stamp) [this.notice, this.interrupted] = [null, performance.now()];
  }

  act(task) {
    this.waiting += 1;
    this.onBusy?.();
    this.queue = this.queue.then(async () => {
      try {
        await task();
      } catch (problem) {
        if (!problem.faults) console.error(problem);
        this.notice = problem.status === STALE ? { stale: true } : { problem };
      }
      this.waiting -= 1;
      this.listener();
      this.onBusy?.();
    });
    return this.queue;
  }

  // A button's handler. It is for the match as it was drawn, and does nothing once that has changed.
  pressed(task) {
    const { stamp } = this;
    return (value) => {
      if (performance.now() - this.interrupted > SETTLE) this.act(() => stamp === this.stamp && task(value));
    };
  }

  get(path) {
    return call(`/matches/${this.id}${path}`);
  }

  // The board itself lets a head pass that is behind only by readings of the clock.
  async post(path, body) {
    try {
      return await call(`/matches/${this.id}/${path}`, { head: this.view.head, ...body });
    } catch (problem) {
      if (problem.status === STALE) await this.catchUp();
      throw problem;
    }
  }

  // What an answer would bring, or null. It changes nothing, so it waits for nothing.
  async foresee(answer, odds) {
    const asked = call(`/matches/${this.id}/answer`, { head: this.view.head, ...answer, preview: true, odds });
    return (await asked.catch(() => ({}))).preview ?? null;
  }

  // Gives whether anything was stored. An illegal line is kept, since that is what a dispute is about.
  async write(path, body) {
    const reply = await this.post(path, body);
    if (reply.refusal && !this.isIllegal && !body.keep_illegal) return this.write("lines", { lines: reply.lines, keep_illegal: true });
    // Lines that the server rolled are sent again as they fell.
    const retry = () => (reply.lines.length ? this.send(reply.lines) : this.write(path, body));
    this.notice = reply.needs ? { needs: reply.needs, retry } : reply.refusal && { problem: { faults: [{ cause: reply.refusal.reason }] } };
    if (reply.match) this.adopt(reply.match);
    return reply.stored;
  }

  send(lines) {
    return this.write("lines", { lines });
  }

  // For what belongs to the match but needs no head: its clocks, its bots and its name.
  async note(path, body) {
    const { refusal } = await call(`/matches/${this.id}/${path}`, body);
    await this.catchUp();
    if (refusal) this.notice = { problem: { faults: [{ cause: refusal.reason }] } };
  }

  get isIllegal() {
    return this.view.verdict.verdict === "illegal";
  }

  // The one question that is put now.
  get question() {
    return this.view.questions[this.view.turn.leading];
  }

  sideOf(actor) {
    return this.view.pieces[actor]?.side ?? actor;
  }

  colourOf(actor) {
    return this.game.tray.find(({ side }) => side === this.sideOf(actor))?.colour ?? "";
  }

  nameOf(actor) {
    return capital(this.view.turn.names[actor] ?? actor ?? "");
  }

  // A timer's verb is left to the timer.
  offersIn(question) {
    return (question.offers ?? []).filter(({ verb }) => !(verb in this.game.timers));
  }

  actorsIn(question) {
    return question.roll ? [question.roll.who] : this.offersIn(question).flatMap((offer) => offer.who);
  }

  // What is open to somebody, in the order asked. Of verbs that read alike, the first would take the line.
  offersTo(who) {
    const labels = new Set();
    const open = this.view.questions.flatMap((question) => this.offersIn(question).map((offer) => ({ ...offer, question })));
    const label = ({ verb }) => this.game.verbs[verb].label;
    return open.filter((offer) => offer.who.includes(who) && !labels.has(label(offer)) && labels.add(label(offer)));
  }
}
