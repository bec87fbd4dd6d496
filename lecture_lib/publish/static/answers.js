// Answer boxes. Python supplies each exercise's intervals and messages, and this only compares.

import { loadItem, saveItem } from "./storage.js";

const DECIMAL = /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i;
const FRACTION = /^[+-]?\d+\/\d+$/;

// Parse "0.375", "3/8", "37.5%" or "1e-3". Anything else gives NaN.
function parseAnswer(text) {
  const compact = text.replaceAll("−", "-").trim().replace(/\s*([/%])\s*/g, "$1");
  const number = compact.replace(/%$/, "");
  if (!DECIMAL.test(number) && !FRACTION.test(number)) return NaN;
  const [numerator, denominator = 1] = number.split("/");
  return numerator / (denominator * (compact.endsWith("%") ? 100 : 1));
}

// Return the outcome and the HTML of the mark for the typed `texts`.
function markAnswer({ rules, fallback }, texts) {
  const numbers = texts.map(parseAnswer);
  if (!numbers.every(Number.isFinite)) {
    const boxes = texts.length > 1 ? "each box" : "the box";
    const html = `<p>Type one number in ${boxes}, such as 0.375, 3/8 or 37.5%: a point for decimals, and no commas.</p>`;
    return { outcome: "invalid", html };
  }
  const matches = ({ intervals }) =>
    numbers.every((number, i) => intervals[i].some(([low, high]) => low <= number && number <= high));
  return rules.find(matches) ?? fallback;
}

export function mountAnswerBox(form) {
  const exercise = JSON.parse(form.querySelector("script").textContent);
  const inputs = [...form.querySelectorAll("input")];
  const mark = form.querySelector(".mark");
  const storageKey = `${location.pathname}:${form.dataset.key}`;

  function update(isChecked) {
    const texts = inputs.map((input) => input.value);
    const { outcome, html } = isChecked ? markAnswer(exercise, texts) : { outcome: "", html: "" };
    form.dataset.outcome = outcome;
    mark.innerHTML = html;
    return JSON.stringify({ texts, isChecked });
  }

  form.addEventListener("input", () => saveItem(storageKey, update(false)));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    saveItem(storageKey, update(true));
  });
  const saved = JSON.parse(loadItem(storageKey)) ?? { texts: exercise.given ?? [], isChecked: exercise.given };
  inputs.forEach((input, index) => (input.value = saved.texts[index] ?? ""));
  update(saved.isChecked);
}
