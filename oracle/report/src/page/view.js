// One view of one frame: the geometry, both paths and both movers.

import { svg } from "#dom";
import { arrow, figure, HEIGHT, Labels, SIDES, WIDTH } from "#drawing";
import { drawPlan, drawSide, pixels, pointsOn } from "#scenery";
import { along, cross, distance, dot, extent, metres, minus, UP, unit } from "#vector";

/** A close view has so many frames on each side of its own, to show where the mover comes from. */
const LEAD_IN = 3;
const NAMED_BODIES = 3;

/** @param {Moment[]} moments */
function stancesOf(moments) {
  return moments.flatMap((moment) => SIDES.flatMap((side) => moment[side] ?? []));
}

/** The level direction in which the movers get furthest. @param {Exhibit} exhibit @returns {Point} */
export function heading(exhibit) {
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
  const margin = 2 * Math.max(0.05, ...exhibit.radii) + 0.2;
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

/** Nothing where it points at the reader. @param {Camera} camera @param {Point} from @param {Point} direction @param {number} size In pixels, for a length of 1. @param {string} className */
function arrowFrom(camera, from, direction, size, className) {
  const seen = Math.hypot(dot(direction, camera.right), dot(direction, camera.up));
  const tip = camera.project(along(from, direction, size / camera.scale));
  return seen < 0.15 ? null : arrow(camera.project(from), tip, className);
}

/** @param {Camera} camera @param {Stance} stance @param {number} radius @returns {Child[]} */
function drawContacts(camera, { contact, sliding_normal, centres }, radius) {
  const reach = Math.max(1.3 * radius * camera.scale, 22);
  const sliding = sliding_normal && arrowFrom(camera, centres[0], sliding_normal, reach + 14, "sliding");
  if (!contact || !camera.isSide) return [sliding];
  const [normal, touch] = contact;
  const tangent = unit(cross(normal, camera.across));
  const ends = [-reach, reach].map((way) => along(touch, tangent, way / camera.scale));
  const plane = svg("polyline", { class: "contact", points: pixels(camera, ends) });
  return [
    plane,
    svg("polyline", { class: "contact", points: pixels(camera, [touch, along(touch, normal, 12 / camera.scale)]) }),
    sliding,
  ];
}

/** @param {Camera} camera @param {Exhibit} exhibit @param {number} place @param {Side} side @param {Point} [facing] */
function drawMover(camera, exhibit, place, side, facing) {
  /** @param {Moment[]} moments @param {string} className */
  const path = (moments, className) => {
    const points = moments.flatMap((moment) => moment[side]?.centres.slice(0, 1) ?? []);
    return svg("polyline", { class: className, points: pixels(camera, points) });
  };
  const paths = [path(exhibit.frames.slice(place), "path ahead"), path(exhibit.frames.slice(0, place + 1), "path")];
  const stance = exhibit.frames[place][side];
  if (!stance) return svg("g", { class: side }, ...paths);
  const radii = exhibit.radii.map((radius) => Math.max(3, radius * camera.scale));
  const spheres = stance.centres.map((centre, index) => {
    const [cx, cy] = camera.project(centre);
    return svg("circle", { class: "sphere", cx, cy, r: radii[index] ?? 3 });
  });
  const front = facing && arrowFrom(camera, stance.centres[0], facing, radii[0] + 40, "bold");
  return svg("g", { class: side }, ...paths, ...spheres, ...drawContacts(camera, stance, exhibit.radii[0]), front);
}

/** @param {Exhibit} exhibit @param {number} place */
function buildName({ judged, start, stuck }, place) {
  const isStuck = stuck && stuck[0] <= start + place && start + place <= stuck[1];
  return `${judged}${isStuck ? ", stuck" : ""}`;
}

/** Each name is above its mover, and leans away from the other. @param {Camera} camera @param {Exhibit} exhibit @param {number} place @param {Labels} labels */
function nameMovers(camera, exhibit, place, labels) {
  const gap = Math.max(...exhibit.radii) * camera.scale + 11;
  const names = SIDES.flatMap((side) => {
    const spots = exhibit.frames[place][side]?.centres.map(camera.project);
    if (!spots?.length) return [];
    const text = side === "retail" ? "retail" : buildName(exhibit, place);
    return [{ side, text, x: spots[0][0], y: Math.min(...spots.map(([, y]) => y)) - gap }];
  });
  const [left, right] = names.sort((a, b) => a.x - b.x);
  if (right) {
    const middle = (left.x + right.x) / 2;
    left.x = Math.min(left.x, middle - 4 * left.text.length - 5);
    right.x = Math.max(right.x, middle + 4 * right.text.length + 5);
  }
  for (const { side, text, x, y } of names) labels.add(text, [x, y], side);
}

/** Points at the nearest of the objects that are missing or touched, as far as they are drawn.
 * @param {Camera} camera @param {Exhibit} exhibit @param {Point} mover @param {number} ceiling @param {Labels} labels */
function nameBodies(camera, exhibit, mover, ceiling, labels) {
  const hasMissing = exhibit.bodies.some((body) => body.is_missing);
  const marked = exhibit.bodies.filter((body) => (hasMissing ? body.is_missing : body.is_touched));
  /** @param {Point} point */
  const isSeen = (point) => {
    const [x, y] = camera.project(point);
    return x > 4 && x < WIDTH - 4 && y > 4 && y < HEIGHT - 4 && (camera.isSide || point[2] <= ceiling);
  };
  const spots = marked.flatMap((body) => {
    const seen = pointsOn(camera, body, mover).filter(isSeen);
    // From the middle of what is seen of it, so that two objects that meet are told apart.
    const middle = seen.reduce((sum, it) => along(sum, it, 1 / seen.length), [0, 0, 0]);
    const [spot] = seen.sort((a, b) => distance(a, middle) - distance(b, middle));
    return spot ? [{ body, spot }] : [];
  });
  spots.sort((a, b) => distance(a.spot, mover) - distance(b.spot, mover));
  for (const { body, spot } of spots.slice(0, hasMissing ? 1 : NAMED_BODIES)) {
    const text = hasMissing ? `missing in ${exhibit.judged}` : body.name;
    labels.point(text, camera.project(spot), hasMissing ? "missing" : "touched");
  }
}

/** @param {Camera} camera */
function drawScale(camera) {
  const size = 10 ** Math.floor(Math.log10(130 / camera.scale));
  const bar = svg("path", { class: "ruler", d: `M12 ${HEIGHT - 14}v5h${size * camera.scale}v-5` });
  return [bar, svg("text", { class: "ruler", x: 12, y: HEIGHT - 19 }, metres(size))];
}

/** Whether the whole view tells the two sides apart in a frame. @param {Exhibit} exhibit @param {number} place */
export function isClearFromAfar(exhibit, place) {
  const { retail, build } = exhibit.frames[place] ?? {};
  if (!retail || !build) return true;
  return distance(retail.origin, build.origin) * cameraOn(exhibit, stancesOf(exhibit.frames), true).scale > 40;
}

/** @param {Exhibit} exhibit @param {number} place @param {{isSide: boolean, isClose: boolean, facings?: Point[]}} how */
export function drawView(exhibit, place, { isSide, isClose, facings }) {
  const moment = exhibit.frames[place];
  const near = stancesOf([...exhibit.frames.slice(Math.max(place - LEAD_IN, 0), place), moment]);
  const all = stancesOf(exhibit.frames);
  const caption = `The scene in frame ${exhibit.start + place}, ${isSide ? "cut through the mover" : "from above"}`;
  if (all.length === 0) return figure(caption, caption, []);
  const camera = cameraOn(exhibit, isClose && near.length > 0 ? near : all, isSide);
  const subject = moment.build ?? moment.retail ?? all[0];
  const ceiling = Math.max(...(isClose ? [subject] : all).flatMap((it) => it.centres.map((centre) => centre[2])));
  const labels = new Labels();
  labels.avoid([60, HEIGHT - 16], 60, 16);
  for (const centre of stancesOf([moment]).flatMap((it) => it.centres)) {
    labels.avoid(camera.project(centre), 0.9 * exhibit.radii[0] * camera.scale);
  }
  nameMovers(camera, exhibit, place, labels);
  nameBodies(camera, exhibit, subject.origin, ceiling, labels);
  return figure(caption, caption, [
    ...(isSide ? drawSide(camera, exhibit.bodies, subject.origin) : drawPlan(camera, exhibit.bodies, ceiling)),
    ...SIDES.map((side, at) => drawMover(camera, exhibit, place, side, facings?.[at])),
    labels.element,
    ...drawScale(camera),
  ]);
}
