// The one question that is put now.

import { answerForm } from "./answer.js";
import { chip, ratings, ruleLink, verbButton } from "./controls.js";
import { button, h } from "./dom.js";
import { needing, oddsList } from "./forecast.js";
import { moreButton } from "./more.js";
import { either, t } from "./words.js";

const LATELY = 40; // lines

export function questionForm(ui) {
  const { session, composer } = ui;
  const roll = session.view.questions.find((each) => each.roll && each.roll.who === composer.who);
  const question = (!composer.name && roll) || session.question;
  if (composer.active && !question?.roll && !composer.led) return answerForm(ui, null);
  if (composer.active && question !== roll) return answerForm(ui, composer.led && [heading(ui, question), passOver(ui, question)]);
  if (!question) return [h("h2", session.view.over ? t("The match is over.") : t("Nothing more is asked.")), h("div.actions", moreButton(ui))];
  return question.roll ? rollForm(ui, question) : choiceForm(ui, question);
}

function heading({ session }, question) {
  const colour = question.sides.length === 1 ? session.colourOf(question.sides[0]) : "";
  const side = either(question.sides.filter((each) => each in session.game.sides).map((each) => session.nameOf(each)));
  // A sentence to several names their side itself.
  const isNamed = question.said && question.asked.every((who) => question.asked.length > 1 || !(who in session.view.pieces));
  const turn = side && !isNamed && (question.roll ? t("{side} to roll.", { side }) : t("{side} to play.", { side }));
  const link = ruleLink(session, question.rule, question.said ? t("Rule") : question.title);
  return h("h2.asks", { "--side": colour }, turn, " ", turn ? h("span", question.said) : question.said, " ", link);
}

function choiceForm(ui, question) {
  const { session, composer } = ui;
  const offers = session.offersIn(question).filter((offer) => !offer.closes && !(offer.seldom && question.asked.length));
  const labels = new Set();
  const label = ({ verb, who }) => `${who} ${session.game.verbs[verb].label}`;
  const alone = offers.filter((offer) => offer.who.length === 1 && !labels.has(label(offer)) && labels.add(label(offer)));
  const several = question.asked.filter((who) => offers.some((offer) => offer.who.length > 1 && offer.who.includes(who)));
  const named = ([who]) => who in session.view.pieces && (several.length > 0 || question.asked.filter((each) => each in session.view.pieces).length > 1);
  const verbs = alone.map(({ verb, who }) => verbButton(ui, verb, who[0], { named: named(who) }));
  return [
    heading(ui, question),
    cardInView(session),
    several.length > 0 && h("div.strip", several.map((who) => chip(session, who, session.pressed(() => composer.select(who))))),
    h("div.actions", verbs, passOver(ui, question), moreButton(ui)),
  ];
}

// The way on to the next question: the game's own word for having finished, if it has one.
function passOver(ui, question) {
  const { session } = ui;
  if (session.view.ending && !question.asked.length) return button(".primary", t("Play no more"), session.pressed(() => session.write("give-up", {})));
  const closing = session.offersIn(question).find((offer) => offer.closes && offer.who.length === 1);
  if (closing) return verbButton(ui, closing.verb, closing.who[0], { selector: ".primary" });
  return question.decline && button(question.roll ? "" : ".primary", question.roll ? t("Do not roll") : t("Skip"), session.pressed(() => session.send(question.decline)));
}

// A piece with no side and no place can be seen only here, while the latest lines are about it.
function cardInView({ log, view }) {
  const lately = log.slice(Math.max(view.log.position, log.length - LATELY)).filter((line) => !line.withdrawn);
  const id = lately.flatMap((line) => line.text.split(" ")).findLast((word) => Object.hasOwn(view.pieces, word));
  const piece = view.pieces[id];
  const unseen = piece && !piece.side && !view.picture.things.length;
  return unseen && h("p.hint", h("b", `${piece.name} `), ratings(piece));
}

function rollForm(ui, question) {
  const { session, composer } = ui;
  const { who, faces, needed, needs } = question.roll;
  const die = (face) => {
    const press = session.pressed(() => session.send([`${who} rolls ${face}`]));
    return button(needed?.includes(face) ? ".die.makes" : ".die", face === "*" ? "★" : face, press, { "aria-label": t("{who} rolls {face}", { who, face }) });
  };
  const others = session.view.questions.filter((each) => each.roll && each !== question).map((each) => each.roll.who);
  const askNow = session.pressed(() => (session.notice = { needs }));
  return [
    heading(ui, question),
    h("p.hint", needs?.line ? button(".link", t("Show what is needed"), askNow) : needing(question.roll), " ", ui.odds && oddsList(ui.odds)),
    h("div.keys", Object.keys(faces).map(die)),
    h("div.actions",
      button("", t("Roll it for me"), session.pressed(() => session.write("roll", { who }))),
      others.length === 1 && button("", t("{who} first", { who: session.nameOf(others[0]) }), session.pressed(() => composer.select(others[0]))),
      passOver(ui, question),
      moreButton(ui)),
  ];
}
