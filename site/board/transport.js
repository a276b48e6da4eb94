// How api.js reaches the board: over HTTP. A site that runs the board in the browser replaces this one file.

import { base64Of } from "./bytes.js";
import { t } from "./words.js";

const ROOT = "api/v1";
const RECONNECT = 1000; // milliseconds

// The address of the rulebook that the board is part of.
export const site = null;

export const keeping = t("Whatever you play is stored as you go.");

// Reports `ready`, and until then a `fraction` and a `text`.
export const onProgress = (report) => report({ ready: true });

// Gives a `status` and a `body`. The body of a file has its `name`, `type` and `base64`.
export async function send(method, path, body) {
  const json = body && { headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(ROOT + path, { method, ...json });
  const { status, headers } = response;
  const name = headers.get("content-disposition")?.match(/filename="(.*?)"/)?.[1];
  if (!name) return { status, body: await response.json().catch(() => ({})) };
  return { status, body: { name, type: headers.get("content-type"), base64: await base64Of(response) } };
}

// Reports each change to a match, and null when it is cut off. Gives the way to stop.
export function watch(id, report) {
  let source, retry;
  const stop = () => (clearTimeout(retry), source?.close());
  // A browser allows few connections to one server, so a hidden tab gives up its own.
  const connect = () => {
    stop();
    if (document.hidden) return;
    source = new EventSource(`${ROOT}/matches/${id}/stream`);
    source.onmessage = ({ data }) => report(JSON.parse(data));
    source.onerror = () => (stop(), report(null), (retry = setTimeout(connect, RECONNECT)));
  };
  document.addEventListener("visibilitychange", connect);
  connect();
  return () => (document.removeEventListener("visibilitychange", connect), stop());
}
