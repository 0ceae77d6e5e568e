// An exhibit: its two views, the slider, and beside them the frame's fields and calls.

import { button, html, prose, replace, svg } from "#dom";
import { distance, metres } from "#vector";
import { drawView, isClearFromAfar } from "#view";

const FRAME_MILLISECONDS = 60;
const WEDGE_FRAMES = 40;

/** @param {Exhibit} exhibit */
function legend(exhibit) {
  /** @param {string} group @param {string} className @param {string} d @param {string} text */
  const entry = (group, className, d, text) => {
    const sample = svg("g", { class: group }, svg("path", { class: className, d }));
    return html("li", {}, svg("svg", { viewBox: "0 0 30 14", "aria-hidden": "true" }, sample), text);
  };
  const [line, box] = ["M1 7H29", "M2 2H28V12H2Z"];
  const parting = exhibit.parts_at === null ? "" : `, on its own from frame ${exhibit.parts_at}`;
  return html(
    "ul",
    { class: "legend" },
    entry("retail", "path", line, `retail${parting}`),
    exhibit.judged && entry("build", "path", line, exhibit.judged),
    entry("", "contact", "M1 12H29M15 12V2m-4 4l4 -4l4 4", "contact plane"),
    entry("", "sliding", `${line}m-8 -5l8 5l-8 5`, "sliding normal"),
    entry("solid", "round", box, "geometry"),
    exhibit.bodies.some((body) => body.is_missing) && entry("missing", "round", box, `missing in ${exhibit.judged}`),
  );
}

/** @param {Exhibit} exhibit @param {Moment} moment */
function fieldTable(exhibit, moment) {
  /** @param {string[]} row */
  const rows = ([field, retail, build, size]) => [
    html("tr", { class: "field" }, html("th", { colspan: 2 }, field, html("span", { class: "size" }, size))),
    html("tr", {}, html("td", { class: "retail" }, "retail"), html("td", {}, retail)),
    exhibit.judged && html("tr", {}, html("td", { class: "build" }, exhibit.judged), html("td", {}, build)),
  ];
  if (moment.differences.length === 0) return html("p", { class: "dim" }, "Only the calls differ.");
  return html("table", { class: "fields" }, ...moment.differences.flatMap(rows));
}

/** A frame that agrees shows the last that did not, which is why the movers are apart. @param {Exhibit} exhibit @param {number} place @returns {Child[]} */
function verdict(exhibit, place) {
  const { diverged, retail, build } = exhibit.frames[place];
  const last = exhibit.frames.findLastIndex((moment, earlier) => moment.diverged && earlier <= place);
  const stance = build ?? retail;
  const outcome = exhibit.judged && ` ${diverged ? "diverges" : "agrees"}`;
  const basis = exhibit.judged && html("span", { class: "dim" }, ", from the same start");
  return [
    html("h4", {}, `Frame ${exhibit.start + place}`, outcome, basis),
    !diverged && stance && html("code", { class: "dim" }, stance.flags),
    !diverged && last >= 0 && html("h4", {}, `Frame ${exhibit.start + last} was the last to diverge`),
    last >= 0 && fieldTable(exhibit, exhibit.frames[last]),
  ];
}

/** @param {Exhibit} exhibit @param {Moment} moment */
function callTree(exhibit, moment) {
  const lines = moment.calls.map((place) => exhibit.lines[place] ?? "");
  const tags = lines.map((line) => html(line[0] === "-" ? "del" : line[0] === "+" ? "ins" : "span", {}, line));
  const differs = lines.some((line) => line[0] !== " ");
  return [
    html("h4", {}, "Calls", differs && html("span", { class: "dim" }, prose(` − retail, + ${exhibit.other_calls}`))),
    html("pre", { class: "calls", tabindex: 0 }, ...tags),
  ];
}

/** @param {HTMLElement} panel */
function scrollToDifference(panel) {
  const first = panel.querySelector("del, ins");
  if (first instanceof HTMLElement) {
    first.parentElement?.scrollTo(0, first.offsetTop - first.parentElement.clientHeight / 3);
  }
}

/** A tick for each frame that diverges, to lie under the slider. @param {Exhibit} exhibit */
function ticks(exhibit) {
  const last = Math.max(exhibit.frames.length - 1, 1);
  const d = exhibit.frames.map((moment, place) => (moment.diverged ? `M${place} 0v1` : "")).join("");
  const attributes = { class: "ticks", viewBox: `0 0 ${last} 1`, preserveAspectRatio: "none" };
  return svg("svg", attributes, svg("title", {}, "Frames that diverge"), svg("path", { d }));
}

/** @param {HTMLInputElement} slider @param {() => void} show */
function playButton(slider, show) {
  let timer = 0;
  const stop = () => {
    clearInterval(timer);
    timer = 0;
    play.textContent = "Play";
  };
  const step = () => {
    slider.stepUp();
    show();
    if (slider.value === slider.max || !slider.isConnected) stop();
  };
  const play = button("Play", () => {
    if (timer) return stop();
    if (slider.value === slider.max) slider.value = slider.min;
    timer = setInterval(step, FRAME_MILLISECONDS);
    play.textContent = "Stop";
  });
  return play;
}

/** A wedge shows best once retail has moved on. @param {Exhibit} exhibit */
export function mostTellingFrame({ stuck, key_frame }) {
  return stuck ? Math.min(stuck[0] + WEDGE_FRAMES, stuck[1]) : key_frame;
}

/** @param {Exhibit} exhibit @param {number} opening The frame that is shown first. */
export function picture(exhibit, opening) {
  const last = exhibit.start + exhibit.frames.length - 1;
  const slider = html("input", { type: "range", min: exhibit.start, max: last, "aria-label": "Frame" });
  slider.value = String(opening);
  const isClear = isClearFromAfar(exhibit, slider.valueAsNumber - exhibit.start);
  const closeUp = html("input", { type: "checkbox", checked: !isClear });
  const [views, beside, reading] = [html("div", { class: "views" }), html("div", { class: "beside" }), html("output")];

  function show() {
    const place = slider.valueAsNumber - exhibit.start;
    const moment = exhibit.frames[place];
    if (!moment) return;
    const figures = [true, false].map((isSide) => {
      const name = html("figcaption", {}, isSide ? "From the side, cut through the mover" : "From above");
      return html("figure", {}, name, drawView(exhibit, place, isSide, closeUp.checked));
    });
    replace(views, figures);
    const gap = moment.retail && moment.build ? distance(moment.retail.origin, moment.build.origin) : 0;
    reading.textContent = `Frame ${slider.value}${gap >= 0.001 ? `: ${metres(gap)} apart` : ""}`;
    replace(beside, [...verdict(exhibit, place), ...callTree(exhibit, moment)]);
    requestAnimationFrame(() => scrollToDifference(beside));
  }
  slider.addEventListener("input", show);
  closeUp.addEventListener("change", show);
  show();

  const controls = html(
    "div",
    { class: "controls" },
    playButton(slider, show),
    html("div", { class: "track" }, slider, ticks(exhibit)),
    reading,
    html("label", {}, closeUp, "Close up"),
  );
  const symptoms = exhibit.symptoms.map((symptom) =>
    html("li", {}, `${symptom[0]?.toUpperCase()}${symptom.slice(1)}.`),
  );
  const stage = html(
    "div",
    { class: "stage" },
    html("p", {}, html("strong", {}, exhibit.scenario), " ", html("span", { class: "dim" }, prose(exhibit.about))),
    views,
    legend(exhibit),
    controls,
    symptoms.length > 0 && html("ul", { class: "symptoms" }, ...symptoms),
  );
  return html("div", { class: "picture" }, stage, beside);
}
