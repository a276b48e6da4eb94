// What the board says only on a site, of the work and the pages that the browser keeps.

import { base64Of } from "./bytes.js";
import { button, fill, h } from "./dom.js";
import { save } from "./files.js";
import { forget, records } from "./kept.js";
import { t } from "./words.js";

const unkept = h("div.unkept", { role: "alert", hidden: true });
const offline = h("p.hint");
const logs = h("ul");
const about = h("aside.sheet.keeping", { "aria-label": t("Where your work is kept") });
document.body.prepend(unkept);
document.body.append(about);

export function showUnkept(any) {
  if (any && unkept.hidden) fill(unkept, t("This browser is not keeping your work. Download the log before you leave."));
  unkept.hidden = !any;
}

export function showOffline(kept) {
  offline.dataset.offline = kept;
  fill(offline, kept ? t("The board and the rulebook now work offline on this device.") : t("This browser cannot keep the board for use offline."));
}

// These need no referee, so a log can be had whatever else has gone wrong.
function listLogs() {
  const row = ({ match, text }) => {
    const name = match.sides.join(" v ") || match.name;
    const remove = () => confirm(t("Delete {name} from this browser for good?", { name })) && (forget(match.id), location.reload());
    return h("li", h("span", `${name} · ${match.time.slice(0, 10)}`),
      button("", t("Download"), async () => save({ name: `${match.id}.match`, type: "text/plain", base64: await base64Of(new Blob([text])) })),
      button("", t("Delete"), remove));
  };
  fill(logs, records().sort((a, b) => b.match.time.localeCompare(a.match.time)).map(row));
}

fill(about,
  offline,
  h("details", { ontoggle: listLogs }, h("summary", t("Download or delete what is kept")), logs),
  h("p.hint", h("a", { href: new URL("licences.txt", import.meta.url).href }, t("Licences"))));
