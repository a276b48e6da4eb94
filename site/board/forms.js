// The forms behind a position: one piece's details, and the headers. The game declares both.

import { field, fill, h, select, tick } from "./dom.js";
import { capital, spaced, t } from "./words.js";

// A game names a field by `word form NAME:`, and one of its values by `word form NAME VALUE:`.
function called({ words }, ...names) {
  const key = [`form ${names.join(" ")}`, names.at(-1)].find((each) => Object.hasOwn(words, each));
  return capital(key ? words[key] : spaced(names.at(-1)));
}

function control(game, name, slot, value, set, label) {
  const words = slot.kind === "bool" ? ["yes", "no"] : slot.words;
  const more = { "aria-label": label };
  if (words.length && !slot.many) return select([["", "–"], ...words.map((word) => [word, called(game, name, word)])], value ?? "", set, more);
  const numeric = slot.kind === "int" && !slot.many ? { type: "number", inputmode: "numeric", min: slot.low, max: slot.high } : {};
  return h("input", { ...more, ...numeric, value, placeholder: "–", autocomplete: "off", oninput: (event) => set(event.target.value.trim()) });
}

export function pieceForm(draft, piece) {
  const { game } = draft;
  const form = h("div.stack");
  const setter = (name) => (value) => (piece.values[name] = value);
  const valued = (slot) => field(called(game, slot.name), control(game, slot.name, slot, piece.values[slot.name], setter(slot.name)));
  const rating = (name) => valued({ name, kind: "int", words: [], low: game.attributes[name][0], high: game.attributes[name][1] });
  const renumber = ({ target }) => /^\d{1,3}$/.test(target.value) && draft.renumber(piece, Number(target.value));
  const flags = game.states.filter((slot) => slot.kind === "bool");
  const draw = () => fill(form,
    h("div.fields",
      field(t("Number"), h("input", { type: "number", inputmode: "numeric", min: 0, max: 999, value: piece.id.slice(piece.mark.length), onchange: renumber })),
      field(t("Name"), h("input", { value: piece.name, placeholder: "–", maxlength: 60, oninput: ({ target }) => (piece.name = target.value) })),
      cardPicker(game, piece, draw)),
    h("p.hint", t("Leave any of these out: you are asked when a rule needs it.")),
    h("div.fields.narrow", game.kinds[piece.kind].map(rating), game.states.filter((slot) => !flags.includes(slot)).map(valued)),
    h("div.fields",
      flags.map(({ name }) => tick(called(game, name), !!piece.values[name], setter(name))),
      tick(t("Off the board"), !piece.at, () => (piece.at = null), { disabled: !piece.at })));
  draw();
  return form;
}

function cardPicker(game, piece, draw) {
  const cards = [];
  const groups = Object.entries(game.cards).map(([set, all]) => {
    const option = (card) => h("option", { value: cards.push(card) - 1, selected: card.name === piece.name }, card.name);
    const options = all.filter((card) => card.kind === piece.kind).map(option);
    return options.length > 0 && h("optgroup", { label: capital(set) }, options);
  });
  const take = ({ target }) => {
    const card = cards[target.value];
    for (const name of game.kinds[piece.kind]) piece.values[name] = String(card?.attributes[name] ?? "");
    piece.name = card?.name ?? "";
    draw();
  };
  return cards.length > 0 && field(t("Card"), h("select", { onchange: take }, h("option", { value: "" }, "–"), groups));
}

export function headerForm(draft) {
  const { game, names } = draft;
  const named = (side) => field(t("Name of {side}", { side }), h("input", { value: names[side], placeholder: "–", maxlength: 60, oninput: ({ target }) => (names[side] = target.value) }));
  const listed = game.headers.filter(({ name }) => !draft.markers.includes(name));
  return h("div.fields", Object.keys(game.sides).map(named), listed.map((header) => headerField(draft, header)));
}

// A header is written as fixed words and values in turn, such as `1-0`.
function headerField({ game, headers }, { name, written, about }) {
  const parts = written.flatMap((word, at) => (at ? [" ", ...word] : word));
  const slots = parts.filter((part) => typeof part !== "string");
  const shape = new RegExp(`^${parts.map((part) => (slots.includes(part) ? "(.*?)" : part.replace(/\W/g, "\\$&"))).join("")}$`);
  const values = headers[name]?.match(shape)?.slice(1) ?? [];
  const setter = (at) => (value) => {
    values[at] = value;
    if (values.some(Boolean)) headers[name] = parts.map((part) => (slots.includes(part) ? values[slots.indexOf(part)] || "0" : part)).join("");
    else delete headers[name];
  };
  const label = called(game, name);
  const controls = parts.map((part) => {
    const at = slots.indexOf(part);
    return at < 0 ? part.trim() && h("span", part) : control(game, name, part, values[at], setter(at), slots.length > 1 ? `${label}: ${part.name}` : label);
  });
  return h("div.field", { title: about }, h("span", label), h("div.parts", controls));
}
