// Every string of the page goes through `t`, by its English. The games' own words come with their rules.

import languages from "./languages.js";

const asked = new URLSearchParams(location.search).get("lang");
export const language = Object.hasOwn(languages.catalogs, asked) ? asked : languages.usual;
const catalog = new Map(Object.entries(languages.catalogs[language] ?? {}));
document.documentElement.lang = language;

export function t(english, values = {}) {
  return (catalog.get(english) ?? english).replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

export const spaced = (name) => catalog.get(name.replaceAll("-", " ")) ?? name.replaceAll("-", " ");
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const either = (items) => new Intl.ListFormat(document.documentElement.lang, { type: "disjunction" }).format(items);
export const minutes = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

// Text as a log can hold it.
export const quoted = (text) => `"${text.trim().replace(/["“”]/g, "'")}"`;
