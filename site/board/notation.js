// The log as it grows, with what came of each line, and a field to type the next ones in.

import { button, h, spaced } from "./dom.js";
import { editCopy } from "./lookback.js";
import { toneOf } from "./notices.js";

const ROWS = 120;

export function notation(ui) {
  const { session } = ui;
  const list = h("ol.log");
  const input = h("textarea", { rows: 1, placeholder: "Or type the next line", "aria-label": "Type the next line", spellcheck: "false", autocapitalize: "off", enterkeyhint: "send" });
  const submit = (event) => {
    event.preventDefault();
    const typed = input.value;
    if (!typed.trim()) return;
    session.act(async () => {
      ui.composer.reset();
      await session.send(typed.trim().split(/\r\n|\r|\n/));
      if (input.value === typed) input.value = "";
    });
  };
  input.addEventListener("keydown", (event) => event.key === "Enter" && !event.shiftKey && submit(event));
  list.addEventListener("click", ({ target }) => {
    const line = target.closest("button")?.parentElement.value;
    if (line) ui.showMoment(line);
  });
  const badge = h("span");
  // Only the latest rows are in the page, or a long match would slow every click.
  let [drawn, first, most] = [[], 0, ROWS];
  const earlier = button(".quiet", "Show the earlier lines", () => ((most = Infinity), update(false)));
  const pane = h("div.rows", { tabindex: 0, role: "group", "aria-label": "The lines so far" }, earlier, list);
  const toEnd = () => (pane.scrollTop = pane.scrollHeight);
  new ResizeObserver(toEnd).observe(pane);
  const update = (follow = true) => {
    const { log, view } = session;
    const { verdict } = view.verdict;
    badge.className = `badge ${toneOf(verdict)}`;
    badge.textContent = verdict === "legal" && !view.over ? "legal so far" : spaced(verdict);
    const start = Math.max(0, log.length - most);
    let from = start < first ? start : drawn.length;
    while (from > start && drawn[from - 1] !== log[from - 1]) from -= 1;
    if (from <= start) list.replaceChildren();
    from = Math.max(from, start);
    while (list.lastChild?.value > from) list.lastChild.remove();
    while (list.firstChild?.value <= start) list.firstChild.remove();
    for (let at = from; at < log.length; at += 1) list.append(row(log[at], at + 1, view));
    [drawn, first, earlier.hidden] = [log.slice(), start, start === 0];
    if (follow) requestAnimationFrame(toEnd);
  };
  const heading = h("div.heading", h("h2.eyebrow", "Notation"), badge, button(".quiet", "Edit a copy", () => editCopy(session)));
  const element = h("section.notation", { "aria-label": "Notation" }, heading, pane, h("form.entry", { onsubmit: submit }, input, h("button", "Add")));
  return { element, update };
}

function row({ text, told, unless, withdrawn }, number, { verdict, log }) {
  if (!text.trim()) return h("li.blank", { value: number, "aria-hidden": "true" });
  if (number <= log.position) return h("li.position", { value: number, title: text }, h("div", h("span.place", number), h("code", text)));
  const state = withdrawn ? ".withdrawn" : number === verdict.line ? ".faulty" : "";
  const said = [h("span.place", number), h("code", text), told.length > 0 && h("span.told", told.join(" ")), unless.length > 0 && h("i.told", `If no option is used: ${unless.join(" ")}`)];
  const inert = withdrawn || text.trim().startsWith("#");
  return h(`li${state}`, { value: number }, inert ? h("div", said) : h("button", { type: "button", title: "Explain this line" }, said));
}
