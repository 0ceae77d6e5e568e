// One view of one frame: the geometry, both paths and both movers.

import { svg } from "./dom.js";
import { drawPlan, drawSide, pixels } from "./scenery.js";
import { along, cross, distance, dot, extent, metres, minus, UP, unit } from "./vector.js";

const WIDTH = 480;
const HEIGHT = 400;
/** @type {("retail" | "build")[]} */
const SIDES = ["retail", "build"];

/** @param {Moment[]} moments */
function stancesOf(moments) {
  return moments.flatMap((moment) => SIDES.flatMap((side) => moment[side] ?? []));
}

/** The level direction in which the movers get furthest. @param {Exhibit} exhibit @returns {Point} */
function heading(exhibit) {
  const origins = stancesOf(exhibit.frames).map((stance) => stance.origin);
  /** @type {Point} */
  let furthest = [0, 0.05, 0];
  for (const origin of origins) {
    const [x, y] = minus(origin, origins[0]);
    if (Math.hypot(x, y) > Math.hypot(...furthest)) furthest = [x, y, 0];
  }
  return unit(furthest);
}

/** Both views have the mover going to the right. @param {Exhibit} exhibit @param {Stance[]} framed @param {boolean} isSide @returns {Camera} */
function cameraOn(exhibit, framed, isSide) {
  const right = heading(exhibit);
  const left = cross(UP, right);
  const up = isSide ? UP : left;
  const points = framed.flatMap((stance) => [stance.origin, ...stance.centres]);
  const [wide, tall] = [extent(points, right), extent(points, up)];
  const margin = 2 * Math.max(0.05, ...exhibit.radii) + 0.25;
  const scale = Math.min(WIDTH / (wide.high - wide.low + 2 * margin), HEIGHT / (tall.high - tall.low + 2 * margin));
  return {
    right,
    up,
    across: isSide ? left : UP,
    isSide,
    scale,
    project: (point) => [
      WIDTH / 2 + (dot(point, right) - (wide.low + wide.high) / 2) * scale,
      HEIGHT / 2 - (dot(point, up) - (tall.low + tall.high) / 2) * scale,
    ],
  };
}

/** It is kept inside the view. @param {string} text @param {Pixel} at @param {string} className */
function caption(text, [x, y], className) {
  const half = text.length * 3.7 + 4;
  const attributes = { x: Math.min(Math.max(x, half), WIDTH - half), y: Math.min(Math.max(y, 14), HEIGHT - 6) };
  return svg("text", { class: className, "text-anchor": "middle", ...attributes }, text);
}

/** @param {Camera} camera @param {Point} from @param {Point} direction @param {number} length In pixels. @param {string} className */
function arrow(camera, from, direction, length, className) {
  const [x, y] = camera.project(from);
  const [dx, dy] = [dot(unit(direction), camera.right), -dot(unit(direction), camera.up)];
  const seen = Math.hypot(dx, dy);
  if (seen < 0.15) return null;
  const tip = length * seen;
  const transform = `translate(${x} ${y}) rotate(${(Math.atan2(dy, dx) * 180) / Math.PI})`;
  return svg("path", { class: className, transform, d: `M0 0H${tip}m-8 -5l8 5l-8 5` });
}

/** @param {Camera} camera @param {Stance} stance @param {number} radius @param {boolean} isLabelled */
function drawContacts(camera, stance, radius, isLabelled) {
  /** @type {Child[]} */
  const drawn = [];
  const reach = Math.max(1.3 * radius * camera.scale, 26);
  if (stance.contact) {
    const [normal, touch] = stance.contact;
    const tangent = unit(cross(normal, camera.across));
    const ends = [-reach, reach].map((length) => along(touch, tangent, length / camera.scale));
    if (camera.isSide) drawn.push(svg("polyline", { class: "contact", points: pixels(camera, ends) }));
    drawn.push(arrow(camera, touch, normal, 0.5 * reach + 6, "contact"));
  }
  if (stance.sliding_normal) {
    const [centre] = stance.centres;
    const shaft = arrow(camera, centre, stance.sliding_normal, reach + 16, "sliding");
    const [x, y] = camera.project(along(centre, unit(stance.sliding_normal), (reach + 16) / camera.scale));
    const aside = 36 * Math.sign(x - camera.project(centre)[0]);
    drawn.push(shaft, isLabelled && shaft && caption("sliding normal", [x + aside, y - 10], "sliding"));
  }
  return drawn;
}

/** @param {Camera} camera @param {Exhibit} exhibit @param {number} place @param {"retail" | "build"} side */
function drawMover(camera, exhibit, place, side) {
  /** @param {Moment[]} moments @param {string} className */
  const path = (moments, className) => {
    const points = moments.flatMap((moment) => moment[side]?.centres.slice(0, 1) ?? []);
    return svg("polyline", { class: className, points: pixels(camera, points) });
  };
  const stance = exhibit.frames[place][side];
  const spheres = stance?.centres.map((centre, index) => {
    const [cx, cy] = camera.project(centre);
    return svg("circle", { class: "sphere", cx, cy, r: Math.max(3, (exhibit.radii[index] ?? 0) * camera.scale) });
  });
  const paths = [path(exhibit.frames.slice(place), "path ahead"), path(exhibit.frames.slice(0, place + 1), "path")];
  return svg("g", { class: side }, ...paths, ...(spheres ?? []));
}

/** The higher mover's name goes above it, and the other's where there is room. @param {Camera} camera @param {Exhibit} exhibit @param {Moment} moment */
function drawNames(camera, exhibit, moment) {
  const gap = Math.max(...exhibit.radii) * camera.scale + 7;
  const names = SIDES.flatMap((side) => {
    const spots = moment[side]?.centres.map(camera.project);
    if (!spots?.length) return [];
    const heights = spots.map(([, y]) => y);
    return [{ side, x: spots[0][0], top: Math.min(...heights) - gap, bottom: Math.max(...heights) + gap + 10 }];
  });
  names.sort((a, b) => a.top - b.top);
  return names.map(({ side, x, top, bottom }, rank) => {
    const isCrowded = rank > 0 && Math.abs(x - names[0].x) < gap + 40;
    return caption(side === "retail" ? "retail" : (exhibit.judged ?? ""), [x, isCrowded ? bottom : top], side);
  });
}

/** @param {Camera} camera @param {Exhibit} exhibit */
function drawMissingName(camera, exhibit) {
  const missing = exhibit.bodies.filter((body) => body.is_missing);
  const points = missing.flatMap((body) => [
    ...body.polygons.flat(),
    ...body.spheres.map((it) => it.center),
    ...body.cylinders.map((it) => it.low_pt),
  ]);
  const spots = points.map(camera.project).filter(([x, y]) => x > 0 && x < WIDTH && y > 0 && y < HEIGHT);
  if (spots.length === 0) return null;
  const middle = spots.reduce((sum, [x]) => sum + x, 0) / spots.length;
  return caption(`missing in ${exhibit.judged}`, [middle + 30, Math.max(...spots.map(([, y]) => y)) + 18], "missing");
}

/** @param {Camera} camera */
function drawScale(camera) {
  const length = 10 ** Math.floor(Math.log10(160 / camera.scale));
  const bar = svg("path", { class: "ruler", d: `M12 ${HEIGHT - 16}v5h${length * camera.scale}v-5` });
  return [bar, svg("text", { class: "ruler", x: 12, y: HEIGHT - 21 }, metres(length))];
}

/** Whether the two sides ever get far enough apart to be told from each other in the whole view. @param {Exhibit} exhibit */
export function isClearFromAfar(exhibit) {
  const all = stancesOf(exhibit.frames);
  const gaps = exhibit.frames.map(({ retail, build }) => (retail && build ? distance(retail.origin, build.origin) : 0));
  return all.length === 0 || !exhibit.judged || Math.max(...gaps) * cameraOn(exhibit, all, true).scale > 25;
}

/** @param {Exhibit} exhibit @param {number} place @param {boolean} isSide @param {boolean} isClose */
export function drawView(exhibit, place, isSide, isClose) {
  const moment = exhibit.frames[place];
  const [now, all] = [stancesOf([moment]), stancesOf(exhibit.frames)];
  const label = `Frame ${exhibit.start + place}, from ${isSide ? "the side" : "above"}`;
  const view = svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label });
  if (all.length === 0) return view;
  const camera = cameraOn(exhibit, isClose && now.length > 0 ? now : all, isSide);
  const subject = moment.build ?? moment.retail ?? all[0];
  const ceiling = Math.max(...(isClose ? [subject] : all).flatMap((it) => it.centres.map((centre) => centre[2])));
  const layers = [
    ...(isSide ? drawSide(camera, exhibit.bodies, subject.origin) : drawPlan(camera, exhibit.bodies, ceiling)),
    ...SIDES.map((side) => drawMover(camera, exhibit, place, side)),
    ...now.flatMap((stance) =>
      drawContacts(camera, stance, exhibit.radii[0], stance === subject || !subject.sliding_normal),
    ),
    ...drawNames(camera, exhibit, moment),
    drawMissingName(camera, exhibit),
    ...drawScale(camera),
  ];
  view.append(svg("g", {}, ...layers));
  return view;
}
