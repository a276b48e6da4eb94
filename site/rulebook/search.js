// The search page. Each rulebook's own search.js declares `searchIndex`.
"use strict";

(() => {
  const MOST = 12;
  const form = document.querySelector("form.search");
  const [tally, results, related, index] = ["tally", "results", "related", "index"].map((id) => document.getElementById(id));
  const { termsIn, ranked } = ranker(searchIndex);

  function element(tag, ...children) {
    const made = document.createElement(tag);
    made.append(...children);
    return made;
  }

  function result([{ title, path, where = "" }, sentence], terms) {
    const fits = (part) => termsIn(part).some((term) => terms.includes(term));
    const parts = sentence.split(/([\p{L}\p{N}]+)/u).map((part) => (fits(part) ? element("mark", part) : part));
    const link = element("a", title);
    link.href = path;
    return element("li", link, element("small", where), element("p", ...parts));
  }

  // Glossary entries and the league's own pages, with their first sentence that has every word.
  function otherPages(terms) {
    const hasAll = (text) => terms.length > 0 && terms.every((term) => termsIn(text).includes(term));
    return searchIndex.pages
      .map((page) => [page, hasAll(page.title) ? page.sentences[0] : page.searched && page.sentences.find(hasAll)])
      .filter(([, sentence]) => sentence);
  }

  function search() {
    const question = form.q.value.trim();
    const terms = termsIn(question);
    const named = searchIndex.documents.find((each) => each.id === question.toLowerCase());
    const all = ranked(question).slice(0, MOST);
    const found = named ? [[named, named.sentences[0] ?? ""]] : all;
    const others = [...(named ? all.filter(([each]) => each !== named) : []), ...otherPages(terms)];
    results.replaceChildren(...found.map((each) => result(each, terms)));
    related.lastElementChild.replaceChildren(...others.map((each) => result(each, terms)));
    related.hidden = !others.length;
    const count = found.length + others.length;
    tally.textContent = !question ? "" : count ? tally.dataset.found.replace("{number}", count) : tally.dataset.none;
    index.hidden = count > 0;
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
