// Shows the screen that the address names: #/, #/setup/GAME, #/match/ID or #/match/ID/rule/RULE.

import { faultList, h, masthead } from "./dom.js";
import { openHome } from "./home.js";
import { openMatch } from "./match.js";
import { openSetup } from "./setup.js";

const app = document.getElementById("app");
let shown = { key: null, screen: null };

async function route() {
  const [path, query = ""] = location.hash.slice(2).split("?");
  const [place, name, , rule] = path.split("/");
  const key = `${place}/${name}?${query}`;
  if (key !== shown.key) {
    shown.screen?.close?.();
    document.querySelectorAll("dialog").forEach((each) => each.remove());
    const visit = (shown = { key, screen: null });
    app.replaceChildren(masthead(), h("main.sheet", h("p.muted", { role: "status" }, "Reading the rules…")));
    const open = { match: openMatch, setup: openSetup }[place] ?? openHome;
    const screen = await open(name, new URLSearchParams(query)).catch(failed);
    if (visit !== shown) return screen.close?.();
    visit.screen = screen;
    document.title = screen.title ? `${screen.title} · cadsl` : "cadsl board";
    app.replaceChildren(...screen.parts);
  }
  if (rule) shown.screen?.showRule?.(rule);
}

function failed(problem) {
  const back = h("a", { href: "#/" }, "Back to the start");
  return { parts: [masthead(), h("main.sheet", h("h1", "That did not open"), faultList(problem), back)] };
}

addEventListener("hashchange", route);
route();
