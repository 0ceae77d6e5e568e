// A build's score, and how it has moved.

import { count, html, meter, outOf } from "#dom";

/** Rounded down, so that only a perfect score reads as 100. @param {number} percent */
function tenths(percent) {
  return Math.floor(percent * 10 + 1e-9);
}

/** @param {Score} score @param {Score} earlier */
function movement(score, earlier) {
  const step = Math.sign(score.percent - earlier.percent);
  if (step === 0) return html("span", { class: "dim" }, "as before");
  const size = Math.abs(tenths(score.percent) - tenths(earlier.percent)) / 10;
  const text = `${step > 0 ? "▲ up" : "▼ down"} ${size || "under 0.1"} from ${tenths(earlier.percent) / 10}%`;
  return html("span", { class: step > 0 ? "better" : "worse" }, text);
}

/** @param {Score["layers"][number]} layer @param {Score | null | undefined} earlier */
function layerScore({ layer, frames, functions }, earlier) {
  const percent = (/** @type {Share} */ { part, of }) => tenths((100 * part) / Math.max(of, 1)) / 10;
  const before = earlier?.layers.find((it) => it.layer === layer)?.frames;
  const step = before?.of && frames.of ? percent(frames) - percent(before) : 0;
  const arrow = step !== 0 && html("span", { class: step > 0 ? "better" : "worse" }, step > 0 ? " ▲" : " ▼");
  return html(
    "li",
    { title: `${outOf(frames)} frames that run this layer agree` },
    html("div", {}, `${layer} `, html("strong", {}, frames.of > 0 ? `${percent(frames)}%` : "–"), arrow),
    meter(frames),
    functions && html("small", {}, `${outOf(functions)} conform`),
  );
}

/** @param {Build} build */
export function scoreStrip({ score, earlier_score: earlier }) {
  if (!score) return null;
  const parts = [
    `It measures how far each scenario gets before it diverges. ${outOf(score.frames)} frames agree.`,
    score.functions && `${outOf(score.functions)} functions are shown to conform.`,
    score.not_asked > 0 && `The build was not asked for ${count(score.not_asked, "frame")}.`,
    score.layers.length > 0 && "By layer, the frames that agree:",
  ];
  const figure = html("strong", { class: "figure" }, `Score ${tenths(score.percent) / 10}%`);
  const said = html("span", { class: "dim" }, ` · ${parts.filter(Boolean).join(" ")}`);
  return html(
    "div",
    { class: "score" },
    html("p", {}, figure, " ", earlier && movement(score, earlier), said),
    html("ul", { class: "plain" }, ...score.layers.map((it) => layerScore(it, earlier))),
  );
}
