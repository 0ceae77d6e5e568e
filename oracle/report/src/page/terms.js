// The report's own terms, each with its meaning for one who has read nothing else.

import { html } from "#dom";

/** @type {Record<Status, {mark: string, label: string, meaning: string}>} */
export const STATUSES = {
  diverges: { mark: "✗", label: "diverges", meaning: "a cause was traced to it" },
  suspected: { mark: "?", label: "suspected", meaning: "it may hold a cause" },
  undecided: { mark: "…", label: "undecided", meaning: "it ran, but cannot be judged yet" },
  "not-exercised": { mark: "–", label: "not exercised", meaning: "nothing here ran it" },
  conforms: { mark: "✓", label: "conforms", meaning: "its work mattered in frames that agree" },
};
export const STATUS_ORDER = /** @type {Status[]} */ (Object.keys(STATUSES));

/** @type {Record<Verdict, Status>} */
export const LOOKS = { diverged: "diverges", skipped: "suspected", conforms: "conforms" };

export const CONFIDENCES = {
  sure: {
    label: "Sure",
    meaning: "one change to retail's code gives your results, breaks no frame that agreed, and has no close rival",
  },
  likely: {
    label: "Likely",
    meaning: "it fits best, but the frames are few or another change fits too; about one in four is wrong",
  },
  guess: { label: "A guess", meaning: "nothing fits well, so this only says where to start looking" },
};

/** What our copy of a function is held to, the strongest first. @type {Record<string, string>} */
export const EVIDENCE = {
  retail: "the running client",
  reference: "the decompiled client",
  vectors: "single calls of the decompiled client",
  listing: "only a reading of its code",
};

/** Each with what finds it in a text. @type {[RegExp, string, string][]} */
const GLOSSARY = [
  [/\(physics\)|`physics`/, "physics", "our copy of the retail client's code, which stands in for it"],
  [/\(reference\)/, "reference", "the public decompilation of the client, compiled and run"],
  [/\(recorded\)/, "recorded", "measured in the running client"],
  [/ vectors? of /, "vector", "one call of one function, with its arguments and result"],
  [/\d exact/, "exact", "the same in every bit"],
  [/\d close/, "close", "within the tolerance"],
  [/\d rounding/, "rounding", "further off, but retail does the same if its numbers are rounded another way"],
  [/\d excused/, "excused", "different in a way that you accept"],
  [/\d diverged/, "diverged", "different, and no rounding explains it"],
  [/\d skipped/, "skipped", "could not be checked"],
  [/In lockstep/, "lockstep", "retail starts each frame from your build's state, so that errors do not add up"],
  [/Running free/, "running free", "each side goes on from its own state, so that errors add up"],
];

/** @param {Status} status @param {string} label */
export function badge(status, label = STATUSES[status].label) {
  const mark = html("span", { class: `mark ${status}`, "aria-hidden": "true" }, STATUSES[status].mark);
  return html("span", { class: "badge" }, mark, html("span", {}, label));
}

/** @param {[Child, string][]} entries */
export function meanings(entries) {
  const line = (/** @type {[Child, string]} */ [term, meaning]) =>
    html("li", {}, html("dfn", {}, term), `: ${meaning}.`);
  return html("ul", { class: "meanings" }, ...entries.map(line));
}

/** The meanings of the terms that a text uses. @param {string} text */
export function termsOf(text) {
  return meanings(GLOSSARY.filter(([pattern]) => pattern.test(text)).map(([, term, meaning]) => [term, meaning]));
}
