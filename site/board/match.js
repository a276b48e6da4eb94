// The screen on which a match is played. It joins the board, the panel and the notation.

import { API, call } from "./api.js";
import { Bots } from "./bots.js";
import { Composer } from "./composer.js";
import { button, capital, fill, h, masthead, menu, spaced } from "./dom.js";
import { forecast } from "./forecast.js";
import { showMoment, showRule } from "./lookback.js";
import { notation } from "./notation.js";
import { panel } from "./panel.js";
import { Session } from "./session.js";
import { Surface } from "./surface.js";
import { timers } from "./timers.js";

const PAIR = /^\d+-\d+$/;
const NOTHING = /^(none|no|0|0-0|)$/;

export async function openMatch(id) {
  const [view, game] = await Promise.all([call(`/matches/${id}`), call(`/matches/${id}/game`)]);
  return new MatchScreen(new Session(view, game));
}

class MatchScreen {
  constructor(session) {
    this.session = session;
    this.title = Object.values(session.view.sides).map(capital).join(" v ");
    [this.panel, this.scoreboard, this.facts] = [h("section.panel", { "aria-label": "What is open" }), h("h1.scoreboard"), h("div.facts")];
    this.forecast = h("div.forecast.card", { hidden: true });
    this.surface = new Surface(session.game.board, {
      tap: (hit, touch) => session.act(() => this.composer.tap(hit, touch)),
      hover: (hit) => !session.waiting && this.composer.hover(hit),
    });
    this.surface.element.append(this.forecast, this.facts);
    this.composer = new Composer(session, this.surface, (preview, asks) => this.showForecast(preview, asks));
    this.bots = new Bots(this);
    this.notation = notation(this);
    this.timers = timers(this);
    this.undoButton = button("", "Undo", () => session.act(() => this.undo()));
    const file = (path, label) => h("a", { href: `${API}/matches/${session.id}/${path}`, download: true }, label);
    const downloads = menu("Download", file("log", "The .match file"), file("report", "The report"), file("picture", "The verdict’s picture"));
    const main = h("main.workspace.playing", { "aria-busy": "false" }, this.surface.element, h("div.side", this.panel, this.notation.element));
    this.parts = [masthead(this.scoreboard, this.timers.element, h("div.row.tools", this.undoButton, this.bots.element, downloads)), main];
    this.onKey = (event) => this.key(event);
    addEventListener("keydown", this.onKey);
    session.onBusy = (busy) => (main.ariaBusy = String(busy));
    session.listeners.push(() => this.render());
    this.render();
  }

  close() {
    removeEventListener("keydown", this.onKey);
    this.timers.close();
    this.bots.close();
  }

  // A button's handler. It is for the match as it was drawn, so a second click adds nothing.
  pressed(task) {
    const { session } = this;
    const { head } = session.view;
    return (value) => session.act(() => head === session.view.head && task(value));
  }

  undo(line = this.session.view.undo) {
    this.composer.reset();
    return line !== null && this.session.write("undo", { line });
  }

  showRule(rule) {
    showRule(this.session, rule);
  }

  showMoment(line) {
    showMoment(this, line);
  }

  key(event) {
    const { session, composer } = this;
    if (event.target.closest("input, textarea, select, dialog")) return;
    if (event.key === "Escape") session.act(() => ((session.notice = null), composer.reset()));
    else if (event.key === "Enter" && composer.confirmable && !event.target.closest("button, a, summary")) session.act(() => composer.confirm());
    else if (event.key === "Backspace" && composer.name) session.act(() => composer.back());
  }

  showForecast(preview, asks) {
    const parts = preview ? forecast(preview).filter(Boolean) : [];
    const { things, geometry } = this.surface;
    // It keeps to the corner that is furthest from whoever acts, and from where they aim.
    const { who, aim } = this.composer ?? {};
    const points = [who, aim].flatMap((token) => (/^-?\d+,-?\d+$/.test(token) ? [geometry.centre(token)] : things.has(token) ? [things.get(token).point] : []));
    const before = (axis) => points.reduce((sum, point) => sum + point[axis] - geometry.size[axis] / 2, 0) < 0;
    this.forecast.classList.toggle("right", before(0));
    this.forecast.classList.toggle("low", before(1));
    this.forecast.hidden = !parts.length;
    fill(this.forecast, parts);
    if (asks) fill(this.panel, panel(this));
  }

  render() {
    const { session, composer } = this;
    const { view } = session;
    if (view !== this.drawn) this.renderMatch(view);
    if (session.notice?.stale) composer.reset();
    else if (!session.notice && !session.waiting && !this.bots.ready && this.led !== view) this.lead(view);
    fill(this.panel, panel(this));
    if (session.notice) this.panel.scrollTop = 0;
    composer.mark();
    this.bots.update();
    const rolling = view.questions.some((each) => each.roll && each.required && !each.roll.needs);
    if (rolling && this.odds === undefined && !composer.active && !this.bots.ready) {
      session.peek({}, ({ odds }) => ((this.odds = odds), fill(this.panel, panel(this))));
    }
  }

  // When only one verb is open, and to only one actor, its values are asked for at once.
  lead(view) {
    const { session, composer } = this;
    this.led = view;
    const [question, ...others] = session.pressing();
    const [offer, ...more] = question?.required ? session.offersIn(question) : [];
    const alone = offer && !others.length && !more.length && offer.who.length === 1 && !composer.active;
    if (alone && session.game.verbs[offer.verb].slots.length) session.act(() => view === session.view && composer.begin(offer.verb, offer.who[0]));
  }

  renderMatch(view) {
    [this.drawn, this.odds] = [view, undefined];
    this.surface.show(view.picture);
    this.notation.update();
    this.timers.update();
    this.undoButton.disabled = view.undo === null;
    this.panel.scrollTop = 0;
    const facts = Object.entries(view.facts);
    const pair = facts.find(([, value]) => PAIR.test(value));
    const [first, ...rest] = Object.entries(view.sides).map(([side, name]) => {
      const label = h("span.team", capital(name));
      label.style.setProperty("--side", this.session.colourOf(side));
      return label;
    });
    fill(this.scoreboard, first, h("span.score", pair?.[1].replace("-", " – ") ?? "v"), rest, h("span.muted.rules", [view.version, ...view.overlays].join(", ")));
    const timed = view.clock && this.session.game.verbs[view.clock.verb].word;
    const telling = facts.filter((fact) => fact !== pair && fact[0] !== timed && !NOTHING.test(fact[1]));
    fill(this.facts, telling.map(([name, value]) => h("span", `${spaced(name)} `, h("b", value))));
  }
}
