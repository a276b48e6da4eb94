// The answer in hand: what to tap next, what it would bring, and the button that plays it.

import { ratings, verbButton } from "./controls.js";
import { button, entry, h } from "./dom.js";
import { forecast } from "./forecast.js";
import { moreButton } from "./more.js";
import { capital, spaced, t } from "./words.js";

const MOST_NUMBERS = 12;
const FEW_CARDS = 8; // more are searched by name, and shown without their ratings

// `led` is the question's heading and its way out, if the answer was begun for the player.
export function answerForm(ui, led) {
  const { session, composer } = ui;
  const { who, name, confirmable, preview } = composer;
  const offers = session.offersTo(who).filter((offer) => !offer.seldom && !offer.closes);
  const others = offers.filter(({ verb }) => verb !== name);
  const begun = confirmable || composer.values.length > 0;
  const title = [session.nameOf(who), name && session.game.verbs[name].label].filter(Boolean).join(": ");
  const press = (task) => session.pressed(() => task.call(composer));
  const isMine = name && !begun && (session.game.officials.includes(who) || (composer.slot?.many && isOfCards(ui)));
  return [
    led ? led[0] : h("h2.asks", { "--side": session.colourOf(who) }, capital(title)),
    preview ? forecast(session, preview, () => composer.point(composer.aim, composer.tapped)) : h("p.hint", name ? hint(ui) : (offers.length ? ratings(session.view.pieces[who] ?? { attributes: {} }) : t("The rules offer nothing here now."))),
    composer.slot && valueButtons(ui),
    h("div.actions",
      confirmable && button(".primary", composer.isLast ? t("Play it") : t("Next"), press(composer.confirm)),
      begun && button(".repeats", t("Back"), press(composer.back)),
      !begun && (composer.guessed || !name) && others.map(({ verb }) => verbButton(ui, verb, who)),
      isMine && offers.length > 0 && button("", t("Do it for me"), session.pressed(() => session.write("bot", { sides: [session.sideOf(who)] }))),
      led ? !begun && led[1] : button(".quiet", t("Cancel"), press(composer.reset)),
      !begun && moreButton(ui)),
  ];
}

function hint(ui) {
  const { composer } = ui;
  const { slot, items, aim, verb } = composer;
  if (!slot) return null;
  if (composer.routing) return items.length ? t("Tap further on, or tap the end again to play it.") : t("Tap along the way, or just where it ends.");
  if (items.length) return items.map((item) => ui.session.nameOf(item)).join(", ");
  if (aim !== null) return t("Tap it again to confirm.");
  if (["cell", "place"].includes(slot.kind)) return t("Tap the board.");
  const count = verb.slots.length;
  return count > 1 ? t("Choose {number} of {count}.", { number: composer.index + 1, count }) : null;
}

// Whether the choice is among pieces that are not on the board, and so are known only by their cards.
function isOfCards({ composer, surface }) {
  return composer.slot.kind === "piece" && [...composer.choices.keys()].some((id) => !surface.things.has(id));
}

function valueButtons(ui) {
  const { session, composer } = ui;
  const { slot, free, choices } = composer;
  if (["cell", "place"].includes(slot.kind)) return null;
  const pick = session.pressed((token) => composer.slot === slot && composer.pick(token));
  const tokens = choices.size ? [...choices.keys()] : slot.words;
  if (isOfCards(ui)) return cards(session, tokens, pick);
  const typed = (slot.kind === "int" && !(choices.size && choices.size <= MOST_NUMBERS)) || (slot.kind === "text" && free);
  const more = slot.kind === "int" ? { type: "number", required: true, placeholder: tokens[0] } : { required: true };
  if (typed) return entry(spaced(slot.name), more, t("Give"), (text) => pick(text.replaceAll('"', "'")));
  const label = (token) => (token in session.view.turn.names ? session.nameOf(token) : capital(spaced(token)));
  return h(slot.kind === "int" ? "div.keys" : "div.row.values", tokens.map((token) => button("", label(token), () => pick(token))));
}

function cards(session, ids, pick) {
  const card = (id) => button(".person", [h("b", session.nameOf(id)), " ", ids.length <= FEW_CARDS && ratings(session.view.pieces[id])], () => pick(id));
  const list = h("div.people", ids.map(card));
  const find = ({ target }) => {
    for (const each of list.children) each.hidden = !each.firstChild.textContent.toLowerCase().includes(target.value.trim().toLowerCase());
  };
  return [ids.length > FEW_CARDS && h("input", { type: "search", "aria-label": t("Find a name"), placeholder: t("Find a name"), oninput: find }), list];
}
