// The source of a retail function, with its suspect lines marked.

import { html } from "#dom";

/** Lines that are no part of retail: hints to the compiler, and the switch for some port's bug. */
const NOT_RETAIL = /^\s*(quirk!\(.*\);|#\[(inline|expect|must_use|cold).*\])$/;

/** @param {string} text @param {number} number @param {boolean} isMarked */
function line(text, number, isMarked) {
  const attributes = { "data-line": number, class: /^\s*(\/\/|#\[)/.test(text) && "dim" };
  return html(isMarked ? "mark" : "span", attributes, `${text}\n`);
}

/** @param {Excerpt} excerpt */
function listing({ file, first_line, lines, marked = [] }) {
  const shown = lines.flatMap((text, place) => {
    const isMarked = marked.includes(first_line + place);
    return isMarked || !NOT_RETAIL.test(text) ? [line(text, first_line + place, isMarked)] : [];
  });
  const code = html("pre", { class: "code", tabindex: 0 }, ...shown);
  const mark = code.querySelector("mark");
  requestAnimationFrame(() => mark && code.scrollTo(0, mark.offsetTop - code.clientHeight / 2));
  return html("div", { class: "listing" }, html("small", {}, file), code);
}

/** @param {Excerpt[]} excerpts */
export function sourceCode(excerpts) {
  const listings = excerpts.map(listing);
  const marks = listings.flatMap((it) => [...it.querySelectorAll("mark")]);
  const hasSwitch = listings.some((it) => it.textContent.includes("quirk!"));
  const notes = [
    "Retail's code, as we have transcribed it.",
    marks.length > 0 && `The ${marks.length > 1 ? "suspect lines are" : "suspect line is"} marked.`,
    hasSwitch && "What stands in quirk!(…) is a port's bug: retail does not do it.",
  ];
  return html("div", {}, html("p", { class: "dim" }, notes.filter(Boolean).join(" ")), ...listings);
}
