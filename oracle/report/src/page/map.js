// The retail functions as tiles, by layer.

import { button, html, replace } from "#dom";
import { moveByArrows } from "#keys";
import { go, link } from "#state";
import { badge, STATUS_ORDER, STATUSES } from "#terms";

/** From the bottom up. */
const LAYERS = ["math", "shapes", "cells", "transition", "object", "motion"];
const TILES_IN_A_ROW = 10;

/** @param {Row[]} rows */
export function layersOf(rows) {
  return [...new Set([...LAYERS, ...rows.map((row) => row.layer)])];
}

/** How many have each status, and what that means. @param {Row[]} rows @param {number} build */
export function statusTally(rows, build) {
  const entries = STATUS_ORDER.map((status) => {
    const { label, meaning } = STATUSES[status];
    const { length } = rows.filter((row) => row.builds[build].status === status);
    const filter = link({ status, q: "", layer: "" }, badge(status, `${label}: ${length}`));
    return html("li", {}, filter, html("small", {}, meaning));
  });
  return html("ul", { class: "plain tally" }, ...entries);
}

/** @param {Row[]} rows @param {number} build */
export function functionMap(rows, build) {
  const hint = html("p", { class: "dim hint" }, "Each tile is a function. Choose one to see its source.");
  /** @param {Row} row */
  const tile = (row) => {
    const { status } = row.builds[build];
    const label = `${row.name}: ${STATUSES[status].label}`;
    const attributes = { class: `mark ${status}`, title: label, "aria-label": label };
    const element = button(STATUSES[status].mark, () => go({ function: row.address }), attributes);
    for (const event of ["focus", "pointerenter"]) {
      element.addEventListener(event, () => replace(hint, [`${label}. ${row.summary}`]));
    }
    return element;
  };
  /** @type {HTMLElement[][]} */
  const lines = [];
  const layers = layersOf(rows).map((layer) => {
    const own = rows.filter((row) => row.layer === layer);
    const tiles = own.map(tile);
    for (let at = 0; at < tiles.length; at += TILES_IN_A_ROW) lines.push(tiles.slice(at, at + TILES_IN_A_ROW));
    const conforming = own.filter((row) => row.builds[build].status === "conforms").length;
    const title = html("h3", {}, layer, html("span", { class: "dim" }, ` ${conforming} of ${own.length} conform`));
    return html("div", {}, title, html("div", { class: "tiles" }, ...tiles));
  });
  const map = html("div", { class: "map", role: "toolbar", "aria-label": "Functions by layer" }, ...layers);
  moveByArrows(map, () => lines);
  return html("div", {}, map, hint);
}
