// What every drawing is made of. All have one size, which is near to that on the screen, so that labels stay readable.

import { html, svg } from "#dom";

export const WIDTH = 340;
export const HEIGHT = 290;
/** @type {Side[]} */
export const SIDES = ["retail", "build"];

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @param {Pixel} from @param {Pixel} to @param {string} className */
export function arrow([x, y], [toX, toY], className) {
  const length = Math.hypot(toX - x, toY - y);
  if (length < 3) return svg("circle", { class: `dot ${className}`, cx: toX, cy: toY, r: 4 });
  const transform = `translate(${toX} ${toY}) rotate(${(Math.atan2(toY - y, toX - x) * 180) / Math.PI})`;
  // In a magnified drawing, the tail is far outside.
  const shaft = svg("path", { class: "shaft", d: `M0 0H${-Math.min(length, 2 * WIDTH)}` });
  return svg("g", { class: `arrow ${className}`, transform }, shaft, svg("path", { d: "M-9 -6L0 0L-9 6" }));
}

const STEPS = Array.from({ length: 25 }, (_, at) => at - 12);
/** Where a label may go from its place, the nearest first. */
const SHIFTS = STEPS.flatMap((x) => STEPS.map((y) => [12 * x, 9 * y])).sort(
  (a, b) => Math.hypot(...a) - Math.hypot(...b),
);

/** The labels of one drawing. Each is kept inside it, and off the others and what they are told to avoid. */
export class Labels {
  /** Boxes, by their middles and half their sizes. @type {number[][]} */
  #taken = [];
  element = svg("g");

  /** @param {Pixel} at @param {number} halfWidth @param {number} halfHeight */
  avoid([x, y], halfWidth, halfHeight = halfWidth) {
    this.#taken.push([x, y, halfWidth, halfHeight]);
  }

  /** As far as it can be seen, from `to` back. @param {Pixel} from @param {Pixel} to */
  avoidLine([x, y], [toX, toY]) {
    const length = Math.hypot(toX - x, toY - y) || 1;
    for (let back = 0; back <= Math.min(length, 2 * WIDTH); back += 8) {
      this.avoid([toX + ((x - toX) * back) / length, toY + ((y - toY) * back) / length], 4);
    }
  }

  /** @param {string} text @param {Pixel} at Its middle. @param {string} className @returns {Pixel} Where it went. */
  add(text, [x, y], className) {
    const [wide, tall] = [text.length * 3.9 + 3, 7];
    /** @param {Pixel} spot @returns {Pixel} */
    const inside = (spot) => [clamp(spot[0], wide, WIDTH - wide), clamp(spot[1], 11, HEIGHT - 11)];
    /** @param {Pixel} spot */
    const isFree = (spot) =>
      this.#taken.every((it) => Math.abs(it[0] - spot[0]) >= it[2] + wide || Math.abs(it[1] - spot[1]) >= it[3] + tall);
    const wanted = inside([x, y]);
    const spot = SHIFTS.map(([dx, dy]) => inside([wanted[0] + dx, wanted[1] + dy])).find(isFree) ?? wanted;
    this.avoid(spot, wide, tall + 1);
    this.element.append(svg("text", { class: className, x: spot[0], y: spot[1] + 4, "text-anchor": "middle" }, text));
    return spot;
  }

  /** The same, `below` what it names. If it ends up further than `near`, a line leads there.
   * @param {string} text @param {Pixel} at @param {string} className */
  point(text, at, className, below = 20, near = 0) {
    const [x, y] = this.add(text, [at[0], at[1] + below], className);
    const reach = text.length * 3.9;
    const from = [clamp(at[0], x - reach, x + reach), clamp(at[1], y - 8, y + 8)];
    if (Math.hypot(from[0] - at[0], from[1] - at[1]) < near) return;
    const dot = svg("circle", { class: "dot", cx: at[0], cy: at[1], r: 2.5 });
    const line = svg("polyline", { class: "pointer", points: `${from} ${at}` });
    this.element.prepend(svg("g", { class: className }, line, dot));
  }
}

/** @param {string} caption @param {string} description For one who cannot see it. @param {Child[]} layers */
export function figure(caption, description, layers) {
  const drawing = svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": description }, ...layers);
  return html("figure", {}, drawing, html("figcaption", {}, caption));
}
