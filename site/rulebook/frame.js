// Conveniences only: every page of a rulebook works without this.
"use strict";

// A rule that has moved to another chapter is still found at the old one's anchor.
const cited = location.hash.match(/^#rule-([\w.-]+)$/);
if (cited && /\/chapters\/[^/]+$/.test(location.pathname) && !document.getElementById(`rule-${cited[1]}`)) {
  location.replace(`../rules/${cited[1]}.html`);
}

const switchers = [...document.querySelectorAll(".switcher")];

// In a chapter, the other version or language opens at the rule that is being read.
document.addEventListener("click", (event) => {
  const link = event.target.closest(".switcher a");
  if (!link || link.pathname.split("/").pop() !== location.pathname.split("/").pop()) return;
  const top = document.querySelector(".masthead").offsetHeight;
  const inView = [...document.querySelectorAll("section.rule")].filter((rule) => {
    const box = rule.getBoundingClientRect();
    return box.bottom > top + 48 && box.top < innerHeight;
  });
  const reading = inView.find((rule) => rule.matches(":target")) ?? inView[0];
  link.hash = reading && scrollY ? reading.id : "";
  link.search = location.search;
});

document.addEventListener("click", (event) => {
  for (const each of switchers) each.open &&= each.contains(event.target);
});

document.addEventListener("keydown", (event) => {
  const switcher = switchers.find((each) => each.open);
  if (event.key === "Escape" && switcher) {
    switcher.open = false;
    switcher.querySelector("summary").focus();
  } else if (event.key === "/" && !event.target.matches("input") && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    document.querySelector("input[type=search]").focus();
  }
});

// A long list of chapters scrolls by itself, and should show the reader's place.
const contents = document.getElementById("contents");
const here = contents.querySelector("[aria-current]");
if (here) contents.scrollTop = here.offsetTop - contents.clientHeight / 2;

addEventListener("beforeprint", () => {
  for (const picture of document.images) picture.loading = "eager";
});
