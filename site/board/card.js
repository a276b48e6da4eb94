// The verdict card: what came of an incident, and the ways to share it. All its sentences come worded.

import { site } from "./api.js";
import { ruleLink } from "./controls.js";
import { button, dialog, entry, faultList, field, fill, h, select } from "./dom.js";
import { copy, save } from "./files.js";
import { sendLink } from "./links.js";
import { quoted, t } from "./words.js";

const toneOf = ({ verdict }) => ({ legal: "good", "true-claim": "good", illegal: "bad", "false-claim": "bad" })[verdict] ?? "warn";

export function verdictCard(ui, card) {
  const { session } = ui;
  const { view } = session;
  const small = (sentences) => sentences.map((sentence) => h("p.hint", sentence));
  const folded = (title, sentences) => sentences.length > 0 && h("details", h("summary", title), small(sentences));
  const atFault = !ui.timeline.active && view.verdict.verdict !== "legal" && view.verdict.line === card.line;
  return h(`section.verdict.${toneOf(card)}`, { "aria-label": t("Verdict") },
    h("div.said", { tabindex: 0 },
      h("h2", h("span.badge", card.label), " ", card.headline),
      card.reasons.map((reason) => h("p", reason)),
      card.otherwise.map((other) => h("p.callout.warn", other)),
      card.next && h("p", card.next),
      card.rule && h("p.hint", ruleLink(session, card.rule, card.under_rule), ` · ${card.rules}`),
      small(card.rests_on),
      folded(t("The dice"), card.numbers),
      folded(t("How we read the rules"), card.readings),
      otherRules(session, card)),
    h("div.actions",
      copyButton(card.chat),
      button("", t("Picture"), () => session.act(async () => save(await session.get(ui.timeline.active ? `/picture?line=${card.at}` : "/picture")))),
      site && button("", t("Send a link"), () => sendLink(session)),
      !(atFault && session.isIllegal) && button("", ui.timeline.active || view.over ? t("Close") : t("Play on"), () => ui.closeCard())),
    atFault && h("div.actions",
      button("", t("Take it back"), session.pressed(() => session.write("undo", {}))),
      view.may_stand && button("", t("Let it stand"), () => letStand(session))));
}

function copyButton(text) {
  const element = button(".primary", t("Copy for chat"), () => copy(text).then(
    () => (element.textContent = t("Copied")),
    () => dialog(t("Copy for chat"), h("textarea.whole", { readonly: true, "aria-label": t("The verdict") }, text)),
  ));
  return element;
}

function letStand(session) {
  const usual = t("both played on");
  const rule = session.pressed((reason) => (box.close(), session.send([`ruling stands ${quoted(reason || usual)}`])));
  const box = dialog(t("Let it stand"), entry(t("The reason"), { placeholder: usual, maxlength: 200 }, t("Record the ruling"), rule));
}

function otherRules(session, card) {
  const others = session.game.versions.filter(({ name }) => name !== session.view.version);
  const result = h("div", { role: "status" });
  const judge = async (version) => {
    fill(result, version && h("p.hint", t("Judging…")));
    if (!version) return;
    const parts = await judgedAgain(session, card, version).catch(faultList);
    if (picker.value !== version) return;
    fill(result, parts);
    result.scrollIntoView({ block: "nearest" });
  };
  const picker = select([["", "–"], ...others.map(({ name, title }) => [name, title])], "", judge);
  return others.length > 0 && [field(t("Under other rules"), picker), result];
}

// A replay from the start speaks for a line only if it gets that far. In a whole match, each incident stands alone.
async function judgedAgain(session, card, version) {
  const said = (tone, headline, details) => h(`div.callout.${tone}`, h("p", h("b", headline)), details.map((detail) => detail && h("p", detail)));
  if (session.game.incident || card.verdict === "illegal") {
    const { answer } = await session.get(`/verdict?rules=${version}&line=${card.at}`);
    return said(toneOf(answer), answer.headline, [answer.verdict === "illegal" && answer.at_line, ...answer.reasons]);
  }
  const { incidents, notes } = await session.get(`/differences?rules=${version}`);
  const here = incidents.filter(({ lines }) => lines[0] <= card.at && card.at <= lines[1]);
  return here.length ? here.map(({ headline, details }) => said("warn", headline, details)) : said("note", t("No difference is found in this incident."), notes);
}
