// The geometry: a plan from above, and from the side a cut through the mover.

import { svg } from "#dom";
import { along, cross, dot, extent, minus, UP, unit } from "#vector";

/** From the side, what is further than this from the cut is not drawn, in metres. */
const SLAB = 0.6;
const POINTS_AN_EDGE = 16;

/** @param {Camera} camera @param {Point[]} points */
export function pixels(camera, points) {
  const written = points.map((point) => camera.project(point).map((part) => part.toFixed(1)));
  return written.join(" ");
}

/** Where a polygon meets a plane. @param {Point[]} corners @param {Point} normal @param {number} level */
function cutPolygon(corners, normal, level) {
  return corners.flatMap((from, place) => {
    const to = corners[(place + 1) % corners.length];
    const [near, far] = [dot(from, normal) - level, dot(to, normal) - level];
    return near < 0 === far < 0 ? [] : [along(from, minus(to, from), near / (near - far))];
  });
}

/** @param {Camera} camera @param {Point[]} corners @param {number} level */
function sideOfPolygon(camera, corners, level) {
  const { low, high } = extent(corners, camera.across);
  if (low > level + SLAB || high < level - SLAB) return [];
  return [svg("polygon", { class: "face", points: pixels(camera, corners) })];
}

/** @param {Camera} camera @param {Solid} body @param {number} level */
function cutsOf(camera, body, level) {
  const cuts = body.polygons.map((corners) => cutPolygon(corners, camera.across, level));
  return cuts.filter((cut) => cut.length > 1);
}

/** @param {Camera} camera @param {Point[]} cut */
function groundUnder(camera, cut) {
  const below = cut.map((point) => along(point, UP, -2000 / camera.scale)).reverse();
  return svg("polygon", { class: "ground", points: pixels(camera, [...cut, ...below]) });
}

/** Floors are filled, and walls are lines. @param {Camera} camera @param {Point[]} corners */
function planOfPolygon(camera, corners) {
  const [a, b = a, c = a] = corners;
  const rise = unit(cross(minus(b, a), minus(c, a)))[2];
  if (rise < -0.1) return [];
  return [svg("polygon", { class: rise < 0.1 ? "cut" : "face", points: pixels(camera, corners) })];
}

/** @param {Camera} camera @param {Solid} body @param {(centre: Point, radius: number) => boolean} isNear */
function roundShapes(camera, body, isNear) {
  /** @param {Point} centre @param {number} radius */
  const circle = (centre, radius) => {
    const [cx, cy] = camera.project(centre);
    return svg("circle", { class: "round", cx, cy, r: Math.abs(radius) * camera.scale });
  };
  const spheres = body.spheres.filter((it) => isNear(it.center, it.radius));
  const cylinders = body.cylinders.filter((it) => isNear(it.low_pt, it.radius));
  const drawn = cylinders.map(({ low_pt, radius, height }) => {
    if (!camera.isSide) return circle(low_pt, radius);
    const feet = [-radius, radius].map((side) => along(low_pt, camera.right, side));
    const heads = feet.map((foot) => along(foot, UP, height)).reverse();
    return svg("polygon", { class: "round", points: pixels(camera, [...feet, ...heads]) });
  });
  return [...spheres.map((it) => circle(it.center, it.radius)), ...drawn];
}

/** @param {Solid} body @param {SVGElement[]} shapes */
function bodyGroup(body, shapes) {
  const kind = body.is_missing ? "missing" : body.is_terrain ? "terrain" : "solid";
  const touched = body.is_touched && !body.is_missing ? " touched" : "";
  return svg("g", { class: kind + touched }, svg("title", {}, body.name), ...shapes);
}

/** @param {Camera} camera @param {Solid[]} bodies @param {Point} through */
export function drawSide(camera, bodies, through) {
  const level = dot(through, camera.across);
  /** @param {Point} centre @param {number} radius */
  const isNear = (centre, radius) => Math.abs(dot(centre, camera.across) - level) < radius + SLAB;
  const behind = bodies.map((body) =>
    bodyGroup(
      body,
      body.is_terrain
        ? cutsOf(camera, body, level).map((cut) => groundUnder(camera, cut))
        : body.polygons.flatMap((corners) => sideOfPolygon(camera, corners, level)),
    ),
  );
  const cut = bodies.map((body) => {
    const lines = cutsOf(camera, body, level).map((it) =>
      svg("polyline", { class: "cut", points: pixels(camera, it) }),
    );
    return bodyGroup(body, [...roundShapes(camera, body, isNear), ...lines]);
  });
  return [...behind, ...cut];
}

/** What is wholly over `ceiling` would hide the mover. @param {Camera} camera @param {Solid[]} bodies @param {number} ceiling */
export function drawPlan(camera, bodies, ceiling) {
  const rank = (/** @type {Solid} */ it) => Number(it.is_touched || it.is_missing) - Number(it.is_terrain);
  const markedLast = [...bodies].sort((a, b) => rank(a) - rank(b));
  return markedLast.map((body) => {
    const below = body.polygons.filter((corners) => corners.length > 0 && extent(corners, UP).low < ceiling);
    const round = roundShapes(camera, body, (centre, radius) => centre[2] - radius < ceiling);
    return bodyGroup(body, [...below.flatMap((corners) => planOfPolygon(camera, corners)), ...round]);
  });
}

/** Some points of a body as it is drawn, for a label to point at. @param {Camera} camera @param {Solid} body @param {Point} through */
export function pointsOn(camera, body, through) {
  const level = dot(through, camera.across);
  const cuts = camera.isSide ? cutsOf(camera, body, level) : [];
  const edges = (cuts.length > 0 ? cuts : body.polygons).flatMap((corners) =>
    corners.flatMap((from, place) => {
      const edge = minus(corners[(place + 1) % corners.length], from);
      return Array.from({ length: POINTS_AN_EDGE }, (_, step) => along(from, edge, step / POINTS_AN_EDGE));
    }),
  );
  const middles = [
    ...body.spheres.map((it) => it.center),
    ...body.cylinders.map((it) => along(it.low_pt, UP, it.height / 2)),
  ];
  return [...edges, ...middles];
}
