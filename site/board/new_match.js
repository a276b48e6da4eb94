// The dialog that starts a whole match: its kind, each side's cards, and who plays.

import { call } from "./api.js";
import { button, dialog, faultList, field, fill, h, select } from "./dom.js";
import { begin, filePicker, showMatch, upload } from "./files.js";
import { capital, t } from "./words.js";

export async function showNewMatch({ game, title }, query) {
  const body = h("div.stack", h("p.hint", t("Reading the rules…")));
  dialog(t("A match of {game}", { game: title }), body);
  fill(body, await call(`/games/${game}?${query}`).then((declared) => matchForm(declared, query), faultList));
}

function matchForm(game, query) {
  const rules = { rules: query.get("rules"), with: query.getAll("with") };
  const sides = Object.keys(game.sides);
  const [trouble, lineUp] = [h("div"), h("div.stack")];
  const teams = sides.map((side) => cardChooser(game, rules, t("{side}: cards", { side: capital(side) }), trouble));
  const deck = cardChooser(game, rules, t("The deck"), trouble, true);
  const players = sides.map(() => select([["", t("A person")], ["bot", t("A bot")]], ""));
  const isDrafted = () => game.drafts.includes(Number(fixture.value));
  const layOut = () => fill(lineUp,
    isDrafted() ? deck.element : teams.map((team) => team.element),
    h("div.fields", sides.map((side, at) => field(t("{side}: played by", { side: capital(side) }), players[at]))));
  const fixture = select(game.fixtures.map((title, at) => [String(at), capital(title)]), "0", layOut);
  layOut();
  const start = async () => {
    const chosen = isDrafted() ? [] : teams.map((team) => team.chosen()).filter(Boolean);
    const cards = isDrafted() && deck.chosen() ? { deck: deck.chosen() } : { teams: chosen };
    try {
      const { text } = await call(`/games/${game.game}/fixtures/${fixture.value || 0}`, { ...rules, ...cards });
      const bots = sides.filter((_, at) => players[at].value);
      const alone = bots.length === sides.length;
      const name = chosen.map((team) => team.name?.replace(/\.\w+$/, "") ?? team).join("-v-") || `${game.game}-match`;
      const id = await begin(alone ? text.replace("\n\n", "\nplayed-by: bots\n\n") : text, name.slice(0, 150));
      if (bots.length) await call(`/matches/${id}/bots`, { sides: alone ? [...bots, ...game.officials] : bots });
      showMatch({ id });
    } catch (problem) {
      fill(trouble, faultList(problem));
    }
  };
  return [field(t("Kind of match"), fixture), lineUp, trouble, h("div.actions", button(".primary", t("Start"), start))];
}

// A choice among the game's sets of cards and any that are loaded from a file. A deck is the largest by default.
function cardChooser(game, rules, label, trouble, isDeck = false) {
  const size = (name) => game.cards[name].filter((card) => card.kind in game.kinds).length;
  const sets = Object.keys(game.cards).filter(size);
  const usual = isDeck ? sets.toSorted((a, b) => size(b) - size(a))[0] : "";
  const picker = select([["", t("The usual ones")], ...sets.map((name) => [name, capital(name)])], usual);
  const own = new Map();
  const load = async (file) => {
    const sent = await upload(file);
    try {
      const { cards } = await call(`/games/${game.game}/cards`, { ...sent, ...rules });
      const option = h("option", t("{file} ({count} cards)", { file: file.name, count: cards.length }));
      own.set(picker.appendChild(option), sent);
      option.selected = true;
      fill(trouble);
    } catch (problem) {
      fill(trouble, h("p", t("{file} cannot be used.", { file: file.name })), faultList(problem));
    }
  };
  return { element: h("div.chooser", field(label, picker), filePicker(t("Load a CSV"), load)), chosen: () => own.get(picker.selectedOptions[0]) ?? picker.value };
}
