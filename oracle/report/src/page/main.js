// The page as a whole.

import { causeBody, causeList } from "#causes";
import { button, html, number, pagedList, prose, replace } from "#dom";
import { functionMap, functionTable } from "#functions";
import { changeLists, checkLists, verdictCard } from "#overview";

/** @param {string} title @param {Child[]} children */
function section(title, ...children) {
  return html("section", {}, html("h2", {}, title), ...children);
}

/** @param {string} title */
function banner(title) {
  let isDark = matchMedia("(prefers-color-scheme: dark)").matches;
  const theme = button("Light or dark", () => {
    isDark = !isDark;
    document.documentElement.style.colorScheme = isDark ? "dark" : "light";
  });
  return html("header", {}, html("h1", {}, title), theme);
}

/** @param {OracleReport} report @param {number} place @returns {Child[]} */
function buildSections(report, place) {
  const build = report.builds[place];
  const causes = causeList(build);
  const table = functionTable(report, place, causes.open);
  const whose = report.builds.length > 1 ? `: ${build.name}` : "";
  const unexplained = `Diverged frames that are unexplained: ${number(build.unexplained)}.`;
  const maps = report.builds.flatMap(({ name }, each) => [
    whose && html("h3", {}, name),
    functionMap(report.functions, each, table.find),
  ]);
  return [
    build.errors.length > 0 && section("Not everything could be checked", pagedList(build.errors, (it) => it).element),
    build.baseline && section(`Since the baseline${whose}`, ...changeLists(build.baseline)),
    build.causes.length > 0 && section(`Causes, worst first${whose}`, causes.element),
    build.unexplained > 0 && html("p", { class: "warning" }, unexplained),
    section("Functions by layer", ...maps),
    section(`Functions${whose}`, table.element),
    build.checks.length > 0 && section(`Checks${whose}`, ...checkLists(build)),
    build.notes.length > 0 && section("Notes", pagedList(build.notes, prose).element),
  ];
}

/** @param {OracleReport} report */
function reportPage(report) {
  for (const cell of report.functions.flatMap((row) => row.builds)) {
    if (cell.undecided) cell.status = "undecided";
  }
  const details = html("div");
  const cards = report.builds.map(({ name }, place) => {
    const radio = html("input", { type: "radio", name: "build", checked: place === 0 });
    radio.addEventListener("change", () => replace(details, buildSections(report, place)));
    return verdictCard(report, place, report.builds.length > 1 && html("label", {}, radio, name));
  });
  replace(details, buildSections(report, 0));
  // A lone cause is what the reader came for.
  if (report.builds[0].causes.length === 1) details.querySelector(".causes details")?.setAttribute("open", "");
  document.addEventListener("keydown", (event) => {
    const search = details.querySelector("input[type=search]");
    if (event.key !== "/" || !(search instanceof HTMLElement) || event.target === search) return;
    event.preventDefault();
    search.focus();
  });
  return [banner(document.title), html("div", { class: "columns" }, ...cards), details];
}

/** @param {FramePage} page */
function framePage({ title, card, text }) {
  document.title = title;
  const account = section("The frame in depth", html("pre", { tabindex: 0 }, text));
  const lead = card.headline && html("h2", {}, prose(card.headline));
  const body = html("div", { class: "verdict" }, lead, ...causeBody(card, card.exhibit?.key_frame));
  return [banner(title), body, account];
}

/** @type {OracleReport | FramePage} */
const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
document.body.append(html("main", {}, ...(data.format === "frame" ? framePage(data) : reportPage(data))));
