// How api.js reaches the board on a site: through a worker. What the site worked out beforehand does not wait for it.

import { base64Of } from "./bytes.js";
import { showOffline, showUnkept } from "./keeping_notices.js";
import { keep, newRecords, onChange, records } from "./kept.js";
import settings from "./site.js";
import { language, t } from "./words.js";

export const site = "index.html";

export const keeping = t("Your work is kept in this browser after each line, and is sent nowhere. It proves nothing to anyone else, and the browser may clear it. Download what you want to keep.");

const STARTING = t("Getting the referee ready…");
const fault = (status, cause, suggestion) => ({ status, body: { faults: [{ cause, suggestion }] } });
const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module", name: language });
const unkept = new Set();
const listeners = [];
let progress = { ready: false, fraction: 0, text: STARTING };

export const onProgress = (report) => (listeners.push(report), report(progress));

function tell(news) {
  progress = news;
  for (const report of listeners) report(news);
}

// Gives null, or else the reply to every request.
const started = new Promise((give) => {
  const fail = (why) => {
    console.error(why);
    const [cause, suggestion] = [t("The referee could not be loaded."), t("Check your connection, and load this page again. Nothing is lost.")];
    tell({ ready: false, text: `${cause} ${suggestion}` });
    give(fault(503, cause, suggestion));
  };
  worker.onerror = ({ message }) => fail(message);
  worker.onmessage = ({ data }) => {
    if (data.failed) fail(data.failed);
    if (data.fraction > progress.fraction && progress.text === STARTING) tell({ ...progress, ...data });
    if (data.compiling) tell({ ready: false, fraction: 0.5, text: t("Reading these rules. This can take a minute.") });
    if (!data.ready) return;
    tell(data);
    give(null);
    keepOffline().then(showOffline, () => showOffline(false));
  };
});

function exchange(other, message) {
  const { port1, port2 } = new MessageChannel();
  other.postMessage(message, [port2]);
  return new Promise((give) => (port1.onmessage = ({ data }) => (port1.close(), give(data))));
}

async function keepOffline() {
  const registration = await navigator.serviceWorker.register("offline.js");
  // The worker of an earlier build would keep that build's board.
  await registration.update().catch(() => {});
  const newest = registration.installing ?? registration.waiting ?? registration.active;
  while (newest.state !== "activated") {
    if (newest.state === "redundant") return false;
    await new Promise((changed) => newest.addEventListener("statechange", changed, { once: true }));
  }
  return exchange(newest, "keep the board");
}

async function askWorker(method, address, body) {
  const failure = await started;
  if (failure) return failure;
  const id = address.match(/^\/matches\/(\w+)/)?.[1];
  const answer = await exchange(worker, JSON.stringify({ method, address, body, records: newRecords(id) }));
  if (!progress.ready) tell({ ready: true });
  if (answer.problem) {
    console.error(answer.problem);
    return fault(500, t("This is a fault in cadsl, not a verdict."), t("Download the log, and please report it."));
  }
  const reply = JSON.parse(answer.reply);
  for (const record of reply.records) unkept[keep(record) ? "delete" : "add"](record.match.id);
  showUnkept(unkept.size > 0);
  if (reply.status === 422 && reply.body.link) location.replace(reply.body.link);
  return reply;
}

async function workedOut(address) {
  const file = settings.answers[(language === "en" ? "" : language) + address?.replace(/\?$/, "")];
  const response = file && (await fetch(new URL(file, import.meta.url)).catch(() => null));
  return response?.ok ? { status: 200, body: await response.json() } : null;
}

// Nearly all that a match declares is its rules'.
async function declared(id) {
  const { version, hash } = records(id)[0]?.match ?? {};
  const pin = `${version}@${hash}`;
  const known = await workedOut(settings.pinned[pin]);
  const reply = await askWorker("GET", `/matches/${id}/game${known ? `?known=${pin}` : ""}`);
  return { status: reply.status, body: { ...known?.body, ...reply.body } };
}

// Python has no Pillow here, so the browser paints the picture.
async function painted({ status, body }) {
  if (status !== 200) return { status, body };
  const image = Object.assign(new Image(), { src: `data:${body.type};base64,${body.base64}` });
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: 2 * image.width, height: 2 * image.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  const png = await new Promise((give) => canvas.toBlob(give));
  return { status, body: { name: body.name.replace(/svg$/, "png"), type: png.type, base64: await base64Of(png) } };
}

export async function send(method, address, body) {
  const drawing = address.replace(/^(\/matches\/\w+)\/picture\b/, "$1/drawing");
  if (drawing !== address) return painted(await askWorker(method, drawing));
  const declaring = address.match(/^\/matches\/(\w+)\/game$/);
  if (declaring) return declared(declaring[1]);
  return (method === "GET" && (await workedOut(address))) || askWorker(method, address, body);
}

export const watch = (id, report) => onChange(id, async () => report((await send("GET", `/matches/${id}/head`)).body));
