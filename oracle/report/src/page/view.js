// One view of one frame: the geometry, both paths and both movers.

import { svg } from "#dom";
import { drawPlan, drawSide, pixels } from "#scenery";
import { along, cross, distance, dot, extent, metres, minus, UP, unit } from "#vector";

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

/** Roughly, in pixels. @param {string} text */
function halfWidth(text) {
  return text.length * 3.9 + 4;
}

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** It is centred on `at`, but kept inside the view. @param {string} text @param {Pixel} at @param {string} className */
function caption(text, [x, y], className) {
  const half = halfWidth(text);
  const attributes = { x: clamp(x, half, WIDTH - half), y: clamp(y, 14, HEIGHT - 6) };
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
    const aside = 44 * Math.sign(x - camera.project(centre)[0]);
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

/** @param {Exhibit} exhibit @param {number} place */
function buildName({ judged, start, stuck }, place) {
  const isStuck = stuck && stuck[0] <= start + place && start + place <= stuck[1];
  return `${judged}${isStuck ? ", stuck" : ""}`;
}

/** Each name is above its mover, and on its own side of a line between them. @param {Camera} camera @param {Exhibit} exhibit @param {number} place */
function drawNames(camera, exhibit, place) {
  const gap = Math.max(...exhibit.radii) * camera.scale + 7;
  const names = SIDES.flatMap((side) => {
    const spots = exhibit.frames[place][side]?.centres.map(camera.project);
    if (!spots?.length) return [];
    const text = side === "retail" ? "retail" : buildName(exhibit, place);
    return [{ side, text, half: halfWidth(text), x: spots[0][0], y: Math.min(...spots.map(([, y]) => y)) - gap }];
  });
  const [left, right] = names.sort((a, b) => a.x - b.x);
  if (right) {
    const line = clamp((left.x + right.x) / 2, 2 * left.half, WIDTH - 2 * right.half);
    left.x = Math.min(left.x, line - left.half);
    right.x = Math.max(right.x, line + right.half);
  }
  return names.map(({ side, text, x, y }) => caption(text, [x, y], side));
}

/** Where the movers overlap, nothing else would tell whose plane it is. @param {Camera} camera @param {Exhibit} exhibit @param {Moment} moment */
function drawLoneContactName(camera, exhibit, { retail, build }) {
  const contact = retail?.contact ?? build?.contact;
  if (!camera.isSide || !retail || !build || !contact || (retail.contact && build.contact)) return null;
  const [x, y] = camera.project(contact[1]);
  return caption(`only ${retail.contact ? "retail" : exhibit.judged} has contact`, [x, y + 20], "contact");
}

/** Names the missing body that is nearest to the mover. @param {Camera} camera @param {Exhibit} exhibit @param {Point} mover */
function drawMissingName(camera, exhibit, mover) {
  const missing = exhibit.bodies.filter((body) => body.is_missing);
  const outlines = missing.map((body) => [
    ...body.polygons.flat(),
    ...body.spheres.map((it) => it.center),
    ...body.cylinders.map((it) => it.low_pt),
  ]);
  /** @param {Point[]} points */
  const gap = (points) => Math.min(...points.map((point) => distance(point, mover)));
  const [nearest = []] = outlines.sort((a, b) => gap(a) - gap(b));
  const spots = nearest.map(camera.project).filter(([x, y]) => x > 0 && x < WIDTH && y > 0 && y < HEIGHT);
  if (spots.length === 0) return [];
  const x = spots.reduce((sum, spot) => sum + spot[0], 0) / spots.length;
  const [top, bottom] = [Math.min, Math.max].map((pick) => pick(...spots.map(([, y]) => y)));
  const text = `missing in ${exhibit.judged}`;
  const pointer = svg("path", { class: "pointer", d: `M${x + 4} ${(top + 3 * bottom) / 4}L${x + 22} ${bottom + 16}` });
  return [pointer, caption(text, [x + 10 + halfWidth(text), bottom + 30], "missing")];
}

/** @param {Camera} camera */
function drawScale(camera) {
  const length = 10 ** Math.floor(Math.log10(160 / camera.scale));
  const bar = svg("path", { class: "ruler", d: `M12 ${HEIGHT - 16}v5h${length * camera.scale}v-5` });
  return [bar, svg("text", { class: "ruler", x: 12, y: HEIGHT - 21 }, metres(length))];
}

/** Whether the whole view tells the two sides apart in a frame. @param {Exhibit} exhibit @param {number} place */
export function isClearFromAfar(exhibit, place) {
  const { retail, build } = exhibit.frames[place] ?? {};
  if (!retail || !build) return true;
  return distance(retail.origin, build.origin) * cameraOn(exhibit, stancesOf(exhibit.frames), true).scale > 40;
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
    ...drawNames(camera, exhibit, place),
    drawLoneContactName(camera, exhibit, moment),
    ...drawMissingName(camera, exhibit, subject.origin),
    ...drawScale(camera),
  ];
  view.append(svg("g", {}, ...layers));
  return view;
}
