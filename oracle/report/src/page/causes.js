// The causes: a line each, which opens to the evidence, the picture and the source.

import { sourceCode } from "#code";
import { button, count, facts, folded, html, identifier, pagedList, prose } from "#dom";
import { picture } from "#picture";
import { functionLink } from "#source";
import { disclosure, here, link } from "#state";
import { CONFIDENCES, termsOf } from "#terms";

const COPIED_MILLISECONDS = 2000;

/** A suspect's evidence ends with what retail does, which has a line of its own. @param {Card} card */
export function whatIsWrong(card) {
  return card.headline ?? card.change ?? (card.suspects[0]?.evidence.split(" Retail: ")[0] || card.title);
}

/** @param {Suspect} suspect @param {Row[]} rows */
function suspectName({ address, function: name }, rows) {
  const row = rows.find((it) => it.address === address);
  const place = Number(address) !== 0 && html("code", { class: "dim" }, ` ${address}`);
  return html("span", {}, row ? functionLink(row) : identifier(name), place);
}

/** @param {Card} card @param {Row[]} rows */
export function whereItIs({ suspects: [first] }, rows) {
  const known = first?.quirk && prose(`. It is a known bug of ports, which we call \`${first.quirk}\`.`);
  return first && html("span", {}, suspectName(first, rows), known);
}

/** @param {Card} card */
export function howSure({ confidence, why, suspects }) {
  if (suspects.length === 0 || !why) return null;
  const { label, meaning } = CONFIDENCES[confidence];
  const term = html("div", {}, html("strong", {}, label), html("span", { class: "dim" }, `, which means: ${meaning}.`));
  return html("div", {}, term, prose(why), termsOf(why));
}

/** @param {string} command */
function commandLine(command) {
  const text = html("code", {}, command);
  const copy = async () => {
    getSelection()?.selectAllChildren(text);
    try {
      await navigator.clipboard.writeText(command);
      control.textContent = "Copied";
    } catch {
      control.textContent = "Press Ctrl+C";
    }
    setTimeout(() => control.replaceChildren("Copy"), COPIED_MILLISECONDS);
  };
  const control = button("Copy", copy, { "aria-live": "polite" });
  return html("div", { class: "command" }, text, control);
}

/** @param {Card} card */
function commandLines({ commands, example }) {
  const piped = example.input === "-" && html("small", {}, "The input came on standard input: give it there again.");
  return commands.length > 0 && html("div", {}, ...commands.map(commandLine), piped);
}

/** @param {Exhibit} exhibit */
function shrunkScenario({ scenario, shrunk }) {
  if (!shrunk) return null;
  const href = `data:application/json,${encodeURIComponent(shrunk.json)}`;
  const name = `${scenario}-shrunk.scenario.json`;
  return html(
    "div",
    {},
    html("a", { href, download: name }, name),
    ": ",
    prose(shrunk.summary),
    folded(["Show it"], () => [html("pre", { class: "wrapped", tabindex: 0 }, shrunk.json)]),
  );
}

/** @param {Card} card @param {Row[]} rows @param {{reach?: Child, frame?: number}} more The frame is the one that its picture opens at. @returns {Part} */
export function causeBody(card, rows, { reach, frame }) {
  const [first, ...rivals] = card.suspects;
  const missing = first?.missing_objects.join(", ");
  const notes = card.exhibit?.notes.join(" ") || card.no_exhibit;
  const drawn = card.exhibit && picture(card.exhibit, frame);
  /** @param {Suspect} it */
  const rival = (it) => html("div", { class: "suspect" }, suspectName(it, rows), html("div", {}, prose(it.evidence)));
  const element = html(
    "div",
    { class: "inside" },
    facts([
      ["Your build", first && prose(card.change ?? first.evidence.split(" Retail: ")[0])],
      ["Retail", card.retail && prose(card.retail)],
      ["A player sees", card.symptom && prose(card.symptom)],
      ["Where", whereItIs(card, rows)],
      ["Missing objects", missing && html("code", {}, missing)],
      ["How sure", howSure(card)],
      ["Found", !first && card.why],
      ["Shows in", reach],
      ["What to do", card.advice && prose(card.advice)],
    ]),
    drawn?.element,
    facts([
      ["Source", card.code.length > 0 && sourceCode(card.code)],
      ["Next suspects", rivals.length > 0 && html("div", {}, ...rivals.map(rival))],
      ["Reproduce", commandLines(card)],
      ["Small test case", card.exhibit && shrunkScenario(card.exhibit)],
      ["Note", notes && prose(notes)],
    ]),
  );
  return { element, update: drawn?.update };
}

/** @param {Card} card @param {number} place @param {Row[]} rows */
function causeLine(card, place, rows) {
  const [[first], rank] = [card.suspects, String(place + 1)];
  const where = first && html("span", { class: "dim" }, identifier(first.function), ` · ${card.extent}`);
  const summary = [
    html("span", { class: "rank" }, rank),
    html("span", { class: "what" }, html("strong", {}, prose(whatIsWrong(card))), where ?? card.extent),
    html("span", { class: `confidence ${card.confidence}` }, CONFIDENCES[card.confidence].label),
  ];
  const reach = () => card.scenarios.length > 0 && link({ scenarios: rank }, count(card.scenarios.length, "scenario"));
  return disclosure("cause", rank, summary, () => causeBody(card, rows, { reach: reach() }), { frame: "" });
}

/** @param {Build} build @param {Row[]} rows @returns {Part} */
export function causeList(build, rows) {
  /** @type {Part[]} */
  const lines = [];
  /** @param {Card} card @param {number} place */
  const render = (card, place) => {
    lines[place] = causeLine(card, place, rows);
    return lines[place].element;
  };
  const { element, reveal } = pagedList(build.causes, render, "causes");
  const update = () => {
    reveal(Math.max(Number(here().cause) || 0, 0));
    for (const line of lines) line.update?.();
  };
  return { element, update };
}
