// The retail functions: the map by layer, and the table.

import { badge, button, html, number, prose, replace, STATUS_ORDER, STATUSES } from "#dom";

/** From the bottom up. */
const LAYERS = ["math", "shapes", "cells", "transition", "object", "motion"];
const EVIDENCE = ["retail", "reference", "vectors", "listing"];

/** @param {Row[]} rows */
function layersOf(rows) {
  return [...new Set([...LAYERS, ...rows.map((row) => row.layer)])];
}

/** The map is one stop for Tab, and the arrow keys move inside it. @param {HTMLElement} map */
function moveByArrows(map) {
  const tiles = [...map.querySelectorAll("button")];
  tiles[0].tabIndex = 0;
  map.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -10, ArrowDown: 10 }[event.key];
    const place = tiles.findIndex((tile) => tile.tabIndex === 0);
    const next = step && tiles[place + step];
    if (!next) return;
    event.preventDefault();
    tiles[place].tabIndex = -1;
    next.tabIndex = 0;
    next.focus();
  });
}

/** @param {Row[]} rows @param {number} build @param {(row: Row) => void} choose */
export function functionMap(rows, build, choose) {
  const hint = html("p", { class: "dim hint" }, "Choose a tile to find its function in the table.");
  /** @param {Row} row */
  const tile = (row) => {
    const { status } = row.builds[build];
    const label = `${row.name}: ${STATUSES[status].label}`;
    const attributes = { class: `mark ${status}`, tabindex: -1, title: label, "aria-label": label };
    const element = button(STATUSES[status].mark, () => choose(row), attributes);
    const sites = sitesChecked(row.builds[build]);
    const told = `${label}${sites && `, ${sites} sites checked`}. ${row.summary}`;
    for (const event of ["focus", "pointerenter"]) {
      element.addEventListener(event, () => replace(hint, [told]));
    }
    return element;
  };
  const layers = layersOf(rows).map((layer) => {
    const own = rows.filter((row) => row.layer === layer);
    const conforming = own.filter((row) => row.builds[build].status === "conforms").length;
    const title = html("h3", {}, layer, html("span", { class: "dim" }, ` ${conforming} of ${own.length}`));
    return html("div", {}, title, html("div", { class: "tiles" }, ...own.map(tile)));
  });
  const map = html("div", { class: "map", role: "toolbar", "aria-label": "Functions by layer" }, ...layers);
  moveByArrows(map);
  return html("div", {}, map, hint);
}

/** @typedef {{title: string, key: (row: Row) => string | number, cell: (row: Row) => Child[], isNumber?: boolean}} Column */

/** @param {Cell} cell */
function sitesChecked({ sites, checked_sites }) {
  return sites > 0 ? `${checked_sites} of ${sites}` : "";
}

/** @param {Cell} cell @returns {Child[]} */
function statusCell({ status, was, remark }) {
  const remarks = [was && `was: ${STATUSES[was].label}`, remark].filter(Boolean).join("; ");
  return [badge(status), remarks && html("small", {}, prose(remarks))];
}

/** @param {OracleReport} report @param {number} build @param {(cause: number) => void} openCause @returns {Column[]} */
function columnsOf(report, build, openCause) {
  /** @param {string} title @param {(cell: Cell) => number} count @returns {Column} */
  const counting = (title, count) => ({
    title,
    key: (row) => -count(row.builds[build]),
    cell: (row) => [count(row.builds[build]) ? number(count(row.builds[build])) : ""],
    isNumber: true,
  });
  /** @param {string} title @param {(row: Row) => string} text @returns {Column} */
  const coded = (title, text) => ({ title, key: text, cell: (row) => [html("code", { class: "dim" }, text(row))] });
  /** @type {Column[]} */
  const statuses = report.builds.map(({ name }, place) => ({
    title: report.builds.length > 1 ? name : "Status",
    // Within a status, the most blamed come first.
    key: (row) => STATUS_ORDER.indexOf(row.builds[place].status) + 1 / (2 + row.builds[place].blamed),
    cell: (row) => statusCell(row.builds[place]),
  }));
  /** @param {number} cause */
  const causeLink = (cause) =>
    button(`${cause + 1}`, () => openCause(cause), { class: "link", "aria-label": `Cause ${cause + 1}` });
  return [
    ...statuses,
    {
      title: "Function",
      key: (row) => row.name.toLowerCase(),
      cell: (row) => [html("code", { class: "function", title: row.summary }, row.name)],
    },
    coded("11.4186", (row) => row.address),
    coded("11.6096", (row) => row.address_2015 ?? ""),
    counting("Frames", (cell) => cell.frames),
    counting("Vectors", (cell) => cell.vectors),
    {
      title: "Sites checked",
      key: (row) => -row.builds[build].checked_sites / Math.max(row.builds[build].sites, 1),
      cell: (row) => [sitesChecked(row.builds[build])],
      isNumber: true,
    },
    counting("Put down to it", (cell) => cell.blamed),
    {
      title: "Causes",
      key: (row) => row.builds[build].causes?.[0] ?? Number.MAX_VALUE,
      cell: (row) => (row.builds[build].causes ?? []).slice(0, 6).map(causeLink),
    },
    { title: "Evidence", key: (row) => EVIDENCE.indexOf(row.evidence), cell: (row) => [row.evidence] },
    {
      title: "Source",
      key: (row) => row.source,
      cell: (row) => [html("a", { href: row.link, title: row.source }, row.source.split("/").pop())],
    },
  ];
}

/** @param {string} label @param {[string, string][]} options */
function filter(label, options) {
  const all = [["", label], ...options].map(([value, text]) => html("option", { value }, text));
  return html("select", { "aria-label": label }, ...all);
}

/** A debugger's `0050b3d0` and a listing's `0x50B3D0` find the same row. @param {Row} row @param {string} query */
function matches(row, query) {
  const text = `${row.name} ${row.address} ${row.address_2015 ?? ""}`.toLowerCase();
  const words = query.toLowerCase().split(/\s+/);
  return words.every((word) => text.includes(word.replace(/^0x/, "")));
}

/** @param {OracleReport} report @param {number} build @param {(cause: number) => void} openCause */
export function functionTable(report, build, openCause) {
  const columns = columnsOf(report, build, openCause);
  const search = html("input", { type: "search", placeholder: "Name or address ( / )", "aria-label": "Search" });
  const status = filter(
    "Any status",
    STATUS_ORDER.map((it) => [it, STATUSES[it].label]),
  );
  const layer = filter(
    "Any layer",
    layersOf(report.functions).map((it) => [it, it]),
  );
  const [body, tally] = [html("tbody"), html("output", { class: "dim" })];
  const lines = report.functions.map((row) => {
    const cells = columns.map((it) => html("td", { class: it.isNumber && "number" }, ...it.cell(row)));
    return { row, element: html("tr", {}, ...cells) };
  });
  let order = { column: columns[build], sign: 1 };

  const headings = columns.map((column) => {
    const sort = () => {
      order = { column, sign: order.column === column ? -order.sign : 1 };
      show();
    };
    return html("th", { scope: "col", class: column.isNumber && "number" }, button(column.title, sort));
  });

  function show() {
    const { column, sign } = order;
    const shown = lines.filter(
      ({ row }) =>
        matches(row, search.value) &&
        [row.builds[build].status, ""].includes(status.value) &&
        [row.layer, ""].includes(layer.value),
    );
    const keyed = shown.map(({ row, element }) => ({ key: column.key(row), element }));
    keyed.sort((a, b) => sign * (Number(a.key > b.key) - Number(a.key < b.key)));
    body.replaceChildren(...keyed.map(({ element }) => element));
    tally.textContent = `${shown.length} of ${lines.length}`;
    const direction = sign > 0 === !column.isNumber ? "ascending" : "descending";
    headings.forEach((heading, place) => {
      heading.ariaSort = columns[place] === column ? direction : null;
    });
  }
  for (const control of [search, status, layer]) control.addEventListener("input", show);
  show();

  const table = html("table", { class: "functions" }, html("thead", {}, html("tr", {}, ...headings)), body);
  const controls = html("div", { class: "controls" }, search, status, layer, tally);
  /** @param {Row} row */
  function find(row) {
    [search.value, status.value, layer.value] = [row.address, "", ""];
    show();
    search.focus();
  }
  return { element: html("div", {}, controls, html("div", { class: "scroller" }, table)), find };
}
