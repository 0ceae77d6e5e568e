// What differs in a frame, in words, and as what can be drawn of it.

import { capitalised } from "#dom";
import { degrees, distance, length, metres, rotated, unit } from "#vector";

/** What each bit of `transient_state` says of the mover. @type {Partial<Record<string, string>>} */
const FLAGS = {
  CONTACT: "touches the ground",
  ON_WALKABLE: "can stand there",
  SLIDING: "is blocked one way",
  WATER_CONTACT: "is in water",
  STATIONARY_FALL: "stuck for a tick",
  STATIONARY_STOP: "stuck for two ticks",
  STATIONARY_STUCK: "stuck for three ticks",
  ACTIVE: "is awake",
  CHECK_ETHEREAL: "waits to turn solid",
};
/** @type {[string, Point][]} */
const AXES = [
  ["front", [0, 1, 0]],
  ["top", [0, 0, 1]],
  ["right side", [1, 0, 0]],
];

/** @typedef {{texts: string[], numbers: number[][], size: string, judged: string, moment: Moment}} Values */
/** @typedef {Omit<Difference, "field"> | null} Told */

/** @param {number[]} numbers @returns {Point} */
const point = ([x, y, z]) => [x, y, z];

/** With as many digits as tell them apart, if a few do. @param {number[]} values */
function figures(values) {
  const written = (/** @type {number} */ digits) => values.map((it) => String(Number(it.toPrecision(digits))));
  return [3, 4, 5].map(written).find(([a, b]) => a !== b) ?? written(3);
}

/** @param {Values} values @returns {Told} */
function position({ moment: { moves }, judged }) {
  if (!moves) return null;
  const gap = metres(distance(...moves));
  const labels = moves.map((it) => (length(it) === 0 ? "does not move" : `moves ${metres(length(it))}`));
  const sentence = `Retail ${labels[0]} and ${judged} ${labels[1]}. They end ${gap} apart.`;
  return { title: "Position", sentence, arrows: { vectors: moves, labels, gap, tail: "start" } };
}

/** @param {Values} values @returns {Told} */
function rotation({ numbers, judged }) {
  const turns = AXES.map(([name, axis]) => {
    const [a, b] = numbers.map((quat) => rotated(axis, quat));
    return { name, vectors: [a, b], angle: degrees(a, b) };
  });
  // The front is the easiest to think of, so another must show it much better.
  const { name, vectors, angle } = turns.reduce((best, it) => (it.angle > 1.5 * best.angle ? it : best));
  const gap = `${Number(angle.toPrecision(3))}°`;
  const sentence = `In ${judged}, the mover's ${name} points ${gap} away from where it does in retail.`;
  const labels = [`its ${name}`, `its ${name}`];
  return { title: "Facing", sentence, arrows: { vectors, labels, gap, isUnit: true, tail: "mover" } };
}

/** @param {string} title @param {string} units Those of its length. A normal has none. @returns {(values: Values) => Told} */
function vector(title, units) {
  return ({ numbers, size, judged }) => {
    const [a, b] = numbers.map(point);
    const labels = figures([a, b].map(length)).map((it) => (units ? `${it} ${units}` : `length ${it}`));
    const angle = length(a) > 0 && length(b) > 0 ? degrees(a, b) : 0;
    const turn = angle >= 0.5 ? `, and they point ${Math.round(angle)}° apart` : "";
    const sentence =
      labels[0] === labels[1] && !turn
        ? `They differ by ${size}.`
        : `Retail has ${labels[0]} and ${judged} has ${labels[1]}${turn}.`;
    return { title, sentence, arrows: { vectors: [a, b], labels, gap: units && size, isUnit: !units } };
  };
}

/** @param {Values} values @returns {Told} */
function plane({ numbers, judged }) {
  const vectors = numbers.map(point);
  if (vectors.some((it) => length(it) === 0)) return null;
  const angle = degrees(vectors[0], vectors[1]);
  const planeGap = angle < 0.05 ? numbers[0][3] - numbers[1][3] : 0;
  const slopes = figures(vectors.map((it) => degrees(it, [0, 0, 1])));
  const gap = planeGap ? metres(Math.abs(planeGap)) : `${Number(angle.toPrecision(3))}°`;
  const how = planeGap ? `${gap} ${planeGap > 0 ? "above" : "below"}` : `tilted ${gap} from`;
  const sentence = `${capitalised(judged)} rests on a plane that is ${how} retail's.`;
  const labels = slopes.map((it) => (it === "0" ? "level" : `slope ${it}°`));
  return { title: "Contact plane", sentence, arrows: { vectors: vectors.map(unit), labels, gap, planeGap } };
}

/** @param {Values} values @returns {Told} */
function flags({ texts, judged }) {
  const sides = texts.map((it) => it.split(" ").filter((name) => name !== "none"));
  const names = [...new Set(sides.flat())].filter((name) => !sides.every((it) => it.includes(name)));
  const told = (/** @type {string} */ name) => (FLAGS[name] ? `${name} (${FLAGS[name]})` : name);
  const lone = (/** @type {string} */ name) => `Only ${sides[0].includes(name) ? "retail" : judged} has ${told(name)}.`;
  const rows = names.map((name) => [told(name), ...sides.map((it) => (it.includes(name) ? "set" : "clear"))]);
  return { title: "Flags", sentence: names.map(lone).join(" "), rows };
}

/** @param {string} title @returns {(values: Values) => Told} */
function plainValue(title) {
  return ({ texts, judged }) => {
    const [ours, theirs] = texts.map((it) => (title === "Cell" && Number(it) === 0 ? "none" : it));
    const rows = ours.length + theirs.length < 30 ? [[title, ours, theirs]] : undefined;
    return { title, sentence: `Retail has ${ours} and ${judged} has ${theirs}.`, rows };
  };
}

/** By retail's names, with how many numbers each takes. @type {Partial<Record<string, [number, (values: Values) => Told]>>} */
const FIELDS = {
  objcell_id: [0, plainValue("Cell")],
  origin: [3, position],
  quat: [4, rotation],
  m_velocityVector: [3, vector("Velocity", "m/s")],
  m_accelerationVector: [3, vector("Acceleration", "m/s²")],
  m_omegaVector: [3, vector("Spin", "rad/s")],
  cached_velocity: [3, vector("Velocity achieved", "m/s")],
  transient_state: [0, flags],
  contact_plane: [4, plane],
  contact_plane_cell_id: [0, plainValue("Contact plane's cell")],
  sliding_normal: [3, vector("Sliding normal", "")],
  update_time: [0, plainValue("Clock")],
  state: [0, plainValue("State bits")],
};

/** @param {Moment} moment @param {string} judged @returns {Difference[]} */
export function differencesOf(moment, judged) {
  const all = moment.differences.map(([name, retail, build, size]) => {
    const [field, object] = name.split(" of ");
    const [texts, [parts, tell] = []] = [[retail, build], FIELDS[field]];
    const numbers = texts.map((it) => it.split(" ").map(Number));
    const values = { texts, numbers, size, judged, moment };
    const isSound = !parts || numbers.every((it) => it.length === parts && it.every(Number.isFinite));
    const told = (isSound && tell?.(values)) || plainValue(field)(values);
    return { sentence: "", ...told, field, title: `${told?.title}${object ? ` of ${object}` : ""}` };
  });
  // It is the move over the time, and so says nothing more.
  const hasMoved = all.some((it) => it.field === "origin");
  return all.filter((it) => !(hasMoved && it.field === "cached_velocity"));
}
