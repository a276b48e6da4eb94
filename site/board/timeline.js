// Looks back through a match, line by line or from one highlight to another. Looking changes nothing.

import { button, dialog, fill, h, icon } from "./dom.js";
import { t } from "./words.js";

export class Timeline {
  constructor(ui) {
    Object.assign(this, { ui, session: ui.session, line: null, moment: null });
    this.slider = h("input", { type: "range", min: 0, "aria-label": t("Step through the match"), oninput: () => this.show(this.stops[this.slider.value]) });
    const step = (name, label, by) => button(".repeats", icon(name), () => this.step(by), { "aria-label": label });
    this.marks = h("div.strip.marks");
    this.rewindButton = button("", t("Play on from here"), () => this.confirmRewind());
    this.element = h("section.timeline", { "aria-label": t("Timeline") },
      this.marks,
      h("div.stepper", step("back", t("One line back"), -1), this.slider, step("forward", t("One line on"), 1)),
      h("div.actions", button(".primary", t("Back to now"), () => this.leave()), this.rewindButton));
  }

  get active() {
    return this.line !== null;
  }

  // The position, and then each line that stands and has something to tell.
  get stops() {
    const { log, view } = this.session;
    const told = log.flatMap((line, at) => (at >= view.log.position && !line.withdrawn && line.told.length ? [at + 1] : []));
    return [view.log.position, ...told];
  }

  step(by) {
    const { stops, line } = this;
    const next = by > 0 ? stops.find((each) => each > line) : stops.findLast((each) => each < line);
    if (next) this.show(next);
  }

  // While a slider is dragged, only its latest place is asked for.
  async show(line = this.stops.at(-1)) {
    this.line = line;
    await this.asking;
    if (this.line !== line) return;
    const moment = await (this.asking = this.session.get(`/positions/${line}`).catch(() => null));
    if (!moment || this.line !== line) return;
    this.moment = moment;
    this.ui.lookedAt();
  }

  leave() {
    this.line = this.moment = null;
    this.ui.lookedAt();
  }

  update() {
    const { stops, session } = this;
    this.slider.max = stops.length - 1;
    this.slider.value = stops.findLastIndex((each) => each <= this.line);
    this.rewindButton.disabled = this.line >= stops.at(-1);
    let time = "";
    const marks = session.log.flatMap(({ text, marks, withdrawn }, at) => {
      const [word, reading] = text.trim().split(/[ :]/);
      if (word === session.clockWord && !withdrawn) time = `${reading}′ `;
      return marks.map(({ title, who, colour }) => button(".chip", [time, title, who && ` · ${session.nameOf(who)}`], () => this.show(at + 1), {
        "--side": colour ?? session.colourOf(who),
        "aria-pressed": String(at + 1 === this.line),
      }));
    });
    const { scrollLeft } = this.marks;
    fill(this.marks, marks.length ? marks : h("p.hint", t("No highlights yet.")));
    this.marks.scrollLeft = scrollLeft;
  }

  confirmRewind() {
    const { session, line } = this;
    const count = this.stops.filter((each) => each > line).length;
    const rewind = session.pressed(async () => (box.close(), await session.write("undo", { line }), this.leave()));
    const box = dialog(t("Play on from here?"),
      h("p", t("This takes back all later play, on every device. Lines taken back: {count}. Redo brings them back.", { count })),
      h("div.actions", button(".primary", t("Take them back"), rewind), button("", t("Keep them"), () => box.close())));
  }
}
