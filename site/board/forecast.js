// Words for what is about to happen: who rolls, what each needs, and the exact odds.

import { capital, h, spaced } from "./dom.js";

export const gapName = ({ piece, name }) => (piece ? `${piece}’s ${spaced(name)}` : `the ${spaced(name)}`);

function share(fraction) {
  const [above, below = 1] = fraction.split("/").map(Number);
  return above / below;
}

function percent(fraction) {
  const value = 100 * share(fraction);
  return value > 0 && value < 1 ? "under 1%" : value > 99 && value < 100 ? "over 99%" : `${Math.round(value)}%`;
}

export function needing({ needed, chance, needs, terms }) {
  if (needs) return `It turns on ${gapName(needs)}.`;
  const sum = terms.map(([name, amount]) => `${name} ${amount}`).join(", ");
  if (!needed) return sum && `${capital(sum)}, plus the die.`;
  if (!needed.length) return "No face can make it.";
  const numbers = needed.filter((face) => /^\d+$/.test(face));
  const run = numbers.length > 2 && numbers.at(-1) - numbers[0] === numbers.length - 1;
  const faces = run ? [`${numbers[0]} to ${numbers.at(-1)}`, ...needed.filter((face) => !numbers.includes(face))] : needed;
  const listed = [faces.slice(0, -1).join(", "), faces.at(-1)].filter(Boolean).join(" or ");
  return `Needs ${listed.replace("*", "★")}${sum && ` (${sum})`}: ${chance}.`;
}

export function oddsTable(odds) {
  if (odds === null) return h("p.muted", "Too many outcomes to count here: try cadsl odds.");
  const rows = Object.entries(odds).flatMap(([fact, values]) =>
    Object.entries(values).map(([value, chance], at) => {
      const bar = h("span.bar");
      bar.style.width = `${100 * share(chance)}%`;
      return h("tr", h("td.muted", at ? "" : spaced(fact)), h("th", { scope: "row" }, value), h("td.gauge", bar), h("td.number", chance), h("td.number.muted", percent(chance)));
    }));
  return rows.length > 0 && h("table.odds", { "aria-label": "Exact odds" }, h("tbody", rows));
}

export function forecast({ refusal, told, rolls, odds, needs }) {
  if (refusal) return [h("p", h("span.badge.bad", "Illegal"), " ", refusal.reason)];
  return [
    told.length > 0 && h("p", told.slice(0, 3).join(" ")),
    rolls.length > 0 && h("ol.rolls", rolls.map((roll) => h("li", h("b", roll.who), ` rolls for the ${roll.purpose}. `, h("span.muted", needing(roll))))),
    oddsTable(odds),
    needs && h("p.muted", `For the odds, give ${gapName(needs)}.`),
  ];
}
