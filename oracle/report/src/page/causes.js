// The causes: a line each, which opens to the evidence and the picture.

import { button, folded, html, pagedList, prose } from "#dom";
import { mostTellingFrame, picture } from "#picture";

const CONFIDENCES = { sure: "Sure", likely: "Likely", guess: "A guess" };

/** What is no retail function has none. @param {Suspect} suspect */
function addressOf({ address }) {
  return Number(address) === 0 ? "" : address;
}

/** @param {string} command */
function commandLine(command) {
  const text = html("code", {}, command);
  const copy = button("Copy", () => {
    getSelection()?.selectAllChildren(text);
    // Where the clipboard is refused, the command is at least selected.
    navigator.clipboard?.writeText(command).catch(() => {});
  });
  return html("div", { class: "command" }, text, copy);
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

/** @param {Suspect} suspect */
function suspectLine(suspect) {
  const place = html("span", { class: "dim" }, ` ${addressOf(suspect)} ${suspect.source ?? ""}`);
  const evidence = html("div", {}, prose(suspect.evidence));
  return html("div", { class: "suspect" }, html("code", { class: "name" }, suspect.function), place, evidence);
}

/** @param {[string, Child][]} entries */
function facts(entries) {
  const known = entries.filter(([, value]) => value);
  return html("dl", {}, ...known.flatMap(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]));
}

/** @param {Card} card @param {number} [frame] The one that its picture opens at. @returns {Child[]} */
export function causeBody(card, frame) {
  const [first, ...rivals] = card.suspects;
  const missing = first?.missing_objects.join(", ");
  const notes = card.exhibit?.notes.join(" ") || card.no_exhibit;
  return [
    facts([
      ["This build", card.change ? prose(card.change) : first && suspectLine(first)],
      ["Retail", card.retail && prose(card.retail)],
      ["A player sees", card.symptom && prose(card.symptom)],
      ["Missing objects", missing && html("code", {}, missing)],
      ["Evidence", first && card.why && prose(`${CONFIDENCES[card.confidence]}. ${card.why}`)],
      ["Found", !first && card.why],
      ["Next suspects", rivals.length > 0 && html("div", {}, ...rivals.map(suspectLine))],
    ]),
    card.exhibit && picture(card.exhibit, frame ?? mostTellingFrame(card.exhibit)),
    facts([
      ["Reproduce", card.commands.length > 0 && html("div", {}, ...card.commands.map(commandLine))],
      ["Shrunk scenario", card.exhibit && shrunkScenario(card.exhibit)],
      ["Note", notes && prose(notes)],
      ["What to do", card.advice && prose(card.advice)],
    ]),
  ];
}

/** @param {Card} card @param {number} place */
function causeLine(card, place) {
  const [first] = card.suspects;
  const summary = [
    html("span", { class: "rank" }, `${place + 1}`),
    html(
      "span",
      { class: "what" },
      html(card.headline ? "span" : "code", { class: "name" }, card.headline ? prose(card.headline) : card.title),
      card.headline && html("code", {}, first?.function),
      first && html("code", { class: "dim" }, addressOf(first)),
      first?.quirk && html("span", { class: "tag" }, first.quirk),
    ),
    html("span", { class: "extent" }, card.extent),
    html("span", { class: `confidence ${card.confidence}` }, CONFIDENCES[card.confidence]),
  ];
  return folded(summary, () => causeBody(card));
}

/** @param {Build} build */
export function causeList(build) {
  const { element, list, reveal } = pagedList(build.causes, causeLine, "causes");
  /** @param {number} place */
  function open(place) {
    reveal(place + 1);
    const details = list.children[place].querySelector("details");
    if (!details) return;
    details.open = true;
    details.querySelector("summary")?.focus();
    details.scrollIntoView();
  }
  return { element, open };
}
