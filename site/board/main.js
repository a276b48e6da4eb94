// Shows the screen that the address names: #/, #/setup/GAME, #/link/CODE, #/match/ID or #/match/ID/rule/RULE.

import { onProgress } from "./api.js";
import { closeDialogs, faultList, h } from "./dom.js";
import { openHome } from "./home.js";
import { openLink } from "./links.js";
import { openMatch } from "./match.js";
import { openSetup } from "./setup.js";
import { t } from "./words.js";

const app = document.getElementById("app");
let shown = { key: null, screen: null };

async function route() {
  const [path, query = ""] = location.hash.slice(2).split("?");
  const [place, name, , rule] = path.split("/");
  const key = place === "match" ? name : `${path}?${query}`;
  if (key !== shown.key) {
    shown.screen?.close?.();
    closeDialogs();
    const visit = (shown = { key, screen: null });
    app.replaceChildren(h("main.sheet", h("p.muted", { role: "status" }, t("Reading the rules…"))));
    const open = new Map([["match", openMatch], ["setup", openSetup], ["link", openLink]]).get(place) ?? openHome;
    const screen = await open(name, new URLSearchParams(query)).catch(failed);
    if (visit !== shown) return screen.close?.();
    visit.screen = screen;
    document.title = screen.title ? `${screen.title} · cadsl` : t("cadsl board");
    app.replaceChildren(...screen.parts);
    screen.shown?.();
  }
  if (rule) shown.screen?.showRule?.(rule);
}

function failed(problem) {
  const back = h("a", { href: "#/" }, t("Back to the start"));
  return { parts: [h("main.sheet", h("h1", t("That did not open")), faultList(problem), back)] };
}

const [bar, status] = [h("progress", { "aria-label": t("Starting") }), h("span")];
const starting = document.body.appendChild(h("div.starting", { role: "status", hidden: true }, status, bar));
onProgress(({ ready, fraction = 0, text = "" }) => ([starting.hidden, bar.value, status.textContent] = [ready, fraction, text]));

addEventListener("hashchange", route);
route();
