// What lies behind "More": the rare options, and whatever else anybody might have played.

import { chip, ratings, verbButton } from "./controls.js";
import { button, closeDialogs, dialog, fill, h } from "./dom.js";
import { t } from "./words.js";

export function moreButton(ui) {
  return button(".quiet", t("More"), () => showMore(ui, ui.composer.led ? null : ui.composer.who));
}

// Trying what is not open gets its verdict.
function showMore(ui, chosen) {
  const { session, composer } = ui;
  const { game, view } = session;
  const body = h("div.stack");
  const everybody = [...Object.keys(game.sides), ...game.officials, ...Object.keys(view.pieces).filter((id) => view.pieces[id].side)];
  const everyone = () => [
    Object.keys(game.sides).concat(game.officials).map((who) => offered(who, true)),
    h("section", h("h3", t("Somebody else did something")), h("div.row", everybody.filter((who) => !game.officials.includes(who)).map((who) => chip(session, who, () => fill(body, one(who)))))),
  ];
  const offered = (who, headed) => {
    const offers = session.offersTo(who).filter((offer) => !offer.closes);
    return offers.length > 0 && h("section", h("h3", headed ? session.nameOf(who) : t("Open now")), h("div.row", offers.map(({ verb }) => verbButton(ui, verb, who))));
  };
  const one = (who) => [
    h("p", h("b", `${session.nameOf(who)} `), who in view.pieces && ratings(view.pieces[who])),
    view.questions.some((each) => each.roll?.who === who) && h("div.row", button("", t("Roll"), session.pressed(() => (closeDialogs(), composer.select(who))))),
    offered(who, false),
    h("section", h("h3", t("Something else was played")), h("div.row", otherVerbs(session, who).map((verb) => verbButton(ui, verb, who)))),
  ];
  fill(body, chosen ? one(chosen) : everyone());
  dialog(t("More"), body);
}

function otherVerbs(session, who) {
  const { verbs, timers } = session.game;
  const labels = new Set(session.offersTo(who).map(({ verb }) => verbs[verb].label));
  const suits = ({ actor }) => actor && (who in session.view.pieces ? actor.kind === "piece" : actor.words.includes(who));
  const fresh = ({ label }) => !labels.has(label) && labels.add(label);
  const found = Object.keys(verbs).filter((name) => !(name in timers) && suits(verbs[name]) && fresh(verbs[name]));
  return found.sort((a, b) => verbs[a].label.localeCompare(verbs[b].label));
}
