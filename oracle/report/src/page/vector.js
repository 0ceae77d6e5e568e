// Points and directions.

/** @type {Point} */
export const UP = [0, 0, 1];

/** @type {(a: Point, b: Point) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** `a` plus `times` of `b`. @type {(a: Point, b: Point, times: number) => Point} */
export const along = (a, b, times) => [a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times];

/** @type {(a: Point, b: Point) => Point} */
export const minus = (a, b) => along(a, b, -1);

/** @type {(a: Point, b: Point) => Point} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** @type {(a: Point) => number} */
export const length = (a) => Math.hypot(...a);

/** @type {(a: Point, b: Point) => number} */
export const distance = (a, b) => length(minus(a, b));

/** The angle between two directions. @type {(a: Point, b: Point) => number} */
export const degrees = (a, b) => (Math.atan2(length(cross(a, b)), dot(a, b)) * 180) / Math.PI;

/** @param {Point} a @param {number[]} quat As retail has it, with w first. */
export function rotated(a, [w, x, y, z]) {
  const twist = along(cross([x, y, z], a), a, w);
  return along(a, cross([x, y, z], twist), 2 / (w * w + x * x + y * y + z * z || 1));
}

/** @type {(a: Point) => Point} */
export const unit = (a) => along([0, 0, 0], a, 1 / (length(a) || 1));

/** The least and the greatest of some points in a direction. @param {Point[]} points @param {Point} direction */
export function extent(points, direction) {
  const places = points.map((point) => dot(point, direction));
  return { low: Math.min(...places), high: Math.max(...places) };
}

/** As the oracle writes a distance, so that the same one reads the same. @param {number} amount */
export function metres(amount) {
  /** @type {[number, string][]} */
  const prefixes = [
    [1, ""],
    [1e-2, "c"],
    [1e-3, "m"],
  ];
  const [scale, prefix] = prefixes.find(([least]) => amount >= least) ?? [1e-6, "µ"];
  return `${Number((amount / scale).toFixed(1))} ${prefix}m`;
}
