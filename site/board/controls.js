// The small parts that the questions share: a piece's chip, a verb's button, a card's ratings, a missing value.

import { button, closeDialogs, entry, h } from "./dom.js";
import { capital, spaced, t } from "./words.js";

const MOST_KEYS = 20;

export function chip(session, who, onclick, more = {}) {
  const label = who in session.view.pieces ? who : session.nameOf(who);
  return button(".chip", label, onclick, { title: session.nameOf(who), "--side": session.colourOf(who), ...more });
}

export function verbButton({ session, composer }, name, who, { named = false, selector = "" } = {}) {
  const press = session.pressed(() => (closeDialogs(), composer.begin(name, who)));
  const pressed = composer.name === name && composer.who === who;
  const label = [named && h("small", `${who} `), capital(session.game.verbs[name].label)];
  return button(`.verb${selector}`, label, press, { "aria-pressed": pressed && "true" });
}

export function ratings({ attributes }) {
  const known = Object.entries(attributes).filter(([, value]) => value !== null);
  return known.length > 0 && h("span.ratings", known.map(([name, value]) => [h("span", `${spaced(name)} `, h("b", value)), " "]));
}

export function ruleLink(session, rule, label) {
  return h("a", { href: `#/match/${session.id}/rule/${rule}` }, label);
}

export function gapQuestion(session, { piece, name }) {
  const values = { who: piece && session.nameOf(piece), what: spaced(name) };
  return piece ? t("What is {who}’s {what}?", values) : t("What is the {what}?", values);
}

export function gapPad(session, { needs, retry }) {
  const { low, high, line } = needs;
  const give = session.pressed(async (value) => (await session.send([`${line} ${value}`])) && retry?.());
  if (!line) return h("p", t("Choose “Edit a copy” in the menu, and add it to the position."));
  if (low === null || high - low >= MOST_KEYS) {
    return entry(gapQuestion(session, needs), { type: "number", required: true, min: low, max: high }, t("Give"), give);
  }
  const values = Array.from({ length: high - low + 1 }, (_, at) => low + at);
  return h("div.keys", values.map((value) => button("", String(value), () => give(value))));
}
