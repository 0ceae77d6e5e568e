// Finding a function, however a port spells it.

/** What a row goes by. Its known bugs count only if no function's own name fits. @type {((row: Row) => string[])[]} */
const NAMES = [(row) => [row.name, row.address, row.address_2015 ?? ""], (row) => row.quirks];

/** `edge_slide`, `EdgeSlide` and `edgeSlide()` are one word, and so are `0x50B3D0` and a debugger's `0050b3d0`.
 * @param {string} word */
function plain(word) {
  return word.toLowerCase().replace(/^0x|[^\p{L}\d]/gu, "");
}

/** By name, by either client's address, or by the name of a known bug. @param {Row[]} rows @param {string} query */
export function search(rows, query) {
  const parts = query.replace(/\(.*/, "").split(/[\s.:!]+/);
  const words = parts.map(plain).filter(Boolean);
  // Ports have namespaces, and rename classes. So words go from the front until something is found.
  for (let first = 0; first < words.length; first++) {
    for (const namesOf of NAMES) {
      const isFound = (/** @type {Row} */ row) =>
        words.slice(first).every((word) => namesOf(row).some((name) => plain(name).includes(word)));
      if (rows.some(isFound)) return rows.filter(isFound);
    }
  }
  return words.length > 0 ? [] : rows;
}
