// The forms beside a position: one piece's details, and the headers. The game declares both.

import { button, capital, field, h, select, spaced } from "./dom.js";

const COMMON = 9; // headers that are always in view

function control(slot, value, set, label = slot.name) {
  const words = slot.kind === "bool" ? ["yes", "no"] : slot.words;
  const more = { "aria-label": label };
  if (words.length && !slot.many) return select([["", "–"], ...words.map((word) => [word, word])], value ?? "", set, more);
  const numeric = slot.kind === "int" && !slot.many ? { type: "number", inputmode: "numeric", min: slot.low, max: slot.high } : {};
  return h("input", { ...more, ...numeric, value, placeholder: "–", autocomplete: "off", oninput: (event) => set(event.target.value.trim()) });
}

// `changed(true)` asks for the form to be drawn again.
export function pieceForm(draft, piece, changed, open) {
  const { game } = draft;
  const setter = (name) => (value) => {
    piece.values[name] = value;
    changed();
  };
  const valued = (slot) => field(spaced(slot.name), control(slot, piece.values[slot.name], setter(slot.name)));
  const flag = ({ name }) => h("label.tick", h("input", { type: "checkbox", checked: !!piece.values[name], onchange: (event) => setter(name)(event.target.checked) }), spaced(name));
  const rating = (name) => valued({ name, kind: "int", words: [], low: game.attributes[name][0], high: game.attributes[name][1] });
  const number = h("input", { type: "number", inputmode: "numeric", min: 0, max: 999, name: "number", value: piece.id.slice(piece.mark.length) });
  number.addEventListener("change", () => {
    if (/^\d{1,3}$/.test(number.value)) draft.renumber(piece, Number(number.value));
    heading.textContent = `${capital(piece.kind)} ${piece.id}`;
    changed();
  });
  const name = h("input", { value: piece.name, placeholder: "–", maxlength: 60, oninput: () => ((piece.name = name.value), changed()) });
  const heading = h("h2", `${capital(piece.kind)} ${piece.id}`);
  const remove = button(".quiet", "Remove", () => (draft.remove(piece.id), changed(true)));
  const [flags, worded] = [(slot) => slot.kind === "bool", (slot) => slot.kind === "choice"].map((test) => game.states.filter(test));
  const others = game.states.filter((slot) => !flags.includes(slot) && !worded.includes(slot));
  const offBoard = h("label.tick", h("input", { type: "checkbox", checked: !piece.at, disabled: !piece.at, onchange: () => ((piece.at = null), changed(true)) }), "off the board");
  const scenery = game.tray.some(({ kind, side }) => kind === piece.kind && !side);
  return h("section.card.piece-form", { "aria-label": "The chosen piece" },
    h("div.heading", heading, remove),
    h("div.fields", field("number", number), field("name", name), cardPicker(game, piece, changed), !scenery && worded.map(valued)),
    h("details", { open: open || scenery },
      h("summary", "Attributes and state"),
      h("p.muted", "Leave any out: you are asked when a rule needs it."),
      h("div.fields.narrow", game.kinds[piece.kind].map(rating), others.map(valued), scenery && worded.map(valued)),
      h("div.ticks", flags.map(flag), offBoard)));
}

function cardPicker(game, piece, changed) {
  const cards = [];
  const groups = Object.entries(game.cards).map(([set, all]) => {
    const options = all.filter((card) => card.kind === piece.kind).map((card) => h("option", { value: cards.push(card) - 1, selected: card.name === piece.name }, card.name));
    return options.length > 0 && h("optgroup", { label: capital(set) }, options);
  });
  const take = ({ target }) => {
    const card = cards[target.value];
    for (const name of game.kinds[piece.kind]) piece.values[name] = String(card?.attributes[name] ?? "");
    piece.name = card?.name ?? "";
    changed(true);
  };
  return cards.length > 0 && field("card", h("select", { "aria-label": "card", onchange: take }, h("option", { value: "" }, "–"), groups));
}

export function headerForm(draft, changed) {
  const { game, names, headers } = draft;
  const named = (side) => field(`${side} name`, h("input", { value: names[side], placeholder: "–", maxlength: 60, oninput: (event) => ((names[side] = event.target.value), changed()) }));
  const header = ({ name, written, about }) => {
    const slots = written.flat().filter((part) => typeof part !== "string");
    const parts = written.flat().map((part) => {
      const at = slots.indexOf(part);
      const set = (value) => (((headers[name] ??= [])[at] = value), changed());
      return at < 0 ? h("span", part) : control(part, headers[name]?.[at], set, slots.length > 1 ? `${name}: ${part.name}` : name);
    });
    const explain = () => (help.textContent = about);
    return h("div.field", { onfocusin: explain, onpointerenter: explain }, h("span", spaced(name)), h("div.parts", parts));
  };
  const listed = game.headers.filter(({ name }) => !draft.markers.includes(name));
  const rare = listed.slice(COMMON);
  const help = h("p.hint.help", listed[0]?.about);
  return [
    h("div.fields", listed.slice(0, COMMON).map(header)),
    h("details", { open: rare.some(({ name }) => headers[name]?.some(Boolean)) },
      h("summary", "Names, and more"),
      h("div.fields", Object.keys(game.sides).map(named), rare.map(header))),
    help,
  ];
}
