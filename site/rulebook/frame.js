// Conveniences only: every page of a rulebook works without this.
"use strict";

const switcher = document.querySelector(".switcher");

// In a chapter, the other version opens at the rule that is being read.
switcher.addEventListener("click", (event) => {
  const link = event.target.closest("a");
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
  if (!switcher.contains(event.target)) switcher.open = false;
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && switcher.open) {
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
