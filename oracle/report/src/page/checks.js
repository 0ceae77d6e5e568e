// The checks, by verdict or by cause.

import { count, html, number, outOf, pagedList, replace, withCommas } from "#dom";
import { causeLink, chosen, disclosure, link } from "#state";
import { badge, LOOKS } from "#terms";

/** @type {[Verdict, string][]} */
const GROUPS = [
  ["diverged", "Diverged"],
  ["skipped", "Skipped, in whole or in part"],
  ["conforms", "Conform"],
];

/** Two scenarios of one name each have a hash after it. @param {Card} card @param {CheckRow} check */
function showsIn(card, check) {
  const names = [check.name, check.name.replace(/ #\w{6}$/, "")];
  const isItsInput = card.example.input === check.input && check.unit !== "frame";
  return check.verdict === "diverged" && (isItsInput || names.some((name) => card.scenarios.includes(name)));
}

/** @param {Build} build @param {CheckRow[]} checks */
function checkList(build, checks) {
  /** @param {CheckRow} check */
  const line = (check) => {
    const { name, input, unit, summary, detail } = check;
    const sizes = [
      summary.diverged > 0 ? `${outOf({ part: summary.diverged, of: summary.checked })} diverged` : "",
      summary.diverged === 0 && `${count(summary.checked, unit)} checked`,
      summary.excused && `${number(summary.excused)} excused`,
    ];
    const size = html("span", { class: "dim" }, ` ${sizes.filter(Boolean).join(", ")}. `);
    const causes = build.causes.flatMap((card, place) => (showsIn(card, check) ? [causeLink(place)] : []));
    const see = causes.length > 0 && html("span", {}, " See ", ...withCommas(causes), ".");
    return html("span", {}, html("code", { title: input }, name), size, detail, see);
  };
  return pagedList(checks, line).element;
}

/** @param {Build} build @returns {Part} */
export function checkLists(build) {
  const groups = GROUPS.flatMap(([verdict, title]) => {
    const checks = build.checks.filter((check) => check.verdict === verdict);
    const summary = badge(LOOKS[verdict], `${title}: ${number(checks.length)}`);
    const contents = () => ({ element: checkList(build, checks) });
    return checks.length > 0 ? [disclosure("checks", verdict, [summary], contents)] : [];
  });
  const ofCause = html("div", { class: "of-cause" });
  /** @type {Card | undefined} */
  let shown;
  const update = () => {
    for (const group of groups) group.update?.();
    const card = chosen(build.causes, "scenarios");
    if (card === shown) return;
    shown = card;
    if (!card) return replace(ofCause, []);
    const title = html("h3", {}, "Those that show ", causeLink(build.causes.indexOf(card)));
    const checks = build.checks.filter((check) => showsIn(card, check));
    replace(ofCause, [title, checkList(build, checks), html("p", {}, link({ scenarios: "" }, "Hide these"))]);
  };
  return { element: html("div", {}, ofCause, ...groups.map((it) => it.element)), update };
}
