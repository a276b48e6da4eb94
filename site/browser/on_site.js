// Gives the page a worker in place of a server. What the site worked out beforehand does not wait for it.

import { useTransport } from "./api.js";
import { keep, newRecords, onChange, records } from "./kept.js";
import { showOffline, showProgress, showUnkept } from "./on_site_notices.js";
import site from "./site.js";
import { t } from "./words.js";

const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
const fault = (status, cause, suggestion) => ({ status, body: { faults: [{ cause, suggestion }] } });
const unkept = new Set();
let ready = false;

const failed = new Promise((give) => {
  const fail = (why) => {
    console.error(why);
    const cause = t("The referee could not be loaded.");
    const suggestion = t("Check your connection, and load this page again. Nothing that you entered is lost.");
    showProgress(`${cause} ${suggestion}`, false);
    give(fault(503, cause, suggestion));
  };
  worker.onerror = ({ message }) => fail(message);
  worker.onmessage = ({ data }) => {
    if (data.failed) fail(data.failed);
    if (data.progress && !ready) showProgress(t("Getting the referee ready…"), data.progress);
    if (data.compiling) showProgress(t("Reading these rules. This can take a minute."));
    if (!data.ready) return;
    ready = true;
    showProgress(null);
    keepOffline().then(showOffline, () => showOffline(false));
  };
});

function exchange(other, message) {
  const { port1, port2 } = new MessageChannel();
  other.postMessage(message, [port2]);
  return new Promise((give) => (port1.onmessage = ({ data }) => (port1.close(), give(data))));
}

async function keepOffline() {
  await navigator.serviceWorker.register(new URL("../../offline.js", import.meta.url));
  return exchange((await navigator.serviceWorker.ready).active, "keep the board");
}

async function askWorker(method, address, body) {
  const id = address.match(/^\/matches\/(\w+)/)?.[1];
  const answer = await exchange(worker, JSON.stringify({ method, address, body, records: newRecords(id) }));
  if (!ready) return failed;
  showProgress(null);
  if (answer.problem) {
    console.error(answer.problem);
    return fault(500, t("This is a fault in cadsl, not a verdict."), t("Download the log, and please report it."));
  }
  const reply = JSON.parse(answer.reply);
  for (const record of reply.records) unkept[keep(record) ? "delete" : "add"](record.match.id);
  showUnkept(unkept.size > 0);
  if (reply.status === 422 && reply.body.link) location.replace(reply.body.link);
  if (!reply.is_file) return reply;
  const { base64, name, type } = reply.body;
  return { status: reply.status, body: new File([Uint8Array.from(atob(base64), (each) => each.charCodeAt(0))], name, { type }) };
}

// A match's declarations are those of its rules.
async function workedOut(address) {
  const id = address.match(/^\/matches\/(\w+)\/game$/)?.[1];
  const match = id && records(id)[0]?.match;
  const file = site.answers[match ? site.pinned[`${match.version}@${match.hash}`] : address.replace(/\?$/, "")];
  const response = file && (await fetch(new URL(file, import.meta.url)));
  return response?.ok ? { status: 200, body: await response.json() } : null;
}

async function ask(method, address, body) {
  const known = method === "GET" && (await workedOut(address).catch(() => null));
  return known || Promise.race([failed, askWorker(method, address, body)]);
}

const watch = (id, report) => onChange(id, async () => report((await ask("GET", `/matches/${id}/head`)).body));

showProgress(t("Getting the referee ready…"), 0);
useTransport({ ask, watch });
