// The table of retail functions, with its search, filters and order.

import { button, html, meter, number, outOf, prose, withCommas } from "#dom";
import { moveByArrows } from "#keys";
import { layersOf } from "#map";
import { search } from "#search";
import { functionLink } from "#source";
import { causeLink, go, here } from "#state";
import { badge, EVIDENCE, meanings, STATUS_ORDER, STATUSES } from "#terms";

const CAUSES_SHOWN = 6;

/**
 * @typedef {object} Column
 * @property {string} name As the URL has it.
 * @property {string} title
 * @property {(row: Row) => string | number} key
 * @property {(row: Row) => Child[]} cell
 * @property {string} [style] A `number` has its largest first. What is `minor` or `least` gives way on a small screen.
 */

/** @param {Cell} cell @returns {Child[]} */
function statusCell({ status, was, remark }) {
  const remarks = [was && `was: ${STATUSES[was].label}`, remark].filter(Boolean).join("; ");
  return [badge(status), remarks && html("small", {}, prose(remarks))];
}

/** @param {Cell} cell @returns {Child[]} */
function checkedCell({ sites, checked_sites }) {
  const share = { part: checked_sites, of: sites };
  return sites > 0 ? [meter(share), ` ${outOf(share)} operations`] : [];
}

/** @param {OracleReport} report @param {number} build @returns {Column[]} */
function columnsOf(report, build) {
  /** @param {"frames" | "vectors" | "blamed"} name @param {string} title @returns {Column} */
  const counting = (name, title) => ({
    name,
    title,
    key: (row) => -row.builds[build][name],
    cell: (row) => [row.builds[build][name] ? number(row.builds[build][name]) : ""],
    style: "number minor",
  });
  /** @param {"address" | "address_2015"} name @param {string} client @param {string} style @returns {Column} */
  const address = (name, client, style) => ({
    name,
    title: `Address in client ${client}`,
    key: (row) => row[name] ?? "",
    cell: (row) => [html("code", { class: "dim" }, row[name])],
    style,
  });
  /** @type {Column[]} */
  const statuses = report.builds.map(({ name }, place) => ({
    name: place === build ? "status" : `status-${place + 1}`,
    title: report.builds.length > 1 ? name : "Status",
    // Within a status, the most blamed come first.
    key: (row) => STATUS_ORDER.indexOf(row.builds[place].status) + 1 / (2 + row.builds[place].blamed),
    cell: (row) => statusCell(row.builds[place]),
  }));
  /** @param {Row} row */
  const causes = (row) => row.builds[build].causes ?? [];
  const hasVectors = report.functions.some((row) => row.builds[build].vectors > 0);
  return [
    { name: "name", title: "Function", key: (row) => row.name.toLowerCase(), cell: (row) => [functionLink(row)] },
    ...statuses,
    {
      name: "causes",
      title: "Named by",
      key: (row) => causes(row)[0] ?? Number.MAX_VALUE,
      cell: (row) => withCommas(causes(row).flatMap((it, place) => (place < CAUSES_SHOWN ? [causeLink(it)] : []))),
    },
    {
      name: "checked",
      title: "How well checked",
      key: ({ builds }) => (builds[build].sites > 0 ? -builds[build].checked_sites / builds[build].sites : 1),
      cell: (row) => checkedCell(row.builds[build]),
      style: "checked",
    },
    counting("frames", "Frames that ran it"),
    ...(hasVectors ? [counting("vectors", "Single calls tested")] : []),
    counting("blamed", "Frames it gets wrong"),
    address("address", "11.4186", "minor"),
    address("address_2015", "11.6096", "least"),
    {
      name: "evidence",
      title: "Our copy is held to",
      key: (row) => Object.keys(EVIDENCE).indexOf(row.evidence),
      cell: (row) => [EVIDENCE[row.evidence]],
      style: "least",
    },
  ];
}

/** @param {"status" | "layer"} key @param {string[][]} options */
function filter(key, options) {
  const all = [["", `Any ${key}`], ...options].map(([value, text]) => html("option", { value }, text));
  const select = html("select", { name: key, "aria-label": key, autocomplete: "off" }, ...all);
  select.addEventListener("input", () => go({ [key]: select.value }));
  return select;
}

function searchBox() {
  const attributes = { type: "search", placeholder: "Name, address or known bug ( / )", autocomplete: "off" };
  const box = html("input", { ...attributes, "aria-label": "Search the functions" });
  box.addEventListener("input", () => go({ q: box.value }));
  return box;
}

/** @param {Column[]} columns */
function orderOf(columns) {
  const { sort = "" } = here();
  const named = (/** @type {string} */ name) => columns.find((it) => it.name === name);
  return { column: named(sort.replace(/^-/, "")) ?? named("status") ?? columns[0], sign: sort[0] === "-" ? -1 : 1 };
}

/** @param {OracleReport} report @param {number} build @returns {Part} */
export function functionTable(report, build) {
  const columns = columnsOf(report, build);
  const statuses = STATUS_ORDER.map((it) => [it, STATUSES[it].label]);
  const layers = layersOf(report.functions).map((it) => [it, it]);
  const [box, status, layer] = [searchBox(), filter("status", statuses), filter("layer", layers)];
  const [body, tally] = [html("tbody"), html("output", { class: "dim" })];
  const cellsOf = (/** @type {Row} */ row) => columns.map((it) => html("td", { class: it.style }, ...it.cell(row)));
  const lines = report.functions.map((row) => ({ row, element: html("tr", {}, ...cellsOf(row)) }));
  const headings = columns.map((column) => {
    const sort = () => {
      const order = orderOf(columns);
      go({ sort: order.column === column && order.sign > 0 ? `-${column.name}` : column.name });
    };
    return html("th", { scope: "col", class: column.style }, button(column.title, sort));
  });
  const table = html("table", { class: "functions" }, html("thead", {}, html("tr", {}, ...headings)), body);
  /** @param {Element} row @returns {HTMLElement[]} */
  const controlsOf = (row) => [...row.querySelectorAll("a"), ...row.querySelectorAll("button")];
  const isShown = (/** @type {HTMLElement} */ it) => it.tagName === "A" || !it.isConnected || it.checkVisibility();
  const settle = moveByArrows(table, () => [...table.rows].map((row) => controlsOf(row).filter(isShown)));

  let shownFor = "";
  function update() {
    const place = here();
    const asked = JSON.stringify([place.q, place.status, place.layer, place.sort]);
    if (asked === shownFor) return;
    shownFor = asked;
    // To set the same text again would move the caret.
    if (box.value !== (place.q ?? "")) box.value = place.q ?? "";
    status.value = place.status ?? "";
    layer.value = place.layer ?? "";
    for (const select of [status, layer]) select.selectedIndex = Math.max(select.selectedIndex, 0);
    const found = new Set(search(report.functions, box.value));
    const shown = lines.filter(
      ({ row }) =>
        found.has(row) &&
        [row.builds[build].status, ""].includes(status.value) &&
        [row.layer, ""].includes(layer.value),
    );
    const { column, sign } = orderOf(columns);
    const keyed = shown.map(({ row, element }) => ({ key: column.key(row), element }));
    keyed.sort((a, b) => sign * (Number(a.key > b.key) - Number(a.key < b.key)));
    body.replaceChildren(...keyed.map(({ element }) => element));
    tally.textContent = `${shown.length} of ${lines.length} functions`;
    const direction = sign > 0 === !/number|checked/.test(column.style ?? "") ? "ascending" : "descending";
    headings.forEach((heading, at) => {
      heading.ariaSort = columns[at] === column ? direction : null;
    });
    settle();
  }

  const checked =
    "we altered each test, sum and statement of our copy, and count those whose change would have broken a frame that agrees. A bug in the others could go unseen";
  const controls = html("div", { class: "controls" }, box, status, layer, tally);
  const scroller = html("div", { class: "scroller" }, table);
  return { element: html("div", {}, meanings([["How well checked", checked]]), controls, scroller), update };
}
