// Shows whose decision it is, and everything that the rules offer.

import { button, capital, h, spaced } from "./dom.js";
import { needing, gapName, oddsTable } from "./forecast.js";
import { entry, gapPad, noticeCard, ruleLink } from "./notices.js";

const LATELY = 40; // lines

export function panel(ui) {
  const { session, composer } = ui;
  const { questions, over } = session.view;
  if (session.notice?.refusal) return noticeCard(ui);
  const [rolls, choices] = [questions.filter((each) => each.roll), questions.filter((each) => !each.roll)];
  const due = rolls.filter((each) => each.required);
  return [
    noticeCard(ui),
    over && h("p.callout.good", "The match is over."),
    composer.active ? answerCard(ui) : headline(ui),
    cardInView(ui),
    ui.bots.handOver(),
    !composer.active && due.map((each, at) => rollCard(ui, each, at === due.length - 1)),
    [...choices, ...rolls.filter((each) => !each.required)].map((each) => (each.roll ? rollCard(ui, each) : choiceCard(ui, each))),
  ];
}

function headline({ session }) {
  const first = session.leading();
  if (!first || !session.actorsIn(first)[0]) return null;
  const due = session.view.questions.find((each) => each.required && each.roll);
  const name = (who) => capital(session.nameOf(session.sideOf(who)));
  return h("h2.turn", { role: "status" }, due ? `${name(due.roll.who)} to roll` : `${session.sidesIn(first).map(name).join(" or ")} to ${first.roll ? "roll" : "play"}`);
}

const ratings = ({ attributes }) => Object.entries(attributes).filter(([, value]) => value !== null).map(([key, value]) => `${spaced(key)} ${value}`).join(" · ");

// A piece with no side and no place can be seen only here, while the latest lines are about it.
function cardInView({ session }) {
  const { log, view } = session;
  const lately = log.slice(Math.max(view.log.position, log.length - LATELY)).filter((line) => !line.withdrawn);
  const id = lately.flatMap((line) => line.text.split(" ")).findLast((word) => Object.hasOwn(view.pieces, word));
  const piece = view.pieces[id];
  const unseen = piece && !piece.side && !view.picture.things.some((thing) => thing.id === id);
  return unseen && h("p.attributes", h("b", `${id} ${piece.name}, ${piece.kind}: `), ratings(piece));
}

function rollCard(ui, { roll, decline, rule }, withOdds) {
  const { session } = ui;
  const { who, faces, needed, needs } = roll;
  const die = (face) => button(needed?.includes(face) ? ".die.makes" : ".die", face === "*" ? "★" : face, ui.pressed(() => session.send([`${who} rolls ${face}`])), { "aria-label": `${who} rolls ${face}` });
  const many = Object.keys(faces).length > 8;
  return h("section.question.roll", { "aria-label": `The roll of ${who}` },
    h("p", chip(ui, who), " rolls for the ", ruleLink(session, rule, roll.purpose), ". ", !needs && h("span.muted", needing(roll))),
    needs && !session.notice?.needs && h("div.callout.note", h("h2", `What is ${gapName(needs)}?`), gapPad(ui, needs)),
    needs && h("p.hint", "The die:"),
    h(many ? "div.dice.many" : "div.dice", Object.keys(faces).map(die)),
    h("div.row",
      button("", "Roll it for me", ui.pressed(() => session.write("roll", { who }))),
      decline && button(".quiet", `${who} declines`, ui.pressed(() => session.send(decline)))),
    withOdds && ui.odds !== undefined && oddsTable(ui.odds));
}

// Offers to the same actors share a row.
function choiceCard(ui, question) {
  const { session } = ui;
  const rows = new Map();
  for (const { verb, who } of session.offersIn(question)) rows.set(String(who), { who, verbs: [...(rows.get(String(who))?.verbs ?? []), verb] });
  if (ui.composer.active) rows.delete(String(ui.composer.who)); // they are in the answer's own card
  if (!rows.size) return null;
  const row = ({ who, verbs }) => {
    if (who.length === 1) return h("div.row", who[0] && chip(ui, who[0]), verbs.map((verb) => verbButton(ui, verb, who[0])));
    const words = new Set(verbs.map((verb) => label(ui, verb)));
    return h("div.row.tight", h("span.may", [...words].join(", ")), who.map((each) => chip(ui, each)));
  };
  const first = question === session.pressing()[0];
  const skip = first && question.decline && button(".quiet", "Skip", ui.pressed(() => session.send(question.decline)), { title: question.decline.join("; ") });
  return h(question.required && !ui.composer.active ? "section.question.required" : "section.question", h("div.heading", h("h3.eyebrow", ruleLink(session, question.rule, question.title), !question.required && " · optional"), skip), [...rows.values()].map(row));
}

function chip(ui, who) {
  const { session, composer } = ui;
  const name = session.nameOf(who);
  const element = button(".chip", who, ui.pressed(() => composer.select(who)), { title: name !== who && name });
  element.style.setProperty("--side", session.colourOf(who));
  return element;
}

// A verb's fixed words, which tell `header pass` from `header shot`.
function label({ session }, name) {
  const { verbs } = session.game;
  const whole = ({ word, usage }) => [word, ...usage.split(" ").filter(Boolean).map((each) => (/^[a-z-]+$/.test(each) ? each : "…"))].join(" ").replace(/( …)+/g, " …");
  const [long, { actor }] = [whole(verbs[name]), verbs[name]];
  const short = long.replace(/ …$/, "");
  const clashes = Object.values(verbs).some((other) => other.actor?.kind === actor?.kind && whole(other) === short);
  return spaced(clashes ? long : short);
}

function verbButton(ui, name, who, selector = "") {
  const { composer, session } = ui;
  const press = ui.pressed((event) => composer.begin(name, who, ["touch", "pen"].includes(event.pointerType)));
  const hover = (over) => (event) => event.pointerType === "mouse" && !session.game.verbs[name].slots.length && composer.consider(over && name, who);
  const chosen = composer.name === name && composer.who === who;
  return button(`.verb${selector}`, label(ui, name), press, {
    "aria-label": [who, label(ui, name)].filter(Boolean).join(" "),
    "aria-pressed": chosen && "true",
    onpointerenter: hover(true),
    onpointerleave: hover(false),
  });
}

function answerCard(ui) {
  const { session, composer } = ui;
  const { who, wanted } = composer;
  const [open, piece, name] = [session.verbsOf(who), session.view.pieces[who], session.nameOf(who)];
  const others = otherVerbs(session, who, open);
  return h("section.answer", { "aria-label": "The answer in hand" },
    h("div.heading", h("h2.turn", piece && name !== who ? `${who} ${name}` : capital(name ?? "")), button(".quiet", "Cancel", ui.pressed(() => composer.reset()))),
    piece && ratings(piece) && h("p.muted.attributes", ratings(piece)),
    open.length ? h("div.row", open.map((verb) => verbButton(ui, verb, who))) : h("p", `The rules offer ${who} no choice now.`),
    prompt(ui),
    wanted && h("div.callout.note", h("p", `For the odds: what is ${gapName(wanted)}?`), gapPad(ui, wanted, () => (composer.wanted = null))),
    others.length > 0 && h("details", { open: others.includes(composer.name) }, h("summary", "Something else was played"), h("div.row.tight", others.map((verb) => verbButton(ui, verb, who, ".small")))));
}

// What this actor could write at some other time. Trying one gets its verdict.
function otherVerbs({ game, view }, who, open) {
  const shapes = new Set(open.map((name) => game.verbs[name].shape));
  const suits = (actor) => actor && (who in view.pieces ? actor.kind === "piece" : actor.words.includes(who));
  const fresh = ({ shape }) => !shapes.has(shape) && shapes.add(shape);
  return Object.keys(game.verbs).filter((name) => suits(game.verbs[name].actor) && fresh(game.verbs[name])).sort((a, b) => game.verbs[a].word.localeCompare(game.verbs[b].word));
}

function prompt(ui) {
  const { composer, session } = ui;
  const { slot, choices, free, values } = composer;
  if (!composer.name) return null;
  const play = composer.confirmable && button(".primary", composer.slot && !composer.isWhole(composer.withToken("")) ? "Next" : "Play it", ui.pressed(() => composer.confirm()));
  const back = values.length > 0 && button("", "Back", ui.pressed(() => composer.back()));
  const sofar = values.length > 0 && h("p", h("code", [composer.who, composer.verb.word, ...values.flat()].join(" ")));
  if (!slot) return h("div.row", play);
  const pick = ui.pressed((token) => composer.pick(token));
  const onBoard = ["cell", "place"].includes(slot.kind);
  const unlisted = slot.kind === "piece" ? Object.keys(session.view.pieces) : slot.kind === "bool" ? ["yes", "no"] : slot.words;
  const tokens = onBoard ? [] : free && !choices.size ? unlisted : [...choices.keys()];
  const named = (token) => (session.view.pieces[token] && session.nameOf(token) !== token ? `${token} ${session.nameOf(token)}` : token);
  const typed = ["int", "text"].includes(slot.kind) && entry(slot.name, { type: slot.kind === "int" ? "number" : "text", required: true }, "Give", (text) => pick(text.replaceAll('"', "'")));
  let hint = `${onBoard ? "Click" : "Choose"} the ${spaced(slot.name)}${onBoard ? " on the board" : ""}.`;
  if (slot.kind === "piece" && composer.verb.slots.length > 1) hint = `Choose ${slot.name.toUpperCase()} in “${composer.verb.word} ${composer.verb.usage}”.`;
  if (composer.routing) hint = composer.items.length ? "Click on to go further, or click the end again to play it." : "Click along the way, or just its end.";
  if (composer.armed) hint = "Tap it again to play it.";
  return h("div.prompt", h("p.hint", hint), sofar,
    h("div.row.tight", tokens.slice(0, typed ? 12 : Infinity).map((token) => button(".small", named(token), () => pick(token), { title: session.view.pieces[token] && ratings(session.view.pieces[token]) }))),
    typed,
    h("div.row", play, back));
}
