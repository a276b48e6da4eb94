// The log as it grows, with what came of each line, and a field to type the next ones in.

import { button, h, spaced } from "./dom.js";
import { editCopy } from "./lookback.js";
import { toneOf } from "./notices.js";

export function notation(ui) {
  const { session } = ui;
  const list = h("ol.log", { tabindex: 0, "aria-label": "The notation" });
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
  const toEnd = () => (list.scrollTop = list.scrollHeight);
  new ResizeObserver(toEnd).observe(list);
  const badge = h("span");
  const drawn = [];
  const update = () => {
    const { log, view } = session;
    const { verdict } = view.verdict;
    badge.className = `badge ${toneOf(verdict)}`;
    badge.textContent = verdict === "legal" && !view.over ? "legal so far" : spaced(verdict);
    let from = drawn.length;
    while (from && drawn[from - 1] !== log[from - 1]) from -= 1;
    if (from === log.length) return;
    while (list.children.length > from) list.lastChild.remove();
    drawn.splice(from, Infinity, ...log.slice(from));
    list.append(...log.slice(from).map((line, at) => row(line, from + at + 1, view)));
    toEnd();
  };
  const heading = h("div.heading", h("h2.eyebrow", "Notation"), badge, button(".quiet", "Edit a copy", () => editCopy(session)));
  const element = h("section.notation", { "aria-label": "Notation" }, heading, list, h("form.entry", { onsubmit: submit }, input, h("button", "Add")));
  return { element, update };
}

function row({ text, told, unless, withdrawn }, number, { verdict, log }) {
  if (!text.trim()) return h("li.blank", { "aria-hidden": "true" });
  if (number <= log.position) return h("li.position", { value: number, title: text }, h("div", h("span.place", number), h("code", text)));
  const state = withdrawn ? ".withdrawn" : number === verdict.line ? ".faulty" : "";
  const said = [h("span.place", number), h("code", text), told.length > 0 && h("span.told", told.join(" ")), unless.length > 0 && h("i.told", `If no option is used: ${unless.join(" ")}`)];
  const inert = withdrawn || text.trim().startsWith("#");
  return h(`li${state}`, { value: number }, inert ? h("div", said) : h("button", { type: "button", title: "Explain this line" }, said));
}
