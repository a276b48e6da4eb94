// The screen on which a position is set up.

import { begin, call } from "./api.js";
import { button, faultList, fill, h, masthead, spaced } from "./dom.js";
import { Draft } from "./draft.js";
import { headerForm, pieceForm } from "./forms.js";
import { Surface } from "./surface.js";
import { SCENERY, tray } from "./tray.js";

export async function openSetup(name, query) {
  const screen = new Setup(await call(`/games/${name}?${query}`), query.getAll("with"));
  return { title: "A position", parts: screen.parts };
}

class Setup {
  constructor(game, overlays) {
    this.game = game;
    this.draft = new Draft(game, overlays);
    this.tool = game.tray[0];
    this.chosen = null;
    this.edits = 0;
    this.surface = new Surface(game.board, { tap: (hit) => this.tap(hit), drop: (id, hit) => this.move(id, hit) });
    const under = (event) => {
      const onBoard = this.surface.svg.contains(document.elementFromPoint(event.clientX, event.clientY));
      return this.surface.hit(onBoard ? this.surface.pointOf(event) : null);
    };
    this.tray = tray(game.tray, {
      choose: (item) => ((this.tool = item), this.guide()),
      over: (event) => this.surface.mark(under(event).cell),
      drop: (item, event) => {
        if (!item.marker) this.tool = item;
        this.put(item, under(event));
      },
    });
    [this.hint, this.status, this.form, this.headers, this.text] = [h("p.hint"), h("div", { role: "status" }), h("div"), h("div"), h("pre", { tabindex: 0 })];
    this.start = button(".primary.large", "Play from here", () => this.play());
    const version = game.versions.find((each) => each.name === game.version).title;
    const clear = button("", "Clear the board", () => (this.draft.clear(), this.changed(true), this.showHeaders()));
    const controls = h("div.controls",
      h("div.pane", this.tray.element, this.hint, this.form),
      h("div.pane", h("section", h("h2.eyebrow", "The situation, if it matters"), this.headers), h("details", h("summary", "The notation"), this.text)));
    this.main = h("main.workspace.setting-up", this.surface.element, h("div.side", controls, h("div.foot", this.status, this.start)));
    this.parts = [masthead(h("h1", "Set up a position"), h("span.muted.grow", [game.title, version, ...overlays].join(" · ")), clear), this.main];
    this.showHeaders();
    this.changed(true);
  }

  tap(hit) {
    if (hit.piece && !this.tool.marker) {
      this.chosen = this.draft.find(hit.piece);
      this.changed(true);
    } else this.put(this.tool, hit);
  }

  put(item, hit) {
    if (!hit.cell) return;
    if (item.marker) {
      this.draft.headers[item.marker] = [hit.piece ?? hit.cell];
      if (this.tool === item) this.tool = this.game.tray[0];
    } else if (this.isFree(hit.cell)) this.chosen = this.draft.find(this.draft.add(item, hit.cell));
    this.changed(true);
  }

  move(id, hit) {
    const piece = this.draft.find(id);
    if (!hit.cell) this.draft.remove(id);
    else if (!piece) this.draft.headers[id] = [hit.piece ?? hit.cell];
    else if (this.isFree(hit.cell)) piece.at = hit.cell;
    this.chosen = piece ?? this.chosen;
    this.changed(true);
  }

  isFree(cell) {
    return !this.draft.pieces.some((piece) => piece.at === cell);
  }

  showHeaders() {
    fill(this.headers, headerForm(this.draft, () => this.changed()));
  }

  guide() {
    const { tool } = this;
    this.tray.show(tool);
    this.hint.textContent = tool.marker
      ? `Click the piece that has the ${spaced(tool.marker)}, or where it lies.`
      : "Click the board to add one. Drag a piece to move it, or off the board to remove it.";
  }

  showForm(open = this.form.querySelector("details")?.open) {
    const { draft, chosen } = this;
    const pick = (piece) => button(".chip", piece.id, () => ((this.chosen = piece), this.changed(true)));
    const away = draft.pieces.filter((piece) => !piece.at);
    fill(this.form, away.length > 0 && h("div.row", h("span.muted", "Off the board"), away.map(pick)), chosen && pieceForm(draft, chosen, (again) => this.changed(again), open));
  }

  async changed(redrawForm = false) {
    if (!this.draft.pieces.includes(this.chosen)) this.chosen = null;
    if (redrawForm) this.showForm();
    this.guide();
    const [lines, edit] = [this.draft.lines(), ++this.edits];
    const text = (this.text.textContent = lines.map((line) => `${line.text}\n`).join(""));
    this.main.ariaBusy = "true";
    const { picture, faults } = await call("/positions", { text }).catch((problem) => problem);
    if (edit !== this.edits) return;
    if (picture) this.surface.show({ ...picture, things: [...picture.things, ...this.handles(picture)] });
    this.surface.ring({ chosen: this.chosen?.id });
    this.report(faults[0], lines);
    this.main.ariaBusy = "false";
  }

  // Scenery is drawn by the rules, but needs something to be picked up by.
  handles({ things }) {
    const hidden = this.draft.pieces.filter(({ id, at }) => at && !things.some((thing) => thing.id === id));
    return hidden.map(({ id, at }) => ({ id, cell: at.split(","), point: this.surface.geometry.centre(at), svg: SCENERY }));
  }

  report(fault, lines) {
    const { pieces, markers, headers } = this.draft;
    const unplaced = markers.find((name) => !headers[name]);
    const culprit = lines[fault?.line - 1]?.piece;
    let said = fault && `${fault.cause} ${fault.suggestion ?? ""}`;
    if (!pieces.length) said = "Put the pieces that mattered on the board.";
    else if (fault && unplaced) said = `When the pieces are out, place the ${spaced(unplaced)}.`;
    else if (culprit && culprit === this.chosen && fault.cause.includes(culprit.id)) this.form.querySelector("details").open = true;
    this.start.disabled = !!said;
    fill(this.status, said && h(`p.callout.${pieces.length && !unplaced ? "warn" : "note"}`, said));
  }

  async play() {
    try {
      const name = Object.values(this.draft.names).filter(Boolean).join("-v-") || `${this.game.game}-position`;
      location.hash = `#/match/${await begin(this.text.textContent, name)}`;
    } catch (problem) {
      fill(this.status, faultList(problem));
    }
  }
}
