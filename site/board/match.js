// The screen on which a match is played: the headline, the board, and the one thing to do now.

import { call } from "./api.js";
import { Bots } from "./bots.js";
import { verdictCard } from "./card.js";
import { Clock } from "./clock.js";
import { Composer } from "./composer.js";
import { gapPad, gapQuestion } from "./controls.js";
import { Countdown } from "./countdown.js";
import { button, faultList, fill, h, homeLink, tool } from "./dom.js";
import { showMenu, showRule } from "./menu.js";
import { notation } from "./notation.js";
import { questionForm } from "./question.js";
import { Session } from "./session.js";
import { Surface } from "./surface.js";
import { Timeline } from "./timeline.js";
import { t } from "./words.js";

const FEW = 3; // of more who are asked, not all need be in view

const isRewind = ({ text }) => text.startsWith("ruling rewind");

export async function openMatch(id, query) {
  const [view, game] = await Promise.all([call(`/matches/${id}`), call(`/matches/${id}/game`)]);
  return new MatchScreen(view, game, query.get("longer"), query.has("card"));
}

class MatchScreen {
  constructor(view, game, longer, fromLink) {
    const session = (this.session = new Session(view, game, () => this.render()));
    // `card` is the verdict that was last fetched, and `carded` says that it is open.
    Object.assign(this, { longer, fromLink, card: null, carded: false, drawn: {}, fetching: 0 });
    this.surface = new Surface(game.board, {
      tap: (hit) => this.tap(hit),
      hover: (hit) => !session.waiting && this.composer.hover(hit),
    });
    this.composer = new Composer(session, this.surface, () => this.renderDock());
    this.bots = new Bots(this);
    this.timeline = new Timeline(this);
    this.notation = notation(this);
    this.timers = [view.clock && new Clock(session), view.timer && new Countdown(this)].filter(Boolean);
    this.parts = [this.layOut()];
    session.onBusy = () => this.showBusy();
    this.onKey = (event) => this.key(event);
    addEventListener("keydown", this.onKey);
    this.ticking = setInterval(() => this.timers.forEach((timer) => timer.update()), 250);
  }

  layOut() {
    const { session, timeline } = this;
    const write = (path) => () => session.pressed(() => (timeline.leave(), session.write(path, {})))();
    this.scoreboard = h("h1.scoreboard");
    this.headline = button(".headline", "", () => this.toggleCard(), { "aria-live": "polite" });
    this.warning = h("div.warning", { role: "status" });
    this.dock = h("section.dock", { "aria-label": t("What to do now") });
    // A button that is replaced while it is held down would lose its click.
    const release = () => setTimeout(() => ((this.held = false), this.renderDock()));
    this.dock.addEventListener("pointerdown", ({ target }) => {
      this.held = !!target.closest("button");
      for (const end of ["pointerup", "pointercancel"]) addEventListener(end, release, { once: true });
    });
    this.tools = {
      undo: tool("undo", t("Undo"), write("undo")),
      redo: tool("redo", t("Redo"), write("redo")),
      verdict: tool("verdict", t("Verdict"), () => this.toggleCard()),
      timeline: tool("timeline", t("Timeline"), () => (timeline.active ? timeline.leave() : timeline.show())),
      log: tool("log", t("Log"), () => this.showLog(!this.main.matches(".reading"))),
      menu: tool("menu", t("Menu"), () => showMenu(this)),
    };
    this.tools.log.classList.add("narrow-only");
    const top = h("header.top", homeLink(), this.scoreboard, this.timers.map((timer) => timer.element));
    const tools = h("nav.tools", Object.values(this.tools));
    return (this.main = h("main.screen.playing", top, h("div.news", this.warning, this.headline), this.surface.element, this.dock, this.notation.element, tools));
  }

  shown() {
    this.render();
    this.showBusy();
  }

  close() {
    removeEventListener("keydown", this.onKey);
    clearInterval(this.ticking);
    this.bots.close();
    this.session.close();
  }

  get title() {
    return this.session.view.title;
  }

  showBusy() {
    this.main.ariaBusy = String(this.session.waiting + this.fetching > 0);
  }

  showRule(rule) {
    showRule(this.session, rule);
  }

  showLog(reading) {
    this.main.classList.toggle("reading", reading);
    this.tools.log.ariaPressed = String(reading);
  }

  tap(hit) {
    const { session } = this;
    if (this.timeline.active || session.isIllegal || (this.carded && !hit.piece)) return;
    if (this.carded) this.closeCard();
    session.pressed(() => this.composer.tap(hit))();
  }

  key(event) {
    const { session, composer, timeline } = this;
    if (event.target.closest("input, textarea, select, dialog")) return;
    if (timeline.active && event.key.startsWith("Arrow")) timeline.step(["ArrowLeft", "ArrowUp"].includes(event.key) ? -1 : 1);
    else if (event.key === "Escape") session.act(() => ((session.notice = null), composer.reset()));
    else if (event.key === "Enter" && composer.confirmable && !event.target.closest("button, a, summary")) session.pressed(() => composer.confirm())();
    else if (event.key === "Backspace" && composer.name) session.act(() => composer.name && composer.back());
  }

  // Fetches the card of the line that is looked at, or else of the match as it stands. It is `wanted` if somebody asked.
  async fetchCard(wanted = true) {
    const { session, timeline } = this;
    const wish = (this.wish = {});
    this.fetching += 1;
    this.showBusy();
    const card = await session.get(timeline.active ? `/card?line=${timeline.line}` : "/card").catch((problem) => {
      session.notice = { problem };
    });
    this.fetching -= 1;
    if (wish === this.wish) {
      [this.card, this.cardWanted] = [card ?? null, wanted];
      this.cardElement = card && verdictCard(this, card);
      if (card) this.openCard();
      this.render();
    }
    this.showBusy();
  }

  openCard() {
    const { surface, card } = this;
    this.carded = true;
    this.showLog(false);
    this.composer.reset();
    this.renderDock();
    surface.paths(card.paths);
    surface.light(card.named);
    surface.focus(card.focus, { all: true });
  }

  closeCard() {
    this.carded = false;
    this.led = null;
    this.surface.paths(this.timeline.moment?.paths ?? "");
    this.render();
  }

  toggleCard() {
    if (this.carded) this.closeCard();
    else this.fetchCard();
  }

  async explain(line) {
    await this.timeline.show(line);
    await this.fetchCard();
  }

  // The timeline has moved, or has been left.
  lookedAt() {
    const { surface, session } = this;
    const { moment } = this.timeline;
    Object.assign(this, { card: null, carded: false, wish: null, led: null });
    this.showLog(false);
    this.composer.reset();
    surface.show(moment?.picture ?? session.view.picture);
    surface.paths(moment?.paths ?? "");
    surface.light([]);
    if (!moment) this.drawn = { ...this.drawn, stamp: null };
    this.render();
    if (moment) surface.focus([...moment.focus, ...surface.markers]);
  }

  render() {
    const { session, composer, timeline } = this;
    const { view } = session;
    if (view !== this.drawn.view) this.notation.update();
    if (!timeline.active) this.surface.show(view.picture);
    if (session.stamp !== this.drawn.stamp && !timeline.active) this.moveOn();
    this.drawn.view = view;
    this.tools.undo.disabled = view.undo === null;
    this.tools.redo.disabled = !view.redo;
    this.tools.timeline.ariaPressed = String(timeline.active);
    this.tools.verdict.ariaPressed = String(this.carded);
    for (const timer of this.timers) timer.update();
    this.renderNews();
    this.renderDock();
    if (timeline.active || this.carded) this.surface.ring({});
    else composer.mark();
    this.bots.update();
    const idle = !session.notice && !session.waiting && !this.fetching && !this.carded && !timeline.active && !this.bots.due;
    if (idle && !composer.active && this.led !== session.stamp) this.lead();
  }

  // Play has changed, here or on another device.
  moveOn() {
    const { session, drawn, surface } = this;
    const { view, log, question } = session;
    const played = session.plays !== drawn.plays;
    if (played) (this.composer.reset(), surface.paths(""));
    const rolling = view.questions.some((each) => each.roll && each.required);
    const fresh = log.slice(drawn.lines ?? view.log.position).filter((line) => !line.withdrawn);
    // An incident ends when its dice are done, or when a new choice has to be made.
    const isPlay = fresh.some((line) => line.told.length && !isRewind(line)) && !(drawn.view && fresh.some(isRewind));
    const ended = played && isPlay && (!drawn.view || (!rolling && (drawn.rolling || !question || question.required)));
    const marked = !!drawn.view && fresh.some((line) => line.marks.some((mark) => mark.decisive)) && !rolling;
    const claimed = !!drawn.view && fresh.some((line) => /^\s*claim\b/i.test(line.text));
    const atFault = session.isIllegal || (!drawn.view && view.verdict.verdict !== "legal");
    const open = atFault || claimed || (this.fromLink && !drawn.view) || (session.game.incident ? ended : marked || (view.over && played));
    Object.assign(this, { card: null, carded: false, wish: null, odds: null });
    this.drawn = { stamp: session.stamp, plays: session.plays, lines: log.length, rolling };
    if (open) this.fetchCard(false);
    if (this.composer.active) return;
    const asked = question?.asked.filter((who) => surface.things.has(who)) ?? [];
    const all = session.game.incident ? [...surface.things.keys()] : [];
    surface.focus(asked.length > FEW ? [...surface.markers, ...asked, ...all] : [...asked, ...surface.markers, ...all]);
  }

  // When the question can be answered in one way only, its values are asked for at once. Dice get their odds.
  async lead() {
    const { session, composer } = this;
    const { question, stamp } = session;
    this.led = stamp;
    if (question?.roll && !question.roll.needs) {
      const preview = await session.foresee({}, true);
      if (stamp === session.stamp) this.odds = preview?.outcomes;
      return this.renderDock();
    }
    const [offer, ...more] = question ? session.offersIn(question).filter((each) => !each.seldom && !each.closes) : [];
    if (!offer || more.length || offer.who.length > 1 || !session.game.verbs[offer.verb].slots.length) return;
    session.act(async () => {
      if (stamp !== session.stamp || composer.active) return;
      await composer.begin(offer.verb, offer.who[0]);
      composer.guessed = composer.led = true;
    });
  }

  renderNews() {
    const { session, timeline } = this;
    const { view } = session;
    const { score, headline } = timeline.moment ?? view.turn;
    const [first, ...rest] = Object.keys(view.sides).map((side) => h("span.team", { "--side": session.colourOf(side) }, session.nameOf(side)));
    fill(this.scoreboard, first, " ", h("span.score", score?.replace("-", "–") ?? t(" v ")), " ", rest);
    fill(this.headline, h("span", headline ?? t("The position, before any play.")));
    fill(this.warning,
      view.ending && !timeline.active && h("p.callout.note", t("Time is up, but what is still open may be played.")),
      !session.connected && h("p.callout.warn", t("Cut off from the match. Trying again…")),
      this.longer && h("p.callout.note", t("This is the file as you opened it. A longer version of this match is stored."), " ", h("a", { href: `#/match/${this.longer}` }, t("Open that"))));
  }

  renderDock() {
    if (!this.dock || this.held) return;
    const { session, timeline } = this;
    const [form, key] = this.form();
    this.main.classList.toggle("carded", form === this.cardElement);
    // What is being typed or scrolled is left alone for as long as it is the same question.
    const state = JSON.stringify([key, session.stamp, session.view.ending, this.odds, this.composer.preview]);
    if (timeline.active) timeline.update();
    if (form instanceof Element ? this.dock.firstChild !== form : state !== this.dockState) fill(this.dock, form);
    this.dockState = state;
  }

  // What the dock holds, and what tells that from anything else that it might hold.
  form() {
    const { session, composer, timeline } = this;
    const { notice } = session;
    const dismiss = (label) => h("div.actions", button(".quiet", label, () => session.act(() => (session.notice = null))));
    if (notice?.needs) return [[h("h2", gapQuestion(session, notice.needs)), gapPad(session, notice), dismiss(t("Not now"))], notice];
    if (notice?.problem) return [[faultList(notice.problem), dismiss(t("Carry on"))], notice];
    if (notice?.stale) return [[h("p.callout.warn", { role: "alert" }, t("The match moved on just before that, so nothing was added.")), dismiss(t("Carry on"))], notice];
    if (this.carded) return [this.cardElement, "card"];
    if (timeline.active) return [timeline.element, "timeline"];
    const timed = this.timers.map((timer) => timer.question()).findIndex(Boolean);
    if (timed >= 0) return [this.timers[timed].question(), timed];
    if (session.isIllegal) return [h("div.actions", button(".primary", t("Show the verdict"), () => this.fetchCard())), "illegal"];
    if (this.bots.due) return [[h("h2.asks", t("The bot is playing…"))], "bot"];
    const { who, name, values, aim, led, guessed, choices } = composer;
    return [questionForm(this), [who, name, values, aim, led, guessed, choices.size]];
  }
}
