// One field of one frame on both sides, drawn as large as it takes to see the difference.

import { svg } from "#dom";
import { arrow, figure, HEIGHT, Labels, SIDES, WIDTH } from "#drawing";
import { along, cross, distance, dot, extent, length, minus, UP, unit } from "#vector";

/** Two tips that are nearer than this share of the longer arrow are shown alone, magnified. */
const FAINT = 0.07;
const MARGIN = 62;
const ROWS_SHOWN = 4;
/** @type {Point} */
const ZERO = [0, 0, 0];

/** The plane that holds both, so that their lengths and their angle are true. @param {Point[]} vectors @param {Point} heading */
function planeOf([a, b], heading) {
  const longer = length(a) > length(b) ? a : b;
  let normal = cross(unit(a), unit(b));
  if (length(normal) < 1e-4) normal = Math.abs(unit(longer)[2]) < 0.05 ? UP : cross(longer, UP);
  normal = length(normal) === 0 ? cross(heading, UP) : unit(normal);
  if (Math.abs(normal[2]) > 0.9) {
    const right = unit(along(heading, normal, -dot(heading, normal)));
    return { right, up: cross(normal[2] > 0 ? normal : minus(ZERO, normal), right), name: "from above" };
  }
  const up = unit(along(UP, normal, -normal[2]));
  const level = cross(up, normal);
  const right = dot(level, heading) < 0 ? minus(ZERO, level) : level;
  return { right, up, name: Math.abs(normal[2]) < 0.45 ? "from the side" : "at a slant" };
}

/** @param {Point[]} points @param {Point} right @param {Point} up @param {number} margin */
function fitted(points, right, up, margin) {
  const [wide, tall] = [extent(points, right), extent(points, up)];
  const room = Math.min((WIDTH - 2 * margin) / (wide.high - wide.low), (HEIGHT - 2 * margin) / (tall.high - tall.low));
  const scale = Number.isFinite(room) ? room : 1;
  /** @param {Point} point @returns {Pixel} */
  const project = (point) => [
    WIDTH / 2 + (dot(point, right) - (wide.low + wide.high) / 2) * scale,
    HEIGHT / 2 - (dot(point, up) - (tall.low + tall.high) / 2) * scale,
  ];
  return { project, scale };
}

/** The upper tip is named above it, and the lower one below. @param {Labels} labels @param {Pixel[]} tips @param {string[]} texts @param {Pixel} tail */
function nameTips(labels, tips, texts, tail) {
  const isLevel = Math.abs(tips[0][1] - tips[1][1]) < 8;
  const isRising = Math.abs(tips[0][0] - tips[1][0]) > 30 && tips.every(([, y]) => y < tail[1] - 40);
  tips.forEach(([x, y], side) => {
    const isAbove = isRising || (isLevel ? side === 0 : y < tips[1 - side][1]);
    labels.point(texts[side], [x, y], SIDES[side], isAbove ? -20 : 22, 24);
  });
}

/** @param {Arrows} arrows @param {string[]} names @param {Point} heading */
function drawArrows({ vectors, labels: values, gap, tail, isUnit, planeGap }, names, heading) {
  const [{ right, up, name }, labels] = [planeOf(vectors, heading), new Labels()];
  const isPlane = planeGap !== undefined;
  // Planes that only lie apart are drawn one above the other, and not to scale.
  const shift = Math.sign(planeGap ?? 0);
  const tails = [ZERO, along(along(ZERO, vectors[0], 1.4 * shift), right, 0.4 * shift)];
  const tips = vectors.map((it, side) => along(tails[side], it, 1));
  const isMagnified = !isPlane && distance(tips[0], tips[1]) < FAINT * Math.max(...vectors.map(length));
  const surfaces = vectors.map((normal, side) => {
    const tangent = along(along(ZERO, right, dot(normal, up)), up, -dot(normal, right));
    return isPlane ? [-1, 1].map((way) => along(tails[side], tangent, way)) : [];
  });
  const framed = isMagnified ? tips : [...tails, ...tips, ...surfaces.flat()];
  const { project, scale } = fitted(framed, right, up, isMagnified ? 1.6 * MARGIN : MARGIN);
  const [[cx, cy], ends] = [project(ZERO), tips.map(project)];
  const texts = names.map((it, side) => `${it}: ${values[side]}`);
  const edges = surfaces.map((it) => it.map(project));
  for (const side of [0, 1]) {
    labels.avoidLine(project(tails[side]), ends[side]);
    if (isPlane) labels.avoidLine(edges[side][0], edges[side][1]);
  }
  nameTips(labels, ends, texts, [cx, cy]);
  const between = (isPlane && shift ? tails : tips).map(project);
  // Where one is nothing, the other's length is the gap.
  const hasGap = gap !== "" && vectors.every(length);
  if (hasGap)
    labels.add(`${gap} apart`, [(between[0][0] + between[1][0]) / 2, (between[0][1] + between[1][1]) / 2], "gap");
  if (tail && !isMagnified && vectors.every(length)) labels.add(tail, [cx, cy + 16], "note");
  const layers = [
    isUnit && !isMagnified && svg("circle", { class: "guide", cx, cy, r: scale }),
    hasGap && svg("polyline", { class: "guide", points: between.join(" ") }),
    ...SIDES.map((side, place) =>
      svg(
        "g",
        { class: side },
        isPlane && svg("polyline", { class: "path", points: edges[place].join(" ") }),
        arrow(project(tails[place]), ends[place], "bold"),
      ),
    ),
    labels.element,
  ];
  return { layers, how: `, ${name}${isMagnified ? ": the two tips, magnified" : ""}` };
}

/** @param {string[][]} all @param {string[]} names */
function drawRows(all, names) {
  const [rows, labels] = [all.slice(0, ROWS_SHOWN), new Labels()];
  const top = (HEIGHT - 60 * rows.length) / 2 + 12;
  const across = [0.26 * WIDTH, 0.74 * WIDTH];
  for (const side of [0, 1]) labels.add(names[side], [across[side], top - 18], SIDES[side]);
  const boxes = rows.flatMap(([name, ...values], place) => {
    const y = top + 60 * place;
    labels.add(name, [WIDTH / 2, y + 8], "gap");
    return values.map((value, side) => {
      labels.add(value, [across[side], y + 36], SIDES[side]);
      const className = `box ${SIDES[side]} ${["clear", "none"].includes(value) ? "empty" : ""}`;
      return svg("rect", { class: className, x: across[side] - 66, y: y + 21, width: 132, height: 30, rx: 6 });
    });
  });
  return { layers: [...boxes, labels.element], how: "" };
}

/** @param {Difference} difference @param {number} frame @param {string[]} names @param {Point} heading To the right, as in the other views. */
export function drawDetail({ title, sentence, arrows, rows }, frame, names, heading) {
  const { layers, how } = arrows ? drawArrows(arrows, names, heading) : drawRows(rows ?? [], names);
  const drawn = figure(`${title} in frame ${frame}${how}`, sentence, layers);
  drawn.classList.add("detail");
  return drawn;
}
