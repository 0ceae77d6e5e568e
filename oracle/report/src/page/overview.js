// Each build's verdict, what changed since its baseline, and its checks.

import { badge, folded, html, number, pagedList, prose, STATUS_ORDER, STATUSES } from "#dom";

/** @type {Record<Verdict, Status>} */
const LOOKS = { diverged: "diverges", skipped: "suspected", conforms: "conforms" };

/** @param {OracleReport} report @param {number} place @param {Child} chooser */
export function verdictCard(report, place, chooser) {
  const build = report.builds[place];
  const counts = STATUS_ORDER.map((status) => ({
    status,
    count: report.functions.filter((row) => row.builds[place].status === status).length,
  }));
  const bar = counts.map(({ status, count }) => html("span", { class: status, style: `flex-grow: ${count}` }));
  const tally = counts.map(({ status, count }) => badge(status, `${STATUSES[status].label} ${count}`));
  const isWorse = build.baseline?.changes.some((change) => change.is_worse);
  return html(
    "article",
    { class: "verdict" },
    html("div", { class: "dim" }, chooser || build.name),
    html("h2", {}, badge(LOOKS[build.verdict], build.headline)),
    build.baseline && html("p", {}, badge(isWorse ? "diverges" : "conforms", build.baseline.headline)),
    html("div", { class: "bar", "aria-hidden": "true" }, ...bar),
    html("p", { class: "tally" }, html("span", {}, `${report.functions.length} functions:`), ...tally),
    html("ul", { class: "plain dim" }, ...build.basis.map((line) => html("li", {}, prose(line)))),
  );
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

/** @param {Build} build @returns {Child[]} */
export function checkLists(build) {
  /** @param {CheckRow} check */
  const line = ({ name, input, summary, detail }) => {
    const counts = `${number(summary.diverged)} of ${number(summary.checked)} diverged. `;
    const size = summary.diverged > 0 ? counts : `${number(summary.checked)} checked. `;
    return html("span", {}, html("code", { title: input }, name), " ", html("span", { class: "dim" }, size), detail);
  };
  /** @type {[Verdict, string][]} */
  const groups = [
    ["diverged", "Diverged"],
    ["skipped", "Skipped, in whole or in part"],
    ["conforms", "Conform"],
  ];
  return groups.map(([verdict, title]) => {
    const checks = build.checks.filter((check) => check.verdict === verdict);
    const summary = badge(LOOKS[verdict], `${title}: ${number(checks.length)}`);
    return checks.length > 0 && folded([summary], () => [pagedList(checks, line).element]);
  });
}
