// What the board says only on a site: how far its start has got, and where work is kept.

import { button, fill, h } from "./dom.js";
import { save } from "./files.js";
import { forget, records } from "./kept.js";
import { t } from "./words.js";

const progress = h("div.site-strip", { role: "status", hidden: true });
const unkept = h("div.site-strip.bad", { role: "alert", hidden: true });
const offline = h("p.hint");
const logs = h("ul");
const about = h("aside.sheet.site-keeping", { "aria-label": t("Where your work is kept") });
document.body.prepend(progress, unkept);
document.body.append(about);

// With no `fraction` it cannot say how far it has got, and with false it has stopped.
export function showProgress(text, fraction) {
  progress.hidden = !text;
  if (text) fill(progress, h("span", text), fraction !== false && h("progress", { "aria-label": text, ...(fraction >= 0 && { value: fraction }) }));
}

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
      button("", t("Download"), () => save(new File([text], `${match.id}.match`, { type: "text/plain" }))),
      button("", t("Delete"), remove));
  };
  fill(logs, records().sort((a, b) => b.match.time.localeCompare(a.match.time)).map(row));
}

fill(about,
  h("p.hint", t("Your work is kept in this browser after each line, and is sent nowhere. This is not cadsl's hash-chained store: it proves nothing to anyone else, and the browser may clear it. Download what you want to keep.")),
  offline,
  h("details", { ontoggle: listLogs }, h("summary", t("Download or delete what is kept")), logs),
  h("p.hint", h("a", { href: "index.html" }, t("The rulebook")), " · ", h("a", { href: new URL("licences.txt", import.meta.url).href }, t("Licences"))));
