// The matches that this browser keeps, each as a record: its `match`, its `text` and its `notes`.

// Other sites may share this origin.
const PREFIX = `cadsl match 1 ${new URL("../../", import.meta.url).pathname} `;
const known = new Map(); // each record as this tab's worker has it

function stored(id) {
  try {
    const keys = id ? [PREFIX + id] : Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.map((key) => [key, localStorage.getItem(key)]).filter(([, written]) => written);
  } catch {
    return [];
  }
}

function read([, written]) {
  try {
    const record = JSON.parse(written);
    return record.match.id && typeof record.text === "string" ? [record] : [];
  } catch {
    return [];
  }
}

// With no id, every one.
export const records = (id) => stored(id).flatMap(read);

// Those from an earlier visit, and those that another tab has changed.
export function newRecords(id) {
  const changed = stored(id).filter(([key, written]) => known.get(key) !== written);
  for (const [key, written] of changed) known.set(key, written);
  return changed.flatMap(read);
}

// Gives whether the browser took it.
export function keep(record) {
  const [key, written] = [PREFIX + record.match.id, JSON.stringify(record)];
  try {
    localStorage.setItem(key, written);
  } catch {
    return false;
  }
  known.set(key, written);
  return true;
}

export const forget = (id) => localStorage.removeItem(PREFIX + id);

// Tells when another tab changes a match, and gives a way to stop.
export function onChange(id, tell) {
  const heard = ({ key }) => key === PREFIX + id && tell();
  addEventListener("storage", heard);
  return () => removeEventListener("storage", heard);
}
