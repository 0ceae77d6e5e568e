// The first screen: each build's verdict, what to fix first, and what changed since the baseline.

import { howSure, whatIsWrong, whereItIs } from "#causes";
import { count, facts, html, number, outOf, pagedList, prose } from "#dom";
import { scoreStrip } from "#score";
import { causeLink } from "#state";
import { badge, LOOKS, termsOf } from "#terms";

/** @param {Build} build @param {Child} chooser */
export function verdictCard(build, chooser) {
  const isWorse = build.baseline?.changes.some((change) => change.is_worse);
  const { checked, diverged, excused } = build.summary;
  const unit = new Set(build.checks.map((it) => it.unit)).size === 1 ? `${build.checks[0].unit}s` : "frames and calls";
  const sentences = [
    build.checks.length > 0 && "A check is one scenario or file, held against the retail client.",
    diverged > 0 && `${outOf({ part: diverged, of: checked })} ${unit} diverge: they differ by more than rounding.`,
    excused && `${number(excused)} differ in a way that you accept.`,
    build.causes.length > 0 && "A cause is one bug behind them.",
  ];
  return html(
    "article",
    { class: "verdict" },
    html("div", { class: "dim" }, chooser || build.name),
    html("h2", {}, badge(LOOKS[build.verdict], build.headline)),
    html("p", { class: "dim" }, sentences.filter(Boolean).join(" ")),
    build.baseline && html("p", {}, badge(isWorse ? "diverges" : "conforms", build.baseline.headline)),
    scoreStrip(build),
  );
}

/** @param {Build} build */
function whyFirst({ causes: [first, ...rest] }) {
  const reach = `It shows in ${first.extent}.`;
  if (rest.length === 0) return `It is the only cause that was found. ${reach}`;
  if (rest.every((it) => it.frames <= first.frames)) return `No other cause reaches more frames. ${reach}`;
  if (first.headline) return `It is more than a line's mistake, and may hide the others. ${reach}`;
  return `It weighs most, by its reach, how sure it is and whether a player can see it. ${reach}`;
}

/** @param {OracleReport} report @param {Build} build */
export function fixFirst(report, build) {
  const [card] = build.causes;
  if (!card) return null;
  const title = card.confidence === "guess" ? "Look here first" : "Fix this first";
  return html(
    "section",
    { class: "first" },
    html("h2", {}, title, report.builds.length > 1 && ` in ${build.name}`),
    facts([
      ["Your build", html("strong", {}, prose(whatIsWrong(card)))],
      ["Retail", card.retail && prose(card.retail)],
      ["Where", whereItIs(card, report.functions)],
      ["Why first", whyFirst(build)],
      ["How sure", howSure(card)],
    ]),
    html("p", {}, causeLink(0, "See the picture, the source and the commands")),
  );
}

/** @param {Build} build @returns {Child[]} */
export function basis(build) {
  const lines = build.basis.map((line) => html("li", {}, prose(line)));
  return [html("ul", { class: "plain" }, ...lines), termsOf(build.basis.join(" "))];
}

/** @param {Build} build */
export function unexplained({ unexplained }) {
  const text = `No cause was found for ${count(unexplained, "diverged frame")}.`;
  return unexplained > 0 && html("p", { class: "warning" }, text);
}

/** @param {Changes} baseline @returns {Child[]} */
export function changeLists(baseline) {
  /** @param {string} title @param {boolean} isWorse */
  const list = (title, isWorse) => {
    const changes = baseline.changes.filter((change) => change.is_worse === isWorse);
    const lines = pagedList(changes, (it) => html("span", {}, html("code", {}, it.subject), ` ${it.text}`));
    return html("div", {}, html("h3", {}, `${title}: ${number(changes.length)}`), lines.element);
  };
  return [
    html("div", { class: "columns" }, list("Newly broken", true), list("Newly fixed, or newly seen", false)),
    ...baseline.notes.map((note) => html("p", { class: "dim" }, note)),
  ];
}
