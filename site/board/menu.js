// The match's menu, and the dialogs that it opens.

import { call, keeping, site } from "./api.js";
import { button, closeDialogs, dialog, entry, faultList, fill, h, trusted } from "./dom.js";
import { save, showMatch } from "./files.js";
import { sendLink } from "./links.js";
import { t } from "./words.js";

export function showMenu(ui) {
  const { session } = ui;
  const item = (label, task) => button("", label, () => (closeDialogs(), task()));
  const download = (path) => () => session.act(async () => save(await session.get(path)));
  dialog(ui.title, h("div.stack",
    h("p.hint", rulesInForce(session)),
    h("p", session.view.turn.facts.join(" ")),
    site && item(t("Send a link"), () => sendLink(session)),
    item(t("Name this match"), () => rename(ui)),
    item(t("Bots"), () => ui.bots.open()),
    item(t("Download the .match file"), download("/log")),
    item(t("Download the report"), download("/report")),
    item(t("Edit a copy"), () => editCopy(session)),
    h("p.hint", keeping)));
}

function rulesInForce({ game, view }) {
  const title = (name) => [...game.versions, ...game.overlays].find((each) => each.name === name)?.title ?? name;
  return [game.title, ...[view.version, ...view.overlays].map(title)].join(" · ");
}

function rename({ session }) {
  const name = (title) => (box.close(), session.act(() => session.note("name", { title })));
  const box = dialog(t("Name this match"), entry(t("Its name"), { value: session.view.title, required: true, maxlength: 200 }, t("Save"), name));
}

// A stored line never changes, so a slip in the position is mended in a new match.
function editCopy(session) {
  const whole = session.log.map((line) => `${line.text}\n`).join("");
  const text = h("textarea.whole", { "aria-label": t("The whole log"), spellcheck: "false", wrap: "off" }, whole);
  const trouble = h("div");
  const open = () => call("/matches", { text: text.value, name: session.view.name.slice(-200) }).then(
    (match) => (closeDialogs(), showMatch(match)),
    (problem) => fill(trouble, faultList(problem)),
  );
  const hint = h("p.hint", t("Mend the position, or change the rules. This match stays as it is, and the copy is judged afresh."));
  dialog(t("Edit a copy"), hint, text, trouble, h("div.actions", button(".primary", t("Open the copy"), open)));
}

export async function showRule(session, id) {
  const rule = await session.get(`/rules/${id}`).catch((problem) => ({ title: t("No such rule"), problem }));
  document.querySelector("dialog.rule")?.remove();
  const prose = (html) => trusted(h("div.prose"), html);
  const box = dialog(rule.title, rule.problem ? faultList(rule.problem) : [
    h("p.eyebrow", `${rule.chapter} · ${rulesInForce(session)}`),
    prose(rule.html),
    rule.readings.map((html) => h("div.callout.note", h("p.eyebrow", t("Our reading")), prose(html))),
  ]);
  box.classList.add("rule");
  box.addEventListener("close", () => location.hash.includes("/rule/") && location.replace(`#/match/${session.id}`));
}
