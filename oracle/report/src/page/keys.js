// A grid of controls that is one stop for Tab. The arrow keys move inside it.

/** @typedef {Partial<Record<string, [number, number]>>} Steps */

/** @type {Steps} */
const STEPS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

/** Gives the function to call when its rows have changed. @param {HTMLElement} grid @param {() => HTMLElement[][]} rowsOf */
export function moveByArrows(grid, rowsOf) {
  /** @param {EventTarget | null} wanted */
  const settle = (wanted) => {
    const all = rowsOf().flat();
    const stop = all.find((it) => it === wanted) ?? all[0];
    for (const control of all) control.tabIndex = control === stop ? 0 : -1;
  };
  grid.addEventListener("focusin", (event) => settle(event.target));
  grid.addEventListener("keydown", (event) => {
    const step = STEPS[event.key];
    // Alt with an arrow is Back or Forward.
    if (!step || event.altKey || event.metaKey || !(event.target instanceof HTMLElement)) return;
    const [from, rows] = [event.target, rowsOf()];
    const place = rows.findIndex((row) => row.includes(from));
    const [row, all] = [rows[place + step[0]], rows.flat()];
    if (place < 0 || !row) return;
    event.preventDefault();
    const next = step[1] ? all[all.indexOf(from) + step[1]] : (row[rows[place].indexOf(from)] ?? row.at(-1));
    next?.focus();
  });
  settle(null);
  return () => settle(document.activeElement);
}
