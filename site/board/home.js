// The first screen: settle a dispute, start a match, open a file, or go back to a stored match.

import { call, keeping, site } from "./api.js";
import { button, faultList, field, fill, h, select, tick } from "./dom.js";
import { filePicker, localTime, showMatch, upload } from "./files.js";
import { recall, remember } from "./memory.js";
import { showNewMatch } from "./new_match.js";
import { t } from "./words.js";

const PAGE = 20; // stored matches

export async function openHome() {
  const { games } = await call("/games");
  const trouble = h("div");
  const open = async (file) => call("/matches", await upload(file)).then(showMatch, (problem) => {
    fill(trouble, h("p", t("{file} cannot be opened.", { file: file.name })), faultList(problem));
  });
  const dropped = (event) => {
    event.preventDefault();
    if (event.dataTransfer.files[0]) open(event.dataTransfer.files[0]);
  };
  const start = h("section.card.stack");
  const choose = (name) => {
    const game = games.find((each) => each.game === name) ?? games[0];
    remember("game", game.game);
    fill(start, field(t("Game"), select(games.map((each) => [each.game, each.title]), game.game, choose)), gameForm(game));
  };
  choose(recall("game"));
  const main = h("main.sheet.home", { ondragover: (event) => event.preventDefault(), ondrop: dropped },
    h("h1", t("What happened on the table?")),
    start,
    h("section.stack", h("div.heading", h("h2", t("Your matches")), filePicker(t("Open a file"), open)), trouble, storedMatches(games), h("p.hint", keeping)));
  const masthead = h("header.masthead", h("a.brand", { href: "#/" }, "cadsl"), site && h("a", { href: site }, t("The rulebook")));
  return { parts: [masthead, main, h("footer.colophon", h("p", t("Unofficial. Each game belongs to its authors.")))] };
}

function gameForm(game) {
  // A season may be adopted, and a site built, long before it begins.
  const isToCome = ({ begins }) => begins > localTime();
  const named = (name) => game.versions.find((each) => each.name === name);
  let inForce = named(game.version);
  while (isToCome(inForce) && named(inForce.after)) inForce = named(inForce.after);
  const label = (each) => (isToCome(each) ? t("{rules}, from {date}", { rules: each.title, date: each.begins }) : each.title);
  const version = select(game.versions.map((each) => [each.name, label(each)]), inForce.name);
  const overlays = new Set(game.with);
  const overlay = ({ name, title }) => tick(title, overlays.has(name), (on) => (on ? overlays.add(name) : overlays.delete(name)));
  const query = () => new URLSearchParams([["rules", version.value], ...[...overlays].map((name) => ["with", name])]);
  return [
    game.versions.length > 1 && field(t("Rules"), version),
    h("div.actions",
      button(".primary", t("Settle a dispute"), () => (location.hash = `#/setup/${game.game}?${query()}`)),
      button("", t("Start a match"), () => showNewMatch(game, query()))),
    game.overlays.length > 0 && h("details", h("summary", t("Variants and proposals")), game.overlays.map(overlay)),
    h("details", h("summary", t("About this game")), h("p.hint", game.credits)),
  ];
}

function storedMatches(games) {
  const list = h("div.stack", { role: "status" });
  const search = h("input", { type: "search", "aria-label": t("Search your matches"), placeholder: t("Search your matches"), oninput: () => show(PAGE) });
  const row = (match) => {
    const states = { "in-play": [t("In play"), "good"], over: [t("Finished"), "note"], null: [t("Stored"), "note"] };
    const [state, tone] = states[match.state] ?? [t("Disputed"), "bad"];
    const when = new Date(match.time).toLocaleString(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });
    return h("li", h("a", { href: `#/match/${match.id}` },
      h("b", match.title),
      h("span.score", match.score?.replace("-", "–")),
      h("span.hint", `${games.find((each) => each.game === match.game)?.title ?? match.game} · ${when}`),
      h(`span.badge.${tone}`, state)));
  };
  const show = async (most) => {
    const words = search.value;
    const parts = await call(`/matches?${new URLSearchParams({ most, search: words })}`).then(({ matches, total }) => [
      matches.length > 0 && h("ul.matches", matches.map(row)),
      !matches.length && h("p.hint", words ? t("No match has those words.") : t("None yet.")),
      matches.length === most && total > most && button("", t("Show more"), () => show(Math.min(10000, 4 * most))),
    ], faultList);
    if (words === search.value) fill(list, parts);
  };
  show(PAGE);
  return [search, list];
}
