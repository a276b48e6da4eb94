// Searches `searchEntries`, which each rulebook's own search.js declares.
"use strict";

(() => {
  const SNIPPET = 220;
  const form = document.querySelector("form.search");
  const [tally, results, index] = ["tally", "results", "index"].map((id) => document.getElementById(id));

  // Without case or accents, and of the same length, so that a match's place holds in the original.
  const fold = (text) => text.replace(/[^ -,.-@a-z]/g, (c) => (c === "-" ? " " : c.normalize("NFD")[0].toLowerCase()[0]));
  const stem = (word) => word.replace(/(?<=.{4})(ing|ed|es|e|s)$/, "");

  const entries = searchEntries.map(([path, title, id, where, text]) => ({
    path, title, id, text,
    where: where || (path.startsWith("glossary") ? results.dataset.glossary : ""),
    heading: fold(`${title} ${id}`),
    body: fold(text),
  }));

  function score(entry, query, words) {
    if (!words.every((word) => entry.heading.includes(word) || entry.body.includes(word))) return 0;
    const named = fold(entry.id) === query ? 200 : fold(entry.title) === query ? 100 : 0;
    const inHeading = words.filter((word) => entry.heading.includes(word)).length;
    const inBody = Math.min(entry.body.split(words[0]).length, 6);
    return named + 20 * inHeading + 10 * entry.body.includes(query) + inBody;
  }

  function element(tag, ...children) {
    const made = document.createElement(tag);
    made.append(...children);
    return made;
  }

  function marked(text, words) {
    const escaped = words.map((word) => word.replace(/[^\p{L}\p{N}]/gu, (c) => `\\u{${c.codePointAt(0).toString(16)}}`));
    const parts = [];
    let from = 0;
    for (const found of fold(text).matchAll(new RegExp(`(${escaped.join("|")})\\p{L}*`, "gu"))) {
      const end = found.index + found[0].length;
      parts.push(text.slice(from, found.index), element("mark", text.slice(found.index, end)));
      from = end;
    }
    return [...parts, text.slice(from)];
  }

  function result(entry, words) {
    const at = Math.max(0, ...words.slice(0, 1).map((word) => entry.body.indexOf(word)));
    const start = at > SNIPPET / 2 ? entry.text.lastIndexOf(" ", at - 60) + 1 : 0;
    const end = entry.text.indexOf(" ", start + SNIPPET);
    const snippet = (start ? "… " : "") + (end < 0 ? entry.text.slice(start) : `${entry.text.slice(start, end)} …`);
    const link = element("a", entry.title);
    link.href = entry.path;
    return element("li", link, element("small", entry.where), element("p", ...marked(snippet, words)));
  }

  function search() {
    const query = fold(form.q.value).trim().replace(/\s+/g, " ");
    const words = query.split(" ").filter(Boolean).map(stem);
    const found = entries
      .map((entry) => [words.length && score(entry, query, words), entry])
      .filter(([points]) => points)
      .sort((a, b) => b[0] - a[0]);
    results.replaceChildren(...found.map(([, entry]) => result(entry, words)));
    tally.textContent = !query ? "" : found.length ? tally.dataset.found.replace("{number}", found.length) : tally.dataset.none;
    index.hidden = found.length > 0;
  }

  form.hidden = false;
  form.q.value = new URLSearchParams(location.search).get("q") ?? "";
  form.q.addEventListener("input", search);
  // The address keeps the words, so that Back returns to these results.
  form.q.addEventListener("change", () => history.replaceState(null, "", `?${new URLSearchParams({ q: form.q.value })}`));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    results.querySelector("a")?.focus();
  });
  form.q.focus();
  search();
})();
