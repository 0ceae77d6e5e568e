// Making elements. Text only ever becomes a text node or an attribute's value.

/** Longer lists show this many at a time. */
const PAGE = 50;

/** @type {Record<Status, {mark: string, label: string}>} */
export const STATUSES = {
  diverges: { mark: "✗", label: "diverges" },
  suspected: { mark: "?", label: "suspected" },
  undecided: { mark: "…", label: "undecided" },
  "not-exercised": { mark: "–", label: "not exercised" },
  conforms: { mark: "✓", label: "conforms" },
};
export const STATUS_ORDER = /** @type {Status[]} */ (Object.keys(STATUSES));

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

/** @param {Status} status @param {string} label */
export function badge(status, label = STATUSES[status].label) {
  const mark = html("span", { class: `mark ${status}`, "aria-hidden": "true" }, STATUSES[status].mark);
  return html("span", { class: "badge" }, mark, label);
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
  return { element: html("div", {}, list, more), list, reveal };
}
