// The cards that interrupt play: a verdict, a value that a rule needs, or a fault.

import { button, capital, faultList, h, spaced } from "./dom.js";
import { quoted } from "./draft.js";
import { gapName } from "./forecast.js";

const MOST_KEYS = 20;

export const toneOf = (verdict) => ({ legal: "good", "true-claim": "good", undecided: "warn", stands: "warn" })[verdict] ?? "bad";

export function ruleLink(session, rule, label) {
  return h("a", { href: `#/match/${session.id}/rule/${rule}` }, label);
}

// A field with its own button. Enter presses it.
export function entry(label, more, action, use) {
  const input = h("input", { "aria-label": label, autocomplete: "off", ...more });
  const submit = (event) => (event.preventDefault(), use(input.value.trim()));
  return h("form.entry", { onsubmit: submit }, input, h("button", action));
}

export function gapPad(ui, needs, retry) {
  const give = ui.pressed((value) => ui.session.give(needs, value, retry));
  const { low, high, line } = needs;
  if (!line) return h("p", "Choose “Edit a copy”, and add it to the position.");
  if (low === null || high - low >= MOST_KEYS) return entry(gapName(needs), { type: "number", required: true, min: low, max: high }, "Give", give);
  const values = Array.from({ length: high - low + 1 }, (_, at) => low + at);
  return h("div.keys", values.map((value) => button("", String(value), () => give(value), { "aria-label": `${gapName(needs)} is ${value}` })));
}

export function noticeCard(ui) {
  const { notice } = ui.session;
  if (!notice) return standingVerdict(ui);
  const dismiss = (label) => button(".quiet", label, ui.pressed(() => (ui.session.notice = null)));
  if (notice.problem) return [faultList(notice.problem), standingVerdict(ui)];
  if (notice.stale) {
    const said = "This match has moved on in another tab or program, so nothing was added. It is now shown as it stands.";
    return h("section.callout.warn", { role: "alert" }, h("p", said), dismiss("Carry on here"));
  }
  if (notice.needs) {
    return h("section.callout.note", { role: "alert" }, h("div.heading", h("h2", `What is ${gapName(notice.needs)}?`), dismiss("Not now")), gapPad(ui, notice.needs, notice.retry));
  }
  const { refusal, lines } = notice;
  const keep = button("", "Record it as disputed", ui.pressed(() => ui.session.send(lines, true)));
  const fresh = ui.session.view.verdict.verdict !== "illegal";
  return verdictCard(ui, refusal, lines.at(-1), fresh && letStand(ui, lines), h("div.row", fresh && keep, dismiss("Take it back")));
}

function standingVerdict(ui) {
  const { view, log } = ui.session;
  const { verdict, line } = view.verdict;
  if (verdict === "legal") return null;
  const back = verdict === "illegal" && button("", "Go back to before it", ui.pressed(() => ui.undo()));
  const why = button("", "Explain", () => ui.showMoment(line));
  return verdictCard(ui, view.verdict, `${line}  ${log[line - 1].text}`, view.may_stand && letStand(ui, []), h("div.row", why, back));
}

function verdictCard(ui, { verdict, rule, title, reason }, text, ...actions) {
  return h(`section.callout.verdict.${toneOf(verdict)}`, { role: "alert" },
    h("h2", capital(spaced(verdict))),
    h("p", h("code", text)),
    h("p", reason, " Rule: ", ruleLink(ui.session, rule, title), "."),
    actions);
}

function letStand(ui, lines) {
  const usual = "both played on";
  const rule = ui.pressed((reason) => ui.session.send([...lines, `ruling stands ${quoted(reason || usual)}`]));
  return entry("The reason for letting it stand", { placeholder: usual, maxlength: 200 }, "Let it stand", rule);
}
