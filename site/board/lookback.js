// The dialogs that look back: a rule's text, one moment under any version, and the whole log.

import { API, call } from "./api.js";
import { button, dialog, faultList, field, fill, fromServer, h, select, spaced } from "./dom.js";
import { ruleLink, toneOf } from "./notices.js";

async function load(into, make) {
  fill(into, h("p.muted", { role: "status" }, "Judging…"));
  fill(into, await make().catch(faultList));
}

export async function showRule(session, id) {
  const rule = await session.get(`/rules/${id}`).catch((problem) => ({ title: "No such rule", problem }));
  document.querySelector("dialog.rule")?.remove();
  const prose = (html) => fromServer(h("div.prose"), html);
  const box = dialog(rule.title, rule.problem ? faultList(rule.problem) : [
    h("p.eyebrow", `${rule.chapter} · ${session.view.version} · ${rule.rule}`),
    prose(rule.html),
    rule.readings.map((html) => h("div.callout.note", h("p.eyebrow", "Our reading"), prose(html))),
  ]);
  box.classList.add("rule");
  box.addEventListener("close", () => location.hash.includes("/rule/") && location.replace(`#/match/${session.id}`));
}

export function showMoment(ui, line) {
  const { session } = ui;
  document.querySelector("dialog.moment")?.remove();
  const body = h("div");
  const box = dialog(`Line ${line}`, body);
  box.classList.add("moment");
  load(body, async () => {
    const moment = await session.get(`/moments/${line}`);
    const rewind = () => (box.close(), session.act(() => ui.undo(line - 1)));
    const played = moment.story.length > 0 && session.view.undo !== null && !/^\s*(given|claim)\b/.test(moment.text);
    return h("div.columns",
      fromServer(h("figure"), moment.svg),
      h("div",
        h("p", h(`span.badge.${toneOf(moment.verdict)}`, spaced(moment.verdict)), " ", h("code", moment.text)),
        moment.reason && h("p", h("b", moment.reason)),
        h("p", moment.story.flatMap((passage) => passage.sentences).join(" ")),
        moment.rules.length > 0 && h("p", "Rules: ", moment.rules.map((rule, at) => [at > 0 && ", ", ruleLink(session, rule.id, rule.title)])),
        otherRules(ui, line),
        h("div.row", h("a.button", { href: `${API}/matches/${session.id}/picture?line=${line}`, download: true }, "Download the picture"), played && button("", "Go back to before it", rewind))));
  });
}

// A stored line never changes, so a slip in the position is mended in a new match.
export function editCopy(session) {
  const text = h("textarea.whole", { "aria-label": "The whole log", spellcheck: "false", wrap: "off" }, session.log.map((line) => `${line.text}\n`).join(""));
  const trouble = h("div");
  const save = async () => {
    try {
      location.hash = `#/match/${(await call("/matches", { text: text.value, name: session.view.name.slice(-200) })).id}`;
      box.close();
    } catch (problem) {
      fill(trouble, faultList(problem));
    }
  };
  const box = dialog("Edit a copy", h("p.hint", "Mend the position, or change the rules. This match stays as it is, and the copy is judged afresh."), text, trouble, button(".primary", "Open the copy", save));
}

function otherRules(ui, line) {
  const { game, view } = ui.session;
  const others = game.versions.filter(({ name }) => name !== view.version);
  const result = h("div");
  const judge = (version) => (version ? load(result, () => judgedAgain(ui, line, version)) : fill(result));
  return others.length > 0 && [h("div.fields", field("Judge it again under", select([["", "–"], ...others.map(({ name, title }) => [name, title])], "", judge))), result];
}

// A replay from the start speaks for this line only if it gets that far. An incident stands alone.
async function judgedAgain(ui, line, version) {
  const { session } = ui;
  const { incidents, notes } = await session.get(`/differences?rules=${version}`);
  const replay = await session.get(`/verdict?rules=${version}&line=${line}`).catch(() => null);
  const own = session.view.verdict;
  const uncompared = own.verdict === "illegal" && own.line <= line;
  const isHere = ({ lines }) => lines[0] <= line && line <= lines[1];
  const [here, elsewhere] = [incidents.filter(isHere), incidents.filter((each) => !isHere(each))];
  const reached = replay && !incidents.some(({ lines }) => lines[1] < line) && (replay.line ?? line) >= line;
  return [
    reached && h(`p.callout.${toneOf(replay.verdict)}`, h("b", `Under ${version}: ${spaced(replay.verdict)}. `), replay.reason),
    here.map(({ headline, details }) => h("div.callout.warn", h("p", h("b", headline)), details.map((detail) => h("p", detail)))),
    !here.length && !uncompared && h("p", `This incident comes out the same under ${version}.`),
    uncompared && !reached && h("p.callout.warn", `Play does not get this far under ${version}. Set the position up on its own to judge it.`),
    !(uncompared && reached) && notes.map((note) => h("p.muted", note)),
    elsewhere.length > 0 && h("div.row.tight", h("span.muted", "It differs at"), elsewhere.slice(0, 40).map((each) => button(".small", `line ${each.line}`, () => showMoment(ui, each.line)))),
  ];
}
