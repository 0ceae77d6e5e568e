// Finding a function, however a port spells it.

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
    const found = rows.filter((row) => {
      const names = [row.name, row.address, row.address_2015 ?? "", ...row.quirks].map(plain);
      return words.slice(first).every((word) => names.some((name) => name.includes(word)));
    });
    if (found.length > 0) return found;
  }
  return words.length > 0 ? [] : rows;
}
