// A cause's picture: the slider, what differs in its frame, the scene, and the frame's values and calls.

import { drawDetail } from "#detail";
import { differencesOf } from "#differences";
import { button, capitalised, html, prose, replace, svg } from "#dom";
import { clamp } from "#drawing";
import { go, here } from "#state";
import { distance, metres } from "#vector";
import { drawView, heading, isClearFromAfar } from "#view";

const FRAME_MILLISECONDS = 60;
const WEDGE_FRAMES = 40;
const DETAILS_DRAWN = 2;

/** @param {Exhibit} exhibit */
function legend(exhibit) {
  /** @param {string} group @param {string} className @param {string} d @param {string} text */
  const entry = (group, className, d, text) => {
    const sample = svg("g", { class: group }, svg("path", { class: className, d }));
    return html("li", {}, svg("svg", { viewBox: "0 0 30 14", "aria-hidden": "true" }, sample), text);
  };
  const [line, box] = ["M1 7H29", "M2 2H28V12H2Z"];
  /** @param {keyof Stance} key */
  const has = (key) => exhibit.frames.some((it) => it.retail?.[key] || it.build?.[key]);
  const isTouched = exhibit.bodies.some((body) => body.is_touched && !body.is_missing);
  return html(
    "ul",
    { class: "legend" },
    entry("retail", "path", line, "retail"),
    exhibit.judged && entry("build", "path", line, exhibit.judged),
    entry("", "sphere", "M15 1a6 6 0 1 0 0.01 0", "the mover's spheres"),
    has("contact") && entry("", "contact", "M1 12H29M15 12V3", "contact plane: what it rests on"),
    has("sliding_normal") &&
      entry("", "arrow", `${line}m-8 -5l8 5l-8 5`, "sliding normal: it may not move against this"),
    isTouched && entry("touched", "round", box, `an object in its way in frame ${exhibit.key_frame}`),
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
  return html("table", { class: "fields" }, ...moment.differences.flatMap(rows));
}

/** @param {Exhibit} exhibit @param {Moment} moment */
function callTree(exhibit, moment) {
  const lines = moment.calls.map((place) => exhibit.lines[place] ?? "");
  const tags = lines.map((line) => html(line[0] === "-" ? "del" : line[0] === "+" ? "ins" : "span", {}, line));
  const differs = lines.some((line) => line[0] !== " ");
  return [
    html(
      "h4",
      {},
      "Retail's calls in this frame",
      differs && html("span", { class: "dim" }, prose(` − retail, + ${exhibit.other_calls}`)),
    ),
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
  const paths = [true, false].map((isForeign) => {
    const marks = exhibit.frames.map((it, place) =>
      it.diverged && !it.is_foreign !== isForeign ? `M${place} 0v1` : "",
    );
    return svg("path", { class: isForeign && "foreign", d: marks.join("") });
  });
  const attributes = { class: "ticks", viewBox: `0 0 ${last} 1`, preserveAspectRatio: "none", "aria-hidden": "true" };
  return svg("svg", attributes, ...paths);
}

/** Browsers limit how often a URL may change, so only the last frame goes there. @param {HTMLInputElement} slider @param {() => void} show */
function playButton(slider, show) {
  let timer = 0;
  const stop = () => {
    clearInterval(timer);
    timer = 0;
    play.textContent = "Play";
    if (slider.isConnected) go({ frame: slider.value });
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
function mostTellingFrame({ stuck, key_frame }) {
  return stuck ? Math.min(stuck[0] + WEDGE_FRAMES, stuck[1]) : key_frame;
}

/** A frame that agrees shows the last that did not, which is why the movers are apart. @param {Exhibit} exhibit @param {number} place */
function placeToTell({ frames }, place) {
  const isOwn = (/** @type {Moment} */ it) => it.diverged && !it.is_foreign;
  return frames[place].diverged ? place : frames.findLastIndex((it, earlier) => isOwn(it) && earlier < place);
}

/** Why the movers are as far apart as they are, where one frame does not say it. @param {Exhibit} exhibit @param {number} place */
function drift({ frames, start, parts_at }, place) {
  const { retail, build } = frames[place];
  const gap = retail && build ? distance(retail.origin, build.origin) : 0;
  if (parts_at === null || start + place <= parts_at || gap < 0.002) return null;
  return `In the scene, retail has gone its own way since frame ${parts_at}, and the errors add up to ${metres(gap)}.`;
}

/** @param {Exhibit} exhibit @param {number} place @param {Difference[]} differences @returns {Child[]} */
function account(exhibit, place, differences) {
  const { start, judged, frames } = exhibit;
  if (!judged) return [html("h4", {}, `Frame ${start + place}`)];
  const [told, { diverged, is_foreign }] = [placeToTell(exhibit, place), frames[place]];
  const title = diverged
    ? `Frame ${start + place} diverges${is_foreign ? ", but not by this cause" : ""}. From the same start:`
    : told < 0
      ? `Frame ${start + place} agrees.`
      : `By frame ${start + place}, this bug last acted in frame ${start + told}. There, from the same start:`;
  const lines = differences.map((it) => html("li", {}, html("strong", {}, `${it.title}. `), it.sentence));
  if (told >= 0 && lines.length === 0) lines.push(html("li", {}, "Only the calls differ."));
  const remarks = [
    drift(exhibit, place),
    !diverged && told >= 0 && `Put where ${judged} is, retail does the same in frame ${start + place}.`,
    exhibit.other_bugs &&
      `*To show this bug alone, retail is given ${judged}'s other bugs here: ${exhibit.other_bugs}.`,
  ];
  const remark = remarks.filter(Boolean).join(" ");
  return [html("h4", {}, title), html("ul", {}, ...lines), remark && html("p", { class: "dim" }, prose(remark))];
}

/** @param {Exhibit} exhibit @param {number} [opening] The frame that is shown unless the URL has one. @returns {Part} */
export function picture(exhibit, opening = mostTellingFrame(exhibit)) {
  const { start, frames } = exhibit;
  const [judged, last] = [exhibit.judged ?? "", start + frames.length - 1];
  const slider = html("input", { type: "range", min: start, max: last, "aria-label": "Frame", autocomplete: "off" });
  const closeUp = html("input", {
    type: "checkbox",
    checked: !isClearFromAfar(exhibit, clamp(opening, start, last) - start),
  });
  const [words, views, beside] = ["account", "views", "beside"].map((name) => html("div", { class: name }));
  const reading = html("output");
  const names = [exhibit.other_bugs ? "retail*" : "retail", judged];

  function show() {
    const place = slider.valueAsNumber - start;
    if (!frames[place]) return;
    const told = placeToTell(exhibit, place);
    const differences = told < 0 ? [] : differencesOf(frames[told], judged);
    const drawn = differences.filter((it) => it.arrows || it.rows).slice(0, DETAILS_DRAWN);
    const facings = differences.find((it) => it.field === "quat" && told === place)?.arrows?.vectors;
    replace(words, account(exhibit, place, differences));
    replace(views, [
      ...drawn.map((it) => drawDetail(it, start + told, names, heading(exhibit))),
      ...[true, false].map((isSide) => drawView(exhibit, place, { isSide, isClose: closeUp.checked, facings })),
    ]);
    reading.textContent = `Frame ${slider.value}`;
    const values = differences.length > 0 && [
      html("h4", {}, `Values in frame ${start + told}`),
      fieldTable(exhibit, frames[told]),
    ];
    replace(beside, [values && html("div", {}, ...values), html("div", {}, ...callTree(exhibit, frames[place]))]);
    requestAnimationFrame(() => scrollToDifference(beside));
  }
  slider.addEventListener("input", show);
  slider.addEventListener("change", () => go({ frame: slider.value }));
  closeUp.addEventListener("change", show);

  const hasForeign = frames.some((it) => it.is_foreign);
  const key =
    judged &&
    html("small", {}, `A red tick is a frame with this bug${hasForeign ? ", and a grey one has another" : ""}.`);
  const element = html(
    "div",
    { class: "picture" },
    html(
      "p",
      { class: "about" },
      "Scenario ",
      html("strong", {}, exhibit.scenario),
      " ",
      html("span", { class: "dim" }, prose(exhibit.about)),
    ),
    html(
      "div",
      { class: "controls" },
      playButton(slider, show),
      reading,
      html("div", { class: "track" }, slider, ticks(exhibit), key),
      html("label", {}, closeUp, "Close up"),
    ),
    views,
    legend(exhibit),
    words,
    html("ul", { class: "symptoms" }, ...exhibit.symptoms.map((it) => html("li", {}, `${capitalised(it)}.`))),
    beside,
  );
  const update = () => {
    const asked = Number.parseInt(here().frame ?? "", 10);
    const frame = clamp(Number.isNaN(asked) ? opening : asked, start, last);
    if (frame === slider.valueAsNumber && views.hasChildNodes()) return;
    slider.value = String(frame);
    show();
  };
  return { element, update };
}
