// Turns taps into an answer: who acts, with which verb, and each of its values.
// A first tap on the board aims, and a second on the same place confirms.

import { apart } from "./geometry.js";

const ON_THE_BOARD = ["cell", "place", "piece"];
const SAME_PLACE = 10; // pixels
const NEIGHBOURS = 62; // units of the picture between cells that touch
const REST = 250; // milliseconds before odds, which are slow, are counted

export class Composer {
  constructor(session, surface, onPreview) {
    Object.assign(this, { session, surface, onPreview });
    this.reset();
  }

  // `guessed` says that the verb was taken up for the player, and `led` that the actor was too.
  reset() {
    Object.assign(this, { who: null, name: null, values: [], index: 0, choices: new Map(), free: false, guessed: false, led: false });
    this.point(null);
  }

  get verb() {
    return this.session.game.verbs[this.name];
  }

  get slot() {
    return this.verb?.slots[this.index];
  }

  get active() {
    return this.who !== null || this.name !== null;
  }

  // The items chosen so far, while the slot in hand is a list.
  get items() {
    return this.values[this.index] ?? [];
  }

  get routing() {
    return !!this.slot?.many && this.slot.kind === "cell";
  }

  get confirmable() {
    return this.aim !== null || this.items.length > 0;
  }

  get isLast() {
    return this.index === this.verb.slots.length - 1;
  }

  // A piece's likeliest verb is taken up at once: its route, or else the only one that it is first asked for.
  async select(who) {
    this.reset();
    this.who = who;
    const offers = this.session.offersTo(who).filter((offer) => !offer.seldom);
    const first = offers.filter((offer) => offer.question === offers[0].question).map((offer) => offer.verb);
    const slot = (name) => this.session.game.verbs[name].slots[0];
    const spatial = first.filter((name) => slot(name)?.kind === "cell");
    const likely = spatial.find((name) => slot(name).many) ?? first.filter(slot).find((_, __, all) => all.length === 1);
    if (!likely) return this.surface.focus([who]);
    await this.begin(likely, who);
    this.guessed = true;
  }

  async begin(name, who) {
    this.reset();
    Object.assign(this, { name, who });
    return this.slot ? this.open() : this.play();
  }

  // Takes up the next slot.
  async open() {
    await this.list();
    this.firstChoices = this.choices;
    if (!ON_THE_BOARD.includes(this.slot.kind)) return;
    const listed = [...this.choices.keys()];
    this.surface.focus([this.who, ...(listed.length ? listed : this.surface.things.keys())], { all: true });
  }

  request(values) {
    return { verb: this.name, who: this.who, values };
  }

  async list() {
    const reply = await this.session.post("answer", { ...this.request(this.values), slot: this.index });
    this.choices = new Map(reply.choices.map((items) => [items.at(-1), items]));
    this.free = reply.free;
    this.session.notice = reply.needs && { needs: reply.needs, retry: () => (this.items.length ? this.list() : this.open()) };
  }

  async play() {
    const { lines } = await this.session.post("answer", this.request(this.values));
    this.reset();
    return this.session.send(lines);
  }

  withToken(token) {
    return [...this.values.slice(0, this.index), [...this.items, ...(this.choices.get(token) ?? [token])]];
  }

  // A value from a button needs no second tap.
  async pick(token) {
    this.values = this.withToken(token);
    if (!this.slot.many) return this.advance();
    await this.list();
    if (!this.free && !this.choices.size) return this.advance();
  }

  confirm() {
    if (!this.slot.many) this.values = this.withToken(this.aim);
    return this.advance();
  }

  advance() {
    if (this.isLast) return this.play();
    this.index += 1;
    this.guessed = false;
    this.point(null);
    return this.open();
  }

  async back() {
    if (this.aim !== null && !this.slot.many) return this.point(null);
    if (this.items.length > 1) this.items.pop();
    else if (this.values.length) this.values.pop();
    else return this.reset();
    this.index = Math.min(this.index, this.values.length);
    await this.list();
    this.point(this.items.at(-1) ?? null);
  }

  // The value that a tap is meant for. A near miss goes to a piece's cell first, and then to any that is lit.
  tokenAt(hit) {
    const { surface, choices, slot } = this;
    if (!ON_THE_BOARD.includes(slot?.kind)) return null;
    const listed = [...choices.keys()];
    if (slot.kind === "piece") return hit.piece ?? surface.pieceNear(hit, listed);
    const others = [...surface.things.values()].filter(({ id, marker }) => !marker && id !== this.who);
    const piece = hit.piece ?? (this.routing || surface.geometry.measured ? null : surface.cellNear(hit, others.map(({ id }) => id)));
    const cell = surface.things.get(piece)?.cell;
    if (slot.kind === "place" && piece && (choices.has(piece) || !choices.has(cell))) return piece;
    if (surface.geometry.measured) return hit.cell;
    if (choices.has(cell)) return cell;
    return choices.has(hit.cell) || hit.piece ? hit.cell : (surface.cellNear(hit, listed) ?? hit.cell);
  }

  // Whether a tap on a piece is meant to choose it, and not to name it or its cell.
  turnsTo(hit, token) {
    if (!token) return true;
    if (!hit.piece || this.items.length || this.choices.has(token)) return false;
    return this.guessed || this.routing || hit.piece === this.who;
  }

  async tap(hit) {
    const { session, surface } = this;
    const token = this.tokenAt(hit);
    session.notice = null;
    const again = this.tapped && apart(this.tapped, hit.point) * surface.viewport.scale < SAME_PLACE;
    if (this.aim !== null && (token === this.aim || again)) return this.confirm();
    if (this.turnsTo(hit, token)) {
      const pieces = Object.keys(session.view.pieces);
      const asked = session.question ? session.actorsIn(session.question) : [];
      const piece = hit.piece ?? surface.pieceNear(hit, asked) ?? surface.pieceNear(hit, pieces);
      if (piece && piece !== this.who) return this.select(piece);
      return this.led || this.reset();
    }
    if (this.slot.many) {
      if (this.startsAgain(token)) [this.values, this.choices] = [this.values.slice(0, this.index), this.firstChoices];
      this.values = this.withToken(token);
      await this.list();
    }
    surface.magnify(hit.point);
    this.point(token, hit.point);
  }

  // A tap that the route cannot go on to is a change of mind, unless it is one step more.
  startsAgain(token) {
    if (!this.routing || !this.items.length || this.free || this.choices.has(token)) return false;
    const { surface } = this;
    return this.firstChoices.has(token) && apart(surface.pointOf(token), surface.pointOf(this.items.at(-1))) > NEIGHBOURS;
  }

  hover(hit) {
    if (!this.slot || this.confirmable) return;
    const token = hit && this.tokenAt(hit);
    this.look(token && !this.turnsTo(hit, token) ? this.withToken(token) : null);
  }

  point(token, tapped = null) {
    Object.assign(this, { aim: token, tapped });
    this.surface.aim(token);
    this.look(token === null ? null : this.slot.many ? this.values : this.withToken(token));
  }

  // Shows the way, who would roll and the odds. Only the latest look is asked for.
  async look(values) {
    const look = (this.looking = {});
    const start = this.surface.things.get(this.who)?.cell;
    this.surface.route(values && this.routing && start ? [start, ...values.at(-1)] : []);
    this.show(null);
    if (!values || !this.isLast) return;
    const answer = this.request(values);
    for (const odds of [false, true]) {
      await this.asking;
      if (look !== this.looking) return;
      const preview = await (this.asking = this.session.foresee(answer, odds));
      if (look !== this.looking) return;
      this.show(preview);
      if (!preview?.rolls.length) return;
      await new Promise((rested) => setTimeout(rested, REST));
    }
  }

  show(preview) {
    if (!preview && !this.preview) return;
    this.preview = preview;
    this.surface.paths(preview?.svg ?? "");
    this.onPreview();
  }

  // Lights whatever may be tapped next.
  mark() {
    const { session, surface } = this;
    const tokens = [...this.choices.keys()];
    surface.light(tokens.filter((token) => token.includes(",")));
    surface.ring({ ready: this.active ? [] : (session.question?.asked ?? []), targets: tokens, chosen: this.who });
  }
}
