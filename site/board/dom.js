// Makes elements. Strings become text, never markup.

function build(element, classes, rest) {
  if (classes.length) element.classList.add(...classes);
  const plain = rest[0]?.constructor === Object;
  for (const [name, value] of Object.entries(plain ? rest.shift() : {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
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

// For SVG and HTML that the server has made and escaped.
export function fromServer(element, markup) {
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
export const spaced = (name) => name.replaceAll("-", " ");
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const masthead = (...rest) => h("header.masthead", h("a.brand", { href: "#/" }, "cadsl"), rest);
export const field = (label, ...controls) => h("label.field", h("span", label), controls);

// `options` are pairs of a value and its label.
export function select(options, chosen, onchange, more = {}) {
  const listed = options.map(([value, label]) => h("option", { value, selected: value === chosen }, label));
  return h("select", { onchange: (event) => onchange?.(event.target.value), ...more }, listed);
}

export function faultList(problem) {
  const faults = problem.faults ?? [{ cause: String(problem) }];
  const item = (fault) => h("p", fault.line && h("b", `Line ${fault.line}: `), fault.cause, " ", fault.suggestion);
  return h("div.callout.bad", { role: "alert" }, faults.slice(0, 12).map(item));
}

export function dialog(title, ...content) {
  const close = button(".quiet", "Close", () => box.close());
  const box = h("dialog", { "aria-label": title, onclose: () => box.remove() }, h("header", h("h2", title), close), h("div.inside", content));
  box.addEventListener("click", (event) => event.target === box && box.close());
  document.body.append(box);
  box.showModal();
  return box;
}

export function menu(label, ...items) {
  const box = h("details.menu", h("summary", label), h("div.card", items));
  box.addEventListener("click", (event) => event.target.closest("a") && (box.open = false));
  return box;
}

addEventListener("pointerdown", (event) => {
  for (const open of document.querySelectorAll(".menu[open]")) open.open = open.contains(event.target);
});
