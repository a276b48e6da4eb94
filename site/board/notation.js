// The log as it grows, with what came of each line, and a field to type the next ones in.

import { button, h } from "./dom.js";
import { t } from "./words.js";

const ROWS = 120;

export function notation(ui) {
  const { session } = ui;
  const list = h("ol.log");
  const label = t("Type the next line");
  const input = h("textarea", { rows: 1, placeholder: label, "aria-label": label, spellcheck: "false", autocapitalize: "off", enterkeyhint: "send" });
  const submit = (event) => {
    event.preventDefault();
    const typed = input.value;
    if (!typed.trim()) return;
    session.act(async () => {
      ui.showLog(false);
      await session.send(typed.trim().split(/\r\n|\r|\n/));
      if (input.value === typed) input.value = "";
    });
  };
  input.addEventListener("keydown", (event) => event.key === "Enter" && !event.shiftKey && submit(event));
  list.addEventListener("click", ({ target }) => {
    const line = target.closest("button")?.parentElement.value;
    if (line) ui.explain(line);
  });
  // Only the latest rows are in the page, or a long match would slow every tap.
  let [drawn, first, most] = [[], 0, ROWS];
  const earlier = button(".quiet", t("Show the earlier lines"), () => ((most = Infinity), update(false)));
  const pane = h("div.rows", { tabindex: 0, role: "group", "aria-label": t("The lines so far") }, earlier, list);
  const toEnd = () => (pane.scrollTop = pane.scrollHeight);
  new ResizeObserver(toEnd).observe(pane);
  const update = (follow = true) => {
    const { log, view } = session;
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
  const element = h("section.notation", { "aria-label": t("Log") }, pane, h("form.entry", { onsubmit: submit }, input, h("button", t("Add"))));
  return { element, update };
}

function row({ text, told, withdrawn }, number, { verdict, log }) {
  if (!text.trim()) return h("li.blank", { value: number, "aria-hidden": "true" });
  const written = [h("span.place", number), h("code", text)];
  if (number <= log.position) return h("li.position", { value: number, title: text }, h("div", written));
  const state = withdrawn ? ".withdrawn" : number === verdict.line ? ".faulty" : "";
  const said = [written, told.length > 0 && h("span.told", told.join(" "))];
  const inert = withdrawn || text.trim().startsWith("#");
  return h(`li${state}`, { value: number }, inert ? h("div", said) : h("button", { type: "button", title: t("Show this line’s verdict") }, said));
}
