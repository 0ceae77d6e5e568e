// The page as a whole.

import { causeBody, causeList } from "#causes";
import { checkLists } from "#checks";
import { button, html, pagedList, prose, replace } from "#dom";
import { functionMap, statusTally } from "#map";
import { basis, changeLists, fixFirst, unexplained, verdictCard } from "#overview";
import { functionDialog } from "#source";
import { chosen, go, here, watch } from "#state";
import { functionTable } from "#table";
import { CONFIDENCES, meanings } from "#terms";

const ORDER =
  "What may hide other causes comes first, and guesses come last. The rest go by how many scenarios and frames they reach, how sure they are, and whether a player can see them.";

/** @param {string} id @param {string} title @param {Child[]} children */
function section(id, title, ...children) {
  return html("section", { id }, html("h2", { tabindex: -1 }, title), ...children);
}

/** @param {string} title */
function banner(title) {
  const flip = () => {
    const isDark = here().theme ? here().theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    go({ theme: isDark ? "light" : "dark" });
  };
  return html("header", {}, html("h1", {}, title), button("Light or dark", flip));
}

/** @param {OracleReport} report @param {Build} build @returns {Part} */
function buildSections(report, build) {
  const [rows, place] = [report.functions, report.builds.indexOf(build)];
  const parts = [causeList(build, rows), functionTable(report, place), checkLists(build), functionDialog(rows, place)];
  const [causes, table, checks, dialog] = parts.map((it) => it.element);
  const whose = report.builds.length > 1 ? `: ${build.name}` : "";
  const maps = report.builds.flatMap(({ name }, each) => [whose && html("h3", {}, name), functionMap(rows, each)]);
  const used = Object.entries(CONFIDENCES).filter(([name]) => build.causes.some((it) => it.confidence === name));
  const confidences = meanings(used.map(([, it]) => [it.label, it.meaning]));
  const order = build.causes.length > 1 && html("p", { class: "dim" }, ORDER);
  const errors = pagedList(build.errors, (it) => it).element;
  const element = html(
    "div",
    {},
    build.errors.length > 0 && section("errors", "Not everything could be checked", errors),
    fixFirst(report, build),
    build.baseline && section("baseline", `Since the baseline${whose}`, ...changeLists(build.baseline)),
    build.causes.length > 0 &&
      section("causes", `Causes, in the order to fix them${whose}`, order, causes, confidences),
    unexplained(build),
    section("basis", `What was compared${whose}`, ...basis(build)),
    section("layers", `Retail's ${rows.length} functions, by layer`, statusTally(rows, place), ...maps),
    section("functions", `Find a function${whose}`, table),
    build.checks.length > 0 && section("checks", `Checks${whose}`, checks),
    build.notes.length > 0 && section("notes", "Notes", pagedList(build.notes, prose).element),
    dialog,
  );
  const update = () => {
    for (const part of parts) part.update?.();
  };
  return { element, update };
}

/** @param {KeyboardEvent} event */
function searchOnSlash(event) {
  const search = document.querySelector("input[type=search]");
  if (event.key !== "/" || !(search instanceof HTMLElement) || event.target === search) return;
  event.preventDefault();
  search.focus();
}

/** @param {OracleReport} report @returns {Part} */
function reportPage(report) {
  for (const cell of report.functions.flatMap((row) => row.builds)) {
    if (cell.undecided) cell.status = "undecided";
  }
  const radios = report.builds.map((_, place) => {
    const radio = html("input", { type: "radio", name: "build", autocomplete: "off" });
    radio.addEventListener("change", () => go({ build: String(place + 1), cause: "", frame: "", scenarios: "" }));
    return radio;
  });
  const cards = report.builds.map((build, place) =>
    verdictCard(build, radios.length > 1 && html("label", {}, radios[place], build.name)),
  );
  const details = html("div");
  /** @type {{build: Build, part: Part} | undefined} */
  let shown;
  const update = () => {
    const build = chosen(report.builds, "build") ?? report.builds[0];
    radios[report.builds.indexOf(build)].checked = true;
    if (shown?.build !== build) {
      shown = { build, part: buildSections(report, build) };
      replace(details, [shown.part.element]);
    }
    shown.part.update?.();
  };
  document.addEventListener("keydown", searchOnSlash);
  const element = html("main", {}, banner(document.title), html("div", { class: "columns" }, ...cards), details);
  return { element, update };
}

/** @param {FramePage} page @returns {Part} */
function framePage({ title, card, text }) {
  document.title = title;
  const account = section("account", "The frame in depth", html("pre", { tabindex: 0 }, text));
  const lead = card.headline && html("h2", {}, prose(card.headline));
  const { element, update } = causeBody(card, [], { frame: card.exhibit?.key_frame });
  return {
    element: html("main", {}, banner(title), html("div", { class: "verdict" }, lead, element), account),
    update,
  };
}

/** @type {OracleReport | FramePage} */
const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
const page = data.format === "frame" ? framePage(data) : reportPage(data);
document.body.append(page.element);
watch(() => {
  document.documentElement.style.colorScheme = ["light", "dark"].find((it) => it === here().theme) ?? "";
  page.update?.();
});
