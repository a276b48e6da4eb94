// The screen on which a position is set up. It needs only the game's declarations until play begins.

import { call } from "./api.js";
import { button, dialog, fill, h, homeLink, svg, tool, trusted } from "./dom.js";
import { Draft } from "./draft.js";
import { begin, showMatch } from "./files.js";
import { headerForm, pieceForm } from "./forms.js";
import { Surface } from "./surface.js";
import { capital, spaced, t } from "./words.js";

const SCENERY = '<rect x="-9" y="-9" width="18" height="18" rx="3" fill="#fff" stroke="#10161c" stroke-width="2"/>';
const BESIDE = 13; // how far a marker is drawn from the middle of its piece

export async function openSetup(name, query) {
  return new Setup(await call(`/games/${name}?${query}`), query.getAll("with"));
}

class Setup {
  constructor(game, overlays) {
    // `answers` is null until the pieces are out, and then holds the headers of each answer so far.
    Object.assign(this, { game, draft: new Draft(game, overlays), item: game.tray[0], chosen: null, answers: null, problem: null, edits: 0 });
    this.title = t("Set up what happened");
    this.surface = new Surface(game.board, { tap: (hit) => this.tap(hit), drop: (id, hit) => this.move(id, hit) });
    this.news = h("p.headline", { role: "status" });
    this.dock = h("section.dock", { "aria-label": t("What to do now") });
    this.undo = tool("undo", t("Undo"), () => (this.draft.undo(), this.changed()));
    const tools = h("nav.tools",
      this.undo,
      tool("clear", t("Clear"), () => (this.draft.become(), this.changed(), this.surface.focus([]))),
      game.situations.length > 0 && tool("verdict", t("Situations"), () => this.showSituations()),
      tool("menu", t("Details"), () => this.edit(t("Details"), headerForm(this.draft))));
    const version = game.versions.find((each) => each.name === game.version).title;
    const top = h("header.top", homeLink(), h("h1", this.title, " ", h("small", [game.title, version, ...overlays].join(" · "))));
    this.main = h("main.screen.setting-up", top, h("div.news", this.news), this.surface.element, this.dock, tools);
    this.parts = [this.main];
  }

  shown() {
    this.changed();
    this.showAll();
  }

  showAll() {
    this.surface.focus([...this.surface.things.keys()], { all: true, roomy: true });
  }

  tap(hit) {
    const { draft, item, chosen } = this;
    if (!hit.cell) return;
    if (item.marker) {
      draft.headers[item.marker] = hit.piece ?? this.surface.cellNear(hit, draft.pieces.map(({ id }) => id)) ?? hit.cell;
      this.item = this.lastItem;
    } else if (hit.piece) this.chosen = hit.piece === chosen?.id ? null : draft.find(hit.piece);
    else if (chosen) [chosen.at, this.chosen] = [hit.cell, null];
    else draft.add(item, hit.cell);
    this.changed();
    if (this.surface.isWhole && draft.pieces.length === 1) this.showAll();
  }

  move(id, hit) {
    const { draft } = this;
    const piece = draft.find(id);
    if (!hit.cell) draft.remove(id);
    else if (!piece) draft.headers[id] = hit.piece ?? hit.cell;
    else if (draft.isFree(hit.cell)) piece.at = hit.cell;
    this.changed();
  }

  edit(title, form) {
    const box = dialog(title, form, h("div.actions", button(".primary", t("Done"), () => box.close())));
    box.addEventListener("close", () => this.main.isConnected && this.changed());
  }

  situationButtons(done) {
    const use = (situation) => () => (done?.(), this.draft.become(situation), this.changed(), this.showAll());
    return this.game.situations.map((situation) => button("", situation.title, use(situation)));
  }

  showSituations() {
    const box = dialog(t("Start from a situation"), h("div.stack", this.situationButtons(() => box.close())));
  }

  // The pieces are drawn here at once. What the rules add to them, and any fault, follow when they come.
  async changed() {
    const { draft, surface } = this;
    draft.keep();
    if (!draft.pieces.includes(this.chosen)) this.chosen = null;
    Object.assign(this, { answers: null, problem: null });
    const things = this.things();
    surface.show({ areas: surface.areas ?? "", things });
    this.render();
    const edit = ++this.edits;
    const { picture, faults } = await call("/positions", { text: draft.text() }).catch(() => ({ faults: [] }));
    if (edit !== this.edits) return;
    const drawn = (thing) => (thing.marker ? thing : (picture.things.find(({ id }) => id === thing.id) ?? thing));
    if (picture) surface.show({ ...picture, things: things.map(drawn) });
    if (faults.length && draft.pieces.length && !this.unplaced) this.problem = faults[0];
    this.renderNews();
  }

  things() {
    const { draft, game, surface } = this;
    const thing = (id, at, markup, more) => ({ id, cell: at.split(","), point: surface.geometry.centre(at), svg: markup, ...more });
    const pieces = draft.pieces.filter(({ at }) => at).map(({ id, at, kind, mark }) => {
      const token = game.tray.find((each) => each.kind === kind && each.mark === mark)?.svg ?? SCENERY;
      return thing(id, at, token.replace(`>${mark}<`, `>${id}<`));
    });
    const markers = game.tray.filter(({ marker }) => draft.headers[marker]).flatMap(({ marker, svg: markup }) => {
      const holder = draft.find(draft.headers[marker]);
      const at = holder ? holder.at : draft.headers[marker];
      const point = at && surface.geometry.centre(at).map((n) => n + (draft.isFree(at) ? 0 : BESIDE));
      return at ? [thing(marker, at, markup, { marker: true, point })] : [];
    });
    return [...pieces, ...markers];
  }

  get unplaced() {
    return this.draft.markers.find((name) => !this.draft.headers[name]);
  }

  render() {
    this.undo.disabled = this.draft.history.length < 2;
    this.surface.ring({ chosen: this.chosen?.id });
    this.renderNews();
    fill(this.dock, this.answers ? this.questionForm() : this.chosen ? this.chosenForm() : this.trayForm());
    this.main.ariaBusy = "false";
  }

  renderNews() {
    const { problem, item, chosen, draft } = this;
    let said = draft.pieces.length ? t("Tap the board to add more. Tap a piece to move it or to name it.") : t("Tap the board to put out whoever mattered, or start from a situation.");
    if (chosen) said = t("Tap the board to move {piece} there.", { piece: chosen.id });
    else if (item.marker) said = t("Tap whoever has the {marker}, or where it lies.", { marker: spaced(item.marker) });
    else if (this.unplaced && draft.pieces.length) said = t("The {marker} has still to be put out.", { marker: spaced(this.unplaced) });
    if (problem && (this.answers || !item.marker)) said = `${problem.cause} ${problem.suggestion ?? ""}`;
    else if (this.answers) said = t("Is everything where it was? Then answer below.");
    fill(this.news, h("span", said));
    this.news.classList.toggle("bad", !!problem);
  }

  trayForm() {
    const { game, draft } = this;
    const token = (item) => {
      const picture = trusted(svg("svg.drawn", { viewBox: item.marker ? "-14 -14 28 28" : "-21 -21 42 42", "aria-hidden": "true" }), item.svg ?? SCENERY);
      const label = capital([item.marker, item.side, item.kind].filter(Boolean).map(spaced).join(" "));
      const choose = () => {
        if (!this.item.marker) this.lastItem = this.item;
        this.item = item;
        this.render();
      };
      return button(".token", [picture, h("span", label)], choose, { "aria-pressed": String(item === this.item) });
    };
    const away = draft.pieces.filter(({ at }) => !at).map((piece) => button(".chip", piece.id, () => ((this.chosen = piece), this.render())));
    const next = button(".primary", t("Next"), () => this.answer([]), { disabled: !!this.unplaced });
    return [h("div.tray", game.tray.map(token)), draft.pieces.length ? h("div.actions", next, away) : h("div.strip", this.situationButtons())];
  }

  chosenForm() {
    const { draft, chosen } = this;
    const then = (task) => () => (task(), (this.chosen = null), this.changed());
    return [
      h("h2", [chosen.id, chosen.name].join(" ")),
      h("div.actions",
        draft.markers.map((name) => button("", t("Has the {marker}", { marker: spaced(name) }), then(() => (draft.headers[name] = chosen.id)))),
        button("", t("Name and ratings"), () => this.edit(chosen.id, pieceForm(draft, chosen))),
        button("", t("Remove"), then(() => draft.remove(chosen.id))),
        button(".primary", t("Done"), then(() => {}))),
    ];
  }

  // A question is not asked if the position already says what its answers would.
  get questions() {
    const settled = ({ headers }) => Object.keys(headers).some((name) => name in this.draft.headers);
    return this.game.questions.filter(({ answers }) => !answers.some(settled));
  }

  questionForm() {
    const { answers } = this;
    const question = this.questions[answers.length];
    const back = button(".quiet", t("Back"), () => ((this.answers = answers.length ? answers.slice(0, -1) : null), this.render()));
    if (!question) return [h("h2", t("Asking the rules…"))];
    const answer = ({ title, headers }) => button("", title, () => this.answer([...answers, headers]));
    return [h("div.heading", h("h2", question.title), back), h("div.answers", question.answers.map(answer))];
  }

  async answer(answers) {
    const { draft } = this;
    Object.assign(this, { answers, problem: null });
    this.render();
    this.showAll();
    if (answers.length < this.questions.length) return;
    this.main.ariaBusy = "true";
    try {
      const name = Object.values(draft.names).filter(Boolean).join("-v-") || t("A dispute");
      showMatch({ id: await begin(draft.text(Object.assign({}, ...answers)), name) });
    } catch (problem) {
      // The reason stays in view while the last question is put again.
      Object.assign(this, { answers: answers.length ? answers.slice(0, -1) : null, problem: problem.faults?.[0] ?? { cause: String(problem) } });
      this.render();
    }
  }
}
