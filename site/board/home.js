// The first screen: begin something new, open a file, or go back to a stored match.

import { begin, call, remember } from "./api.js";
import { button, capital, dialog, faultList, field, fill, h, masthead, select, spaced } from "./dom.js";
import { toneOf } from "./notices.js";

export async function openHome(_, query) {
  const [{ games }, { matches, total }] = await Promise.all([call("/games"), call(`/matches?${query}`)]);
  const titles = Object.fromEntries(games.map((game) => [game.game, game.title]));
  const trouble = h("div");
  const open = async (file) => {
    try {
      const base64 = btoa(Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""));
      location.hash = `#/match/${(await call("/matches", { name: file.name, base64 })).id}`;
    } catch (problem) {
      fill(trouble, h("p", `${file.name} cannot be opened.`), faultList(problem));
    }
  };
  const picker = h("input", { type: "file", hidden: true, onchange: async () => {
    await open(picker.files[0]);
    picker.value = "";
  } });
  const dropped = (event) => {
    event.preventDefault();
    if (event.dataTransfer.files[0]) open(event.dataTransfer.files[0]);
  };
  const main = h("main.sheet.home", { ondragover: (event) => event.preventDefault(), ondrop: dropped },
    h("h1", "Record it by clicking"),
    h("p.lede", "Set out the pieces that mattered and play what happened. The rules judge every line, and the log writes itself."),
    h("div.games", games.map(gameCard)),
    h("div.heading", h("h2", "Stored matches"), button("", "Open a .match file", () => picker.click()), picker),
    trouble,
    matches.length ? matchTable(matches, titles) : h("p.muted", "None yet. Whatever you play is stored as you go."),
    total > matches.length && h("p", h("a", { href: `#/?most=${Math.min(10000, 4 * matches.length)}` }, `Show more of the ${total}`)));
  return { parts: [masthead(), main, h("footer.colophon", h("p", "Unofficial. Each game belongs to its authors."))] };
}

function gameCard(game) {
  const version = select(game.versions.map((each) => [each.name, each.title]), game.version);
  const boxes = game.overlays.map((each) => h("input", { type: "checkbox", value: each.name }));
  const query = () => new URLSearchParams([["rules", version.value], ...boxes.filter((box) => box.checked).map((box) => ["with", box.value])]);
  const [, opening, rest] = game.credits.match(/^(.*?(?:\.\W?\s|$))(.*)$/s);
  return h("section.card.game", { "aria-label": game.title },
    h("h2", game.title),
    h("details.credits", h("summary", opening), h("p.muted", rest)),
    game.versions.length > 1 && field("Rules", version),
    boxes.length > 0 && h("details", h("summary", "Variants and proposals"), boxes.map((box, at) => h("label.tick", box, game.overlays[at].title))),
    h("div.row",
      button(".primary", "Set up a position", () => (location.hash = `#/setup/${game.game}?${query()}`)),
      button("", "Start a match", () => newMatch(game, query()))));
}

async function newMatch({ game, title }, query) {
  const body = h("div", h("p.muted", "Reading the rules…"));
  dialog(`A match of ${title}`, body);
  try {
    fill(body, matchForm(await call(`/games/${game}?${query}`), query));
  } catch (problem) {
    fill(body, faultList(problem));
  }
}

function matchForm(game, query) {
  const sides = Object.keys(game.sides);
  const sets = Object.keys(game.cards).filter((name) => game.cards[name].some((card) => card.kind in game.kinds));
  const fixture = select(game.fixtures.map((title, at) => [String(at), capital(title)]), "0");
  const teams = sides.map(() => select([["", "As in the fixture"], ...sets.map((name) => [name, capital(name)])], ""));
  const players = sides.map(() => select([["", "A person"], ["bot", "A bot"]], ""));
  const trouble = h("div");
  const start = async () => {
    const chosen = teams.map((each) => each.value).filter(Boolean);
    try {
      const { text } = await call(`/games/${game.game}/fixtures/${fixture.value || 0}?${new URLSearchParams([...query, ...chosen.map((team) => ["team", team])])}`);
      const bots = sides.filter((_, at) => players[at].value);
      const alone = bots.length === sides.length;
      const id = await begin(alone ? text.replace("\n\n", "\nplayed-by: bots\n\n") : text, chosen.join("-v-") || `${game.game}-match`);
      remember(`bots ${id}`, alone ? [...bots, ...game.officials] : bots);
      location.hash = `#/match/${id}`;
    } catch (problem) {
      fill(trouble, faultList(problem));
    }
  };
  return [
    h("div.fields", field("Fixture", fixture)),
    sides.map((side, at) => h("div.fields", sets.length > 0 && field(`${capital(side)}: cards`, teams[at]), field(`${capital(side)}: played by`, players[at]))),
    trouble,
    button(".primary", "Start", start),
  ];
}

function matchTable(matches, titles) {
  const row = (match) => h("tr",
    h("td", h("a", { href: `#/match/${match.id}` }, match.sides.join(" v ") || match.name)),
    h("td", `${titles[match.game] ?? match.game}, ${match.version}`),
    h("td", h(`span.badge.${toneOf(match.verdict)}`, spaced(match.verdict))),
    h("td.number", match.lines),
    h("td.muted", new Date(match.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })));
  const head = h("tr", h("th", "Match"), h("th", "Rules"), h("th", "Verdict"), h("th.number", "Lines"), h("th", "Last played"));
  return h("div.scroll", h("table", h("thead", head), h("tbody", matches.map(row))));
}
