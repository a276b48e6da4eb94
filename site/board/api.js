// Calls the server. Whatever goes wrong is thrown as a Problem with the server's faults.

export const API = "/api/v1";

export class Problem extends Error {
  constructor(status, faults) {
    super(faults[0]?.cause);
    this.status = status;
    this.faults = faults;
  }
}

export async function call(path, body) {
  const post = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  let response;
  try {
    response = await fetch(API + path, body === undefined ? {} : post);
  } catch {
    const suggestion = "Every line that it accepted is stored. Start it again, and carry on.";
    throw new Problem(0, [{ cause: "The server is not answering.", suggestion }]);
  }
  const reply = await response.json().catch(() => ({}));
  if (!response.ok) throw new Problem(response.status, reply.faults ?? [{ cause: "The server failed." }]);
  return reply;
}

// Stores a log that was made here. Its date tells it from another with the same position.
export async function begin(text, name) {
  const now = new Date();
  const date = new Date(now - now.getTimezoneOffset() * 60000).toISOString().slice(0, 19).replace("T", " ");
  const dated = text.replace(/^(rules: .*\n)/m, `$1date: ${date}\n`);
  return (await call("/matches", { text: `${dated}\n`, name: `${name}.match` })).id;
}

// What this browser remembers: drafts, clocks and who is a bot. No line of a match is kept here.
export function recall(key, otherwise) {
  try {
    return JSON.parse(localStorage.getItem(`cadsl ${key}`)) ?? otherwise;
  } catch {
    return otherwise;
  }
}

export function remember(key, value) {
  try {
    localStorage.setItem(`cadsl ${key}`, JSON.stringify(value));
  } catch {
    // A browser that keeps nothing still plays.
  }
}
