// What is about to happen: who rolls, what each needs, and the exact odds.

import { button, h } from "./dom.js";
import { capital, either, spaced, t } from "./words.js";

const MOST_OUTCOMES = 4;

function percent(fraction) {
  const [above, below = 1] = fraction.split("/").map(Number);
  const value = (100 * above) / below;
  if (value > 0 && value < 1) return t("under 1%");
  return value > 99 && value < 100 ? t("over 99%") : t("{number}%", { number: Math.round(value) });
}

export function needing({ needed, chance, needs, terms }) {
  if (needs) return "";
  const sum = terms.map(([name, amount]) => `${spaced(name)} ${amount}`).join(", ");
  if (!needed) return sum && t("{sum}, plus the die.", { sum: capital(sum) });
  if (!needed.length) return t("No face can make it.");
  const numbers = needed.filter((face) => /^\d+$/.test(face));
  const isRun = numbers.length > 2 && numbers.at(-1) - numbers[0] === numbers.length - 1;
  const faces = isRun ? [t("{low} to {high}", { low: numbers[0], high: numbers.at(-1) }), ...needed.filter((face) => !numbers.includes(face))] : needed;
  return t("Needs {faces} ({chance}).", { faces: either(faces).replace("*", "★"), chance: percent(chance) });
}

export function oddsList(outcomes) {
  const outcome = ({ said, chance }) => [h("span", { title: chance }, h("b", percent(chance)), ` ${said}`), " "];
  return h("span.odds", outcomes.slice(0, MOST_OUTCOMES).map(outcome));
}

// `again` looks once more, after a missing value has been given.
export function forecast(session, { refusal, rolls, outcomes, needs }, again) {
  if (refusal) return h("p.hint.forecast", h("span.badge.bad", t("Not allowed")), " ", refusal.said, " ", t("Play it to get the verdict."));
  const wanted = needs ?? rolls.find((roll) => roll.needs)?.needs;
  const ask = session.pressed(() => (session.notice = { needs: wanted, retry: again }));
  return h("p.hint.forecast",
    rolls.length ? rolls.map((roll) => `${roll.said} ${needing(roll)} `) : t("Tap it again to confirm."),
    " ",
    oddsList(outcomes),
    wanted?.line && button(".link", t("Show the odds"), ask));
}
