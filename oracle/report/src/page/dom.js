// Making elements. Text only ever becomes a text node or an attribute's value.

/** Longer lists show this many at a time. */
const PAGE = 50;

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== null && value !== undefined && value !== false) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  replace(element, children);
  return element;
}

/** @param {Element} element @param {Child[]} children */
export function replace(element, children) {
  element.replaceChildren();
  for (const child of children) {
    if (child) element.append(child);
  }
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {Child} label @param {() => void} action @param {Attributes} attributes */
export function button(label, action, attributes = {}) {
  const element = html("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", action);
  return element;
}

/** A sentence, with what is between backticks as code. @param {string} text */
export function prose(text) {
  const parts = text.split("`").map((part, place) => (place % 2 ? html("code", {}, part) : part));
  return html("span", {}, ...parts);
}

/** @param {number} value */
export function number(value) {
  return value.toLocaleString("en-US");
}

/** `1 frame`, `1,403 frames` @param {number} value @param {string} noun */
export function count(value, noun) {
  return `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A name that breaks only between its words. @param {string} name */
export function identifier(name) {
  const words = name.split(/(?<=::|[a-z]_)/);
  return html("code", { class: "identifier" }, ...words.flatMap((word) => [word, html("wbr")]));
}

/** @param {Child[]} items @returns {Child[]} */
export function withCommas(items) {
  return items.flatMap((item, place) => [place > 0 && ", ", item]);
}

/** Those with no value are left out. @param {[string, Child][]} entries */
export function facts(entries) {
  const known = entries.filter(([, value]) => value);
  return html("dl", {}, ...known.flatMap(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]));
}

/** Only for the eye: the numbers stand beside it. @param {Share} share */
export function meter({ part, of }) {
  const filled = html("span", { style: `width: ${(100 * part) / Math.max(of, 1)}%` });
  return html("span", { class: "meter", "aria-hidden": "true" }, filled);
}

/** @param {Share} share */
export function outOf({ part, of }) {
  return `${number(part)} of ${number(of)}`;
}

/** Its contents are made when it is first opened. @param {Child[]} summary @param {() => Child[]} contents */
export function folded(summary, contents) {
  const details = html("details", {}, html("summary", {}, ...summary));
  details.addEventListener("toggle", () => details.append(html("div", { class: "inside" }, ...contents())), {
    once: true,
  });
  return details;
}

/**
 * A list that grows on demand, so that thousands of items cost nothing.
 * @template T
 * @param {T[]} items
 * @param {(item: T, place: number) => Child} render
 */
export function pagedList(items, render, className = "plain") {
  const list = html("ul", { class: className });
  const more = button("", () => reveal(list.children.length + 4 * PAGE));
  /** @param {number} count */
  function reveal(count) {
    const shown = list.children.length;
    list.append(...items.slice(shown, count).map((item, place) => html("li", {}, render(item, shown + place))));
    more.textContent = `Show more (${number(items.length - list.children.length)} left)`;
    more.hidden = list.children.length === items.length;
  }
  reveal(PAGE);
  return { element: html("div", {}, list, more), reveal };
}
