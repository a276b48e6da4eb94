// Turns clicks into an answer: who acts, with which verb, and each of its values.

import { apart } from "./geometry.js";

const ON_THE_BOARD = ["cell", "place", "piece"];
const SAME_POINT = 12; // on a table, a click this near to the last is on it

export class Composer {
  constructor(session, surface, onForecast) {
    Object.assign(this, { session, surface, onForecast });
    this.reset();
  }

  reset() {
    Object.assign(this, { who: null, name: null, values: [], index: 0, choices: new Map(), free: false, guessed: false, wanted: null });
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

  // A piece's likeliest verb is taken up at once: its route, or its only one that names a cell, or its only one.
  async select(who) {
    this.reset();
    this.who = who;
    const { verbs } = this.session.game;
    const open = this.session.verbsOf(who);
    const spatial = open.filter((name) => verbs[name].slots[0]?.kind === "cell");
    const likely = spatial.find((name) => verbs[name].slots[0].many) ?? [spatial, open].find((names) => names.length === 1 && verbs[names[0]].slots.length)?.[0];
    if (!likely) return;
    await this.begin(likely, who);
    this.guessed = this.slot?.kind === "cell";
  }

  async begin(name, who, touch = false) {
    const again = this.armed === `${name} ${who}`;
    this.reset();
    Object.assign(this, { name, who });
    if (this.slot) await this.list();
    else if (touch && !again && (await this.warrantsLook([]))) this.armed = `${name} ${who}`;
    else await this.play([]);
  }

  request(values) {
    return { verb: this.name, who: this.who, values };
  }

  async list() {
    const reply = await this.session.post("answer", { ...this.request(this.values), slot: this.index });
    this.choices = new Map(reply.choices.map((items) => [items.at(-1), items]));
    this.free = reply.free;
    this.session.notice = reply.needs && { needs: reply.needs, retry: () => this.list() };
  }

  async play(values) {
    const { lines } = await this.session.post("answer", this.request(values));
    this.reset();
    return this.session.send(lines);
  }

  // A finger cannot hover, so its first tap shows what there is to see, and its second plays.
  async warrantsLook(values) {
    const { preview } = await this.session.post("answer", { ...this.request(values), preview: true, odds: false });
    this.show(preview);
    if (preview.rolls.length) this.session.peek(this.request(values), (fuller) => this.show(fuller), true);
    return !preview.refusal && (preview.svg !== "" || preview.rolls.length > 0);
  }

  withToken(token) {
    const added = this.choices.get(token) ?? [token];
    return [...this.values.slice(0, this.index), [...this.items, ...added]];
  }

  isWhole(values) {
    return values.length === this.verb.slots.length;
  }

  async pick(token, touch = false) {
    const [values, legal] = [this.withToken(token), this.free || this.choices.has(token)];
    if (this.slot.many && legal) {
      this.values = values;
      await this.list();
      if (!this.free && !this.choices.size && !touch) return this.advance();
      this.point(null);
      return this.isWhole(values) && this.warrantsLook(values);
    }
    this.aim = token;
    if (touch && this.isWhole(values) && (await this.warrantsLook(values))) return (this.armed = token);
    this.values = values;
    return this.advance();
  }

  // Plays what a first tap showed, or closes the list in hand.
  confirm() {
    return this.slot && this.armed ? this.pick(this.armed) : this.advance();
  }

  get confirmable() {
    return !!this.armed || this.items.length > 0;
  }

  advance() {
    if (this.isWhole(this.values)) return this.play(this.values);
    this.index += 1;
    this.point(null);
    return this.list();
  }

  async back() {
    if (this.items.length > 1) this.items.pop();
    else if (this.values.length) this.values.pop();
    else return this.reset();
    this.index = Math.min(this.index, this.values.length);
    this.point(null);
    return this.list();
  }

  tokenAt({ cell, piece }) {
    const kind = this.slot?.kind;
    if (!cell || !ON_THE_BOARD.includes(kind)) return null;
    if (kind === "piece") return piece;
    return kind === "place" && piece && (this.choices.has(piece) || !this.choices.has(cell)) ? piece : cell;
  }

  isAt(token, earlier) {
    const { geometry } = this.surface;
    if (!earlier || token === earlier) return token === earlier;
    return geometry.measured && [token, earlier].every((each) => each.includes(",")) && apart(geometry.centre(token), geometry.centre(earlier)) < SAME_POINT * this.surface.tokenSize;
  }

  // Whether a click on a piece is meant to choose it, and not to name its cell.
  turnsTo(hit, token) {
    // On a table, a way may well end under the edge of another token.
    if (token && this.free && this.surface.geometry.measured) return this.guessed && !this.items.length && this.session.verbsOf(hit.piece).length > 0 && hit.piece;
    return hit.piece && (!token || ((this.guessed || this.routing) && !this.choices.has(token)));
  }

  async tap(hit, touch) {
    const token = this.tokenAt(hit);
    this.session.notice = null;
    if (token && this.isAt(token, this.armed ?? this.items.at(-1))) return this.confirm();
    if (hit.piece && hit.piece === this.who && !this.items.length && (this.guessed || !this.choices.has(token))) return this.reset();
    if (this.turnsTo(hit, token)) {
      const played = this.routing && this.items.length && hit.piece !== this.who ? await this.advance() : true;
      return played && this.select(hit.piece);
    }
    return token ? this.pick(token, touch) : this.reset();
  }

  hover(hit) {
    if (!this.slot) return;
    const token = hit && this.tokenAt(hit);
    const chosen = !token || this.turnsTo(hit, token) || this.isAt(token, this.items.at(-1));
    this.point(chosen ? null : token);
    const values = chosen ? this.values : this.withToken(token);
    if (this.isWhole(values)) this.session.peek(this.request(values), (preview) => this.show(preview));
  }

  // For a verb with no values, whose button is all there is to hover over.
  consider(name, who) {
    this.point(null);
    if (name) this.session.peek({ verb: name, who, values: [] }, (preview) => this.show(preview));
  }

  point(token) {
    this.session.wish = this.armed = null;
    this.aim = token ?? this.items.at(-1);
    const start = this.surface.things.get(this.who)?.cell;
    const ahead = token && (this.free || this.choices.has(token)) ? this.withToken(token).at(-1) : this.items;
    this.surface.route(this.routing && start ? [start, ...ahead] : [], this.items.length);
    this.show(null);
  }

  show(preview) {
    this.surface.paths(preview?.svg ?? "");
    const fresh = preview?.needs && this.active && JSON.stringify(preview.needs) !== JSON.stringify(this.wanted);
    if (fresh) this.wanted = preview.needs;
    this.onForecast(preview, fresh);
  }

  // Lights whatever may be clicked next.
  mark() {
    const { session, surface } = this;
    const tokens = [...this.choices.keys()];
    surface.light(tokens.filter((token) => token.includes(",")));
    const first = session.leading();
    const rollers = session.view.questions.flatMap((each) => each.roll?.who ?? []);
    const ready = this.active || !first ? [] : [...session.actorsIn(first), ...rollers];
    surface.ring({ ready, targets: this.slot?.kind === "piece" ? tokens : [], chosen: this.who });
  }
}
