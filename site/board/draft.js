// A position while it is being set up, and its text. Only the server can say whether it is sound.

import { recall, remember } from "./api.js";

export class Draft {
  constructor(game, overlays) {
    Object.assign(this, { game, overlays, markers: game.tray.flatMap((each) => each.marker ?? []) });
    Object.assign(this, recall(`draft ${game.game}`, { pieces: [], headers: {}, names: {} }));
  }

  clear() {
    Object.assign(this, { pieces: [], headers: {}, names: {} });
  }

  find(id) {
    return this.pieces.find((piece) => piece.id === id);
  }

  add({ kind, mark, first }, at) {
    let number = first;
    while (this.find(mark + number)) number += 1;
    this.pieces.push({ id: mark + number, mark, kind, at, name: "", values: {} });
    return mark + number;
  }

  remove(id) {
    this.pieces = this.pieces.filter((piece) => piece.id !== id);
    for (const name of this.markers) if (name === id || this.headers[name]?.[0] === id) delete this.headers[name];
  }

  // Whoever had the number takes this piece's old one.
  renumber(piece, number) {
    const [old, id] = [piece.id, piece.mark + number];
    const swapped = (each) => (each === old ? id : each === id ? old : each);
    for (const each of this.pieces) each.id = swapped(each.id);
    for (const name of this.markers) if (this.headers[name]) this.headers[name] = this.headers[name].map(swapped);
  }

  // Each line, with the piece that it is about.
  lines() {
    const { game, pieces, headers, names } = this;
    remember(`draft ${game.game}`, { pieces, headers, names });
    const stated = game.headers.filter(({ name }) => headers[name]?.some(Boolean));
    const top = [
      `game: ${game.game}`,
      `rules: ${game.pinned}`,
      ...(this.overlays.length ? [`with: ${this.overlays.join(", ")}`] : []),
      ...Object.entries(names).filter(([, name]) => name.trim()).map(([side, name]) => `${side}: ${quoted(name)}`),
      ...stated.map(({ name, written }) => `${name}: ${spelled(written, headers[name])}`),
      "",
    ];
    return [...top.map((text) => ({ text })), ...pieces.map((piece) => ({ text: pieceLine(piece), piece }))];
  }
}

export const quoted = (text) => `"${text.trim().replace(/["“”]/g, "'")}"`;

function spelled(written, values) {
  let at = 0;
  return written.map((word) => word.map((part) => (typeof part === "string" ? part : values[at++] || "0")).join("")).join(" ");
}

function pieceLine({ kind, id, name, at, values }) {
  const stated = Object.entries(values).filter(([, value]) => value);
  const words = stated.map(([key, value]) => (value === true ? key : `${key} ${value}`));
  return [kind, id, name.trim() && quoted(name), at && `at ${at}`, ...words].filter(Boolean).join(" ");
}
