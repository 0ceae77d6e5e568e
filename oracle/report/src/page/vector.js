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

/** @type {(a: Point, b: Point) => number} */
export const distance = (a, b) => Math.hypot(...minus(a, b));

/** @type {(a: Point) => Point} */
export const unit = (a) => along([0, 0, 0], a, 1 / (Math.hypot(...a) || 1));

/** The least and the greatest of some points in a direction. @param {Point[]} points @param {Point} direction */
export function extent(points, direction) {
  const places = points.map((point) => dot(point, direction));
  return { low: Math.min(...places), high: Math.max(...places) };
}

/** @param {number} length */
export function metres(length) {
  if (length >= 1) return `${Number(length.toFixed(2))} m`;
  return length >= 0.01 ? `${Number((length * 100).toFixed(1))} cm` : `${Math.round(length * 1000)} mm`;
}
