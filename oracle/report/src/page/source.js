// One function in full, over the page: what is known of it, and its source.

import { sourceCode } from "#code";
import { button, count, facts, html, identifier, outOf, prose, replace, withCommas } from "#dom";
import { causeLink, go, here, link } from "#state";
import { badge, EVIDENCE, STATUSES } from "#terms";

/** @param {Row} row */
export function functionLink(row) {
  return link({ function: row.address }, identifier(row.name));
}

/** @param {Row} row @param {Cell} cell @returns {Child[]} */
function contents(row, cell) {
  const why = ` (${cell.remark ?? STATUSES[cell.status].meaning})`;
  const checked = `${outOf({ part: cell.checked_sites, of: cell.sites })} operations mattered in frames that agree`;
  const addresses = [`${row.address} in client 11.4186`, row.address_2015 && `${row.address_2015} in 11.6096`];
  const close = button("Close", () => go({ function: "" }));
  return [
    html("header", {}, html("h2", { id: "function-name" }, identifier(row.name)), close),
    html("p", {}, prose(row.summary)),
    facts([
      ["Status", html("span", {}, badge(cell.status), prose(why))],
      ["Named by", cell.causes && html("span", {}, ...withCommas(cell.causes.map((it) => causeLink(it))))],
      ["Ran in", `${count(cell.frames, "frame")} and ${count(cell.vectors, "single call")}`],
      ["Checked", cell.sites > 0 && checked],
      ["Address", addresses.filter(Boolean).join(", ")],
      ["Our copy is held to", EVIDENCE[row.evidence]],
      ["Ports' known bugs", row.quirks.length > 0 && html("code", {}, row.quirks.join(", "))],
      ["File", row.link.startsWith("#") ? row.source : html("a", { href: row.link }, row.source)],
    ]),
    row.code.length > 0 && sourceCode(row.code),
  ];
}

/** @param {Row[]} rows @param {number} build @returns {Part} */
export function functionDialog(rows, build) {
  const element = html("dialog", { "aria-labelledby": "function-name" });
  const wanted = () => rows.find((it) => Number(it.address) === Number(here().function));
  // The event comes late, and by then Back may have opened it again.
  element.addEventListener("close", () => !element.open && wanted() && go({ function: "" }));
  element.addEventListener("click", (event) => event.target === element && go({ function: "" }));
  /** @type {Row | undefined} */
  let shown;
  const update = () => {
    const row = wanted();
    if (row === shown) return;
    shown = row;
    element.close();
    replace(element, [row && html("div", {}, ...contents(row, row.builds[build]))]);
    if (row) element.showModal();
  };
  return { element, update };
}
