// A position while it is being set up, and its text. Only the rules can say whether it is sound.

import { recall, remember } from "./memory.js";
import { quoted } from "./words.js";

const EMPTY = { pieces: [], headers: {}, names: {} };
const MOST_UNDOS = 100;

export class Draft {
  constructor(game, overlays) {
    Object.assign(this, { game, overlays, markers: game.tray.flatMap((each) => each.marker ?? []), key: `position ${game.game}` });
    this.history = recall(this.key, [EMPTY]);
    this.become(this.history.at(-1));
  }

  become({ pieces, headers, names = this.names } = EMPTY) {
    Object.assign(this, structuredClone({ pieces, headers, names }));
  }

  // Keeps the position as it now is, as one step that can be undone.
  keep() {
    const { pieces, headers, names } = this;
    const now = structuredClone({ pieces, headers, names });
    if (JSON.stringify(now) !== JSON.stringify(this.history.at(-1))) this.history = [...this.history.slice(-MOST_UNDOS), now];
    remember(this.key, this.history);
  }

  undo() {
    if (this.history.length > 1) this.history.pop();
    this.become(this.history.at(-1));
  }

  find(id) {
    return this.pieces.find((piece) => piece.id === id);
  }

  isFree(cell) {
    return !this.pieces.some((piece) => piece.at === cell);
  }

  // The first piece to go out is given whatever has to lie somewhere.
  add({ kind, mark, first, side }, at) {
    let number = first;
    while (this.find(mark + number)) number += 1;
    this.pieces.push({ id: mark + number, mark, kind, at, name: "", values: {} });
    for (const name of side ? this.markers : []) this.headers[name] ??= mark + number;
  }

  remove(id) {
    this.pieces = this.pieces.filter((piece) => piece.id !== id);
    for (const name of this.markers) if (name === id || this.headers[name] === id) delete this.headers[name];
  }

  // Whoever had the number takes this piece's old one.
  renumber(piece, number) {
    const [old, id] = [piece.id, piece.mark + number];
    const swapped = (each) => (each === old ? id : each === id ? old : each);
    for (const each of this.pieces) each.id = swapped(each.id);
    for (const name of this.markers) if (this.headers[name]) this.headers[name] = swapped(this.headers[name]);
  }

  // Each line, with the piece that it is about. `answered` are more headers, from the questions.
  lines(answered = {}) {
    const { game, pieces, names } = this;
    const top = [
      `game: ${game.game}`,
      `rules: ${game.pinned}`,
      ...(this.overlays.length ? [`with: ${this.overlays.join(", ")}`] : []),
      ...Object.entries(names).filter(([, name]) => name.trim()).map(([side, name]) => `${side}: ${quoted(name)}`),
      ...Object.entries({ ...this.headers, ...answered }).map(([name, value]) => `${name}: ${value}`),
      "",
    ];
    return [...top.map((text) => ({ text })), ...pieces.map((piece) => ({ text: pieceLine(piece), piece }))];
  }

  text(answered) {
    return this.lines(answered).map((line) => `${line.text}\n`).join("");
  }
}

function pieceLine({ kind, id, name, at, values }) {
  const stated = Object.entries(values).filter(([, value]) => value);
  const words = stated.map(([key, value]) => (value === true ? key : `${key} ${value}`));
  return [kind, id, name.trim() && quoted(name), at && `at ${at}`, ...words].filter(Boolean).join(" ");
}
