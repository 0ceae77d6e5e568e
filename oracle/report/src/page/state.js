// Where the reader is. It lives in the URL, so that a link, Back and a reload all keep it.

import { html } from "#dom";

/** These change at every key or step, and a run of such changes is one entry of the history. */
const CONTINUOUS = ["q", "frame"];

let show = () => {};
let current = read();

/** @returns {Place} */
function read() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** @param {Place} place */
function address(place) {
  const given = Object.entries(place).filter(([, value]) => value);
  return `#${new URLSearchParams(given)}`;
}

export function here() {
  return current;
}

/** The item that a part of the URL counts to, from 1. @template T @param {T[]} items @param {keyof Place} key @returns {T | undefined} */
export function chosen(items, key) {
  return items[Number(current[key]) - 1];
}

/** Has the page show the place, now and at each change. @param {() => void} update */
export function watch(update) {
  show = update;
  arrive();
}

/** Where the reader has been before, the browser puts the scroll back. */
function arrive() {
  current = read();
  show();
  if (history.state !== null) return;
  history.replaceState("", "");
  reveal(current);
}

/** An empty value takes its key out. @param {Place} changes */
export function go(changes) {
  const changed = Object.keys(changes).join();
  const url = address({ ...current, ...changes });
  if (url === address(current)) return;
  if (CONTINUOUS.includes(changed) && history.state === changed) history.replaceState(changed, "", url);
  else history.pushState(changed, "", url);
  current = read();
  show();
}

/** Brings into view what a place is about, and gives it the focus. @param {Place} place */
function reveal(place) {
  /** @type {[string | undefined, string][]} */
  const targets = [
    [place.scenarios, "#checks h2"],
    [place.cause, ".causes > li > [open] > summary"],
    [place.checks, "#checks [open] > summary"],
    [place.q || place.status || place.layer || place.sort, "#functions h2"],
  ];
  const selector = targets.find(([value]) => value)?.[1];
  const target = selector && !place.function && document.querySelector(selector);
  if (!(target instanceof HTMLElement)) return;
  target.focus({ preventScroll: true });
  target.scrollIntoView();
}

/** Copied, it leads to its target alone. Followed, it keeps the rest of the place. @param {Place} target @param {Child[]} label */
export function link(target, ...label) {
  const element = html("a", { href: address({ build: current.build, ...target }) }, ...label);
  element.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go({ function: "", ...target });
    reveal(target);
  });
  return element;
}

/** @param {number} place From 0. @param {Child} label */
export function causeLink(place, label = `cause ${place + 1}`) {
  return link({ cause: String(place + 1), frame: "" }, label);
}

/** A `details` that is open while `key` has this value. Its contents are made each time that it opens.
 * @param {keyof Place} key @param {string} value @param {Child[]} summary @param {() => Part} contents @param {Place} resets @returns {Part} */
export function disclosure(key, value, summary, contents, resets = {}) {
  const title = html("summary", {}, ...summary);
  const element = html("details", {}, title);
  /** @type {Part | null} */
  let inside = null;
  title.addEventListener("click", (event) => {
    event.preventDefault();
    // One that closes further up would pull this one from under the pointer.
    const { top } = title.getBoundingClientRect();
    go({ [key]: element.open ? "" : value, ...resets });
    scrollBy(0, title.getBoundingClientRect().top - top);
  });
  const update = () => {
    element.open = current[key] === value;
    if (element.open && !inside) {
      inside = contents();
      element.append(inside.element);
    } else if (!element.open) {
      inside?.element.remove();
      inside = null;
    }
    inside?.update?.();
  };
  return { element, update };
}

addEventListener("popstate", arrive);
