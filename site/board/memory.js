// What this browser remembers: a position that is being set up, and the game last chosen. No line of a match is kept here.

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
