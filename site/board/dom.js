// Makes elements. Strings become text, never markup.

import { t } from "./words.js";

const DOUBLE = { milliseconds: 500, pixels: 24 };
const ICONS = {
  back: "M15 5l-7 7 7 7",
  forward: "M9 5l7 7-7 7",
  undo: "M8 5L4 9l4 4M4 9h10a5 5 0 010 10h-3",
  redo: "M16 5l4 4-4 4M20 9H10a5 5 0 000 10h3",
  timeline: "M3 12h18M7 8v8M13 10v4M18 8v8",
  log: "M5 6h14M5 12h14M5 18h9",
  verdict: "M7 3h10v18H7zM10 12l2 2 3-4",
  menu: "M5 12h.5M12 12h.5M19 12h.5",
  timer: "M7 3h10M7 21h10M8 3c0 6 8 12 8 18M16 3c0 6-8 12-8 18",
  whole: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
  closer: "M10 4a6 6 0 100 12 6 6 0 000-12M15 15l5 5M8 10h4M10 8v4",
  clear: "M5 7h14M9 7V4h6v3M7 7l1 13h8l1-13",
};

function build(element, classes, rest) {
  if (classes.length) element.classList.add(...classes);
  const plain = rest[0]?.constructor === Object;
  for (const [name, value] of Object.entries(plain ? rest.shift() : {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(rest));
  return element;
}

const present = (children) => children.flat(9).filter((child) => child || child === 0);

export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElement(tag), classes, rest);
}

export function svg(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, rest);
}

// For SVG and HTML that the board has made and escaped.
export function trusted(element, markup) {
  element.innerHTML = markup;
  return element;
}

// Replaces the children, and leaves the keyboard's focus on the control that it was on.
export function fill(element, ...children) {
  const name = (each) => each.getAttribute("aria-label") ?? each.name + each.textContent;
  const focused = element.contains(document.activeElement) && name(document.activeElement);
  element.replaceChildren(...present(children));
  if (!focused) return;
  [...element.querySelectorAll("button, input, select")].find((each) => name(each) === focused)?.focus({ preventScroll: true });
}

export const button = (selector, label, onclick, more = {}) => h(`button${selector}`, { type: "button", onclick, ...more }, label);
export const field = (label, ...controls) => h("label.field", h("span", label), controls);
export const icon = (name) => svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));
export const tool = (name, label, onclick) => button(".tool", [icon(name), h("span", label)], onclick);
export const homeLink = () => h("a.button.bare", { href: "#/", "aria-label": t("All matches") }, icon("back"));

// `options` are pairs of a value and its label.
export function select(options, chosen, onchange, more = {}) {
  const listed = options.map(([value, label]) => h("option", { value, selected: value === chosen }, label));
  return h("select", { onchange: (event) => onchange?.(event.target.value), ...more }, listed);
}

export function tick(label, checked, onchange, more = {}) {
  return h("label.tick", h("input", { type: "checkbox", checked, onchange: (event) => onchange(event.target.checked), ...more }), label);
}

// A field with its own button. Enter presses it.
export function entry(label, more, action, use) {
  const input = h("input", { "aria-label": label, autocomplete: "off", ...more });
  const submit = (event) => (event.preventDefault(), use(input.value.trim()));
  return h("form.entry", { onsubmit: submit }, input, h("button", action));
}

export function faultList(problem) {
  const faults = problem.faults ?? [{ cause: String(problem) }];
  const item = ({ line, cause, suggestion }) => h("p", line && h("b", t("Line {line}: ", { line })), cause, " ", suggestion);
  return h("div.callout.bad", { role: "alert" }, faults.slice(0, 12).map(item));
}

export function dialog(title, ...content) {
  const header = h("header", h("h2", title), button(".quiet", t("Close"), () => box.close()));
  const box = h("dialog", { "aria-label": title, onclose: () => box.remove() }, header, h("div.inside", content));
  box.addEventListener("click", (event) => event.target === box && box.close());
  document.body.append(box);
  box.showModal();
  return box;
}

export const closeDialogs = () => document.querySelectorAll("dialog").forEach((each) => each.close());

// The second half of a double click must not press whatever has taken the first button's place.
let last = { timeStamp: -Infinity };
addEventListener("click", (event) => {
  const pressed = event.target.closest?.("button");
  if (!pressed || !event.detail || pressed.matches(".repeats")) return;
  const near = Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < DOUBLE.pixels;
  if (near && event.timeStamp - last.timeStamp < DOUBLE.milliseconds) {
    event.preventDefault();
    event.stopPropagation();
  } else last = event;
}, true);
