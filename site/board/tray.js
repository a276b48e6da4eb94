// The tray of things to put on the board. Drag one out, or press it and then tap cells.

import { fromServer, h, spaced, svg } from "./dom.js";

const SLOP = 7;
export const SCENERY = '<rect x="-9" y="-9" width="18" height="18" rx="3" fill="#fff" stroke="#10161c" stroke-width="2"/>';

export function tray(items, { choose, over, drop }) {
  const tokens = items.map((item) => {
    const icon = () => fromServer(svg("svg.drawn", { viewBox: item.marker ? "-14 -14 28 28" : "-21 -21 42 42", "aria-hidden": "true" }), item.svg ?? SCENERY);
    const label = spaced(item.marker ?? [item.side, item.kind].filter(Boolean).join(" "));
    const token = h("button.token", { type: "button", "aria-pressed": "false" }, icon(), h("span", label));
    let [start, ghost, dragged] = [null, null, false];
    const finish = (event) => {
      if (ghost && event.type === "pointerup") drop(item, event);
      ghost?.remove();
      start = ghost = null;
    };
    token.addEventListener("pointerdown", (event) => {
      [start, dragged] = [event, false];
      token.setPointerCapture(event.pointerId);
    });
    token.addEventListener("pointermove", (event) => {
      if (!start || (!ghost && Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) < SLOP)) return;
      ghost ??= document.body.appendChild(h("div.ghost", icon()));
      ghost.style.translate = `${event.clientX}px ${event.clientY}px`;
      dragged = true;
      over(event);
    });
    token.addEventListener("pointerup", finish);
    token.addEventListener("pointercancel", finish);
    token.addEventListener("click", (event) => (!dragged || event.detail === 0) && choose(item));
    return token;
  });
  const show = (tool) => tokens.forEach((token, at) => token.setAttribute("aria-pressed", String(items[at] === tool)));
  return { element: h("div.tray", tokens), show };
}
